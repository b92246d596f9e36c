"""Small linear models on named features, kept as JSON."""

import json
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inference.errors import ModelError, needs_extra

FORMAT_VERSION = 1
Features = Mapping[str, float]


@dataclass(frozen=True)
class Linear:
    weights: dict[str, float]
    bias: float = 0.0

    def value(self, features: Features) -> float:
        return self.bias + sum(self.weights.get(name, 0.0) * value for name, value in features.items())

    def probability(self, features: Features) -> float:
        return (1 + math.tanh(self.value(features) / 2)) / 2


def fit_linear(estimator: Any, rows: Sequence[Features], targets: Sequence[float], **options: Any) -> Linear:
    """Fit one of scikit-learn's linear estimators, and keep the weights that matter."""
    with needs_extra("models"):
        from sklearn.feature_extraction import DictVectorizer

    columns = DictVectorizer()
    matrix = columns.fit_transform(rows)
    matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")  # for liblinear
    estimator.fit(matrix, targets, **options)
    weights = zip(columns.feature_names_, estimator.coef_.ravel().round(4).tolist(), strict=True)
    return Linear({name: weight for name, weight in weights if weight}, round(estimator.intercept_.item(), 4))


def to_json(models: Mapping[str, Linear]) -> str:
    content = {"format_version": FORMAT_VERSION, "models": {name: vars(model) for name, model in models.items()}}
    return json.dumps(content, ensure_ascii=False, indent=0) + "\n"


def read_models(path: str | os.PathLike[str], names: Sequence[str]) -> list[Linear]:
    try:
        content = json.loads(Path(path).read_bytes())
        if content["format_version"] != FORMAT_VERSION:
            raise ModelError(f"{path}: format version {content['format_version']}; this release reads {FORMAT_VERSION}")
        return [Linear(**content["models"][name]) for name in names]
    except (ValueError, LookupError, TypeError) as error:
        raise ModelError(f"{path}: not a file of fitted weights with {', '.join(names)}") from error
