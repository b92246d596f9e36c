"""Stages that give each result a model's score in place of its own."""

from typing import Any

import numpy as np
import pandas as pd

from inference.checkpoints import find_checkpoint
from inference.encoders import PairClassifier
from inference.errors import ModelError
from inference.seq2seq import MONO_T5, T5Scorer
from tasks.task1.embeddings import MAX_CHARACTERS, Embeddings
from tasks.task1.frames import pt
from tasks.task1.settings import CROSS_ENCODER

EXPANSION_WEIGHT = 0.3


class _Scorer(pt.Transformer):
    """Keeps the order of the rows, and renews `score` and `rank`."""

    def transform(self, results: pd.DataFrame) -> pd.DataFrame:
        pt.validate.result_frame(results, ["query", "text"])
        return pt.model.add_ranks(results.assign(score=self._score(results) if len(results) else np.zeros(0)))

    def _score(self, results: pd.DataFrame) -> np.ndarray:
        raise NotImplementedError


class MonoT5(_Scorer):
    """Takes the place of `pyterrier_t5.MonoT5ReRanker`."""

    def __init__(
        self, model: str = MONO_T5, *, engine: str | None = None, full_precision: bool = False, cache: bool = True
    ) -> None:
        self.model, self.cache = T5Scorer(model, engine=engine, full_precision=full_precision), cache

    def _score(self, results: pd.DataFrame) -> np.ndarray:
        return self.model.score(list(zip(results["query"], results["text"], strict=True)), cache=self.cache)


class CrossEncoder(_Scorer):
    """A model that reads the query and the text together, and gives one number."""

    def __init__(
        self, model: str = CROSS_ENCODER, *, engine: str | None = None, full_precision: bool = False, cache: bool = True
    ) -> None:
        engine = "torch" if full_precision else engine
        self.model, self.cache = PairClassifier(model, engine=engine, int8=not full_precision), cache
        architectures = self.model.checkpoint.config.get("architectures", [])
        if len(self.model.labels) != 1 or not any("SequenceClassification" in name for name in architectures):
            raise ModelError(f"{model} cannot rerank: it is neither a T5 model nor a cross-encoder with one output")

    def _score(self, results: pd.DataFrame) -> np.ndarray:
        queries, texts = (results[column].str[:MAX_CHARACTERS] for column in ("query", "text"))
        pairs = list(zip(queries, texts, strict=True))
        return self.model.logits(pairs, cache=self.cache, label="reranking")[:, 0].astype(float)


def load_reranker(model: str, **options: Any) -> MonoT5 | CrossEncoder:
    """The stage that suits the model's architecture."""
    is_t5 = find_checkpoint(model).config.get("model_type") == "t5"
    return MonoT5(model, **options) if is_t5 else CrossEncoder(model, **options)


class EmbeddingScorer(_Scorer):
    """The cosine of the text and the query and, where there is an `expansion`, a share of the cosine with that."""

    def __init__(self, embeddings: Embeddings) -> None:
        self.embeddings = embeddings

    def _score(self, results: pd.DataFrame) -> np.ndarray:
        rows = list(zip(results["query"], results.get("expansion", [""] * len(results)), results["text"], strict=True))
        vectors = self.embeddings.of(text for row in rows for text in row)
        cosines = [
            vectors[text] @ (vectors[query] + EXPANSION_WEIGHT * bool(expansion) * vectors[expansion])
            for query, expansion, text in rows
        ]
        return np.array(cosines, dtype=float)
