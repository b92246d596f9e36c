"""The two fitted stages together: the log odds that a span is a term."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inference.encoders import Embedder
from tasks.task2.evidence import SPAN_FEATURES, span_features
from tasks.task2.spans import Sentence, Span
from tasks.task2.tagger import SHAPE_FEATURES, TAGS, WIDTH, likely_spans, word_features
from tasks.task2.weights import DATA, read_weights, write_weights


@dataclass(frozen=True)
class Termhood:
    """The last row of each array is the intercept."""

    tagger: np.ndarray
    evidence: np.ndarray

    @classmethod
    def load(cls, path: str | Path | None = None) -> "Termhood":
        shapes = {"tagger": (WIDTH + SHAPE_FEATURES + 1, len(TAGS)), "evidence": (SPAN_FEATURES + 1,)}
        return cls(**read_weights(path or DATA / "terms.json", "terms", shapes))

    def save(self, path: str | Path) -> None:
        write_weights(path, "terms", vars(self))

    def log_odds(
        self, sentences: Sequence[Sentence], documents: Sequence[Hashable], words: Embedder, phrases: Embedder
    ) -> list[dict[Span, float]]:
        features = word_features(sentences, words)
        likely = [likely_spans(*pair, self.tagger) for pair in zip(sentences, features, strict=True)]
        return [
            dict(zip(spans, (rows @ self.evidence[:-1] + self.evidence[-1]).tolist(), strict=True))
            for spans, rows in zip(likely, span_features(sentences, documents, likely, phrases), strict=True)
        ]
