"""A leaderboard as text. Run ids are other people's text, so each format escapes them."""

import csv
import io
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from evaluation.leaderboard import Group, Leaderboard, Row
from evaluation.metric import Column
from evaluation.significance import CONFIDENCE, SIGNIFICANT

_LATEX = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_MARKDOWN = {character: "\\" + character for character in "\\`*_[]|~$"} | {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def render(board: Leaderboard, format: str, official_rows: bool = True) -> str:
    if format in ("json", "csv"):
        return render_records(board.records(official_rows), format)
    tables = (_TABLES[format](_cells(board, group, official_rows), _notes(board, group)) for group in board.groups)
    return "\n".join("\n".join(lines) + "\n" for lines in tables)


def render_records(records: Iterable[dict[str, Any]], format: str) -> str:
    """Every figure at full precision, as JSON or as CSV. A score with no value is null or empty."""
    rows = [{name: None if value != value else value for name, value in record.items()} for record in records]
    if format == "json":
        return "[\n" + ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows) + "\n]\n"
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)), lineterminator="\n")
    writer.writeheader()
    writer.writerows({name: _not_a_formula(value) for name, value in row.items()} for row in rows)
    return text.getvalue()


def number(value: float, column: Column) -> str:
    return "-" if math.isnan(value) else f"{value:.{column.digits}f}"


def p_value(value: float) -> str:
    return "-" if math.isnan(value) else f"{value:.3f}" if value >= 0.0005 else f"{value:.0e}"


def is_significant(row: Row, column: Column) -> bool:
    return column.better is not None and row.p_values.get(column.name, 1) < SIGNIFICANT


def _not_a_formula(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    # Where the semicolon separates cells, a spreadsheet starts a new one after it.
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", _printable(value))


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _cells(board: Leaderboard, group: Group, official_rows: bool) -> list[list[str]]:
    """The header and the rows. The column that ranks the runs has its interval and p-value beside it."""
    rows = [row for row in group.rows if official_rows or row.run is not None]
    columns = [["#", *(str(row.rank or "") for row in rows)], ["Run", *(_printable(row.run_id) for row in rows)]]
    columns.append(["Count", *(str(len(group.ids)) for _ in rows)])
    if any(row.measures.counts.get("empty_outputs") for row in rows):
        columns.append(["Empty", *(str(row.measures.counts["empty_outputs"]) for row in rows)])
    for column in board.columns:
        name, stars = column.name, [is_significant(row, column) for row in rows]
        marks = ["*" if star else " " * any(stars) for star in stars]
        scores = (number(row.scores[name], column) + mark for row, mark in zip(rows, marks, strict=True))
        columns.append([column.title, *scores])
        if column == board.ranked_by and rows[0].intervals:
            ends = ([number(end, column) for end in row.intervals[name]] for row in rows)
            columns.append([f"{CONFIDENCE:.0%} CI", *(f"{low} to {high}" for low, high in ends)])
        if column == board.ranked_by and group.baseline:
            columns.append(["p", *(p_value(row.p_values.get(name, math.nan)) for row in rows)])
    return [list(cells) for cells in zip(*columns, strict=True)]


def _notes(board: Leaderboard, group: Group) -> list[str]:
    notes = []
    if len(board.groups) > 1:
        place = f"{board.groups.index(group) + 1} of {len(board.groups)}"
        notes.append(f"Group {place}: the groups cover different ids, and cannot be compared.")
    if group.baseline:
        notes.append(f"* differs from {group.baseline.run_id} (p < {SIGNIFICANT}, paired, Holm-corrected).")
    return [_printable(note) for note in (*notes, f"Signature: {group.signature}")]


def _aligned(cells: list[list[str]]) -> list[list[str]]:
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        [cell.ljust(widths[at]) if at == 1 else cell.rjust(widths[at]) for at, cell in enumerate(row)] for row in cells
    ]


def _plain(cells: list[list[str]], notes: list[str]) -> Iterator[str]:
    header, *rows = _aligned(cells)
    yield from ("  ".join(row) for row in (header, ["-" * len(title) for title in header], *rows))
    yield from notes


def _markdown(cells: list[list[str]], notes: list[str]) -> Iterator[str]:
    escapes = str.maketrans(_MARKDOWN)
    header, *rows = _aligned([[cell.translate(escapes) for cell in row] for row in cells])
    rule = ["-" * len(title) if at == 1 else "-" * max(len(title) - 1, 1) + ":" for at, title in enumerate(header)]
    yield from (f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    yield from (f"\n{note.translate(escapes)}" for note in notes)


def _latex(cells: list[list[str]], notes: list[str]) -> Iterator[str]:
    escapes = str.maketrans(_LATEX)
    header, *rows = (
        " & ".join(row) + r" \\" for row in _aligned([[c.translate(escapes) for c in row] for row in cells])
    )
    yield from (rf"\begin{{tabular}}{{rl{'r' * (len(cells[0]) - 2)}}}", r"\hline", header, r"\hline", *rows)
    yield from (r"\hline", r"\end{tabular}")
    yield from (f"% {note.translate(escapes)}" for note in notes)


_TABLES: dict[str, Callable[[list[list[str]], list[str]], Iterator[str]]] = {
    "table": _plain,
    "markdown": _markdown,
    "latex": _latex,
}
