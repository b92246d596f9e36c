"""The paper's comparison and ablation tables, by round, and its plot of hardest-word ages."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

import evaluation
from aoa_translation.pipeline import Simplifier
from aoa_translation.plots import plot_hardest_ages
from aoa_translation.reader import Reader
from aoa_translation.settings import LOOPS, METHODS, NEED_A_SOURCE, Settings
from inference import Generator
from submissions import Dataset
from submissions.atomic import atomic_write, prepare_output
from submissions.errors import warn

log = logging.getLogger(__name__)
FIRST = "first translation"
ABLATIONS = ("no-source", "no-word", "no-source-no-word")
_OF_MEANING = ("bleu", "comet", "bertscore", "sari")
_SCORES = (*_OF_MEANING, "fkgl", "dale_chall", "average_aoa", "success_rate", "strict_success_rate")


def possible_methods(data: Dataset, settings: Settings) -> list[str]:
    """Every method that the input and the settings allow. The others are named in a warning."""
    has_sources = all(data.table.columns.get("source", [None]))
    reasons = {
        method: "a source" if method in NEED_A_SOURCE and not has_sources else replace(settings, method=method).lacks()
        for method in METHODS
    }
    if left_out := [f"{method} needs {reason}" for method, reason in reasons.items() if reason]:
        warn(f"some methods are left out: {'; '.join(left_out)}")
    return [method for method, reason in reasons.items() if not reason]


def run_experiment(
    data: Dataset,
    gold: Dataset,
    folder: Path,
    reader: Reader,
    model: Generator,
    settings: Settings,
    methods: Sequence[str] = (),
    **scoring: Any,
) -> dict[str, pd.DataFrame]:
    """Write a run for each method, the tables and the plot. `scoring` goes to `evaluation.score`."""
    methods = list(dict.fromkeys(methods)) or possible_methods(data, settings)
    simplifiers = {method: Simplifier(reader, model, replace(settings, method=method)) for method in methods}
    scoring |= {"age": reader.age, "lexicon": reader.lexicon_file}
    # A gold file or a metric that cannot be used should fail now, not after an hour of generation.
    evaluation.score(
        data.frame.reindex(columns=["id", "source"]).assign(translation="a", simplified="a", run_id="a"),
        gold,
        **scoring,
    )
    texts: dict[tuple[str, int], list[str]] = {}
    for method, simplifier in simplifiers.items():
        log.info("Method: %s", method)
        chunks = list(simplifier.write(data, folder / "runs" / f"{method}.json", method, keep=[gold.path]))
        rows = pd.concat(chunk.rows for chunk in chunks)
        texts[FIRST, 0] = list(rows["translation"])
        steps = [outcome.steps for chunk in chunks for outcome in chunk.outcomes]
        for number in range(1, 1 + (settings.rounds if method in ("default", *LOOPS) else 1)):
            texts[method, number] = [
                own[:number][-1].text if own else first for own, first in zip(steps, texts[FIRST, 0], strict=True)
            ]
    base = rows.reindex(columns=["id", "source", "translation"])
    runs = [base.assign(simplified=outputs, run_id=f"{method} {number}") for (method, number), outputs in texts.items()]
    scores = evaluation.score(runs, gold, **scoring).set_index("run_id")
    table = scores.loc[[f"{method} {number}" for method, number in texts], [name for name in _SCORES if name in scores]]
    table = pd.concat([pd.DataFrame(list(texts), columns=["method", "round"]), table.reset_index(drop=True)], axis=1)
    tables = {"comparison": table[~table["method"].isin(ABLATIONS)]}
    if set(methods) & set(ABLATIONS):
        tables["ablation"] = table[table["method"].isin(["paper", *ABLATIONS])]
    for name, part in tables.items():
        atomic_write(prepare_output(folder / f"{name}.csv", [data.path, gold.path]), part.to_csv(index=False))
    _plot(texts, gold, set(data.ids), reader, settings.rounds, folder / "hardest_words.png")
    return tables


def _plot(
    texts: dict[tuple[str, int], list[str]], gold: Dataset, ids: set[str], reader: Reader, rounds: int, path: Path
) -> None:
    def ages(outputs: Sequence[str]) -> list[float]:
        return [reader.lookup.hardest_age(text) for text in outputs]

    references = [
        entry[0] for item, entry in zip(gold.ids, gold.frame["references"], strict=True) if item in ids and entry
    ]
    panels = {
        f"{method}, round {number}" if (method, 2) in texts else method: ages(outputs)
        for (method, number), outputs in texts.items()
        if method != FIRST and number in (1, rounds)
    }
    plot_hardest_ages(panels, {FIRST: ages(texts[FIRST, 0]), "reference": ages(references)}, reader.age, path)
