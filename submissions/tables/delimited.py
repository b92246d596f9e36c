"""CSV and TSV, with quoted cells or with quotation marks that are only text."""

import csv
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from submissions.errors import InputError, warn
from submissions.tables.opening import MAX_FILE_BYTES
from submissions.tables.table import HEADER_SEARCH_ROWS, Table, count_known, find_header

SEPARATORS = "\t,;|"


class Header(NamedTuple):
    known: int
    cells: list[str]
    line: int
    separator: str


def locate_header(lines: list[str], known: Collection[str]) -> Header:
    """The header and its separator: the split that gives the most known names, or else the earliest row of cells."""
    csv.field_size_limit(MAX_FILE_BYTES)
    numbers = [number for number, line in enumerate(lines[:1000]) if line.strip()][:HEADER_SEARCH_ROWS]
    candidates = []
    for separator in SEPARATORS:
        rows = [next(csv.reader([lines[n][:20_000]], delimiter=separator, skipinitialspace=True)) for n in numbers]
        index = find_header(rows, known) if rows else 0
        cells = rows[index] if rows else []
        candidates.append(Header(count_known(cells, known), cells, numbers[index] if rows else 0, separator))
    return max(candidates, key=lambda header: (header.known, len(header.cells) > 1, -header.line, len(header.cells)))


def read_delimited(name: str, lines: list[str], header: Header, known: Collection[str]) -> Table:
    width = len(header.cells)
    numbers, rows = [], []
    for number, cells in _records(name, lines, header):
        row = [cell.strip() for cell in cells]
        if any(row) and row != header.cells:  # joined files repeat the header
            numbers.append(number)
            rows.append(row)
    for number, row in zip(numbers, rows, strict=True):
        if any(row[width:]):
            if header.separator != "\t" or not _ends_in_prose(row, rows, width):
                raise InputError(
                    f"{name}, row {number}: {len(row)} fields, but the header has {width}; "
                    f"remove the extra field, or put quotation marks round a text that holds {header.separator!r}"
                )
            warn(f"{name}, row {number}: an extra field was read as part of {header.cells[-1]}")
            row[width - 1] = " ".join(row[width - 1 :]).strip()
    columns = [
        (title, [row[index] if index < len(row) else None for row in rows]) for index, title in enumerate(header.cells)
    ]
    return Table.build(name, "TSV" if header.separator == "\t" else "CSV", columns, numbers, known)


def _ends_in_prose(row: list[str], rows: list[list[str]], width: int) -> bool:
    """Whether the stray tab can only be in the last column: running text that follows a column of single words."""
    whole = [other for other in rows[:200] if len(other) == width]
    return (
        width > 1
        and bool(whole)
        and " " in row[width - 1]
        and sum(" " in other[-1] for other in whole) * 2 > len(whole)
        and not any(" " in other[width - 2] for other in [row, *whole])
    )


def _records(name: str, lines: list[str], header: Header) -> Iterator[tuple[int, list[str]]]:
    separator, width = header.separator, len(header.cells)
    tabs = separator == "\t"
    never_quoted = tabs and is_unquoted(lines, width)
    position = header.line + 1
    while position < len(lines):
        line, used = lines[position], 1
        cells = line.split(separator)
        if '"' in line:
            reader = csv.reader(
                (lines[index] + "\n" for index in range(position, len(lines))),
                delimiter=separator,
                skipinitialspace=True,
                strict=True,
            )
            try:
                record = next(reader)
            except csv.Error:
                if not tabs and len(cells) != width:
                    raise InputError(f"{name}, row {position + 1}: a quoted text is not closed properly") from None
            else:
                spanned = lines[position : position + reader.line_num]
                whole_rows = width > 1 and all(part.count(separator) == width - 1 for part in spanned if part)
                if not (tabs and whole_rows and (len(spanned) > 1 or len(record) != width or never_quoted)):
                    cells, used = record, len(spanned)
        yield position + 1, cells
        position += used


def is_unquoted(lines: Iterable[str], width: int) -> bool:
    """Of TSV. A writer that quotes leaves no quotation mark inside a bare cell, so one such cell shows that none is."""
    rows = (cells for line in lines if '"' in line and len(cells := line.split("\t")) == width)
    return any('"' in cell.strip()[1:-1].replace('""', "") for cells in rows for cell in cells)
