"""The paper's study: every stage of several paths, on every metric."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Any

import pandas as pd

from evaluation.faithfulness import FaithfulnessCheck
from evaluation.text import score_texts
from inference import Generator
from submissions import Dataset, InputError
from submissions.atomic import atomic_file, atomic_write
from submissions.tables import Source
from tasks.task3.reading import read_input, references_for
from tasks.task3.run import Simplifier
from tasks.task3.settings import Settings

_NOT_PLOTTED = ("path", "depth", "stage", "count", "filtered", "sari_add", "sari_keep", "sari_delete")


def study(
    input: Source | Dataset,
    gold: Source | Sequence[Source],
    paths: Sequence[str] = ("slsl", "lsls"),
    *,
    drop_filtered: bool = False,
    model: Generator | None = None,
    check: FaithfulnessCheck | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """A row for the source and for each stage of each path.

    `filtered` counts the items that have had a stage with no accepted rewrite so far. With `drop_filtered` they are
    left out of the scores, as in the paper.
    """
    data = read_input(input)
    references = references_for(data, gold if isinstance(gold, list | tuple) else [gold])
    if not all(references):
        raise data.table.error(references.index([]), "it has no reference")
    sources = data.table.columns[data.format.source]
    check = check or FaithfulnessCheck(cache=getattr(model, "cache", True))

    def scores(outputs: Sequence[str], failed: Sequence[bool]) -> dict[str, float]:
        kept = [not (drop_filtered and item_failed) for item_failed in failed]
        counts = {"count": sum(kept), "filtered": sum(failed)}
        if not any(kept):
            return dict(counts)
        old, new, right = list(compress(sources, kept)), list(compress(outputs, kept)), list(compress(references, kept))
        judgements = check.judge(list(zip(old, new, strict=True)))
        spurious = sum(bool(judgement.problems) for judgement in judgements) / len(judgements)
        return counts | score_texts(old, new, right) | {"spurious_rate": spurious}

    if not paths:
        raise InputError("a study needs at least one path")
    rows, untouched = [], scores(sources, [False] * len(sources))
    for chosen in [Settings(path, **settings) for path in dict.fromkeys(paths)]:
        simplifier = Simplifier(chosen, model, check)
        model, path = simplifier.model, chosen.stages
        chains = [chain for chunk in simplifier.chunks(data) for chain in chunk]
        rows.append({"path": path, "depth": 0, "stage": "source", **untouched})
        stages = [[step for step in chain.steps if step.stage != "plan"] for chain in chains]
        for depth in range(1, len(stages[0]) + 1):
            outputs = [steps[depth - 1].text for steps in stages]
            failed = [any(step.filtered for step in steps[:depth]) for steps in stages]
            stage = "".join(step.stage for step in stages[0][:depth])
            rows.append({"path": path, "depth": depth, "stage": stage, **scores(outputs, failed)})
    return pd.DataFrame(rows)


def write_study(table: pd.DataFrame, folder: Path) -> None:
    """Write stages.csv, and plots of the metrics and of their change from stage to stage."""
    atomic_write(folder / "stages.csv", table.to_csv(index=False))
    metrics = [column for column in table if column not in _NOT_PLOTTED]
    changes = table.assign(**table.groupby("path")[metrics].diff()).query("depth > 0")
    _plot(table, metrics, "Each metric after each stage", folder / "metrics.png")
    _plot(changes, metrics, "Change from the stage before", folder / "changes.png")


def _plot(table: pd.DataFrame, metrics: list[str], title: str, file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(13, 8), layout="constrained")
    figure.suptitle(title)
    figure.supxlabel("Stages done")
    for place, metric in enumerate(metrics, 1):
        axes = figure.add_subplot(3, 4, place, title=metric, xticks=sorted(set(table["depth"])))
        for path, rows in table.groupby("path", sort=False):
            axes.plot(rows["depth"], rows[metric], marker="o", label=path)
        axes.grid(alpha=0.3)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), title="Path", loc="center", bbox_to_anchor=(0.88, 0.2))
    with atomic_file(file) as stream:
        figure.savefig(stream, format="png")
