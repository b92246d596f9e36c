"""Metrics, significance, leaderboards and reports. These functions take files or pandas frames."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from evaluation.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

    from evaluation.leaderboard import Sources
    from submissions import Dataset
    from submissions.tables import Source

__all__ = ["Settings", "score", "score_items", "write_report"]


def score(
    runs: "Sources",
    gold: "Sources | None",
    input: "Source | Dataset | None" = None,
    *,
    official_rows: bool = False,
    **settings: Any,
) -> "pd.DataFrame":
    """The leaderboard, a row a run. The keywords are the fields of `Settings`."""
    from evaluation.leaderboard import evaluate

    return evaluate(runs, gold, input, Settings(**settings), official_rows=official_rows).to_frame(official_rows)


def score_items(
    runs: "Sources", gold: "Sources | None", input: "Source | Dataset | None" = None, **settings: Any
) -> "pd.DataFrame":
    """A row for each item of each run."""
    from evaluation.leaderboard import evaluate

    return evaluate(runs, gold, input, Settings(**settings), official_rows=False).items()


def write_report(
    output: str | Path,
    runs: "Sources",
    gold: "Sources | None",
    input: "Source | Dataset | None" = None,
    *,
    title: str | None = None,
    examples: int = 5,
    **settings: Any,
) -> "pd.DataFrame":
    """Write the HTML report, and return its leaderboard."""
    from evaluation.report import save_report

    return save_report(output, runs, gold, input, title, examples, **settings).to_frame(official_rows=True)
