"""What this machine can run. Nothing here imports torch unless a GPU driver is present."""

import shutil
from functools import cache
from importlib.util import find_spec


@cache
def has_gpu() -> bool:
    if not (shutil.which("nvidia-smi") or shutil.which("rocm-smi")) or not find_spec("torch"):
        return False
    import torch

    return bool(torch.cuda.is_available())


def local_engine() -> str:
    """The fastest engine that is installed."""
    fast_path = all(find_spec(name) for name in ("openvino_genai", "optimum", "nncf"))
    return "openvino" if fast_path and not has_gpu() else "torch"
