"""TREC runs and qrels, which have no header or an informal one."""

import re

from submissions.errors import InputError
from submissions.tables.table import Table

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_START = r"\s*\S+\s+(?:[Qq]0|\d+)\s+\S+\s+"
_SHAPES = {
    re.compile(rf"{_START}-?\d+(?:\.0+)?\s*"): ("query_id", "q0", "doc_id", "grade"),
    re.compile(rf"{_START}\d+\s+{_NUMBER}\s+\S+\s*"): ("query_id", "q0", "doc_id", "rank", "rel_score", "run_id"),
}


def read_trec(name: str, lines: list[str]) -> Table | None:
    """The file as a run or as qrels, or None if it is neither."""
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip() and not line.startswith("#")]
    head = [line[:500] for _, line in filled[:20]]
    for shape, names in _SHAPES.items():
        if not head or sum(bool(shape.fullmatch(line)) for line in head) * 2 < len(head):
            continue
        if not any(cell.isdigit() for cell in head[0].split()[2:]):
            filled = filled[1:]
        rows = [line.split() for _, line in filled]
        for (number, _), row in zip(filled, rows, strict=True):
            if len(row) != len(names):
                raise InputError(f"{name}, row {number}: {len(row)} fields, but this TREC file has {' '.join(names)}")
        columns = {column: [row[index] for row in rows] for index, column in enumerate(names) if column != "q0"}
        return Table(name, "TREC", columns, [number for number, _ in filled])
    return None
