"""A table as it was found in a file, before any format gives its cells a meaning."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from submissions.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Container = Literal["JSON", "JSON Lines", "JSON object", "TSV", "CSV", "xlsx", "TREC", "lines", "frame"]

HEADER_SEARCH_ROWS = 30


def column_name(header: object, known: Collection[str] = ()) -> str:
    """The snake-case form of a header: `Snt ID` gives `snt_id`, and so does `sntId` if that name is `known`."""
    name = re.sub(r"[\W_]+", "_", str(header).lower()).strip("_")
    if name in known:
        return name
    letters = name.replace("_", "")
    return next((candidate for candidate in known if candidate.replace("_", "") == letters), name)


def count_known(cells: Iterable[object], known: Collection[str]) -> int:
    return len({column_name(cell, known) for cell in cells if len(str(cell)) < 80} & set(known))


def find_header(rows: Sequence[Sequence[object]], known: Collection[str]) -> int:
    """The first row with the most known names or, with none, the most cells. Titles stand above it."""
    head = rows[:HEADER_SEARCH_ROWS]
    scores = [count_known(row, known) for row in head]
    if not any(scores):
        scores = [sum(cell != "" for cell in row) for row in head]
        scores = [min(score, sorted(scores)[len(scores) // 2]) for score in scores]
    return scores.index(max(scores))


@dataclass
class Table:
    name: str
    container: Container
    columns: dict[str, list[Any]]
    rows: Sequence[int]
    """Where each row is in the file: its line, its row in a sheet, or its place in a JSON array, from 1."""
    headers: dict[str, str] = field(default_factory=dict)
    """Each column's name as the file spells it."""
    encoding: str = "utf-8"

    @classmethod
    def build(
        cls,
        name: str,
        container: Container,
        columns: Iterable[tuple[object, list[Any]]],
        rows: Sequence[int],
        known: Collection[str],
    ) -> "Table":
        table = cls(name, container, {}, rows)
        for position, (header, cells) in enumerate(columns, 1):
            column = column_name(header, known)
            if not column and not any(cells):
                continue
            if column in table.columns and column in known:
                table.columns[column] = _merge(table, column, cells)
                continue
            if not column or column in table.columns:
                column = f"{column or 'column'}_{position}"
            table.columns[column], table.headers[column] = cells, str(header)
        return table

    def __len__(self) -> int:
        return len(self.rows)

    def error(self, index: int, message: str) -> InputError:
        return InputError(f"{self.name}, row {self.rows[index]}: {message}")

    def take(self, indices: Sequence[int]) -> "Table":
        columns = {name: [cells[index] for index in indices] for name, cells in self.columns.items()}
        rows = [self.rows[index] for index in indices]
        return Table(self.name, self.container, columns, rows, self.headers, self.encoding)

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        # Object columns keep each cell as it is: no integer turns into a float because another cell is missing.
        return pd.DataFrame(self.columns, index=pd.Index(self.rows, name="row"), dtype=object)


def _merge(table: Table, column: str, cells: list[Any]) -> list[Any]:
    """Two spellings of one name are one column, as long as no row has two values in it."""
    pairs = list(zip(table.columns[column], cells, strict=True))
    for index, (first, second) in enumerate(pairs):
        if first is not None and second is not None and first != second:
            raise table.error(index, f"two columns are named {column}, and they differ")
    return [second if first is None else first for first, second in pairs]
