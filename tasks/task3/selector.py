"""Choose among rewrites of a source, with no reference in hand."""

import os
from functools import lru_cache
from pathlib import Path

from evaluation.faithfulness.words import words
from inference.linear import Linear, read_models
from tasks.task3.difficulty import grade
from tasks.task3.retention import grams, keep_chances, tokens

WEIGHTS = Path(__file__).with_name("weights") / "selector.json"
PARTS = ("keep", "gain")
# Expected SARI alone would often choose to copy. These prices, in n-grams, put real simplicity first.
_A_GRADE = 0.1
_EASY_GRADE = 6
_A_COPY = 2.0
_SETTLED_GAIN = 0.06  # for each n-gram


class Selector:
    """`keep` gives each n-gram of a source its chance to be kept by a person. `gain` values keeping it."""

    def __init__(self, keep: Linear, gain: Linear) -> None:
        self._gain = gain
        self._chances = lru_cache(maxsize=4096)(lambda source: keep_chances(source, keep))

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None = None) -> "Selector":
        return cls(*read_models(path or WEIGHTS, PARTS))

    def features(self, source: str, text: str) -> dict[str, float]:
        chances = self._chances(source)
        kept = [chances[gram] for gram in grams(tokens(text)) if gram in chances]
        return {
            "kept": len(kept),
            "rightly kept": sum(kept),
            "grade": max(_EASY_GRADE, grade(text)),
            "copy": words(text) == words(source),
        }

    def value(self, source: str, text: str) -> float:
        return self._gain.value(self.features(source, text))

    def is_settled(self, source: str, text: str) -> bool:
        """Whether people would keep so much of the text that a rewrite is nearly sure to lose to it."""
        features = self.features(source, text)
        kept = {name: features[name] for name in ("kept", "rightly kept")}
        return self._gain.value(kept) > _SETTLED_GAIN * max(1, kept["kept"])


def gain_at(break_even: float) -> Linear:
    """Keeping an n-gram pays if its chance is above `break_even`."""
    return Linear({"rightly kept": 1, "kept": -break_even, "grade": -_A_GRADE, "copy": -_A_COPY})
