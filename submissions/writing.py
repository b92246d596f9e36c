"""Write a validated run, with its manifest and trace."""

import dataclasses
import hashlib
import json
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from submissions import sidecars
from submissions.atomic import atomic_file, blaming, encode, prepare_output, write_through
from submissions.checks import RunChecks
from submissions.errors import InputError, warn
from submissions.findings import Validation
from submissions.formats import get_format
from submissions.formats.declaration import Format
from submissions.loading import Dataset
from submissions.tables import table_from_frame
from submissions.tables.table import Table
from submissions.validation import as_json, check_fields

if TYPE_CHECKING:
    import pandas as pd


def _jsonable(value: Any) -> Any:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)


to_json = json.JSONEncoder(ensure_ascii=False, default=_jsonable).encode


def json_rows(format: Format, table: Table, integer_ids: Collection[str] = ()) -> Iterator[str]:
    """Each converted row as a JSON object. An optional field with no value is left out."""
    columns = {table.headers.get(name, name): cells for name, cells in table.columns.items()}
    for field in format.run.fields:
        if field.name in table.columns:
            del columns[table.headers.get(field.name, field.name)]
    declared = {
        field.name: as_json(field, table.columns[field.name], field.name in integer_ids)
        for field in format.run.fields
        if field.name in table.columns
    }
    columns = declared | columns
    for cells in zip(*columns.values(), strict=True):
        yield to_json(
            {name: cell for name, cell in zip(columns, cells, strict=True) if cell is not None and cell == cell}
        )


def json_array(rows: Iterable[str]) -> str:
    return "[\n" + ",\n".join(rows) + "\n]\n"


class RunWriter:
    """Takes a run in chunks, and puts it in place when the `with` block ends without an error.

    Enter it before the slow work, so that a bad output path fails at once. `manifest` may be filled until the end.
    None of the three files may take the place of the input, or of a path in `keep`.
    """

    def __init__(
        self,
        path: str | Path,
        format: str | Format,
        run_id: str,
        *,
        input: Dataset | None = None,
        manifest: Mapping[str, Any] | None = None,
        keep: Iterable[object] = (),
    ) -> None:
        self.path, self.format, self.run_id, self.input = Path(path), get_format(format), run_id, input
        self.manifest = dict(manifest or {})
        self.validation = Validation(f"the run for {path}", self.format)
        self._checks = RunChecks(self.format, input)
        self._keep = [input and input.path, *keep]
        self._hash = hashlib.sha256()

    def __enter__(self) -> Self:
        if self.path.suffix.lower() != ".json" or sidecars.is_sidecar(self.path):
            raise InputError(f"{self.path}: a run is a JSON file; give it a name like run.json")
        if not self.run_id.strip():
            raise InputError("the run id is empty")
        for path in (sidecars.manifest_path(self.path), sidecars.trace_path(self.path), self.path):
            folder = prepare_output(path, self._keep).parent
        # Files with no name: a process that is killed leaves nothing behind.
        self._rows, self._trace = tempfile.TemporaryFile(dir=folder), tempfile.TemporaryFile(dir=folder)
        self._trace.write(encode(to_json(sidecars.TRACE_HEADER) + "\n"))
        return self

    def write(self, rows: "pd.DataFrame", trace: Iterable[Any] = ()) -> None:
        """Add rows, and the trace of their items. `run_id` and `manual` are filled in."""
        for entry in trace:
            with blaming(self.path):
                self._trace.write(encode(to_json(entry) + "\n"))
        if rows.empty:
            return
        written, declared = self.validation.rows, [field.name for field in self.format.run.fields]
        table = table_from_frame(rows, declared, self.validation.name)
        table.rows = range(written + 1, written + len(rows) + 1)
        table.columns["run_id"] = [self.run_id] * len(rows)
        table.columns.setdefault("manual", [0] * len(rows))
        extras = self.format.copies_input
        table.columns = {
            name: cells for name, cells in table.columns.items() if name in declared or (extras and name != "manual")
        }
        table, problems = check_fields(self.format, table)
        self.validation.problems += [*problems, *self._checks.check(table)]
        if not self.validation.valid:
            raise InputError(self.validation.first_error())
        lines = json_rows(self.format, table, self.input.integer_ids if self.input else ())
        self._append((",\n" if written else "[\n") + ",\n".join(lines))
        self.validation.rows += len(rows)

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        with blaming(self.path), self._rows, self._trace:
            if error_type is None:
                self._append("\n]\n" if self.validation.rows else "[]\n")
                self._put_in_place()
                if not self.validation.rows:
                    warn(f"{self.path} has no rows, so it cannot be submitted")

    def _append(self, text: str) -> None:
        content = encode(text)
        with blaming(self.path):
            self._rows.write(content)
        self._hash.update(content)

    def _put_in_place(self) -> None:
        facts: dict[str, Any] = {
            "run_id": self.run_id,
            "run_format": self.format.name,
            "rows": self.validation.rows,
            "run_sha256": self._hash.hexdigest(),
            "created": datetime.now(UTC).isoformat(timespec="seconds"),
        }
        if self.input and self.input.path and self.input.path.is_file():
            facts["input"] = {"name": self.input.path.name, "sha256": sidecars.file_hash(self.input.path)}
        manifest = sidecars.make_manifest(self.manifest | facts)
        # All three are on the disk before the first is renamed, so a full disk replaces none.
        with ExitStack() as stack:
            for path, spool in ((self.path, self._rows), (sidecars.trace_path(self.path), self._trace)):
                stream = stack.enter_context(atomic_file(path))
                spool.seek(0)
                shutil.copyfileobj(spool, stream)
                write_through(stream)
            stream = stack.enter_context(atomic_file(sidecars.manifest_path(self.path)))
            stream.write(encode(json.dumps(manifest, ensure_ascii=False, indent=2, default=_jsonable) + "\n"))


def write_run(
    path: str | Path,
    rows: "pd.DataFrame",
    format: str | Format,
    run_id: str,
    *,
    input: Dataset | None = None,
    manifest: Mapping[str, Any] | None = None,
    trace: Iterable[Any] = (),
) -> Validation:
    """Write a whole run at once. An invalid run raises InputError; the warnings of a valid one are returned."""
    with RunWriter(path, format, run_id, input=input, manifest=manifest) as writer:
        writer.write(rows, trace)
    return writer.validation
