import math
import random

import pandas as pd
import pytest
import pytrec_eval
from sacrebleu import BLEU
from sklearn import metrics

from evaluation import score, score_items, write_report
from submissions import InputError, InputWarning, write_run

TREC_NAMES = {
    "mrr": "recip_rank",
    "p_10": "P_10",
    "p_20": "P_20",
    "ndcg_10": "ndcg_cut_10",
    "ndcg_20": "ndcg_cut_20",
    "bpref": "bpref",
    "map": "map",
}


def frame(columns, *rows):
    return pd.DataFrame(rows, columns=columns.split())


def nested(table, value):
    return {
        query: dict(zip(rows.doc_id, rows[value].tolist(), strict=True)) for query, rows in table.groupby("query_id")
    }


@pytest.fixture
def reported(tmp_path):
    """Score through the report, so that each track's examples are drawn too."""

    def reported(*arguments, **settings):
        board = write_report(tmp_path / "report.html", *arguments, samples=50, **settings)
        return board.iloc[0], (tmp_path / "report.html").read_text()

    return reported


@pytest.mark.parametrize("seed", range(3))
def test_task_1_equals_trec_eval(seed, reported):
    """With ties, unjudged documents, a query that each side lacks, and one with no relevant document."""
    draw = random.Random(seed)
    gold = frame(
        "query_id doc_id grade",
        *((f"q{q}", str(d), draw.randint(0, 2) * (q != 3)) for q in range(8) for d in draw.sample(range(60), 25)),
    )
    scores = [0.2, 0.5, 0.5 + 1e-9, 0.9]
    run = frame(
        "query_id doc_id rel_score comb_score",
        *(
            (f"q{q}", str(d), draw.choice(scores), draw.choice(scores))
            for q in range(1, 9)
            for d in draw.sample(range(60), 40)
        ),
    )
    with pytest.warns(InputWarning, match="lack of gold"):
        (row, page), whole = reported(run, gold), score(run, gold, ids="all").iloc[0]
    assert (row["count"], whole["count"]) == (7, 8)
    assert "unjudged" in page and "the gold has no relevant document" in page
    for prefix, column in (("", "rel_score"), ("comb_", "comb_score")):
        expected = pd.DataFrame(
            pytrec_eval.RelevanceEvaluator(nested(gold, "grade"), set(TREC_NAMES.values())).evaluate(
                nested(run, column)
            )
        ).T
        for ours, theirs in TREC_NAMES.items():
            assert row[prefix + ours] == pytest.approx(expected[theirs].mean(), abs=1e-12)
            assert whole[prefix + ours] == pytest.approx(expected[theirs].sum() / 8, abs=1e-12)


def test_ties_and_repeats_in_a_trec_run(tmp_path):
    (tmp_path / "qrels").write_text("q 0 10 1\n")
    (tmp_path / "run").write_text("q Q0 10 1 5.0 x\nq Q0 9 2 5.0 x\nq Q0 8 3 4.0 x\nq Q0 10 4 1.0 x\n")
    with pytest.warns(InputWarning, match="1 rows repeat"):
        board = score(tmp_path / "run", tmp_path / "qrels")
    assert board.mrr[0] == 0.5  # "9" sorts after "10" as text, and so comes first
    assert "comb_mrr" not in board


def test_negative_grades_are_not_relevant():
    gold = frame("query_id doc_id grade", ("a", 1, -2), ("b", 1, -2), ("b", 2, 1))
    run = frame("query_id doc_id rel_score", ("a", 1, 0.9), ("b", 1, 0.9), ("b", 2, 0.5))
    assert list(score_items(run, gold).mrr) == [0, 0.5]


def test_terms(reported):
    source = frame("snt_id source_snt", ("a", "Heart failure and statins."), ("b", "An MRI."), ("c", "Plain words."))
    gold = frame(
        "snt_id term difficulty definition",
        ("a", "heart failure", "m", None),
        ("a", "heart failure", "d", "the heart pumps too little blood"),
        ("a", "statins", "d", "a drug"),
        ("b", "MRI", "e", None),
    )
    run = frame(
        "snt_id term difficulty definition",
        ("a", "Heart  Failure", "d", "when the heart pumps too weakly"),
        ("c", "words", "d", "units"),
        ("c", "<b>", "e", None),
    )
    row, page = reported(run, gold, source)
    assert list(row[["count", "precision", "recall", "f1"]]) == pytest.approx([3, 1 / 3, 1 / 3, 1 / 3])
    assert list(row[["precision_average", "recall_average", "f1_average"]]) == pytest.approx([2 / 3, 1 / 4, 4 / 11])
    assert list(row[["difficult_precision", "difficult_recall", "definitions"]]) == [0.5, 0.5, 1]
    for order in (1, 2, 3, 4):
        expected = BLEU(max_ngram_order=order).corpus_score([run.definition[0]], [[gold.definition[1]]]).score
        assert row[f"bleu_{order}"] == pytest.approx(expected / 100)
    assert "unofficial" in row.signature and "“&lt;b&gt;” is not in the sentence" in page
    with pytest.warns(InputWarning, match="lack of gold"):
        assert score(run, gold).precision[0] == 1


def test_ranked_definitions(reported):
    gold = frame(
        "snt_id term def_id grade definition",
        *(("s", term, f"{term}{grade}", grade, f"Text {grade}") for term in "xy" for grade in (2, 1, 0)),
    )
    run = gold[["snt_id", "term", "def_id"]].assign(rank=[1, 2, 3, 3, 2, 1])
    row, page = reported(run, gold)
    reversed_order = (1 / math.log2(3) + 1) / (2 + 1 / math.log2(3))
    assert (row.correct_first, row.ndcg) == pytest.approx((0.5, (1 + reversed_order) / 2))
    assert "no correct definition comes first" in page and "Text 2" in page
    assert score(run.assign(rank=1), gold).correct_first[0] == 0


def test_the_supplied_definitions_serve_as_gold():
    supplied = frame("snt_id term definition positive negative", ("s", "x", "Best.", "Good.", "Wrong."))
    run = frame("snt_id term def_id rank", ("s", "x", 1, 3), ("s", "x", 2, 1), ("s", "x", 3, 2))
    row = score(run, supplied, supplied).iloc[0]
    assert (row.correct_first, row.ndcg) == pytest.approx((1, 2 / (2 + 1 / math.log2(3))))


def test_aoa_runs_are_scored_for_their_age(tmp_path, reported):
    lexicon = tmp_path / "words.csv"
    lexicon.write_text("word,aoa\nthe,3\nbig,3\ndog,3\nenormous,7\ncanine,11\n")
    run = frame(
        "id source translation simplified",
        (1, "Der Hund", "The canine", "The dog"),
        (2, "Der riesige Hund", "The enormous canine", "The enormous dog"),
    )
    gold = frame("id references", (1, ["The dog", "The big dog"]), (2, ["The big dog"]))
    trace = [{"id": "1", "steps": [], "replacements": {"canine": "dog"}}]
    for age in (6, 8):
        write_run(tmp_path / f"{age}.json", run, "aoa", f"age {age}", manifest={"age": age}, trace=trace)
    row, page = reported(tmp_path / "6.json", gold, lexicon=lexicon)
    assert (row.success_rate, row.average_aoa) == (0.5, 5)
    assert "canine → dog" in page and "Der Hund" in page and "refs:var" in row.signature
    assert score(tmp_path / "6.json", None, lexicon=lexicon, age=8).success_rate[0] == 1
    assert "sari" not in score(run.drop(columns="translation"), gold, lexicon=lexicon)
    with pytest.raises(InputError, match="different ages"):
        score([tmp_path / "6.json", tmp_path / "8.json"], gold, lexicon=lexicon)


def test_spurious_flags_equal_scikit_learn(reported):
    draw = random.Random(0)
    gold = frame(
        "abs_id gen_id sentence is_spurious", *(("a", "g", f"Text {n}.", draw.random() < 0.4) for n in range(60))
    )
    run = gold.assign(score=[round(draw.random() + 0.4 * truth, 1) for truth in gold.is_spurious])
    run["is_spurious"] = run.score > 0.7
    row, page = reported(run[::-1], gold)
    for name in ("accuracy", "precision", "recall", "f1"):
        assert row[name] == pytest.approx(getattr(metrics, f"{name}_score")(gold.is_spurious, run.is_spurious))
    assert row.auroc == pytest.approx(metrics.roc_auc_score(gold.is_spurious, run.score))
    assert row.auroc_low < row.auroc < row.auroc_high and "a spurious sentence was passed" in page
    assert score(run.drop(columns="score"), gold).auroc[0] == pytest.approx(
        metrics.roc_auc_score(gold.is_spurious, run.is_spurious)
    )


def test_2026_labels(reported):
    gold = frame("id labels", (1, ["None", "REPETITIVE_CONTENT"]), (2, ["GENERATION_FAILURE", "None", "None"]))
    run = frame(
        "id labels", (1, ["None", "REPETITIVE_CONTENT"]), (2, ["REPETITIVE_CONTENT", "None", "GENERATION_FAILURE"])
    )
    row, _ = reported(run, gold)
    assert list(row[["precision", "recall", "accuracy", "label_accuracy"]]) == pytest.approx([2 / 3, 1, 0.8, 0.6])
    assert row.macro_f1 == pytest.approx(metrics.f1_score(gold.labels.sum(), run.labels.sum(), average="macro"))
    assert list(score_items(run, gold).label_accuracy) == pytest.approx([1, 1 / 3])
    with pytest.raises(InputError, match="'1' has 1 labels, but the gold has 2"):
        score(frame("id labels", (1, ["None"])), gold)


def test_tasks_are_not_mixed(make_run, gold, source):
    terms = frame("snt_id term difficulty", ("sleep_1", "x", "d"))
    with pytest.raises(InputError, match="score each task by itself"):
        score([make_run("a", 1), terms], gold, source)
    with pytest.raises(InputError, match="no column term"):
        score(terms, gold)
    with pytest.raises(InputError, match="--bertscore is for rewritten text"):
        score(terms, terms, bertscore=True)
