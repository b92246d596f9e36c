"""From results to a run's scores, and its limit on tokens."""

import re

import numpy as np
import pandas as pd

from evaluation.text import Corpus, Fkgl, measure
from tasks.task1.frames import pt, ranked
from tasks.task1.settings import READABILITY_WEIGHT

EASY_GRADE, HARD_GRADE = 8, 20
STEPS = 1_000_000  # a step is 16 times the finest that 32 bits resolve near 1


def without_ties(scores: np.ndarray) -> np.ndarray:
    """Scores in 0 to 1, moved as little as it takes for no two to be equal in 32 bits. A tie goes to the earlier."""
    order = np.argsort(-scores, kind="stable")
    places = np.arange(len(scores))
    steps = np.minimum.accumulate(np.round(scores[order] * STEPS) + places) - places
    separate = np.empty(len(scores))
    separate[order] = np.maximum(steps, places[::-1] + 1) / STEPS
    return separate


def reading_ease(passages: list[str]) -> np.ndarray:
    """1 at a Flesch-Kincaid grade of EASY_GRADE or less, falling evenly to 0 at HARD_GRADE."""
    grades = measure(Corpus(passages), passages, [Fkgl()]).item_scores()["fkgl"] if passages else np.zeros(0)
    return np.clip((HARD_GRADE - grades) / (HARD_GRADE - EASY_GRADE), 0, 1)


class RunScores(pt.Transformer):
    """Adds `rel_score`, the score scaled to 0 to 1 for each query, and `comb_score`, which mixes in reading ease."""

    def __init__(self, readability_weight: float = READABILITY_WEIGHT) -> None:
        self.readability_weight = readability_weight

    def transform(self, results: pd.DataFrame) -> pd.DataFrame:
        pt.validate.result_frame(results, ["score", "passage"])
        results = ranked(results)
        scores, ease = results["score"].to_numpy(float), reading_ease(results["passage"].tolist())
        relevance, combined, weight = np.zeros(len(results)), np.zeros(len(results)), self.readability_weight
        for rows in results.groupby("qid").indices.values():
            relevance[rows] = without_ties(1 - (scores[rows].max() - scores[rows]) / (np.ptp(scores[rows]) or 1))
            combined[rows] = without_ties((1 - weight) * relevance[rows] + weight * ease[rows])
        return results.assign(rel_score=relevance, comb_score=combined)


class TokenBudget(pt.Transformer):
    """Ends each query's list before its passages pass `tokens` words in all. A first passage is cut to fit."""

    def __init__(self, tokens: int = 1000) -> None:
        self.tokens = tokens

    def transform(self, results: pd.DataFrame) -> pd.DataFrame:
        pt.validate.result_frame(results, ["score", "passage"])
        results = ranked(results)
        lengths = pd.Series([len(passage.split()) for passage in results["passage"]], dtype=int)
        kept = results[(lengths.groupby(results["qid"]).cumsum() <= self.tokens) | (results["rank"] == 0)]
        first_words = re.compile(rf"\s*(?:\S+(?:\s+\S+){{0,{self.tokens - 1}}})?")
        passages = [first_words.match(passage)[0] for passage in kept["passage"]]  # type: ignore[index]
        return kept.assign(passage=passages).reset_index(drop=True)
