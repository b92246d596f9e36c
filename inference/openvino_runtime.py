"""The only door to OpenVINO: it opens with telemetry shut out, and converts each model once."""

import json
import logging
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from tqdm import tqdm

from inference.checkpoints import Checkpoint
from inference.errors import ModelError, needs_extra
from inference.storage import cache_folder, fingerprint

log = logging.getLogger(__name__)
FORMAT_VERSION = 1
# With f32 as the base type, products with int8 weights run on the CPU's integer units.
INT8_SETTINGS = {"INFERENCE_PRECISION_HINT": "f32", "DYNAMIC_QUANTIZATION_GROUP_SIZE": "128"}


def import_openvino(module: str = "openvino") -> Any:
    """Import one of OpenVINO's packages. Each uses a silent stub when the telemetry client cannot be imported."""
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    with needs_extra("models"):
        return import_module(module)


def converted(checkpoint: Checkpoint, task: str, adapter: Checkpoint | None = None, **settings: Any) -> Path:
    """The folder of the model's OpenVINO form. `settings` go to `inference.export.export`."""
    identity = fingerprint(checkpoint.revision, task, adapter and adapter.revision, settings)
    folder = cache_folder() / f"openvino-v{FORMAT_VERSION}" / f"{Path(checkpoint.name).name}-{identity}"
    if folder.is_dir():
        return folder
    log.info("Converting %s for this CPU. This happens once, and takes about a minute.", checkpoint.name)
    job = {"source": str(checkpoint.folder), "task": task, "adapter": adapter and str(adapter.folder), **settings}
    # A process of its own gives back the memory that conversion takes.
    start = f"import sys; sys.path[:] = {sys.path!r}; from inference.export import main; main()"
    with (
        subprocess.Popen(
            [sys.executable, "-c", start, str(folder), json.dumps(job)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as process,
        tqdm(desc="converting", bar_format="{desc}: {elapsed}", leave=False, disable=None) as clock,
    ):
        while True:
            try:
                _, messages = process.communicate(timeout=1)
                break
            except subprocess.TimeoutExpired:
                clock.update()
    if process.returncode:
        cause = (messages.strip().splitlines() or [f"exit status {process.returncode}"])[-1]
        raise ModelError(f"cannot convert {checkpoint.name} for OpenVINO (--engine torch needs no conversion): {cause}")
    return folder
