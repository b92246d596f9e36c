from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyterrier as pt
import pytest

from tasks.task1 import EmbeddingScorer, Fuse, NeighbourSmoothing, Rerank

RESULTS = pd.DataFrame(
    {"qid": "1", "query": "q", "docno": list("abcd"), "score": [4.0, 3, 2, 1], "text": ["x", "xxx", "xx", "xxxx"]}
)
# Like many of PyTerrier's own stages, it gives the rows back in another order.
BY_LENGTH = pt.apply.generic(lambda frame: frame.assign(score=frame["text"].str.len())[::-1].reset_index(drop=True))
DIRECTIONS = {"wing": [1.0, 0], "cake": [0, 1.0], "": [0.6, 0.8]}
EMBEDDINGS = SimpleNamespace(of=lambda texts: {text: np.array(DIRECTIONS[text]) for text in texts})


@pytest.mark.parametrize(("depth", "order"), [(None, "dbca"), (3, "bcad"), (1, "abcd")])
def test_rerank_orders_the_top_and_keeps_the_rest_below(depth, order):
    assert "".join(Rerank(BY_LENGTH, depth)(RESULTS)["docno"]) == order


def test_fuse_adds_z_scores_query_by_query():
    both = pd.concat([RESULTS, RESULTS.assign(qid="0", score=7.0)])
    fused = Fuse(BY_LENGTH, weight=0.5, depth=2)(both)
    assert "".join(fused["docno"]) == "bacd" + "bcda"
    step = 1 / 5**0.5
    assert fused["score"].tolist() == pytest.approx([step + 0.5, 3 * step - 0.5, -step, -3 * step, 0.5, 0, 0, -0.5])


def test_smoothing_lifts_a_result_that_is_like_the_best_ones():
    texts = ["wing"] * 4 + ["cake"] * 15 + ["wing"]
    results = pd.DataFrame({"qid": "1", "docno": list(map(str, range(20))), "text": texts})
    smoothed = NeighbourSmoothing(EMBEDDINGS)(results.assign(score=[10.0] * 4 + [1.0] * 15 + [0.0]))
    assert smoothed["docno"][4] == "19"
    assert smoothed["score"].tolist() == pytest.approx([10] * 4 + [1.5] + [1] * 15)


@pytest.mark.parametrize("count", [2, 10, 20, 50, 150])
def test_smoothing_keeps_a_lone_best_result_first(count):
    results = pd.DataFrame({"qid": "1", "docno": list(map(str, range(count))), "text": "wing", "score": 0.0})
    results.loc[0, "score"] = 5.0
    assert NeighbourSmoothing(EMBEDDINGS)(results)["docno"][0] == "0"


def test_an_expansion_moves_the_query_and_an_empty_one_does_not():
    results = pd.DataFrame(
        {"qid": ["1", "2"], "query": "wing", "docno": "a", "text": "cake", "expansion": ["cake", ""]}
    )
    assert EmbeddingScorer(EMBEDDINGS)(results)["score"].tolist() == pytest.approx([0.3, 0])
