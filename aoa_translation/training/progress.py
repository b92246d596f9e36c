"""How far a training has come, kept in one file that is replaced whole. Nothing in it is pickled."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from submissions.atomic import atomic_write
from submissions.errors import InputError

FORMAT_VERSION = 1


@dataclass
class Progress:
    identity: str
    """A fingerprint of the data and the settings."""
    step: int = 0
    dev_losses: list[float] = field(default_factory=list)
    """After each finished epoch."""
    format_version: int = FORMAT_VERSION

    def save(self, path: Path, weights: dict[str, Any], optimizer: Any) -> None:
        tensors = {f"weight/{name}": weight.detach() for name, weight in weights.items()}
        for name, weight in weights.items():
            tensors |= {f"{moment}/{name}": value for moment, value in optimizer.state[weight].items()}
        atomic_write(path, save(tensors, {"progress": json.dumps(asdict(self))}))

    def restore(self, path: Path, weights: dict[str, Any], optimizer: Any) -> None:
        """Go on from the file, if there is one."""
        if not path.exists():
            return
        try:
            with safe_open(path, "pt") as file:
                saved = json.loads(file.metadata()["progress"])
                if (saved["format_version"], saved["identity"]) != (self.format_version, self.identity):
                    raise InputError(
                        f"{path.parents[1]} holds a training with other data, other settings or another format; "
                        "give another --output"
                    )
                for key in file.keys():  # noqa: SIM118 (it is no dict)
                    moment, _, name = key.partition("/")
                    tensor = file.get_tensor(key).clone()
                    if moment == "weight":
                        weights[name].data.copy_(tensor)
                    else:
                        optimizer.state[weights[name]][moment] = (
                            tensor if moment == "step" else tensor.to(weights[name])
                        )
        except (SafetensorError, KeyError, TypeError) as error:
            raise InputError(f"{path} is damaged; remove its folder to start again") from error
        self.step, self.dev_losses = saved["step"], saved["dev_losses"]
