"""The manifest and the trace that lie beside a run."""

import hashlib
import json
import platform
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from submissions.errors import InputError, warn
from submissions.tables.opening import open_text, plain_name

MANIFEST_SUFFIX = ".manifest.json"
TRACE_SUFFIX = ".trace.jsonl"
FORMAT_VERSION = 1
TRACE_HEADER = {"kind": "simpletext-trace", "format_version": FORMAT_VERSION}
_LIBRARIES = {
    "submissions": "simpletext-toolkit",
    "torch": "torch",
    "transformers": "transformers",
    "openvino_genai": "openvino-genai",
    "pyterrier": "pyterrier",
    "peft": "peft",
}


def manifest_path(run: str | Path) -> Path:
    return Path(run).with_name(plain_name(run).stem + MANIFEST_SUFFIX)


def trace_path(run: str | Path) -> Path:
    return Path(run).with_name(plain_name(run).stem + TRACE_SUFFIX)


def is_sidecar(path: Path) -> bool:
    return plain_name(path).name.lower().endswith((MANIFEST_SUFFIX, TRACE_SUFFIX))


def file_hash(path: str | Path) -> str:
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def make_manifest(facts: Mapping[str, Any]) -> dict[str, Any]:
    """The facts, with the format version and the versions of the libraries that this process used."""
    from importlib import metadata

    versions = {"python": platform.python_version()}
    for module, distribution in _LIBRARIES.items():
        if module in sys.modules:
            with suppress(metadata.PackageNotFoundError):  # run from a checkout
                versions[distribution] = metadata.version(distribution)
    return {"kind": "simpletext-manifest", "format_version": FORMAT_VERSION, **facts, "versions": versions}


def read_manifest(run: str | Path) -> dict[str, Any] | None:
    """The run's manifest; None if it has none, or if the run has changed since."""
    path = manifest_path(run)
    if not path.is_file():
        return None
    with open_text(path) as stream:
        manifest = _versioned(path, stream.read())
    if manifest.get("run_sha256") != file_hash(run):
        warn(f"{run} has changed since {path.name} was written, so its manifest and trace are not used")
        return None
    return manifest


def read_trace(run: str | Path) -> Iterator[dict[str, Any]]:
    """Each item's trace, one at a time. There is none if the run has no trace that belongs to it."""
    path = trace_path(run)
    if path.is_file() and read_manifest(run) is not None:
        with open_text(path) as stream:
            _versioned(path, stream.readline())
            yield from (_object(path, number, line) for number, line in enumerate(stream, 2) if line.strip())


def _object(path: Path, row: int, text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise InputError(f"{path}, row {row}: the file is damaged; remove it or make the run again")
    return value


def _versioned(path: Path, text: str) -> dict[str, Any]:
    header = _object(path, 1, text)
    if (version := header.get("format_version")) != FORMAT_VERSION:
        raise InputError(f"{path}: format version {version!r}, but this release reads version {FORMAT_VERSION}")
    return header
