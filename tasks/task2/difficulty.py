"""How hard a term is, on CompLex's scale from 0 to 1, and the level that follows."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inference.encoders import Embedder
from tasks.task2.spans import frequency, is_acronym
from tasks.task2.weights import DATA, read_weights, write_weights

PHRASE_ENCODER, PHRASE_WIDTH = "sentence-transformers/all-MiniLM-L6-v2", 384
LEVELS = ("e", "m", "d")


def _evidence(term: str) -> list[float]:
    words = term.split() or [""]
    zipfs = list(map(frequency, words))
    rarest = min(zipfs)
    frequencies = [rarest, max(zipfs), zipfs[-1], *(max(0, rarest - bend) for bend in (2, 3, 4, 5))]
    return [*frequencies, len(words) > 1, min(20, max(map(len, words))) / 5, is_acronym(term)]


def difficulty_features(terms: Sequence[str], encoder: Embedder) -> np.ndarray:
    distinct = {term: row for row, term in enumerate(dict.fromkeys(terms))}
    evidence = np.array(list(map(_evidence, distinct)), np.float32).reshape(len(distinct), len(_evidence("")))
    # Tripled, so that the ridge's penalty falls mostly on the vector.
    return np.hstack([3 * evidence, encoder.embed(list(distinct))])[[distinct[term] for term in terms]]


@dataclass(frozen=True)
class Difficulty:
    weights: np.ndarray  # the last is the intercept
    cut_offs: np.ndarray  # the least scores of "m" and of "d"
    encoder: Embedder

    @classmethod
    def load(cls, path: str | Path | None = None, engine: str | None = None) -> "Difficulty":
        shapes = {"weights": (len(_evidence("")) + PHRASE_WIDTH + 1,), "cut_offs": (2,)}
        arrays = read_weights(path or DATA / "difficulty.json", "difficulty", shapes)
        return cls(arrays["weights"], arrays["cut_offs"], Embedder(PHRASE_ENCODER, engine=engine))

    def save(self, path: str | Path) -> None:
        write_weights(path, "difficulty", {"weights": self.weights, "cut_offs": self.cut_offs})

    def scores(self, terms: Sequence[str]) -> np.ndarray:
        return np.clip(difficulty_features(terms, self.encoder) @ self.weights[:-1] + self.weights[-1], 0, 1)

    def level(self, score: float) -> str:
        return LEVELS[int((score >= self.cut_offs).sum())]
