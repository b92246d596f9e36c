"""Sources and references, prepared once for any number of runs."""

from collections.abc import Callable, Hashable, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from evaluation.text.tokens import Mode, Tokens, Vocabulary
from submissions.errors import InputError

Prepared = TypeVar("Prepared")


class Corpus:
    def __init__(
        self,
        sources: Sequence[str],
        references: Sequence[str | Sequence[str]] | None = None,
        originals: Sequence[str] | None = None,
    ) -> None:
        """`references` has one entry an item: a text or a list of texts. `originals` are what was translated."""
        self.sources = list(sources)
        given = [()] * len(self.sources) if references is None else references
        self.references = [[texts] if isinstance(texts, str) else list(texts) for texts in given]
        self.originals = [""] * len(self.sources) if originals is None else list(originals)
        self.check_length(self.references, "lists of references (give one list an item)")
        self.check_length(self.originals, "originals")
        self.reference_counts = np.array([len(texts) for texts in self.references], dtype=np.int64)
        self.reference_items = np.repeat(np.arange(len(self)), self.reference_counts)
        self.vocabulary = Vocabulary()
        self._prepared: dict[Hashable, Any] = {}
        self._outputs: tuple[list[str], dict[Mode, Tokens]] = ([], {})

    def __len__(self) -> int:
        return len(self.sources)

    def check_length(self, values: Sequence[object], what: str) -> None:
        if len(values) != len(self):
            raise InputError(f"{len(self):,} sources, but {len(values):,} {what}")

    def prepared(self, key: Hashable, prepare: Callable[[], Prepared]) -> Prepared:
        """What a metric works out from the sources and references alone, kept for the next run."""
        if key not in self._prepared:
            self._prepared[key] = prepare()
        return self._prepared[key]

    def source_tokens(self, mode: Mode) -> Tokens:
        return self.prepared(("sources", mode), lambda: self.vocabulary.tokenise(self.sources, mode))

    def reference_tokens(self, mode: Mode) -> Tokens:
        return self.vocabulary.tokenise(list(chain.from_iterable(self.references)), mode)

    def output_tokens(self, outputs: Sequence[str], mode: Mode) -> Tokens:
        """Tokenised once for all the metrics of a run."""
        self.check_length(outputs, "outputs")
        if self._outputs[0] != (texts := list(outputs)):
            self._outputs = (texts, {})
        known = self._outputs[1]
        if mode not in known:
            known[mode] = self.vocabulary.tokenise(texts, mode)
        return known[mode]
