"""Stages that combine a query's scores: those of several models, and those of similar documents."""

from collections import Counter

import numpy as np
import pandas as pd
from scipy import sparse

from tasks.task1.embeddings import Embeddings
from tasks.task1.frames import pt, ranked
from tasks.task1.terms import terms_of


def standardised(values: np.ndarray) -> np.ndarray:
    """Z-scores; zeros if all values are equal."""
    return (values - values.mean()) / values.std() if np.ptp(values) else np.zeros_like(values)


def _by_query(results: pd.DataFrame) -> np.ndarray:
    scores = np.zeros(len(results))
    for rows in results.groupby("qid").indices.values():
        scores[rows] = standardised(results["score"].to_numpy(float)[rows])
    return scores


def _scored_top(results: pd.DataFrame, scorer: pt.Transformer, depth: int | None) -> pd.DataFrame:
    """The scorer's scores for the top of ranked results, under their index, in whatever order it gave them back."""
    top = results if depth is None else results[results["rank"] < depth]
    scores = scorer.transform(top)[["qid", "docno", "score"]].drop_duplicates(["qid", "docno"])
    return top[["qid", "docno"]].merge(scores, how="left").set_index(top.index).dropna()


class Fuse(pt.Transformer):
    """Adds `weight` times the z-score of `scorer` to the z-score that each query's best `depth` results have."""

    def __init__(self, scorer: pt.Transformer, weight: float = 1.0, depth: int | None = None) -> None:
        self.scorer, self.weight, self.depth = scorer, weight, depth

    def transform(self, results: pd.DataFrame) -> pd.DataFrame:
        pt.validate.result_frame(results, ["score", "query", "text"])
        results = ranked(results)
        scores, top = _by_query(results), _scored_top(results, self.scorer, self.depth)
        scores[top.index] += self.weight * _by_query(top)
        return ranked(results.assign(score=scores))


class Rerank(pt.Transformer):
    """Orders each query's best `depth` results by `scorer` alone. The others follow them, in their old order."""

    def __init__(self, scorer: pt.Transformer, depth: int | None = None) -> None:
        self.scorer, self.depth = scorer, depth

    def transform(self, results: pd.DataFrame) -> pd.DataFrame:
        pt.validate.result_frame(results, ["score", "query", "text"])
        results = ranked(results)
        scores = _scored_top(results, self.scorer, self.depth)["score"].reindex(results.index)
        below = scores.groupby(results["qid"]).transform("min") - results["rank"] / 100
        return ranked(results.assign(score=scores.fillna(below)))


class NeighbourSmoothing(pt.Transformer):
    """Gives `share` of each result's score to the scores of the results most like it: relevant documents cluster."""

    def __init__(self, embeddings: Embeddings, share: float = 0.6, neighbours: int = 8) -> None:
        self.embeddings, self.share, self.neighbours = embeddings, share, neighbours

    def transform(self, results: pd.DataFrame) -> pd.DataFrame:
        pt.validate.result_frame(results, ["score", "text"])
        texts, scores = results["text"].tolist(), results["score"].to_numpy(float, copy=True)
        vectors = self.embeddings.of(texts)
        terms = {text: Counter(terms_of(text)) for text in vectors}
        for rows in results.groupby("qid").indices.values():
            # A short list has fewer true neighbours, and no single one may outweigh a result's own score.
            if count := min(self.neighbours, len(rows) // 10):
                dense = np.stack([vectors[texts[row]] for row in rows])
                likeness = standardised(dense @ dense.T) + standardised(_cosines([terms[texts[row]] for row in rows]))
                np.fill_diagonal(likeness, -np.inf)
                nearest = np.argsort(-likeness, axis=1, kind="stable")[:, :count]
                around = np.average(scores[rows][nearest], axis=1, weights=1 / np.arange(1, count + 1))
                scores[rows] += self.share * count / self.neighbours * (around - scores[rows])
        return ranked(results.assign(score=scores))


def _cosines(documents: list[Counter[str]]) -> np.ndarray:
    """Between TF-IDF vectors. A term's rarity is taken among these documents, so that no index is needed."""
    columns, vocabulary = pd.factorize(np.array([term for counts in documents for term in counts], dtype=object))
    rows = np.repeat(np.arange(len(documents)), [len(counts) for counts in documents])
    weights = np.log1p([count for counts in documents for count in counts.values()])
    weights *= np.log((len(documents) + 1) / np.bincount(columns))[columns]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    vectors = sparse.csr_array((weights, (rows, columns)), shape=(len(documents), len(vocabulary)))
    return (vectors @ vectors.T).toarray()
