"""Fit the difficulty score and its cut-offs, on CompLex or on the lab's training file."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from inference.encoders import Embedder
from inference.errors import needs_extra
from submissions import InputError, load_gold, read_table
from submissions.tables import Source
from submissions.values import to_number, to_text
from tasks.task2.difficulty import LEVELS, PHRASE_ENCODER, Difficulty, difficulty_features
from tasks.task2.examples import marked_sentences
from tasks.task2.reading import TERM_FORMATS

with needs_extra("task2"):
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import GroupKFold, cross_val_predict

FOLDS, PENALTY, LEAST_TERMS = 5, 5.0, 20


class FittedDifficulty(NamedTuple):
    difficulty: Difficulty
    pearson: float  # cross-validated with no word in two folds; NaN if the terms share too many words for that


def read_ratings(source: Source) -> pd.DataFrame:
    """`term`, `score` from 0 to 1, and `levelled`, from CompLex's columns or from the lab's gold terms."""
    table = read_table(source, columns=["token", "complexity", "snt_id", "term", "difficulty"])
    if {"token", "complexity"} <= set(table):
        rows = []
        for row, token, complexity in table[["token", "complexity"]].itertuples():
            try:
                if not 0 <= (score := to_number(complexity)) <= 1:
                    raise ValueError(f"the complexity {score:g} is not between 0 and 1")
                rows.append((to_text(token), score, False))
            except ValueError as error:
                raise InputError(f"{_name(source)}, row {row}: {error}") from None
    elif "difficulty" in table:
        gold = load_gold(source, TERM_FORMATS).frame.dropna(subset="difficulty")
        levels = [LEVELS.index(level) if level in LEVELS else level for level in gold["difficulty"]]
        rows = [(term, level / 2, True) for term, level in zip(gold["term"], levels, strict=True)]
    else:
        raise InputError(f"{_name(source)}: expected the columns snt_id, term and difficulty, or token and complexity")
    return pd.DataFrame(rows, columns=["term", "score", "levelled"])


def _name(source: Source) -> str:
    return "the frame" if isinstance(source, pd.DataFrame) else str(source)


def word_groups(terms: Sequence[str]) -> np.ndarray:
    """A number for each term. Terms that share a word, directly or through other terms, have the same one."""
    words: dict[str, int] = {}
    links = [
        (row, len(terms) + words.setdefault(word, len(words)))
        for row, term in enumerate(terms)
        for word in term.casefold().split() or [""]
    ]
    graph = coo_array((np.ones(len(links)), tuple(np.array(links).T)), shape=(len(terms) + len(words),) * 2)
    return connected_components(graph, directed=False)[1][: len(terms)]


def fit_difficulty(sources: Sequence[Source], balance_on: Sequence[Source] = ()) -> FittedDifficulty:
    """With the lab's levels, the cut-offs give each level the share that it has in the file.

    With CompLex they split terms evenly: the bundled ones and those of `balance_on`. Each list weighs the same.
    """
    ratings = pd.concat(map(read_ratings, sources), ignore_index=True)
    if ratings["levelled"].nunique() > 1:
        raise InputError("CompLex's scores and the lab's levels are different scales: fit on one kind")
    if ratings["term"].nunique() < LEAST_TERMS or ratings["score"].nunique() < 2:
        raise InputError(f"fitting needs at least {LEAST_TERMS} different terms, not all of one difficulty")
    terms, targets, encoder = ratings["term"].tolist(), ratings["score"].to_numpy(float), Embedder(PHRASE_ENCODER)
    features, groups = difficulty_features(terms, encoder).astype(float), word_groups(terms)
    pearson = np.nan
    if len(set(groups)) >= FOLDS:
        held_out = cross_val_predict(Ridge(PENALTY), features, targets, groups=groups, cv=GroupKFold(FOLDS))
        pearson = float(np.corrcoef(held_out, targets)[0, 1])
    ridge = Ridge(PENALTY).fit(features, targets)
    uncut = Difficulty(np.append(ridge.coef_, ridge.intercept_), np.zeros(2), encoder)
    if ratings["levelled"].all():
        shares = np.array([(targets < 0.25).mean(), (targets < 0.75).mean()])
        cut_offs = np.quantile(uncut.scores(terms), shares)
        cut_offs = np.select([shares == 0, shares == 1], [0, 2], cut_offs)  # a level that the file lacks is never given
    else:
        lists = [[term for terms in marked_sentences()["terms"] for term in terms]]
        lists += [load_gold(source, TERM_FORMATS).frame["term"].tolist() for source in balance_on]
        cut_offs = np.mean([np.quantile(uncut.scores(terms), [1 / 3, 2 / 3]) for terms in lists], axis=0)
    return FittedDifficulty(Difficulty(uncut.weights, cut_offs, encoder), pearson)
