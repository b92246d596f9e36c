"""Choose among rewrites of a source, with no reference in hand."""

import os
from functools import lru_cache
from pathlib import Path

from evaluation.faithfulness.words import words
from inference.linear import Linear, read_models
from tasks.task3.difficulty import grade
from tasks.task3.retention import grams, keep_chances, tokens

WEIGHTS = Path(__file__).with_name("weights") / "selector.json"
PARTS = ("keep", "add", "gain")
# SARI alone would often choose to copy. These prices, in its points, put real simplicity first.
_A_GRADE_EASIER = 0.5
_A_COPY = 3.0


class Selector:
    """`keep` and `add` know what writers of references do; `gain` turns that into a rewrite's expected SARI."""

    def __init__(self, keep: Linear, add: Linear, gain: Linear) -> None:
        self._add, self._gain = add, gain
        self.keep_chances = lru_cache(maxsize=4096)(lambda source: keep_chances(source, keep))

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None = None) -> "Selector":
        return cls(*read_models(path or WEIGHTS, PARTS))

    def features(self, source: str, text: str) -> dict[str, float]:
        chances, written = self.keep_chances(source), grams(tokens(text))
        kept = [chances[gram] for gram in written if gram in chances]
        added = [gram for gram in written if gram not in chances]
        return {
            "kept": len(kept),
            "rightly kept": sum(kept),
            "added": len(added),
            "added words": sum(len(gram) == 1 for gram in added),
            "often added": self._add.value({" ".join(gram): 1 for gram in added}),
        }

    def value(self, source: str, text: str) -> float:
        copy = words(text) == words(source)
        return self._gain.value(self.features(source, text)) - _A_GRADE_EASIER * max(6, grade(text)) - _A_COPY * copy
