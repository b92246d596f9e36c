"""The geometry of the report's plots. The template draws them as SVG, so their labels stay text."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evaluation.leaderboard import Group, Row
from evaluation.metric import Column


class Axis:
    """Round ticks that span the values, and each value's place between 0 and 1."""

    def __init__(self, values: Iterable[float]) -> None:
        known = [value for value in values if math.isfinite(value)] or [0.0]
        low, high = min(known), max(known)
        rough = (high - low if high - low > 1e-9 else abs(high) or 1) / 4
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor >= rough)
        first = math.floor(low / step + 1e-9)
        self.ticks = [index * step for index in range(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)]

    def place(self, value: float) -> float:
        return round((value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 4)


class Range(NamedTuple):
    row: Row
    low: float
    middle: float
    high: float


@dataclass
class RangePlot:
    column: Column
    ranges: list[Range]

    def __post_init__(self) -> None:
        self.ranges = [span for span in self.ranges if all(map(math.isfinite, span[1:]))]
        self.axis = Axis(value for span in self.ranges for value in span[1:])


def _plotted_rows(group: Group) -> list[Row]:
    # The reference is scored against itself, and its 100 would squeeze the runs into a corner.
    return [row for row in group.rows if row.run is not None or row.run_id == "Source"]


def interval_plot(group: Group, column: Column) -> RangePlot:
    ends = [(row, row.intervals[column.name]) for row in _plotted_rows(group)]
    return RangePlot(column, [Range(row, low, row.scores[column.name], high) for row, (low, high) in ends])


class TradeOff:
    def __init__(self, group: Group, up: Column, across: Column) -> None:
        self.up, self.across = up, across
        self.rows = [
            row for row in _plotted_rows(group) if math.isfinite(row.scores[up.name] + row.scores[across.name])
        ]
        self.y, self.x = (Axis(row.scores[column.name] for row in self.rows) for column in (up, across))

    def markers(self) -> list[tuple[float, float, list[Row]]]:
        """Runs that would hide each other share the marker of the best of them."""
        markers: list[tuple[float, float, list[Row]]] = []
        for row in self.rows:
            x, y = self.x.place(row.scores[self.across.name]), self.y.place(row.scores[self.up.name])
            near = (rows for left, top, rows in markers if abs(left - x) < 0.035 and abs(top - y) < 0.08)
            if shared := next(near, None):
                shared.append(row)
            else:
                markers.append((x, y, [row]))
        return markers


class Outcome(NamedTuple):
    row: Row
    better: int
    same: int
    worse: int


def head_to_head(group: Group, column: Column) -> list[Outcome]:
    """On how many items each run is better than the baseline, the same, and worse."""
    if group.baseline is None:
        return []
    base, outcomes = group.baseline.measures.item_scores()[column.name], []
    for row in group.rows:
        if row.p_values:
            gain = (row.measures.item_scores()[column.name] - base) * (-1 if column.better == "lower" else 1)
            better, worse = int(np.sum(gain > 1e-9)), int(np.sum(gain < -1e-9))
            outcomes.append(Outcome(row, better, len(gain) - better - worse, worse))
    return outcomes
