"""Inputs, gold files and runs as checked, typed tables."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from submissions.errors import InputError, quoted, some_of, warn
from submissions.formats import KNOWN_COLUMNS, Formats, candidates, recognise
from submissions.formats.declaration import Field, Format, Layout, Role, join_ids
from submissions.tables import LINE_COLUMN, Source, load_table
from submissions.tables.opening import plain_name
from submissions.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Dataset:
    """A loaded file or frame. Its fields have their declared names and types, and its ids are text."""

    format: Format
    table: Table
    path: Path | None = None
    integer_ids: frozenset[str] = frozenset()
    """The ids that the file held as integers, so that a run can give them back in the same way."""

    @cached_property
    def frame(self) -> "pd.DataFrame":
        """The rows, indexed from 0. A cell with no value is None, or NaN in a column of numbers."""
        frame = self.table.to_frame().reset_index(drop=True)
        for name, cells in self.table.columns.items():
            if {type(cell) for cell in cells if cell is not None} in ({int}, {float}, {bool}):
                frame[name] = cells
        return frame

    @cached_property
    def ids(self) -> list[str]:
        """Each row's item: the id that a trace uses."""
        return join_ids(self.table.columns, self.format.item)

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def run_id(self) -> str:
        """The run's own id or, without one, the stem of its file."""
        named = (run_id for run_id in self.table.columns.get("run_id", ()) if run_id)
        return next(named, plain_name(self.path).stem if self.path else "run")

    def __len__(self) -> int:
        return len(self.table)

    def head(self, limit: int | None) -> "Dataset":
        return self if limit is None else replace(self, table=self.table.take(range(min(limit, len(self)))))

    def within(self, characters: int, *columns: str) -> "Dataset":
        """Itself, unless a text in one of these columns is longer. A column may be absent."""
        for name in columns:
            for index, text in enumerate(self.table.columns.get(name, ())):
                if isinstance(text, str) and len(text) > characters:
                    raise self.table.error(
                        index, f"{name} has {len(text):,} characters, and the limit is {characters:,}"
                    )
        return self


def load_input(source: Source | Dataset, formats: Formats = None) -> Dataset:
    """Load a system's input. An id that is repeated with the same text is kept once."""
    dataset = _load(source, "input", formats)
    layout = dataset.format.input
    return dataset if layout.repeats else _without_repeats(dataset, "input", [*layout.any_of, dataset.format.source])


def load_gold(source: Source | Dataset, formats: Formats = None) -> Dataset:
    """Load references or judgements. As in the official scorer, only the first reference of an id counts."""
    dataset = _load(source, "gold", formats)
    return dataset if dataset.format.gold.repeats else _without_repeats(dataset, "gold", [])


def load_run(source: Source | Dataset, formats: Formats = None) -> Dataset:
    """Load a run for scoring. This asks less than `validate`: only that every answer can be read without doubt."""
    dataset = _load(source, "run", formats)
    format, table = dataset.format, dataset.table
    if len(run_ids := list(dict.fromkeys(filter(None, table.columns.get("run_id", ()))))) > 1:
        raise InputError(f"{table.name}: several runs in one file, with run_id {some_of(run_ids)}")
    if format.track in ("retrieval", "terms"):
        return dataset  # their metrics say what a repeated row means
    return _without_repeats(dataset, "run", [format.output, "rank"])


def read_as(source: Source, role: Role, formats: Formats) -> tuple[Format, Table]:
    """The table with its fields under their declared names, and its cells still as they were saved."""
    table = load_table(source, KNOWN_COLUMNS, f"the {role} frame")
    if not len(table):
        raise InputError(f"{table.name}: there are no rows")
    if table.container == "lines":
        return _number_lines(table, role, formats)
    format = recognise(table, role, formats)
    for field in format.layout(role).fields:  # rows joined from two files may spell one field in two ways
        for alias in field.aliases:
            if alias in table.columns and None in table.columns.get(field.name, ()):
                pairs = zip(table.columns[field.name], table.columns[alias], strict=True)
                table.columns[field.name] = [other if cell is None else cell for cell, other in pairs]
    names = {column: name for name, column in format.layout(role).match(table.columns).items()}
    table.columns = {names.get(column, column): cells for column, cells in table.columns.items()}
    table.headers = {names.get(column, column): header for column, header in table.headers.items()}
    return format, table


def integer_ids(table: Table, layout: Layout) -> frozenset[str]:
    ids = [field.name for field in layout.fields if field.kind == "id" and field.name in table.columns]
    return frozenset(name for name in ids if all(type(cell) is int for cell in table.columns[name]))


def _number_lines(table: Table, role: Role, formats: Formats) -> tuple[Format, Table]:
    """A file of lines is the first format that needs only an id and a text, with line numbers for ids."""
    lines = table.columns[LINE_COLUMN]
    while role == "input" and not lines[-1]:  # elsewhere an empty last line may be an answer
        lines.pop()
    for format in candidates(formats):
        text = {"input": format.source, "gold": format.reference, "run": format.output}[role]
        columns = {format.item[0]: [str(number) for number in range(1, len(lines) + 1)], text: lines}
        if not format.layout(role).lacks(columns):
            return format, replace(table, columns=columns, rows=range(1, len(lines) + 1))
    raise InputError(f"{table.name}: found plain lines with no header, which cannot be this task's {role}")


def _load(source: Source | Dataset, role: Role, formats: Formats) -> Dataset:
    if isinstance(source, Dataset):
        return source
    format, table = read_as(source, role, formats)
    layout = format.layout(role)
    if missing := layout.lacks(table.columns):
        raise InputError(
            f"{table.name}: no column {', '.join(missing)}, which the {role} of {format.name} ({format.title}) needs; "
            f"it has {some_of(list(table.columns), 8)}"
        )
    fields = [field for field in layout.fields if field.name in table.columns]
    integers = integer_ids(table, layout)
    for field in fields:
        if table.container == "lines" and field.kind == "texts":
            table.columns[field.name] = [[line] for line in table.columns[field.name]]
        table.columns[field.name] = _convert(table, field, role == "run" and field.name == format.output != "term")
    present = [table.columns[name] for name in layout.any_of if name in table.columns]
    for index, texts in enumerate(zip(*present, strict=True)):
        if all(text is None for text in texts):
            raise table.error(index, f"there is no {' or '.join(layout.any_of)}")
    return Dataset(format, table, Path(source) if isinstance(source, str | Path) else None, integers)


def _convert(table: Table, field: Field, is_output: bool) -> list[Any]:
    cells, failures = field.convert_all(table.columns[field.name])
    for index, cause in failures.items():
        raise table.error(index, f"{field.name}: {cause}")
    if field.need != "always" or field.sparse or None not in cells:
        return cells
    if table.container in ("CSV", "TSV"):
        # An editor may trim the last separator of a row, but a row that starts with prose is the rest of a text.
        for index, first in enumerate(next(iter(table.columns.values()))):
            if cells[index] is None and " " in str(first):
                raise table.error(index, f"{field.name} has no value; a text with a line break needs quotation marks")
    if field.kind == "text" and (is_output or table.container == "frame"):  # pandas reads an empty cell as NaN
        warn(f"{table.name}: {field.name} has no value in {cells.count(None):,} rows, which count as empty texts")
        return [cell or "" for cell in cells]
    raise table.error(cells.index(None), f"{field.name} has no value")


def _without_repeats(dataset: Dataset, role: Role, must_agree: list[str]) -> Dataset:
    table, key = dataset.table, dataset.format.layout(role).key
    compared = {name: table.columns[name] for name in must_agree if name in table.columns}
    first: dict[str, int] = {}
    for index, identifier in enumerate(join_ids(table.columns, key)):
        if (earlier := first.setdefault(identifier, index)) != index:
            for name, cells in compared.items():
                if cells[index] != cells[earlier]:
                    where = f"is also in row {table.rows[earlier]}, with a different {name}"
                    raise table.error(index, f"{'/'.join(key)} {quoted(identifier)} {where}")
    return dataset if len(first) == len(table) else replace(dataset, table=table.take(list(first.values())))
