"""The runs in a folder."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from submissions.errors import InputError, some_of, warn
from submissions.sidecars import is_sidecar

Run = TypeVar("Run")

_NEVER_RUNS = {".html", ".log", ".md", ".pdf", ".png", ".py", ".sh", ".svg", ".tex"}


def find_runs(sources: Iterable[Run], others: Iterable[object] = ()) -> list[Run | Path]:
    """The sources, with each folder replaced by its runs, and without the manifests and traces that `*` picks up.

    `others` are files that are known to be something else, such as the gold.
    """
    taken = {Path(other).resolve() for other in others if isinstance(other, str | Path)}
    runs: list[Run | Path] = []
    for source in sources:
        if isinstance(source, str | Path) and Path(source).is_dir():
            runs += _runs_in(Path(source), taken)
        elif not (isinstance(source, str | Path) and is_sidecar(Path(source))):
            runs.append(source)
    if not runs:
        raise InputError("no run was given; a manifest or a trace is not a run")
    return runs


def _runs_in(folder: Path, taken: set[Path]) -> list[Path]:
    found = [path for path in sorted(folder.iterdir()) if _is_run(path) and path.resolve() not in taken]
    if not found:
        raise InputError(f"{folder}: the folder holds no run")
    packed = [path.name for path in found if path.suffix.lower() == ".zip"]
    if 0 < len(packed) < len(found):  # `pack` puts a copy of a run beside it
        warn(f"{folder}: skipped {some_of(packed)}; a ZIP that lies beside other runs is read only if you name it")
        return [path for path in found if path.name not in packed]
    return found


def _is_run(path: Path) -> bool:
    hidden = path.name.startswith((".", "~$"))  # Excel's lock file starts with ~$
    return path.is_file() and not (hidden or is_sidecar(path) or path.suffix.lower() in _NEVER_RUNS)
