"""Finding spurious sentences: 2025's flags and 2026's labels."""

from collections.abc import Sequence

import numpy as np

from evaluation.metric import Array, Column, Measures, Metric, f1, ratio
from evaluation.tracks.track import Entry, Example, Track, column
from submissions.errors import InputError, quoted
from submissions.formats.clef2026 import OVERGENERATION_KINDS
from submissions.loading import Dataset

FAITHFUL = "None"
Labels = Sequence[Sequence[str]]


def _confusion(given: Labels, gold: Labels, labels: Sequence[str]) -> Array:
    """For each item, how often each gold label got each label. Every label that is not listed counts as the last."""
    places = {label: place for place, label in enumerate(labels)}
    counts = np.zeros((len(gold), len(labels), len(labels)))
    for row, pair in enumerate(zip(gold, given, strict=True)):
        for truth, answer in zip(*pair, strict=True):
            counts[row, places.get(truth, -1), places.get(answer, -1)] += 1
    return counts.reshape(len(gold), -1)


class Binary(Metric):
    columns = (
        Column("f1", "F1", "higher", "F1 on spurious sentences", 3),
        Column("precision", "Precision", "higher", "The share of flagged sentences that are spurious", 3),
        Column("recall", "Recall", "higher", "The share of spurious sentences that were flagged", 3),
        Column("accuracy", "Accuracy", "higher", "The share of sentences that were rightly flagged or passed", 3),
    )

    def statistics(self, given: Labels, gold: Labels) -> Array:
        return _confusion(given, gold, (FAITHFUL, "spurious"))

    def scores(self, totals: Array) -> Array:
        passed, false_alarms, missed, caught = totals.T
        precision, recall = ratio(caught, caught + false_alarms), ratio(caught, caught + missed)
        return np.column_stack(
            [f1(precision, recall), precision, recall, ratio(passed + caught, totals.sum(1), np.nan)]
        )


class Kinds(Metric):
    columns = (
        Column("macro_f1", "Macro F1", "higher", "The mean F1 of the labels that the run or the gold uses", 3),
        Column("label_accuracy", "Label accuracy", "higher", "The share of sentences with the right label", 3),
    )
    labels = OVERGENERATION_KINDS.run.fields[1].choices

    def statistics(self, given: Labels, gold: Labels) -> Array:
        return _confusion(given, gold, self.labels)

    def scores(self, totals: Array) -> Array:
        counts = totals.reshape(len(totals), len(self.labels), len(self.labels))
        right, uses = counts.diagonal(axis1=1, axis2=2), counts.sum(1) + counts.sum(2)
        macro = ratio(ratio(2 * right, uses).sum(1), (uses > 0).sum(1), np.nan)
        return np.column_stack([macro, ratio(right.sum(1), totals.sum(1), np.nan)])


class Auroc(Metric):
    """AUROC is no sum over items. DeLong's placement values are: exact on all items, and first-order on a resample."""

    columns = (Column("auroc", "AUROC", "higher", "Area under the ROC curve, by `score` or else by the flag", 3),)

    def statistics(self, scores: Array, spurious: np.ndarray) -> Array:
        def share_below(others: Array) -> Array:
            others = np.sort(others)
            return ratio(
                np.searchsorted(others, scores, "left") + np.searchsorted(others, scores, "right"), 2 * len(others)
            )

        positive, negative = spurious * share_below(scores[~spurious]), ~spurious * (1 - share_below(scores[spurious]))
        area = np.full(len(scores), ratio(positive.sum(), spurious.sum()))
        return np.column_stack([positive, spurious, negative, ~spurious, area])

    def scores(self, totals: Array) -> Array:
        positive, positives, negative, negatives, area = totals.T
        estimate = (
            ratio(positive, positives, np.nan) + ratio(negative, negatives, np.nan) - ratio(area, positives + negatives)
        )
        return np.clip(estimate, 0, 1)[:, None]


BINARY, KINDS, AUROC = Binary(), Kinds(), Auroc()


def _labels(dataset: Dataset) -> dict[str, list[str]]:
    answers = zip(dataset.ids, column(dataset, dataset.format.output), strict=True)
    return {
        item: answer if isinstance(answer, list) else ["Spurious" if answer else FAITHFUL] for item, answer in answers
    }


class Detection(Track):
    ranked_by = ("f1",)
    examples_by = ("label_accuracy", "accuracy")
    plotted = ("precision", "recall", "f1", "macro_f1", "auroc")
    signature = "unofficial"

    def prepare(self) -> None:
        self._gold = {item: labels for gold in reversed(self.golds) for item, labels in _labels(gold).items()}
        self.ids = list(self._gold)
        self._given = [_labels(run) for run in self.runs]
        self._sources, self._sentences = self.input_column("source"), self.input_column("sentences")
        for gold in self.golds:
            self._sentences |= {
                item: [text] for item, text in zip(gold.ids, column(gold, "sentence"), strict=True) if text
            }
        for run, given in zip(self.runs, self._given, strict=True):
            for item, labels in given.items():
                if item in self._gold and len(labels) != len(self._gold[item]):
                    counts = f"{len(labels)} labels, but the gold has {len(self._gold[item])}"
                    raise InputError(f"{run.name}: id {quoted(item)} has {counts}")

    def _answer(self, run: int, item: str) -> list[str]:
        return self._given[run].get(item, [FAITHFUL] * len(self._gold[item]))

    def measure(self, run: int, ids: Sequence[str]) -> Measures:
        given, gold = [self._answer(run, item) for item in ids], [self._gold[item] for item in ids]
        parts: list[tuple[Metric, Array]] = [(BINARY, BINARY.statistics(given, gold))]
        if self.golds[0].format is OVERGENERATION_KINDS:
            # A run of subtask 2.1 names no kinds, which is not the same as naming none rightly.
            named = not any("Overgeneration" in labels for labels in given)
            parts.append((KINDS, KINDS.statistics(given, gold) * named))
        if (dataset := self.runs[run]).format.output == "is_spurious":
            scores = column(dataset, "score" if None not in column(dataset, "score") else "is_spurious")
            by_item = dict(zip(dataset.ids, scores, strict=True))
            values = np.array([by_item.get(item, min(scores)) for item in ids], dtype=np.float64)
            parts.append((AUROC, AUROC.statistics(values, np.array([labels != [FAITHFUL] for labels in gold]))))
        return Measures(parts)

    def flags(self, run: int, item: str) -> list[str]:
        pairs = zip(self._answer(run, item), self._gold[item], strict=True)
        return ["a spurious sentence was passed"] * any(given == FAITHFUL != truth for given, truth in pairs)

    def example(self, run: int, item: str) -> Example:
        sentences = iter(self._sentences.get(item) or ())
        entries = []
        for number, (given, truth) in enumerate(zip(self._answer(run, item), self._gold[item], strict=True), 1):
            text = next(sentences, f"Sentence {number}")
            if given == truth:
                entries.append(Entry("right", given, text))
            else:
                entries.append(Entry("missed" if given == FAITHFUL else "wrong", given, text, f"The gold says {truth}"))
        return Example(self._sources.get(item) or "", entries=entries)
