"""The records of a corpus file, one at a time, however large the file is."""

import csv
import json
import re
from collections.abc import Collection, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from submissions.errors import InputError
from submissions.tables import Source, load_table
from submissions.tables.delimited import is_unquoted, locate_header
from submissions.tables.opening import open_bytes, open_text, plain_name

Records = Iterator[tuple[int, Any]]

WHOLE_FILE_BYTES = 16 << 20
MAX_RECORD_CHARACTERS = 16_000_000
BLOCK_CHARACTERS = 1 << 20
_BETWEEN_RECORDS = re.compile(r"[\s,]*")


def read_records(source: Source, known: Collection[str]) -> Records:
    """Yield (row, record). A small file is read like any other table; a large one is streamed, and must be UTF-8."""
    if isinstance(source, str | Path) and _is_large(source):
        with open_text(source) as stream:
            is_json = "json" in plain_name(source).suffix.lower() or stream.read(1000).lstrip().startswith(("[", "{"))
        with open_text(source) as stream:
            yield from stream_json(stream, str(source)) if is_json else stream_delimited(stream, str(source), known)
        return
    table = load_table(source, known, "the corpus frame")
    for row, *cells in zip(table.rows, *table.columns.values(), strict=True):
        yield row, dict(zip(table.columns, cells, strict=True))


def _is_large(path: str | Path) -> bool:
    with open_bytes(path) as stream:
        start = stream.read(WHOLE_FILE_BYTES + 1)
    return len(start) > WHOLE_FILE_BYTES and not start.startswith(b"PK\x03\x04")  # a workbook cannot be streamed


def stream_json(stream: IO[str], name: str) -> Records:
    """The objects of JSON Lines or of a JSON array, with the line where each starts."""
    decode = json.JSONDecoder().raw_decode
    text, position, line, in_array = "", 0, 1, False
    while True:
        start = _BETWEEN_RECORDS.match(text, position).end()  # type: ignore[union-attr]
        line, position = line + text.count("\n", position, start), start
        if text.startswith("]" if in_array else "[", position):
            in_array, position = not in_array, position + 1
            continue
        try:
            record, end = decode(text, position)
        except json.JSONDecodeError as error:
            # Most often the record just goes on in the next block.
            pending = text[position:]
            too_long = len(pending) > MAX_RECORD_CHARACTERS
            if not too_long and (block := stream.read(max(BLOCK_CHARACTERS, len(pending)))):
                text, position = pending + block, 0
                continue
            if not pending and not in_array:
                return
            if not text[error.pos :].strip() or error.msg.startswith("Unterminated"):
                limit = f"a record is longer than the limit of {MAX_RECORD_CHARACTERS:,} characters"
                cause = limit if too_long else "the JSON is cut off"
            else:
                cause = f"not valid JSON ({error.msg.removesuffix(' at').lower()})"
            line += text.count("\n", position, error.pos)
            raise InputError(f"{name}, line {line}: {cause}") from None
        except (RecursionError, ValueError):
            raise InputError(f"{name}, line {line}: a record is nested too deeply, or has too long a number") from None
        yield line, record
        line, position = line + text.count("\n", position, end), end


def stream_delimited(stream: IO[str], name: str, known: Collection[str]) -> Records:
    """The rows of CSV or TSV, with the line where each starts."""
    lines = _bounded_lines(stream, name)
    head = list(islice(lines, 1000))
    header = locate_header(head, known)
    body = head[header.line + 1 :]
    bare = header.separator == "\t" and is_unquoted(body, len(header.cells))
    quoting: Any = csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL
    reader = csv.reader(
        chain(body, lines), delimiter=header.separator, quoting=quoting, skipinitialspace=True, strict=True
    )
    row = header.line + 2
    try:
        for cells in reader:
            if any(cells[len(header.cells) :]):
                raise InputError(f"{name}, row {row}: {len(cells)} fields, but the header has {len(header.cells)}")
            if any(cells) and cells != header.cells:
                yield row, dict(zip(header.cells, chain(cells, [None] * len(header.cells)), strict=False))
            row = header.line + 2 + reader.line_num
    except csv.Error:
        raise InputError(f"{name}, row {row}: a quoted text is not closed properly") from None


def _bounded_lines(stream: IO[str], name: str) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: stream.readline(MAX_RECORD_CHARACTERS + 1), ""), 1):
        if len(line) > MAX_RECORD_CHARACTERS:
            raise InputError(f"{name}, row {number}: longer than the limit of {MAX_RECORD_CHARACTERS:,} characters")
        yield line
