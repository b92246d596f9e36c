"""Texts' vectors, each computed once and kept in the cache."""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from inference.cache import answer_once
from inference.encoders import Embedder

MAX_TOKENS = 256
MAX_CHARACTERS = 10_000  # far past what the model reads
TEXTS_AT_ONCE = 512


class Embeddings:
    def __init__(self, name: str, *, engine: str | None = None, int8: bool = True, cache: bool = True) -> None:
        self.embedder, self.cache = Embedder(name, engine=engine, int8=int8, max_length=MAX_TOKENS), cache
        self._known: dict[str, bytes] = {}

    def describe(self) -> dict[str, Any]:
        return self.embedder.describe()

    def of(self, texts: Iterable[str], label: str = "embedding") -> dict[str, np.ndarray]:
        """Each distinct text's vector, of length 1."""
        distinct = set(texts)
        if new := sorted(distinct.difference(self._known), key=lambda text: (len(text), text)):
            identity = ("embedding", self.describe(), MAX_TOKENS)
            stored = answer_once(new, self._compute, identity=identity, enabled=self.cache, label=label)
            self._known.update(zip(new, map(b64decode, stored), strict=True))
        return {text: np.frombuffer(self._known[text], "<f2").astype(np.float32) for text in distinct}

    def _compute(self, texts: list[str]) -> Iterator[tuple[int, str]]:
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            vectors = self.embedder.embed([text[:MAX_CHARACTERS] for text in texts[start : start + TEXTS_AT_ONCE]])
            for position, vector in enumerate(vectors, start):
                yield position, b64encode(vector.astype("<f2").tobytes()).decode()
