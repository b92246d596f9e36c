"""The interface of a metric: each item gives additive statistics, and their sum gives the score.

Corpus scores, item scores, confidence intervals and significance tests all come from that one split.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np
import numpy.typing as npt

if TYPE_CHECKING:
    from evaluation.text.corpus import Corpus

Array: TypeAlias = npt.NDArray[np.float64]


@dataclass(frozen=True)
class Column:
    name: str
    """The one spelling in code, options and output."""
    title: str
    better: Literal["higher", "lower"] | None
    description: str
    digits: int = 2


class Metric(ABC):
    columns: tuple[Column, ...]
    signature: str = ""
    """The settings that change the score, as `key:value|key:value`."""

    @abstractmethod
    def scores(self, totals: Array) -> Array:
        """From sums of statistics, shaped (samples, statistics), to scores, shaped (samples, columns)."""


class TextMetric(Metric):
    @abstractmethod
    def statistics(self, corpus: "Corpus", outputs: Sequence[str]) -> Array:
        """One row for each item of the corpus."""


class Mean(Metric):
    """Each column is a mean over the items that have a value."""

    def scores(self, totals: Array) -> Array:
        sums, counts = np.split(totals, 2, axis=1)
        return ratio(sums, counts, np.nan)

    def from_values(self, values: npt.ArrayLike) -> Array:
        table = np.asarray(values, dtype=np.float64).reshape(-1, len(self.columns))
        return np.hstack([np.nan_to_num(table), ~np.isnan(table)])


class MeanTextMetric(Mean, TextMetric):
    @abstractmethod
    def values(self, corpus: "Corpus", outputs: Sequence[str]) -> npt.ArrayLike:
        """Shaped (items, columns), with NaN where an item has no value."""

    def statistics(self, corpus: "Corpus", outputs: Sequence[str]) -> Array:
        return self.from_values(self.values(corpus, outputs))


@dataclass
class Measures:
    """The statistics of one run under several metrics, a row an item."""

    parts: list[tuple[Metric, Array]]
    counts: dict[str, int] = field(default_factory=dict)
    """Facts about the run that are no scores, such as its number of empty outputs."""

    @property
    def columns(self) -> list[Column]:
        return [column for metric, _ in self.parts for column in metric.columns]

    @cached_property
    def statistics(self) -> Array:
        return np.hstack([statistics for _, statistics in self.parts]).astype(np.float64)

    def from_totals(self, totals: Array) -> Array:
        cuts = np.cumsum([statistics.shape[1] for _, statistics in self.parts])[:-1]
        blocks = zip(self.parts, np.split(totals, cuts, axis=1), strict=True)
        return np.hstack([metric.scores(block) for (metric, _), block in blocks])

    def scores(self) -> dict[str, float]:
        [values] = self.from_totals(self.statistics.sum(0, keepdims=True)).tolist()
        return {column.name: value for column, value in zip(self.columns, values, strict=True)}

    def item_scores(self) -> dict[str, Array]:
        """Each item scored as a corpus of one. For SARI, BLEU and FKGL, their mean is not the corpus score."""
        values = self.from_totals(self.statistics).T
        return {column.name: scores for column, scores in zip(self.columns, values, strict=True)}


def ratio(numerator: npt.ArrayLike, denominator: npt.ArrayLike, undefined: float = 0.0) -> Array:
    top, bottom = np.broadcast_arrays(np.asarray(numerator, np.float64), np.asarray(denominator, np.float64))
    return np.divide(top, bottom, out=np.full(top.shape, undefined, np.float64), where=bottom != 0)


def f1(precision: Array, recall: Array) -> Array:
    return ratio(2 * precision * recall, precision + recall)
