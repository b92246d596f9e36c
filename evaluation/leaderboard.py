"""Score many runs, and rank those that can be compared."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from evaluation.metric import Column, Measures
from evaluation.settings import Settings
from evaluation.significance import confidence_intervals, enough_swaps, holm, paired_p_values
from evaluation.tracks import open_track
from evaluation.tracks.track import Track
from submissions import Dataset, InputError
from submissions.atomic import prepare_output
from submissions.errors import quoted, some_of, warn
from submissions.folders import find_runs
from submissions.tables import Source

if TYPE_CHECKING:
    import pandas as pd

Sources: TypeAlias = "Source | Dataset | Sequence[Source | Dataset]"

METRICS_VERSION = 1
BEST = "best"
OFFICIAL_ROWS = ("Source", "Reference")


@dataclass
class Row:
    run_id: str
    measures: Measures
    run: int | None = None
    """The run's place in the track, or None for the Source and Reference rows."""
    rank: int | None = None
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)
    p_values: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.scores = self.measures.scores()


@dataclass
class Group:
    """Runs that were scored on the same ids. Only these are ranked and tested against each other."""

    ids: tuple[str, ...]
    rows: list[Row]
    signature: str
    baseline: Row | None = None


@dataclass
class Leaderboard:
    track: Track
    groups: list[Group]

    @property
    def columns(self) -> list[Column]:
        return self.groups[0].rows[0].measures.columns

    @property
    def ranked_by(self) -> Column:
        by_name = {column.name: column for column in self.columns}
        if (chosen := self.track.settings.sort) is not None:
            if chosen not in by_name:
                raise InputError(f"cannot sort by {quoted(chosen)}; choose from {', '.join(by_name)}")
            return by_name[chosen]
        return next((by_name[name] for name in self.track.ranked_by if name in by_name), self.columns[0])

    def records(self, official_rows: bool = True) -> Iterator[dict[str, Any]]:
        for number, group in enumerate(self.groups, 1):
            for row in group.rows:
                if official_rows or row.run is not None:
                    record: dict[str, Any] = {"run_id": row.run_id, "group": number, "rank": row.rank}
                    record |= {"count": len(group.ids), **row.measures.counts, **row.scores}
                    for name, (low, high) in row.intervals.items():
                        record |= {f"{name}_low": low, f"{name}_high": high}
                    record |= {f"{name}_p": p_value for name, p_value in row.p_values.items()}
                    yield record | {"signature": group.signature}

    def item_records(self) -> Iterator[dict[str, Any]]:
        for group in self.groups:
            for row in group.rows:
                if row.run is not None:
                    scores = {name: values.tolist() for name, values in row.measures.item_scores().items()}
                    for item, *values in zip(group.ids, *scores.values(), strict=True):
                        yield {"run_id": row.run_id, "id": item, **dict(zip(scores, values, strict=True))}

    def output_path(self, path: str | Path) -> Path:
        """Where to write a result: never over a file that was scored."""
        datasets = [*self.track.runs, *self.track.golds, self.track.input]
        return prepare_output(path, [dataset.path for dataset in datasets if dataset])

    def to_frame(self, official_rows: bool = False) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.records(official_rows)).astype({"rank": "Int64"})

    def items(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.item_records())


def evaluate(
    runs: Sources,
    gold: "Sources | None",
    input: "Source | Dataset | None" = None,
    settings: Settings | None = None,
    *,
    official_rows: bool = True,
) -> Leaderboard:
    """Score runs (files, folders or frames). With no gold, rewritten text gets the metrics that need no reference."""
    settings, golds = settings or Settings(), _as_list(gold)
    found = find_runs(_as_list(runs), [*golds, input, settings.lexicon, settings.word_ranks])
    track = open_track(found, golds, input, settings)
    names = _names(track.runs)
    board, baseline = Leaderboard(track, []), _find_baseline(track, names)
    for ids, members in _group(track).items():
        rows = [Row(names[run], track.measure(run, ids), run) for run in members]
        if official_rows or baseline in OFFICIAL_ROWS:
            rows += [Row(name, measures) for name, measures in track.official_rows(members[0], ids).items()]
        board.groups.append(Group(ids, rows, _signature(track, ids, rows[0].measures)))
    if baseline not in [None, BEST, *(row.run_id for group in board.groups for row in group.rows)]:
        raise InputError(f"the baseline {quoted(baseline)} is none of the runs: {some_of(names, 10)}")
    if len(board.groups) > 1:
        warn(
            f"the runs cover different ids, so they form {len(board.groups)} groups that are ranked and tested apart; "
            "--ids common scores all on the ids that they share"
        )
    for group in board.groups:
        _rank(group, board.ranked_by)
        _resample(group, baseline, settings)
    return board


def _as_list(sources: "Sources | None") -> "list[Source | Dataset]":
    if isinstance(sources, Sequence) and not isinstance(sources, str):
        return list(sources)
    return [] if sources is None else [sources]


def _names(runs: Sequence[Dataset]) -> list[str]:
    """The run ids. Those that clash get their file's name or, failing that, their place."""
    names = [run.run_id for run in runs]
    for marks in ([run.path and "/".join(run.path.parts[-2:]) for run in runs], range(1, len(runs) + 1)):
        uses = Counter([*names, *OFFICIAL_ROWS])
        names = [
            f"{name} ({mark})" if uses[name] > 1 and mark else name for name, mark in zip(names, marks, strict=True)
        ]
    return names


def _find_baseline(track: Track, names: list[str]) -> str | None:
    wanted = track.settings.baseline
    if wanted is None or wanted in names:
        return wanted and str(wanted)
    for run, name in zip(track.runs, names, strict=True):
        if run.run_id == wanted or (run.path and run.path.resolve() == Path(wanted).resolve()):
            return name
    return next((name for name in OFFICIAL_ROWS if name.lower() == str(wanted).lower()), str(wanted))


def _group(track: Track) -> dict[tuple[str, ...], list[int]]:
    """The runs that share each set of ids, the largest set first. Sorted ids make resampling independent of order."""
    scorable, covered = set(track.ids), []
    in_gold = {item for gold in track.golds for item in gold.ids} if track.absence_is_an_answer else scorable
    for number, run in enumerate(track.runs):
        own = set(track.covered(number))
        if not own & scorable & in_gold:
            theirs = some_of(sorted(in_gold if not own & in_gold else scorable), 2)
            whose = "gold" if not own & in_gold else "input"
            raise InputError(
                f"{run.name} shares no id with the {whose}: "
                f"it has {some_of(sorted(own), 2) or 'none'}, and the {whose} has {theirs or 'none'}"
            )
        if extra := own - scorable:
            warn(f"{run.name}: {len(extra):,} of its ids cannot be scored for lack of gold: {some_of(sorted(extra))}")
        covered.append(own & scorable)
    if track.settings.ids == "common":
        if not (common := set.intersection(*covered)):
            raise InputError("the runs share no id with each other")
        covered = [common] * len(covered)
    elif track.settings.ids == "all" or track.absence_is_an_answer:
        covered = [scorable] * len(covered)
    groups: dict[tuple[str, ...], list[int]] = {}
    for number, ids in enumerate(covered):
        groups.setdefault(tuple(sorted(ids, key=lambda item: (len(item), item))), []).append(number)
    return dict(sorted(groups.items(), key=lambda group: -len(group[0])))


def _signature(track: Track, ids: tuple[str, ...], measures: Measures) -> str:
    settings = track.settings
    digest = hashlib.sha256(repr(ids).encode()).hexdigest()[:8]
    parts = [track.signature, *(metric.signature for metric, _ in measures.parts), f"ids:{settings.ids}-{digest}"]
    if settings.intervals or settings.baseline:
        parts.append(f"samples:{settings.samples}|seed:{settings.seed}")
    return "|".join(dict.fromkeys(filter(None, "|".join([*parts, f"version:{METRICS_VERSION}"]).split("|"))))


def _rank(group: Group, column: Column) -> None:
    def badness(row: Row) -> float:
        value = row.scores[column.name]
        return math.inf if math.isnan(value) else value if column.better == "lower" else -value

    runs = sorted((row for row in group.rows if row.run is not None), key=badness)
    for row in runs:
        row.rank = 1 + sum(badness(other) < badness(row) for other in runs)
    group.rows = [*runs, *(row for row in group.rows if row.run is None)]


def _resample(group: Group, baseline_id: str | None, settings: Settings) -> None:
    names = list(group.rows[0].scores)
    if settings.intervals or baseline_id:
        intervals = confidence_intervals([row.measures for row in group.rows], settings.samples, settings.seed)
        for row, ends in zip(group.rows, intervals, strict=True):
            row.intervals = dict(zip(names, map(tuple, ends.T.tolist()), strict=True))
    named = next((row for row in group.rows if row.run_id == baseline_id), None)
    baseline = named or (group.rows[0] if baseline_id == BEST else None)
    others = [row for row in group.rows if row.run is not None and row is not baseline]
    if baseline and others:
        group.baseline = baseline
        # A baseline that was picked for its score could have been any run, so every pair counts as a comparison.
        comparisons = len(others) if named else math.comb(len(others) + 1, 2)
        swaps = enough_swaps(settings.samples, comparisons)
        raw = paired_p_values(baseline.measures, [row.measures for row in others], swaps, settings.seed)
        for row, p_values in zip(others, holm(raw, comparisons).tolist(), strict=True):
            row.p_values = dict(zip(names, p_values, strict=True))
