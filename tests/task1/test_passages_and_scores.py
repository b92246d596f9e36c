import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tasks.task1 import PassagePicker, RunScores, TokenBudget
from tasks.task1.passages import MAX_WORDS, split_abstract

FIRST = "Smith et al. measured the lift of wings, e.g. in Fig. 2 of their report."
SECOND = "The drag  rose by 3.5% as soon as ice had formed."
quick = settings(max_examples=60, derandomize=True, deadline=None)


@pytest.mark.parametrize(
    ("abstract", "title", "parts"),
    [
        (f"Abstract   {FIRST} {SECOND}", "", [FIRST, SECOND]),
        (f"Wings. {FIRST}\n{SECOND} It fell.", "Wings.", [FIRST, f"{SECOND} It fell."]),
        ("Wings stall at high angles.", "Wings", ["Wings stall at high angles."]),
        ("Abstract interpretation finds bugs.", "", ["Abstract interpretation finds bugs."]),
        ("Wings.", "Wings.", ["Wings."]),
        ("", "Wings", []),
    ],
)
def test_an_abstract_is_split_into_sentences(abstract, title, parts):
    assert split_abstract(abstract, title) == parts


@quick
@given(st.lists(st.sampled_from(["word ", "end. ", "\n", "e.g. ", "翼。", " " * 9, "x " * 50]) | st.text(max_size=4)))
def test_parts_are_exact_copies_and_lose_nothing(pieces):
    abstract = "".join(pieces)
    parts = split_abstract(abstract)
    assert all(part in abstract and 0 < len(part.split()) <= MAX_WORDS for part in parts)
    assert "".join("".join(parts).split()) == "".join(abstract.split())


def test_the_passage_answers_the_query_and_an_empty_abstract_gives_its_title():
    results = pd.DataFrame(
        {
            "qid": ["1", "2", "2"],
            "query": ["wing lift", "does icing add drag?", "does icing add drag?"],
            "docno": ["a", "a", "b"],
            "title": ["T", "T", "Only a title"],
            "abstract": [f"{FIRST} {SECOND}"] * 2 + [""],
        }
    )
    assert PassagePicker()(results)["passage"].tolist() == [FIRST, SECOND, "Only a title"]


def results_of(scores, passages="A cat."):
    return pd.DataFrame({"qid": "1", "docno": list(map(str, range(len(scores)))), "score": scores, "passage": passages})


@quick
@given(st.lists(st.floats(-1e9, 1e9) | st.sampled_from([0.0, -1e-12, -2e-12, -1e9]), min_size=1, max_size=100))
def test_scores_are_in_range_and_keep_the_ranking_in_32_bits(scores):
    run = RunScores().transform(results_of(scores))
    assert run["score"].tolist() == sorted(scores, reverse=True)
    for column in ("rel_score", "comb_score"):
        assert run[column].between(0, 1).all()
        assert (np.diff(run[column].to_numpy(np.float32)) < 0).all()


def test_comb_score_lets_an_easy_passage_pass_a_hard_one():
    hard = "Heterogeneous computational methodologies facilitate multidimensional characterisation."
    run = RunScores()(results_of([10, 9, 0], [hard, "The cat sat.", hard]))
    assert run["rel_score"].tolist() == pytest.approx([1, 0.9, 0], abs=2e-6)
    assert run["comb_score"].tolist() == pytest.approx([0.8, 0.92, 0], abs=2e-6)


@pytest.mark.parametrize(
    ("tokens", "passages"),
    [(2, ["a  b"]), (6, ["a  b c"]), (7, ["a  b c", "d e f g"]), (8, ["a  b c", "d e f g", "h"])],
)
def test_a_token_budget_cuts_each_list(tokens, passages):
    results = results_of([3, 2, 1], ["a  b c", "d e f g", "h"])
    assert TokenBudget(tokens)(pd.concat([results, results.assign(qid="2")]))["passage"].tolist() == passages * 2
