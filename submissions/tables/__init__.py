"""The one reader of tables, whatever they were saved as."""

import re
from collections.abc import Collection
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Union

from submissions.errors import InputError
from submissions.tables.delimited import locate_header, read_delimited
from submissions.tables.json_rows import read_json
from submissions.tables.opening import MAX_CELL_CHARACTERS, MAX_NESTING, decode, plain_name, read_bytes
from submissions.tables.table import Table
from submissions.tables.trec import read_trec
from submissions.tables.workbook import read_workbook, unzip

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = Union[str, Path, "pd.DataFrame"]

LINE_COLUMN = "line"
_JSON_START = re.compile(r'\s*(\[\s*\{|\{\s*")')
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_DELIMITED_SUFFIXES = {".csv", ".tsv", ".tab"}


def read_table(source: Source, columns: Collection[str] = (), *, required: Collection[str] = ()) -> "pd.DataFrame":
    """Read any table into a frame of untouched cells, with snake-case column names, indexed by row in the file.

    `columns` are the snake-case names that the caller knows: they find the header, the separator and the sheet.
    Those in `required` must be there. A text file with no header gives one column, `line`.
    """
    table = load_table(source, [*required, *columns])
    if missing := [name for name in required if name not in table.columns]:
        raise InputError(f"{table.name}: no column {', '.join(missing)}; it has {', '.join(table.columns) or 'none'}")
    return table.to_frame()


def load_table(source: Source, known: Collection[str], frame_name: str = "the frame") -> Table:
    table = _read_file(source, known) if isinstance(source, str | Path) else table_from_frame(source, known, frame_name)
    _check_cells(table)
    return table


def table_from_frame(frame: "pd.DataFrame", known: Collection[str], name: str) -> Table:
    if any(level in known and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index()
    columns = [
        (header, [None if absent else _plain(cell) for cell, absent in zip(cells.tolist(), cells.isna(), strict=True)])
        for header, cells in frame.items()
    ]
    return Table.build(name, "frame", columns, range(1, len(frame) + 1), known)


def _plain(cell: Any) -> Any:
    return cell.tolist() if hasattr(cell, "tolist") else list(cell) if isinstance(cell, tuple) else cell


def _read_file(path: str | Path, known: Collection[str]) -> Table:
    name, suffix, content = str(path), plain_name(path).suffix.lower(), read_bytes(path)
    if content.startswith(b"PK\x03\x04"):
        member = unzip(name, content)
        if member is None:
            return read_workbook(name, content, known)
        suffix, content = Path(member[0]).suffix.lower(), member[1]
    text, encoding = decode(content, name)
    del content
    if not text or text.isspace():
        raise InputError(f"{name}: the file is empty")
    if text.startswith("```"):
        raise InputError(f"{name}, row 1: remove the Markdown code fence from the first and last lines")
    is_json = suffix in _JSON_SUFFIXES or _JSON_START.match(text)
    table = read_json(name, text, known) if is_json else _read_text(name, suffix, text, known)
    table.encoding = encoding
    return table


def _read_text(name: str, suffix: str, text: str, known: Collection[str]) -> Table:
    lines = text.removesuffix("\n").split("\n")  # not splitlines(), which also breaks at characters inside a text
    header = locate_header(lines, known)
    tabs = header.separator == "\t" and len(header.cells) > 1
    # A sentence, too, may have known words between its commas.
    is_prose = any(cell.count(" ") > 3 or cell.endswith((".", "?", "!")) for cell in header.cells)
    if header.known if tabs else header.known > 1 and not is_prose:
        return read_delimited(name, lines, header, known)
    if "doc_id" in known and (trec := read_trec(name, lines)):
        return trec
    if suffix in _DELIMITED_SUFFIXES or (tabs and all("\t" in line.strip() for line in lines if line.strip())):
        return read_delimited(name, lines, header, known)
    return Table(name, "lines", {LINE_COLUMN: [line.strip() for line in lines]}, range(1, len(lines) + 1))


def _is_sound(cells: list[Any]) -> bool:
    """A quick look at a whole column, which spares most of them the look at each cell."""
    types = set(map(type, cells))
    if types != {str}:
        return types <= {int, float, bool, type(None)}
    return max(map(len, cells)) <= MAX_CELL_CHARACTERS and not any(
        map(_SURROGATE.search, filterfalse(str.isascii, cells))
    )


def _check_cells(table: Table) -> None:
    for column, cells in table.columns.items():
        if _is_sound(cells):
            continue
        for index, cell in enumerate(cells):
            if isinstance(cell, str):
                if len(cell) > MAX_CELL_CHARACTERS:
                    raise table.error(index, f"{column} is longer than the limit of {MAX_CELL_CHARACTERS:,} characters")
                if not cell.isascii() and (half := _SURROGATE.search(cell)):
                    raise table.error(index, f"{column} holds half of a character, {half[0]!a}; remove it")
            elif isinstance(cell, list | dict) and _too_deep(cell, MAX_NESTING):
                raise table.error(index, f"{column} is nested deeper than the limit of {MAX_NESTING} levels")


def _too_deep(value: list[Any] | dict[Any, Any], levels: int) -> bool:
    children = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_too_deep(child, levels - 1) for child in children if isinstance(child, list | dict))
