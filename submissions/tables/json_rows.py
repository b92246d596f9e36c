"""JSON arrays, JSON Lines, and objects keyed by id."""

import json
from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any

from submissions.errors import InputError, quoted
from submissions.tables.opening import MAX_NESTING
from submissions.tables.table import Container, Table, count_known

KEY_COLUMN = "json_key"
MAX_COLUMNS = 1000


def read_json(name: str, text: str, known: Collection[str]) -> Table:
    try:
        values, lines = _parse(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{name}, line {error.lineno}, column {error.colno}: {_cause(error)}") from error
    except RecursionError as error:
        raise InputError(f"{name}: nested deeper than the limit of {MAX_NESTING} levels") from error
    except ValueError as error:
        raise InputError(f"{name}: a number has too many digits") from error
    if len(values) > 1:
        return from_records(name, "JSON Lines", values, lines, known)
    container: Container = "JSON" if isinstance(values[0], list) else "JSON object"
    records = values[0] if container == "JSON" else _unwrap(values[0], known)
    return from_records(name, container, records, range(1, len(records) + 1), known)


def from_records(
    name: str, container: Container, records: Sequence[Any], rows: Sequence[int], known: Collection[str]
) -> Table:
    for row, record in zip(rows, records, strict=True):
        if not isinstance(record, dict):
            raise InputError(f"{name}, row {row}: expected an object with named fields, found {quoted(record)}")
    keys = dict.fromkeys(chain.from_iterable(records))
    if len(keys) > MAX_COLUMNS:
        raise InputError(f"{name}: more than the limit of {MAX_COLUMNS:,} different fields")
    return Table.build(name, container, ((key, [record.get(key) for record in records]) for key in keys), rows, known)


def _parse(text: str) -> tuple[list[Any], list[int]]:
    """Each top-level value and the line where it starts. Decoding in place keeps line numbers right in errors."""
    decoder, skip = json.JSONDecoder(), json.decoder.WHITESPACE.match  # type: ignore[attr-defined]
    values, lines, line, counted = [], [], 1, 0
    position = skip(text, 0).end()
    while position < len(text):
        line, counted = line + text.count("\n", counted, position), position
        value, end = decoder.raw_decode(text, position)
        values.append(value)
        lines.append(line)
        position = skip(text, end).end()
    return values, lines


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos : error.pos + 30]
    if not after.strip():
        return "the JSON is cut off"
    if before.endswith(",") and after[0] in "]}":
        return "JSON allows no comma after the last item"
    return f"not valid JSON ({error.msg.removesuffix(' at').lower()} at {quoted(after.splitlines()[0])})"


def _unwrap(value: Any, known: Collection[str]) -> list[Any]:
    """The rows that a top-level object stands for."""
    if not isinstance(value, dict):
        return [value]
    named = count_known(list(value)[:MAX_COLUMNS], known)
    if all(isinstance(entry, dict) for entry in value.values()):
        if not named:
            return [{KEY_COLUMN: key, **entry} for key, entry in value.items()]
        # What pandas' to_json writes by default: a column, then a row label.
        labels = dict.fromkeys(chain.from_iterable(value.values()))
        return [{column: cells.get(label) for column, cells in value.items()} for label in labels]
    tables = [entry for entry in value.values() if isinstance(entry, list) and entry and isinstance(entry[0], dict)]
    return tables[0] if len(tables) == 1 and not named else [value]
