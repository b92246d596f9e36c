import json
import os

import pandas as pd
import pytest

from submissions import InputError, InputWarning, fix, pack, validate
from submissions.folders import find_runs


def found(result):
    return {(problem.severity, problem.kind, problem.field, problem.row) for problem in result.problems}


def passages(count, **changes):
    row = {"run_id": "T_task1_x", "manual": 0, "topic_id": "G", "query_id": "G.1", "rel_score": 1, "comb_score": 0.5}
    return [row | {"doc_id": number, "passage": "Word.", **changes} for number in range(count)]


def test_all_problems_are_listed_at_once(save, sentences, run_rows, submissions):
    first = run_rows[0]
    rows = [
        first | {"simplified_snt": "word " * 99},
        first | {"manual": 3, "simplified_snt": " "},
        first | {"snt_id": "other", "run_id": "second"},
        {"run_id": first["run_id"], "manual": "no", "snt_id": "G1_7_2"},
    ]
    run, source = save("run.json", rows), save("input.json", sentences)
    assert found(validate(run, source)) == {
        ("warning", "runaway text", "simplified_snt", 1),
        ("warning", "empty text", "simplified_snt", 2),
        ("error", "duplicate id", "snt_id", 2),
        ("error", "out of range", "manual", 2),
        ("error", "unknown id", "snt_id", 3),
        ("error", "mixed run ids", "run_id", 3),
        ("error", "schema", "manual", 4),
        ("error", "schema", "simplified_snt", 4),
        ("error", "missing id", "snt_id", None),
    }
    result = submissions("validate", run, "--input", source)
    assert result.exit_code == 1
    assert result.stdout.index("Errors:") < result.stdout.index("row 3: 'other'") < result.stdout.index("Warnings:")
    assert len(json.loads(submissions("validate", run, "--input", source, "--json").stdout)[0]["problems"]) == 9


def test_a_partial_run_is_valid_on_request(save, sentences, run_rows):
    run, source = save("run.json", run_rows[:1]), save("input.json", sentences)
    assert len(validate(run, source).errors) == len(validate(run, source, partial=True).warnings) == 2
    assert validate(run, source, partial=True).valid


@pytest.mark.parametrize(
    ("rows", "problems"),
    [
        (passages(100), set()),
        (passages(101), {("error", "too many documents", "query_id", 101)}),
        (passages(3, passage="a " * 400), {("warning", "too many tokens", "passage", 3)}),
        (passages(1, rel_score=1.2), {("error", "out of range", "rel_score", 1)}),
        (passages(1, comb_score=float("nan")), {("error", "schema", "comb_score", 1)}),
        (passages(1, doc_id=12.0), {("error", "float id", "doc_id", 1)}),
        (passages(1, doc_id="12"), {("warning", "id as text", "doc_id", 1)}),
        (passages(1, doc_id="007"), {("warning", "id is no integer", "doc_id", 1)}),
        (passages(1, run_id="LIA_vir_title"), {("warning", "unusual run id", "run_id", 1)}),
        (
            [{"run_id": "T_task2_x", "manual": 0, "snt_id": "a", "term": term, "difficulty": "e"} for term in "uvwxyz"],
            {("warning", "too many terms", "snt_id", 6)},
        ),
    ],
)
def test_limits_and_ranges(save, rows, problems):
    assert found(validate(save("run.json", rows))) == problems


def test_each_sentence_needs_a_label(save):
    source = save("input.json", [{"id": "a", "source": "A.", "sentences": ["A.", "B."]}])
    run = save("run.json", [{"id": "a", "labels": ["None"], "run_id": "T_task21_x"}])
    assert found(validate(run, source)) == {("error", "wrong number of labels", "labels", 1)}


def test_a_broken_file_does_not_hide_the_others(save, run_rows, submissions):
    result = submissions("validate", save("bad.json", "[{"), save("good.json", run_rows))
    assert result.exit_code == 1
    assert "cut off" in result.stderr and "good.json: valid" in result.stdout


def test_fix_repairs_a_copy_and_says_what_it_did(save, submissions):
    [good] = passages(1, doc_id=2892036907)
    bad = good | {"doc_id": 2892036907.0, "passage": ["Word."], "manual": "0"}
    run = save("run.json", [bad, bad])
    before = run.read_bytes()
    result = submissions("validate", run, "--fix")
    assert result.exit_code == 0
    assert all(words in result.stdout for words in ("float id", "one-element list", "were removed (1)"))
    copy = run.with_name("run.fixed.json").read_text()
    assert json.loads(copy) == [good] and "2892036907.0" not in copy
    assert run.read_bytes() == before
    assert "overwrite an input" in submissions("validate", run, "--fix", "--output", run).stderr


def test_fix_converts_tsv_and_fills_only_what_it_is_told(save, run_rows):
    run = save("run.tsv", pd.DataFrame(run_rows)[["snt_id", "simplified_snt"]].to_csv(sep="\t", index=False))
    assert {problem.field for problem in fix(run).validation.errors} == {"run_id", "manual"}
    assert json.loads(fix(run, run_id="Team_Task3.1_x", manual=0).path.read_text()) == run_rows


def test_fix_leaves_what_is_uncertain(save, run_rows):
    run_rows[0] |= {"simplified_snt": ["One.", "Two."], "snt_id": ["G1_7_1"]}
    repair = fix(save("run.json", run_rows))
    assert json.loads(repair.path.read_text())[0] == run_rows[0] | {"snt_id": "G1_7_1"}
    assert found(repair.validation) == {("error", "schema", "simplified_snt", 1)}


def test_an_upload_beside_its_run_is_no_second_run(save, tmp_path, run_rows):
    run = save("a.json", run_rows)
    uploads = pack(tmp_path)
    with pytest.warns(InputWarning, match="skipped"):
        assert pack(tmp_path) == uploads
    run.unlink()
    assert find_runs([tmp_path]) == uploads


def test_packing_gives_the_same_bytes_whatever_the_file(save, tmp_path, run_rows):
    run, table = save("a.json", run_rows), save("b.csv", pd.DataFrame(run_rows).to_csv(index=False))
    os.utime(table, (10**9, 10**9))
    assert pack(run, folder=tmp_path / "one")[0].read_bytes() == pack(table, folder=tmp_path / "two")[0].read_bytes()


@pytest.mark.parametrize(
    ("change", "message"),
    [({"manual": 2}, "row 1: manual"), ({"run_id": "a/b_task3_x"}, "no file name"), ({}, "another run also")],
)
def test_nothing_is_packed_if_one_run_is_wrong(save, tmp_path, run_rows, change, message):
    with pytest.raises(InputError, match=message):
        pack([save("a.json", run_rows), save("b.json", [run_rows[0] | change])])
    assert not list(tmp_path.rglob("*.zip"))
