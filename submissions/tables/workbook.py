"""Excel workbooks, and the ZIP files that runs are uploaded in."""

import io
import warnings
import zipfile
import zlib
from collections.abc import Collection
from typing import Any

from submissions.errors import InputError, some_of, warn
from submissions.tables.opening import check_size
from submissions.tables.table import Table, count_known, find_header


def unzip(name: str, content: bytes) -> tuple[str, bytes] | None:
    """The name and content of an archive's only file, or None if the archive is a workbook."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_size(name, sum(member.file_size for member in archive.infolist()))
            members = archive.namelist()
            if "[Content_Types].xml" in members:
                return None
            if len(members) != 1 or "/" in members[0]:
                raise InputError(f"{name}: a ZIP must hold one file, at its root, but holds {some_of(members)}")
            return members[0], archive.read(members[0])
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"{name}: the workbook or ZIP file is damaged ({error})") from error


def read_workbook(name: str, content: bytes, known: Collection[str]) -> Table:
    """The first sheet among those whose header has the most known names."""
    sheets = {title: rows for title, rows in _sheets(name, content).items() if rows}
    if not sheets:
        raise InputError(f"{name}: the workbook is empty")
    starts = {title: find_header(list(rows.values()), known) for title, rows in sheets.items()}
    scores = {title: count_known(list(rows.values())[starts[title]], known) for title, rows in sheets.items()}
    best = [title for title, score in scores.items() if score == max(scores.values())]
    if len(best) > 1:
        warn(f"{name} has several sheets that fit; only {best[0]!r} was read")
    sheet = sheets[best[0]]
    header, *numbers = list(sheet)[starts[best[0]] :]
    rows = [sheet[number] for number in numbers]
    columns = [
        (title, [row[index] if index < len(row) else "" for row in rows]) for index, title in enumerate(sheet[header])
    ]
    return Table.build(name, "xlsx", columns, numbers, known)


def _grids(name: str, content: bytes, results: bool) -> dict[str, list[tuple[Any, ...]]]:
    """Each sheet's cells, with either the formulas or their stored results."""
    import openpyxl

    grids = {}
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we do not read
            for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=results).worksheets:
                sheet.reset_dimensions()  # some writers state a wrong size, and rows past it would be lost
                grids[sheet.title] = list(sheet.values)
    except Exception as error:  # openpyxl has no error type of its own
        raise InputError(f"{name}: not a readable workbook ({error})") from error
    return grids


def _is_formula(cell: Any) -> bool:
    return cell.startswith("=") if isinstance(cell, str) else type(cell).__name__.endswith("Formula")


def _sheets(name: str, content: bytes) -> dict[str, dict[int, list[Any]]]:
    grids = _grids(name, content, results=False)
    if any(_is_formula(cell) for grid in grids.values() for row in grid for cell in row):
        # pandas saves a text that starts with "=" as a formula with no result, and then the formula is the text.
        for title, results in _grids(name, content, results=True).items():
            grids[title] = [
                tuple(cell if result is None else result for cell, result in zip(*rows, strict=True))
                for rows in zip(grids[title], results, strict=True)
            ]
    sheets = {title: enumerate(([_cell(cell) for cell in row] for row in grid), 1) for title, grid in grids.items()}
    return {title: {n: row for n, row in rows if any(cell != "" for cell in row)} for title, rows in sheets.items()}


def _cell(value: Any) -> Any:
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:  # a sheet keeps 15 digits
        return int(value)
    return value.strip() if isinstance(value, str) else value
