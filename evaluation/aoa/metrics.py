"""The metrics of the AoA track."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import regex

from evaluation.aoa.lexicon import load_lexicon, packaged_file
from evaluation.aoa.lookup import Lookup
from evaluation.metric import Array, Column, MeanTextMetric, TextMetric, ratio
from evaluation.text.corpus import Corpus

_NOT_IN_A_WORD = regex.compile(r"[^\w\s']|'(?![tsd]|ve|ll|re)")
_SENTENCE = regex.compile(r"\b[^.!?]+")


class AgeMetrics(MeanTextMetric):
    columns = (
        Column("success_rate", "Success", "higher", "Share of texts with no listed word at or above the age", 3),
        Column("strict_success_rate", "Strict success", "higher", "The same, with an age for unlisted words too", 3),
        Column("hard_success_rate", "Strict, hard only", "higher", "Strict success on texts that began too hard", 3),
        Column("average_aoa", "Average AoA", "lower", "Mean age of each text's hardest listed word"),
    )

    def __init__(self, age: float, lookup: Lookup) -> None:
        self.age, self._lookup = age, lookup
        self.signature = f"age:{age:g}|lexicon:{lookup.lexicon.signature}"

    def values(self, corpus: Corpus, outputs: Sequence[str]) -> Array:
        began_hard = corpus.prepared(
            self.signature, lambda: [self._lookup.hardest_age(text, strict=True) >= self.age for text in corpus.sources]
        )
        rows = []
        for output, hard in zip(outputs, began_hard, strict=True):
            words = self._lookup.words(output)
            # A text with no word is a failure: saying nothing is no way to be easy.
            listed = max((word.listed_age for word in words), default=np.nan)
            strict = max((word.strict_age for word in words), default=np.nan)
            rows.append((listed < self.age, strict < self.age, strict < self.age if hard else np.nan, listed or np.nan))
        return np.array(rows, dtype=np.float64)


class DaleChall(TextMetric):
    """Words and sentences are counted as textstat counts them, and pooled over the corpus."""

    columns = (Column("dale_chall", "Dale-Chall", "lower", "Readability, from unfamiliar words and sentence length"),)

    @cached_property
    def _easy_words(self) -> frozenset[str]:
        return frozenset(packaged_file("textstat", "resources", "en", "easy_words.txt").read_text("utf-8").split())

    def statistics(self, corpus: Corpus, outputs: Sequence[str]) -> Array:
        rows = []
        for output in outputs:
            words = _plain_words(output.lower())
            sentences = sum(len(_plain_words(sentence)) > 2 for sentence in _SENTENCE.findall(output))
            rows.append((len(words), sum(word not in self._easy_words for word in words), sentences or bool(words)))
        return np.array(rows, dtype=np.float64).reshape(-1, 3)

    def scores(self, totals: Array) -> Array:
        words, unfamiliar, sentences = totals.T
        percentage = ratio(100 * unfamiliar, words, np.nan)
        return (0.1579 * percentage + 0.0496 * ratio(words, sentences) + 3.6365 * (percentage > 5))[:, None]


def _plain_words(text: str) -> list[str]:
    return _NOT_IN_A_WORD.sub("", text).split()


def aoa_metrics(age: float = 10, lexicon: Path | None = None, comet: str | None = None) -> list[TextMetric]:
    """The success rates and average AoA; Dale-Chall for English; and COMET if its model is named."""
    lookup = Lookup(load_lexicon(lexicon))
    metrics: list[TextMetric] = [AgeMetrics(age, lookup)]
    if lookup.lexicon.language == "en":
        metrics.append(DaleChall())
    if comet:
        from evaluation.aoa.comet import Comet

        metrics.append(Comet(comet))
    return metrics
