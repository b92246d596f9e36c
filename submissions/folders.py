"""The runs in a folder."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from submissions.errors import InputError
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
            found = [path for path in sorted(Path(source).iterdir()) if _is_run(path) and path.resolve() not in taken]
            if not found:
                raise InputError(f"{source}: the folder holds no run")
            runs += found
        elif not (isinstance(source, str | Path) and is_sidecar(Path(source))):
            runs.append(source)
    if not runs:
        raise InputError("no run was given; a manifest or a trace is not a run")
    return runs


def _is_run(path: Path) -> bool:
    hidden = path.name.startswith((".", "~$"))  # Excel's lock file starts with ~$
    packed_copy = path.suffix.lower() == ".zip" and path.with_suffix(".json").exists()
    return path.is_file() and not (hidden or packed_copy or is_sidecar(path) or path.suffix.lower() in _NEVER_RUNS)
