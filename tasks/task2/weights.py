"""Fitted weights as JSON files."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from submissions import InputError
from submissions.atomic import atomic_write

FORMAT_VERSION = 1
DATA = Path(__file__).with_name("data")


def write_weights(path: str | Path, kind: str, arrays: Mapping[str, np.ndarray]) -> None:
    rounded = {name: np.round(values.astype(float), 6).tolist() for name, values in arrays.items()}
    atomic_write(Path(path), json.dumps({"format_version": FORMAT_VERSION, "kind": kind, **rounded}) + "\n")


def read_weights(path: str | Path, kind: str, shapes: Mapping[str, tuple[int, ...]]) -> dict[str, np.ndarray]:
    try:
        stored = json.loads(Path(path).read_bytes())
        arrays = {name: np.array(stored[name], np.float32).reshape(shape) for name, shape in shapes.items()}
        usable = (stored["format_version"], stored["kind"]) == (FORMAT_VERSION, kind)
    except (ValueError, KeyError, TypeError, RecursionError):
        usable = False
    if not usable or not all(np.isfinite(values).all() for values in arrays.values()):
        raise InputError(
            f"{path}: not {kind} weights of format {FORMAT_VERSION}; make them with: python -m tasks.task2 fit {kind}"
        )
    return arrays
