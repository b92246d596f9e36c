"""Corpus SARI, with the numbers of EASSE."""

from collections.abc import Sequence

import numpy as np

from evaluation.metric import Array, Column, TextMetric, f1, ratio
from evaluation.settings import SariVariant
from evaluation.text.corpus import Corpus
from evaluation.text.ngrams import ORDERS, NgramIndex
from evaluation.text.tokens import Mode, Tokens


class Sari(TextMetric):
    columns = (
        Column("sari", "SARI", "higher", "The mean of the add, keep and delete scores"),
        Column("sari_add", "Add", "higher", "F1 of the added n-grams"),
        Column("sari_keep", "Keep", "higher", "F1 of the kept n-grams"),
        Column("sari_delete", "Delete", "higher", "F1 of the deleted n-grams"),
    )

    def __init__(self, variant: SariVariant = "official") -> None:
        self.variant = variant
        self.signature = f"sari:{variant}"

    def statistics(self, corpus: Corpus, outputs: Sequence[str]) -> Array:
        """36 counts an item: for add, keep and delete, the system's, the references' and the correct, by order."""
        source_mode, mode = _MODES.get(self.variant, ("lower", "lower"))
        counts = corpus.prepared(("sari", mode), lambda: _Counts(corpus, source_mode, mode))
        return counts.compare(corpus.output_tokens(outputs, mode)).reshape(len(corpus), 9 * ORDERS)

    def scores(self, totals: Array) -> Array:
        system, reference, correct = totals.reshape(-1, 3, 3, ORDERS).transpose(2, 0, 1, 3)
        precision, recall = ratio(correct, system), ratio(correct, reference)
        operations = f1(precision, recall).mean(2)
        if self.variant == "micro":
            operations = f1(precision.mean(2), recall.mean(2))
        if self.variant == "deletion-precision":
            operations[:, 2] = precision[:, 2].mean(1)
        return 100 * np.column_stack([operations.mean(1), operations])


_MODES: dict[SariVariant, tuple[Mode, Mode]] = {"legacy": ("untouched", "cased")}


class _Counts:
    """How often each n-gram is in its item's source and references."""

    def __init__(self, corpus: Corpus, source_mode: Mode, mode: Mode) -> None:
        sources, references = corpus.source_tokens(source_mode), corpus.reference_tokens(mode)
        ids, lengths = np.append(sources.ids, references.ids), np.append(sources.lengths, references.lengths)
        self.size, self.weights = len(corpus), corpus.reference_counts
        self.index = NgramIndex(
            Tokens(ids, lengths, sources.spellings), np.append(np.arange(self.size), corpus.reference_items)
        )
        self.orders = []
        for grams in self.index.grams:
            in_source, padded = grams.texts < self.size, len(grams.keys) + 1
            source = np.bincount(grams.occurrences[in_source], minlength=padded)
            reference = np.bincount(grams.occurrences[~in_source], minlength=padded)
            weighted = source[:-1] * self.weights[grams.items]
            kept = np.minimum(weighted, reference[:-1])
            sums = [np.bincount(grams.items, values, self.size) for values in (source[:-1] == 0, kept, weighted)]
            self.orders.append((source, reference, sums))

    def compare(self, outputs: Tokens) -> Array:
        counts = np.zeros((self.size, 9, ORDERS))
        for order, (items, output, places) in enumerate(self.index.match(outputs)):
            sources, references, (should_add, should_keep, whole) = self.orders[order]
            source, reference = sources[places], references[places]
            kept = self.weights[items] * np.minimum(source, output)
            per_gram = (source == 0, (source == 0) & (reference > 0), kept, np.minimum(kept, reference))
            added, rightly_added, keeps, rightly_kept = (np.bincount(items, values, self.size) for values in per_gram)
            # What is not kept is deleted, so deletion needs no pass over the source.
            deleted = (whole - keeps, whole - should_keep, whole - keeps - should_keep + rightly_kept)
            counts[:, :, order] = np.column_stack(
                [added, should_add, rightly_added, keeps, should_keep, rightly_kept, *deleted]
            )
        return counts
