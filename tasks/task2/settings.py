"""What a user can choose in Task 2."""

from dataclasses import dataclass
from pathlib import Path

from submissions import InputError

SAMPLE = Path(__file__).with_name("sample")
MAX_TERMS = 5  # the lab's limit for a sentence
MODEL_WEIGHT = 0.5


@dataclass(frozen=True)
class Settings:
    recipe: str = "default"
    max_terms: int | None = None
    """0 lifts the limit. None is the lab's limit in the default recipe, and no limit in the paper's."""
    model_weight: float = MODEL_WEIGHT
    """What the language model's vote on a term is worth, in log odds. With 0 it is never asked."""
    term_weights: Path | None = None
    difficulty_weights: Path | None = None
    prompts: Path | None = None
    """A folder whose files replace the prompts of the same name."""
    engine: str | None = None
    """For the encoders: "openvino" or "torch"."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.recipe not in ("default", "paper"):
            raise InputError(f"there is no recipe {self.recipe!r}; choose default or paper")
        if (self.max_terms or 0) < 0 or not 0 <= self.model_weight <= 100:
            raise InputError("the limit of terms cannot be negative, and the model's weight is from 0 to 100")

    def run_id(self, subtask: str) -> str:
        return f"toolkit_task{subtask}_{self.recipe}"

    @property
    def most_terms(self) -> int | None:
        if self.max_terms is None:
            return MAX_TERMS if self.recipe == "default" else None
        return self.max_terms or None
