"""Everything that a user can choose about scoring. The defaults are the official setting."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from submissions.errors import InputError

SariVariant = Literal["official", "deletion-precision", "micro", "legacy"]
Coverage = Literal["own", "common", "all"]

MAX_SAMPLES = 100_000


@dataclass(frozen=True)
class Settings:
    task: str | None = None
    """The name of the runs' format, if it should not be recognised from their fields."""
    ids: Coverage = "own"
    """Score a run on the ids that it has, on those that all runs have, or on all, a missing one counting as empty."""
    documents: bool = False
    lowercase: bool = False
    sari: SariVariant = "official"
    word_ranks: str | Path | None = None
    bertscore: bool = False
    bertscore_model: str = "roberta-base"
    bertscore_layer: int | None = None
    spurious: bool = False
    age: float | None = None
    lexicon: str | Path | None = None
    comet: str | None = None
    sort: str | None = None
    intervals: bool = False
    baseline: str | Path | None = None
    """A run id, a run's file, "Source", or "best" for the first of each group."""
    samples: int = 1000
    seed: int = 0

    def __post_init__(self) -> None:
        for name, choices in (("ids", get_args(Coverage)), ("sari", get_args(SariVariant))):
            if getattr(self, name) not in choices:
                raise InputError(f"{name} is {getattr(self, name)!r}; choose from {', '.join(choices)}")
        if not 1 <= self.samples <= MAX_SAMPLES:
            raise InputError(f"samples must be from 1 to {MAX_SAMPLES:,}")
