"""Find every problem of a run."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from submissions.checks import RunChecks
from submissions.errors import quoted
from submissions.findings import Problem, Validation
from submissions.formats import Formats
from submissions.formats.declaration import Field, Format
from submissions.loading import Dataset, load_input, read_as
from submissions.schema import is_required, schema_errors
from submissions.tables import Source
from submissions.tables.table import Table

_INTEGER = re.compile(r"0|[1-9][0-9]{0,17}")


class Inspection(NamedTuple):
    validation: Validation
    saved: Table
    converted: Table
    """A cell that could not be converted is None."""


def validate(
    run: Source, input: Source | Dataset | None = None, *, format: Formats = None, partial: bool = False
) -> Validation:
    """Check a run against its schema and, if given, its input. With `partial`, a missing id is only a warning."""
    return inspect_run(run, input, format, partial).validation


def inspect_run(run: Source, input: Source | Dataset | None, formats: Formats, partial: bool) -> Inspection:
    format, table = read_as(run, "run", formats)
    checks = RunChecks(format, None if input is None else load_input(input, format))
    converted, problems = check_fields(format, table)
    problems = [*_container_problems(format, table), *problems, *checks.check(converted)]
    if all(name in table.columns for name in format.run.key):
        problems += checks.missing(partial)
    return Inspection(Validation(table.name, format, len(table), problems), table, converted)


def as_json(field: Field, cells: list[Any], integer: bool = False) -> list[Any]:
    """Converted cells as a run file holds them."""
    if not (field.numeric or integer):
        return cells
    return [int(cell) if isinstance(cell, str) and _INTEGER.fullmatch(cell) else cell for cell in cells]


def check_fields(format: Format, table: Table) -> tuple[Table, list[Problem]]:
    """Convert each field, and check it against the schema. Only JSON has types of its own that can be wrong."""
    columns, problems = dict(table.columns), []
    typed = table.container.startswith("JSON")
    for field in format.run.fields:
        if field.name not in table.columns:
            if is_required(field):
                problems.append(Problem("error", "missing field", field.name, None, "no row has it"))
            continue
        if typed and (header := table.headers[field.name]) != field.name:
            problems.append(Problem("error", "field name", field.name, None, f"it is spelled {quoted(header)}", True))
        saved = table.columns[field.name]
        columns[field.name], failures = field.convert_all(saved)
        cells = as_json(field, columns[field.name])
        for index, cause in schema_errors(field, cells):
            failures.setdefault(index, "it has no value" if cells[index] is None else cause)
        for index, cause in sorted(failures.items()):
            kind = "out of range" if isinstance(cells[index], int | float) else "schema"
            problems.append(Problem("error", kind, field.name, table.rows[index], cause))
        if typed:
            problems += _repairable(field, table, cells, failures)
        if field.numeric:
            problems += (
                Problem(
                    "warning", "id is no integer", field.name, row, f"{quoted(cell)}; the official ids are integers"
                )
                for row, cell in zip(table.rows, cells, strict=True)
                if isinstance(cell, str)
            )
    return replace(table, columns=columns), problems


def _repairable(field: Field, table: Table, cells: list[Any], failures: dict[int, str]) -> Iterator[Problem]:
    """Cells of a JSON run whose meaning is certain, but whose form is wrong."""
    saved = table.columns[field.name]
    wrong = dict(schema_errors(field, saved))
    for index, (before, after) in enumerate(zip(saved, cells, strict=True)):
        if before is after or index in failures:
            continue
        # JSON Schema takes 12.0 for an integer, but a scorer that compares ids as text does not.
        if index in wrong or (field.kind == "id" and str(before) != str(after)):
            kind = "one-element list" if isinstance(before, list) and field.kind != "labels" else "wrong form"
            kind = "float id" if field.kind == "id" and str(before).endswith(".0") else kind
            yield Problem(
                "error", kind, field.name, table.rows[index], f"{quoted(before)} should be {quoted(after)}", True
            )
        elif field.numeric and type(before) is not type(after):
            yield Problem(
                "warning", "id as text", field.name, table.rows[index], f"{quoted(before)} should be {after}", True
            )


def _container_problems(format: Format, table: Table) -> Iterator[Problem]:
    if table.container not in ("JSON", "frame") and not (table.container == "TSV" and format.allows_tsv):
        message = f"the run is saved as {table.container}, but must be uploaded as a JSON array, which `pack` makes"
        yield Problem("warning", "file type", None, None, message, True)
    if table.encoding != "utf-8":
        yield Problem("warning", "encoding", None, None, f"the file is {table.encoding}, not UTF-8", True)
