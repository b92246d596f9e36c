"""The choices that decide a Task 3 run."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import regex

from inference.prompts import Prompt, load_prompts
from submissions.errors import InputError

if TYPE_CHECKING:
    from submissions.tables import Source

AUTO = "auto"
LONGEST_PATH = 32
SAMPLES = Path(__file__).with_name("sample")
_PROMPTS = Path(__file__).with_name("prompts")


def parse_path(path: str | None, recipe: str) -> str:
    """The path in lower case. With none given, the recipe's own."""
    path = path.strip().lower() if path is not None else ("sl" if recipe == "paper" else AUTO)
    if not (regex.fullmatch(f"[sl]{{1,{LONGEST_PATH}}}", path) or (path == AUTO and recipe != "paper")):
        choices = "" if recipe == "paper" else f", or {AUTO}"
        raise InputError(f"a path is up to {LONGEST_PATH} of the letters s and l, such as slsl{choices}; not {path!r}")
    return path


@dataclass(frozen=True)
class Settings:
    path: str | None = None
    recipe: str = "default"
    seed: int = 0
    prompts: str | os.PathLike[str] | None = None
    """A folder whose files take the place of the recipe's prompts of the same name."""
    examples: "tuple[Source, ...]" = ()
    """Training pairs: one table with sources and references, or the sources and then the references."""
    selector: str | os.PathLike[str] | None = None
    """Weights made by `fit`, in place of the bundled ones."""

    def __post_init__(self) -> None:
        if self.recipe not in ("default", "paper"):
            raise InputError(f"unknown recipe {self.recipe!r}: choose default or paper")
        if self.recipe == "paper" and self.examples:
            raise InputError("the paper's recipe has one fixed example; --examples goes with the default recipe")
        parse_path(self.path, self.recipe)

    @property
    def stages(self) -> str:
        return parse_path(self.path, self.recipe)

    def load_prompts(self) -> dict[str, Prompt]:
        return load_prompts(_PROMPTS / self.recipe, self.prompts, required=("text",))
