"""The paper's two figures."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from submissions.atomic import atomic_file


def plot_differences(differences: Sequence[float], least: float, path: Path) -> None:
    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    axes.hist(np.clip(differences, -10, 10), 41, range=(-10.25, 10.25), log=True)
    axes.axvline(least, color="black", linestyle="--", label=f"pairs above {least:g} are kept")
    axes.set(xlabel="Age of the hardest word: back-translation minus reference (years)", ylabel="Sentences")
    axes.legend()
    _save(figure, path)


def plot_hardest_ages(
    methods: Mapping[str, Sequence[float]], shared: Mapping[str, Sequence[float]], age: float, path: Path
) -> None:
    """A panel for each method, with the `shared` distributions, such as the references', drawn over each."""
    columns = min(3, len(methods))
    rows = -(-len(methods) // columns)
    figure = Figure(figsize=(4 * columns + 0.6, 2.4 * rows + 0.8), layout="constrained")
    panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    bins = np.arange(2, 19)
    for axes, (name, ages) in zip(panels, methods.items(), strict=False):
        axes.hist(np.clip(ages, 2, 18), bins, color="0.75")
        for (label, others), colour in zip(shared.items(), ("tab:blue", "tab:red"), strict=False):
            axes.hist(np.clip(others, 2, 18), bins, histtype="step", color=colour, label=label)
        axes.axvline(age, color="black", linestyle="--")
        axes.set_title(name, fontsize="medium")
    for axes in panels[len(methods) :]:
        axes.set_visible(False)
    panels[0].legend(fontsize="small")
    figure.supxlabel("Age of the hardest word (years)")
    figure.supylabel("Sentences")
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    with atomic_file(path) as stream:
        figure.savefig(stream, format="png", dpi=130)
