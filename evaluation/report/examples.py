"""The items of a run that are worth reading: its best, its worst, and those that were flagged."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from evaluation.leaderboard import Group, Leaderboard, Row
from evaluation.metric import Column
from evaluation.report.traces import StageSummary, Trace, summarise, traces
from evaluation.tracks.track import Example
from submissions.sidecars import read_manifest


@dataclass
class Card:
    item: str
    example: Example
    scores: list[tuple[Column, float]]
    flags: list[str]
    trace: Trace | None


@dataclass
class RunDetails:
    row: Row
    flagged: int = 0
    tabs: dict[str, list[Card]] = field(default_factory=dict)
    stages: dict[str, StageSummary] = field(default_factory=dict)
    manifest: dict[str, Any] | None = None


def item_columns(board: Leaderboard) -> list[Column]:
    """The columns that order items, the most important first."""
    by_name = {column.name: column for column in board.columns}
    names = () if board.track.settings.sort else board.track.examples_by
    return [by_name[name] for name in names if name in by_name] or [board.ranked_by]


def run_details(board: Leaderboard, group: Group, row: Row, count: int) -> RunDetails:
    track, run, details = board.track, row.run or 0, RunDetails(row)
    path, places = track.runs[run].path, {item: place for place, item in enumerate(group.ids)}
    rejections: Counter[str] = Counter()
    if path and path.is_file():
        details.manifest = read_manifest(path)
        details.stages, rejections = summarise(path, places)

    scores, ordering = row.measures.item_scores(), item_columns(board)
    badness = [scores[column.name] * (1 if column.better == "lower" else -1) for column in reversed(ordering)]
    ranked = [group.ids[place] for place in np.lexsort(badness) if not np.isnan(badness[-1][place])]
    flags = {item: found for item in group.ids if (found := track.flags(run, item))}
    flagged = list(dict.fromkeys([*flags, *(item for item, _ in rejections.most_common())]))
    half = (len(ranked) + 1) // 2
    chosen = {"Best": ranked[:half][:count], "Worst": ranked[half:][::-1][:count], "Flagged": flagged[:count]}

    wanted = {item for items in chosen.values() for item in items}
    traced = {trace.item: trace for trace in traces(path, wanted)} if path and details.manifest else {}
    shown = list(dict.fromkeys([*ordering, *(column for column in board.columns if column.name in track.plotted)]))

    def card(item: str) -> Card:
        values = [(column, float(scores[column.name][places[item]])) for column in shown]
        known = [(column, value) for column, value in values if not np.isnan(value)]
        return Card(item, track.example(run, item), known[:3], flags.get(item, []), traced.get(item))

    details.flagged = len(flagged)
    details.tabs = {name: [card(item) for item in items] for name, items in chosen.items()}
    return details
