"""From a model's name to a folder of its files, at a known revision."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from inference.errors import ModelError, needs_extra
from inference.storage import build_once, cache_folder, fingerprint

_FILES = ["*.json", "*.safetensors", "*.txt", "*.model", "*.spm", "*.jinja"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "coreml/*", "original/*", "runs/*"]


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path
    revision: str

    def read_json(self, file: str) -> dict[str, Any]:
        """The content of one of the model's settings files; empty if it has no such file."""
        path = self.folder / file
        try:
            return json.loads(path.read_bytes()) if path.is_file() else {}
        except ValueError as error:
            raise ModelError(f"{path} is not valid JSON: {error}") from error

    @cached_property
    def config(self) -> dict[str, Any]:
        return self.read_json("config.json")


def find_checkpoint(name: str) -> Checkpoint:
    """`name` is a folder, a Hugging Face name, or `name@revision`. A name stays at the revision first downloaded."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        if not any(folder.glob("*.safetensors")):
            raise ModelError(f"cannot load {name}: the folder has no .safetensors weights")
        files = sorted((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in folder.iterdir())
        return Checkpoint(name, folder.resolve(), f"local-{fingerprint(files)}")
    # The hub's own cache does not tell a finished download from an interrupted one; this record does.
    record = cache_folder() / "downloads" / fingerprint(name)
    build_once(record, lambda partial: (partial / "folder").write_text(str(_download(name)), encoding="utf-8"))
    folder = Path((record / "folder").read_text(encoding="utf-8"))
    if not folder.is_dir():
        folder = _download(f"{name.partition('@')[0]}@{folder.name}")
    return Checkpoint(name, folder, folder.name)


def _download(name: str) -> Path:
    with needs_extra("models"):
        from huggingface_hub import snapshot_download

    repository, _, revision = name.partition("@")
    try:
        for patterns in (_FILES, ["pytorch_model*.bin"]):  # MonoT5 and Marian have only the older kind of weights
            folder = Path(
                snapshot_download(
                    repository, revision=revision or None, allow_patterns=patterns, ignore_patterns=_OTHER_RUNTIMES
                )
            )
            if any(folder.glob("*.safetensors")) or any(folder.glob("pytorch_model*.bin")):
                return folder
    except Exception as error:  # the hub raises its own, httpx's and the system's errors
        cause = str(error).strip().partition("\n")[0][:160]
        raise ModelError(f"cannot load model {name}: not a folder, and its download failed ({cause})") from error
    raise ModelError(f"cannot load model {name}: it has no weights that transformers reads")
