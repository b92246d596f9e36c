import csv
import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from evaluation import score, score_items
from evaluation.metric import Column, Mean, Measures
from evaluation.significance import confidence_intervals, holm, paired_p_values
from evaluation.text import score_texts
from submissions import InputError, InputWarning, write_run


def test_runs_are_joined_by_id_and_ranked(make_run, source, gold):
    runs = [make_run("half", 12), make_run("all", 24)[::-1], make_run("half again", 12).sample(frac=1, random_state=1)]
    board = score(runs, gold, source, official_rows=True)
    assert list(board.run_id) == ["all", "half", "half again", "Source", "Reference"]
    assert list(board["rank"][:3]) == [1, 2, 2]
    assert board.sari[0] == board.sari[4] == 100
    assert board.sari[1] == score_texts(source.source_snt, runs[0].simplified_snt, gold.simplified_snt)["sari"]
    assert score(runs, gold, source, sort="exact_copies").run_id[2] == "all"


def test_runs_on_different_ids_are_ranked_apart(make_run, source, gold):
    runs = [make_run("few", 24)[:4], make_run("whole", 12)]
    with pytest.warns(InputWarning, match="different ids"):
        board = score(runs, gold, source, baseline="Source")
    assert board[["run_id", "group", "rank", "count"]].values.tolist() == [["whole", 1, 1, 24], ["few", 2, 1, 4]]
    assert board.signature.nunique() == 2
    assert list(score(runs, gold, source, ids="common")["count"]) == [4, 4]
    assert score(runs, gold, source, ids="all").set_index("run_id").empty_outputs.to_dict() == {"whole": 0, "few": 20}


def test_runs_that_cannot_be_scored(make_run, source, gold):
    run = make_run("a", 3)
    for bad, message in [
        (run.assign(snt_id=run.snt_id + "x"), "shares no id with the gold"),
        (pd.concat([run, run[:1].assign(simplified_snt="Other.")]), "row 25: .* with a different simplified_snt"),
        (pd.concat([run[:5], make_run("b", 3)[5:]]), "several runs"),
    ]:
        with pytest.raises(InputError, match=message):
            score(bad, gold, source)
    with pytest.raises(InputError, match="--input"):
        score(run, gold)
    with pytest.raises(InputError, match="none of the runs"):
        score(run, gold, source, baseline="b")
    assert score(pd.concat([run, run]), gold, source).equals(score(run, gold, source))


def test_empty_outputs_are_scored_and_counted(make_run, source, gold):
    run = make_run("a", 24)
    run.loc[:1, "simplified_snt"] = ["", None]
    with pytest.warns(InputWarning, match="count as empty"):
        row = score(run, gold, source).iloc[0]
    assert (row["count"], row.empty_outputs) == (24, 2)
    assert row.sari < 100


def test_line_files_must_line_up(tmp_path, source, gold):
    def lines(name, texts):
        (tmp_path / name).write_text("".join(f"{text}\n" for text in texts))
        return tmp_path / name

    sources, references = lines("orig", [*source.source_snt, ""]), lines("ref.0", gold.simplified_snt)
    outputs = [*source.source_snt[:23], ""]
    expected = score_texts(source.source_snt, outputs, gold.simplified_snt)["sari"]
    numbered = pd.DataFrame({"snt_id": range(1, 25), "simplified_snt": outputs})
    assert list(score([lines("sys.txt", outputs), numbered], references, sources).sari) == [expected, expected]
    with pytest.raises(InputError, match="has 23 lines, but"):
        score(lines("short.txt", outputs[:23]), references, sources)
    with pytest.raises(InputError, match="never by position"):
        score(tmp_path / "sys.txt", gold, source)
    with pytest.raises(InputError, match="'0' is not a line number"):
        score(numbered.assign(snt_id=range(24)), references, sources)


def test_sentences_are_scored_as_documents(make_run, source, gold):
    run = make_run("a", 10)
    sources, outputs, references = (
        texts.groupby(source.doc_id).agg(" ".join)
        for texts in (source.source_snt, run.simplified_snt, gold.simplified_snt)
    )
    expected = pytest.approx(score_texts(sources, outputs, references)["sari"])
    abstracts = references.rename_axis("abs_id").rename("simplified_abs").reset_index()
    assert score(run[::-1], gold, source[::-1], documents=True).sari[0] == expected
    assert score(run, abstracts, source).sari[0] == expected
    with pytest.warns(InputWarning, match="lacks sentences of 1 documents"):
        assert score(run[1:], abstracts, source)["count"][0] == 5


def test_2025_sentences_need_no_input_and_may_be_left_out():
    run = pd.DataFrame(
        {
            "pair_id": "CD1",
            "para_id": 0,
            "sent_id": [10, 2, 3],
            "complex": ["C c.", "A a.", "B b."],
            "prediction": ["Last one.", "First one.", ""],
        }
    )
    row = score(run, pd.DataFrame({"pair_id": ["CD1"], "simple_auto": ["First one. Last one."]})).iloc[0]
    assert (row["count"], row.bleu) == (1, 100)


def test_significance(make_run, source, gold):
    runs = [make_run("base", 2), make_run("base", 2), make_run("near", 3), make_run("far", 22)]
    board = score(runs, gold, source, baseline="base")
    assert board.equals(score(runs, gold[::-1], source, baseline="base"))
    assert not board.sari_low.equals(score(runs, gold, source, baseline="base", seed=1).sari_low)
    assert ((board.sari_low < board.sari) & (board.sari < board.sari_high)).all()
    board = board.set_index("run_id")
    assert (board.loc["base (2)"].filter(regex="_p$") == 1).all()
    assert board.sari_p["far"] == pytest.approx(3 / 1001)
    assert board.sari_p["near"] == 1  # one item is no evidence


def test_many_comparisons_get_enough_swaps(make_run, source, gold):
    runs = [make_run("best", 24), *(make_run(f"copy {number}", 0) for number in range(5))]
    assert (score(runs, gold, source, baseline="best", samples=50).sari_p[1:] < 0.05).all()


class Average(Mean):
    columns = (Column("mean", "Mean", "higher", ""),)


def averaged(values):
    return Measures([(Average(), Average().from_values(values))])


def test_the_tests_and_intervals_have_their_textbook_values():
    random = np.random.default_rng(0)
    values = random.normal(size=400)
    [ends] = confidence_intervals([averaged(values)], 2000, 0)
    assert ends[:, 0] == pytest.approx(values.mean() + np.array([-1.96, 1.96]) * values.std() / 20, abs=0.01)
    # Five wins of five: 2 of the 32 ways to swap are as extreme.
    assert paired_p_values(averaged([0] * 5), [averaged([1] * 5)], 20_000, 0)[0, 0] == pytest.approx(2 / 32, abs=0.005)
    assert holm(np.array([[0.04], [0.01], [0.03], [0.6]]), 4)[:, 0] == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_a_folder_in_every_format(tmp_path, make_run, command, files, source, gold):
    names = ["=cmd()", "<script>a_b|5%\\&"]
    for right, name in enumerate(names):
        write_run(tmp_path / "runs" / f"{right}.json", make_run(name, 20 - right), "2024-3.1", name)

    def printed(format, *more):
        return command("score", tmp_path / "runs", *files, "--format", format, *more).stdout

    records = json.loads(printed("json", "--per-item", tmp_path / "items.csv"))
    assert [(record["run_id"], record["count"]) for record in records] == [(name, 24) for name in names]
    assert list(pd.read_csv(tmp_path / "items.csv").sari) == pytest.approx(
        list(score_items(tmp_path / "runs", gold, source).sari)
    )
    assert [row["run_id"] for row in csv.DictReader(io.StringIO(printed("csv")))] == [
        "'=cmd()",
        names[1],
        "Source",
        "Reference",
    ]
    assert r"| &lt;script&gt;a\_b\|5%\\&amp; |" in printed("markdown")
    assert r"& \textless{}script\textgreater{}a\_b\textbar{}5\%\textbackslash{}\& &" in printed("latex")
    table = printed("table", "--baseline", "source")
    assert all(words in table for words in (*names, "95% CI", "Reference", records[0]["signature"][:40]))


def test_wrong_calls_and_failures(tmp_path, command, files, make_run, store):
    run = store("run.json", make_run("a", 3))
    assert command("score", run, *files[:2]).exit_code == 2
    assert "sari" not in json.loads(command("score", run, *files[:2], "--no-gold", "--format", "json").stdout)[0]
    assert "refs:2" in command("score", run, *files, run).stdout
    missing = command("score", tmp_path / "none.json", *files)
    assert (missing.exit_code, missing.stderr.count("\n")) == (1, 1)
    assert "overwrite an input" in command("score", run, *files, "--per-item", run).stderr


def test_scoring_and_help_stay_light(make_run, store, files):
    run = store("run.json", make_run("a", 3))
    program = f"""
import sys, evaluation.__main__ as evaluation, submissions.__main__ as submissions
assert not {{"numpy", "pandas", "jsonschema"}} & set(sys.modules)
submissions.main(["validate", {str(run)!r}], standalone_mode=False)
evaluation.main({["score", *map(str, [run, *files])]!r}, standalone_mode=False)
assert not {{"torch", "transformers", "jnius", "pandas"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)
