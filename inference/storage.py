"""The folder for what can be rebuilt: converted models, indexes and cached answers."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from inference.errors import needs_extra


def cache_folder() -> Path:
    with needs_extra("models"):
        from platformdirs import user_cache_path

    return Path(os.environ.get("SIMPLETEXT_CACHE") or user_cache_path("simpletext"))


def fingerprint(*parts: object) -> str:
    """A stable name for values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def build_once(folder: Path, build: Callable[[Path], object]) -> Path:
    """Have `build` fill a folder unless it exists. It appears whole or not at all, even if two programs try."""
    from filelock import FileLock

    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f"{folder.name}.lock")):
        if not folder.is_dir():
            partial = folder.with_name(f"{folder.name}.partial")
            shutil.rmtree(partial, ignore_errors=True)  # left by a killed build
            partial.mkdir()
            try:
                build(partial)
                partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return folder
