"""The upload: a ZIP with one JSON file at its root, both named after the run."""

import io
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

from submissions.atomic import atomic_write, encode, prepare_output
from submissions.errors import InputError, quoted, warn
from submissions.folders import find_runs
from submissions.formats import Formats
from submissions.loading import Dataset, integer_ids
from submissions.tables import Source
from submissions.validation import inspect_run
from submissions.writing import json_array, json_rows

_FILE_NAME = re.compile(r'(?![.\s])[^\x00-\x1f\ud800-\udfff/\\:*?"<>|]+')


def pack(
    runs: Source | Sequence[Source],
    input: Source | Dataset | None = None,
    *,
    folder: str | Path | None = None,
    format: Formats = None,
    partial: bool = False,
) -> list[Path]:
    """Make one ZIP a run, in `folder` or beside the run. If any run is invalid, nothing is written."""
    sources = find_runs(runs if isinstance(runs, list | tuple) else [runs], [input])
    uploads: dict[Path, bytes] = {}
    for run in sources:
        validation, saved, converted = inspect_run(run, input, format, partial)
        if not validation.valid:
            raise InputError(f"{validation.first_error()}. Nothing was packed; `validate` lists every problem")
        if kinds := sorted({problem.kind for problem in validation.warnings if not problem.fixable}):
            warn(f"{saved.name}: {', '.join(kinds)}; `validate` lists the rows")
        run_id = converted.columns["run_id"][0]
        if not _FILE_NAME.fullmatch(run_id) or len(run_id.encode()) > 200:
            raise InputError(
                f"{saved.name}: the upload is named after the run_id, and {quoted(run_id)} is no file name"
            )
        target = Path(folder or (Path(run).parent if isinstance(run, str | Path) else ".")) / f"{run_id}.zip"
        if any(other.name.casefold() == target.name.casefold() for other in uploads):
            raise InputError(f"{saved.name}: another run also has the run_id {quoted(run_id)}")
        if saved.container == "frame":
            converted.columns.pop("steps", None)  # a system's trace, which in a file lies beside the run
        rows = json_rows(validation.format, converted, integer_ids(saved, validation.format.run))
        uploads[target] = _zip(f"{run_id}.json", json_array(rows))
    for target in uploads:
        prepare_output(target, sources)
    for target, content in uploads.items():
        atomic_write(target, content)
    return list(uploads)


def _zip(name: str, text: str) -> bytes:
    # The date, the system and the mode are fixed, so that the same run gives the same bytes.
    member = zipfile.ZipInfo(name, (1980, 1, 1, 0, 0, 0))
    member.create_system, member.external_attr = 3, 0o100644 << 16
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(member, encode(text), zipfile.ZIP_DEFLATED)
    return content.getvalue()
