"""Set the check's weights and thresholds on people's labels: `python -m evaluation.faithfulness.fit --help`."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np

from evaluation.faithfulness.check import WEIGHTS, FaithfulnessCheck, output_features
from evaluation.faithfulness.sentences import split_sentences
from inference.linear import Features, Linear, fit_linear, to_json
from submissions import read_table
from submissions.atomic import atomic_write
from submissions.command import Command

_FALSE_ALARMS = 0.03  # the share of outputs that people found right, and that each threshold rejects all the same
_MAJOR = (2, -1)
Fit = Callable[[Sequence[Features], Sequence[float]], Linear]


def _only(names: Sequence[str], fit: Fit) -> Fit:
    return lambda rows, targets: fit([{name: row[name] for name in names} for row in rows], targets)


def _logistic(rows: Sequence[Features], targets: Sequence[float]) -> Linear:
    from sklearn.linear_model import LogisticRegression

    return fit_linear(LogisticRegression(C=10, max_iter=1000), rows, targets)


def _ridge(rows: Sequence[Features], targets: Sequence[float]) -> Linear:
    from sklearn.linear_model import Ridge

    return fit_linear(Ridge(0.1), rows, targets)


def _thresholded(rows: Sequence[Features], targets: Sequence[float]) -> Linear:
    """A logistic model, moved so that it is above zero for the set share of the right outputs."""
    model = _logistic(rows, targets)
    right = [model.value(row) for row, wrong in zip(rows, targets, strict=True) if not wrong]
    return replace(model, bias=round(model.bias - float(np.quantile(right, 1 - _FALSE_ALARMS)), 4))


def _cross_validated(fit: Fit, rows: list[dict[str, Any]], targets: list[Any]) -> np.ndarray:
    from sklearn.model_selection import GroupKFold

    values = np.zeros(len(rows))
    for train, test in GroupKFold(5).split(rows, groups=[row["source"] for row in rows]):
        model = fit([rows[at]["features"] for at in train], [targets[at] for at in train])
        values[test] = [model.value(rows[at]["features"]) for at in test]
    return values


def _with_features(file: Path, check: FaithfulnessCheck) -> list[dict[str, Any]]:
    rows = read_table(file, required=["source", "output"]).to_dict("records")
    cases = [(row["source"], split_sentences(row["output"]) or [""]) for row in rows]
    found = zip(rows, check.evidence(cases), strict=True)
    return [row | {"features": output_features(row["source"], evidence)} for row, evidence in found]


@click.command(cls=Command)
@click.argument("factuality", type=click.Path(path_type=Path))
@click.argument("meaning", type=click.Path(path_type=Path))
@click.option("--output", type=click.Path(path_type=Path), default=WEIGHTS, help="[default: the package's own file]")
def main(factuality: Path, meaning: Path, output: Path) -> None:
    """Fit on Devaraj et al.'s FACTUALITY labels and Simplicity-DA's MEANING ratings, and cross-validate."""
    from sklearn.metrics import roc_auc_score

    check = FaithfulnessCheck()
    labelled, rated = _with_features(factuality, check), _with_features(meaning, check)
    errors = [(row, (row.get("insertion"), row.get("substitution"))) for row in labelled]
    clear = [(row, grades != (0, 0)) for row, grades in errors if grades == (0, 0) or set(grades) & set(_MAJOR)]
    past_the_rules = [(row, wrong) for row, wrong in clear if not row["features"]["broke a rule"]]
    deletions = [(row, row["deletion"] == 2) for row in labelled if row.get("deletion") in (0, 1, 2)]
    tasks = {
        "unsupported": (_only(["least support"], _thresholded), past_the_rules),
        "risk": (_only(["least support", "words kept", "likeness"], _logistic), clear),
        "lost": (_only(["words kept", "length"], _thresholded), deletions),
        "meaning": (_ridge, [(row, row["meaning"] / 100) for row in rated]),
    }
    models, scores = {}, {}
    for name, (fit, examples) in tasks.items():
        rows, targets = map(list, zip(*examples, strict=True))
        models[name], held_out = fit([row["features"] for row in rows], targets), _cross_validated(fit, rows, targets)
        if name == "meaning":
            scores["meaning_pearson"] = np.corrcoef(held_out.clip(0, 1), targets)[0, 1]
        else:
            scores[f"{name}_auroc"] = roc_auc_score(targets, held_out)
    atomic_write(output, to_json(models))
    click.echo(json.dumps({name: round(float(score), 3) for name, score in scores.items()}))


if __name__ == "__main__":
    main()
