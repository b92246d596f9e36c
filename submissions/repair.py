"""A corrected copy of a run, with only the repairs that are certain."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from submissions.atomic import atomic_write, prepare_output
from submissions.findings import Validation
from submissions.formats import Formats
from submissions.loading import Dataset, integer_ids
from submissions.tables import Source
from submissions.tables.opening import plain_name
from submissions.validation import inspect_run, validate
from submissions.writing import json_array, json_rows


@dataclass
class Repair:
    path: Path | None
    """The copy, or None if there was nothing to repair."""
    changes: list[str]
    validation: Validation
    """Of the copy, if there is one."""


def fix(
    run: Source,
    output: str | Path | None = None,
    input: Source | Dataset | None = None,
    *,
    format: Formats = None,
    partial: bool = False,
    run_id: str | None = None,
    manual: int | None = None,
) -> Repair:
    """Write the copy to `output`, by default RUN.fixed.json. `run_id` and `manual` are set in every row if given."""
    validation, saved, converted = inspect_run(run, input, format, partial)
    kinds = Counter((p.kind, p.field) for p in validation.problems if p.fixable and p.field)
    changes = [f"{name}: {kind} repaired ({count:,})" for (kind, name), count in kinds.items()]
    if (saved.container, saved.encoding) != ("JSON", "utf-8"):
        changes.append(f"{saved.container} ({saved.encoding}) converted to a JSON array in UTF-8")

    # A cell that cannot be read stays as it was: only its owner knows what it should be.
    columns = {
        name: [
            before if after is None and before != "" else after
            for before, after in zip(saved.columns[name], cells, strict=True)
        ]
        for name, cells in converted.columns.items()
    }
    for name, value in (("run_id", run_id), ("manual", manual)):
        if value is not None and any(field.name == name for field in validation.format.run.fields):
            columns[name] = [value] * len(saved)
            changes.append(f"{name}: set to {value!r} in every row")
    layout = validation.format.run
    rows = list(json_rows(validation.format, replace(converted, columns=columns), integer_ids(saved, layout)))
    if not layout.repeats and len(distinct := list(dict.fromkeys(rows))) < len(rows):
        changes.append(f"rows that repeat an earlier row exactly were removed ({len(rows) - len(distinct):,})")
        rows = distinct

    if not changes and output is None:
        return Repair(None, [], validation)
    if output is None:
        output = (
            Path(run).with_name(f"{plain_name(run).stem}.fixed.json") if isinstance(run, str | Path) else "run.json"
        )
    atomic_write(prepare_output(output, [run, input.path if isinstance(input, Dataset) else input]), json_array(rows))
    return Repair(Path(output), changes, validate(output, input, format=validation.format, partial=partial))
