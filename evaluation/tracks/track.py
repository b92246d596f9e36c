"""What the leaderboard and the report need from each kind of run."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from evaluation.metric import Measures
from evaluation.settings import Settings
from submissions.loading import Dataset

Verdict = Literal["right", "wrong", "missed", "neutral"]


@dataclass(frozen=True)
class Entry:
    """One line of an answer that is a list: a passage, a term, a definition or a labelled sentence."""

    verdict: Verdict
    label: str
    text: str
    detail: str = ""


@dataclass
class Example:
    """One item of one run, as the report shows it."""

    source: str
    output: str | None = None
    references: Sequence[str] = ()
    entries: Sequence[Entry] = ()
    notes: dict[str, Any] = field(default_factory=dict)


class Track(ABC):
    ids: list[str]
    """The items that can be scored."""
    ranked_by: tuple[str, ...]
    """The first of these columns that the runs have ranks them."""
    examples_by: tuple[str, ...] = ()
    """The columns that tell a good item from a bad one, if not the one that ranks the runs."""
    plotted: tuple[str, ...]
    """The columns that the report plots, most telling first."""
    signature = ""
    absence_is_an_answer = False

    def __init__(
        self, runs: Sequence[Dataset], golds: Sequence[Dataset], input: Dataset | None, settings: Settings
    ) -> None:
        self.runs, self.golds, self.input, self.settings = runs, golds, input, settings
        self.prepare()

    @abstractmethod
    def prepare(self) -> None:
        """Read the runs and the gold, and set `ids`."""

    @abstractmethod
    def measure(self, run: int, ids: Sequence[str]) -> Measures:
        """An id that the run lacks counts as an empty answer."""

    @abstractmethod
    def example(self, run: int, item: str) -> Example: ...

    def covered(self, run: int) -> Collection[str]:
        return set(self.runs[run].ids)

    def flags(self, run: int, item: str) -> list[str]:
        """Why a person should look at this item."""
        return []

    def official_rows(self, run: int, ids: Sequence[str]) -> dict[str, Measures]:
        """The rows that the organisers put beside the runs."""
        return {}

    def input_column(self, name: str) -> dict[str, Any]:
        return {} if self.input is None else dict(zip(self.input.ids, column(self.input, name), strict=True))


def column(dataset: Dataset, name: str) -> list[Any]:
    return dataset.table.columns.get(name) or [None] * len(dataset)


def rows_by_item(datasets: Sequence[Dataset], *names: str) -> dict[str, list[tuple[Any, ...]]]:
    grouped = defaultdict(list)
    for dataset in datasets:
        for item, *cells in zip(dataset.ids, *(column(dataset, name) for name in names), strict=True):
            grouped[item].append(tuple(cells))
    return dict(grouped)
