"""Corpus BLEU, with the numbers of sacrebleu."""

from collections.abc import Sequence

import numpy as np

from evaluation.metric import Array, Column, TextMetric, ratio
from evaluation.text.corpus import Corpus
from evaluation.text.ngrams import ORDERS, NgramIndex
from evaluation.text.tokens import Mode, Tokens


class Bleu(TextMetric):
    columns = (Column("bleu", "BLEU", "higher", "n-gram precision against the references"),)

    def __init__(self, mode: Mode = "cased") -> None:
        self.mode = mode
        self.signature = f"case:{mode}"

    def statistics(self, corpus: Corpus, outputs: Sequence[str]) -> Array:
        """The matches of each order, the n-grams of each order, and the length of the closest reference."""
        references = corpus.prepared(("bleu", self.mode), lambda: _References(corpus, self.mode))
        return references.compare(corpus.output_tokens(outputs, self.mode))

    def scores(self, totals: Array) -> Array:
        return bleu(totals, ORDERS)[:, None]


def bleu(totals: Array, orders: int) -> Array:
    matches, grams = totals[:, :orders], totals[:, ORDERS : ORDERS + orders]
    smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=1))
    precision = ratio(smoothed, grams).prod(1) ** (1 / orders)
    brevity = np.exp(np.minimum(0, 1 - ratio(totals[:, 2 * ORDERS], grams[:, 0])))
    return 100 * brevity * precision * matches.any(1)


class _References:
    def __init__(self, corpus: Corpus, mode: Mode) -> None:
        tokens = corpus.reference_tokens(mode)
        self.lengths, self.items = tokens.lengths, corpus.reference_items
        self.index = NgramIndex(tokens, self.items)
        self.clips = []
        for grams in self.index.grams:
            pairs, counts = np.unique(grams.occurrences << 32 | grams.texts, return_counts=True)
            clips = np.zeros(len(grams.keys) + 1, np.int64)
            np.maximum.at(clips, pairs >> 32, counts)
            self.clips.append(clips)

    def compare(self, outputs: Tokens) -> Array:
        size = len(outputs.lengths)
        matches = [
            np.bincount(items, np.minimum(counts, clips[places]), size)
            for clips, (items, counts, places) in zip(self.clips, self.index.match(outputs), strict=True)
        ]
        grams = [np.maximum(outputs.lengths - order, 0) for order in range(ORDERS)]
        # The distance in the high bits and the length in the low: the least is the closest, and then the shorter.
        closest = np.full(size, 1 << 62)
        np.minimum.at(closest, self.items, np.abs(self.lengths - outputs.lengths[self.items]) << 32 | self.lengths)
        return np.column_stack([*matches, *grams, closest & 0xFFFFFFFF]).astype(np.float64)
