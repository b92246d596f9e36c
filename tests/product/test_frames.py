"""From Python, a system's frame goes straight to validating, scoring and packing."""

import json
import zipfile

import pandas as pd
import pytest

import evaluation
import submissions
from benchmarks.scripted import Echo
from tasks import task1, task3
from tasks.task1.settings import PASSAGE_EMBEDDER


def uploaded(run, input, folder):
    (path,) = submissions.pack(run, input, folder=folder)
    with zipfile.ZipFile(path) as upload:
        return json.loads(upload.read(f"{path.stem}.json"))


def test_task1(tmp_path):
    corpus, queries = (
        pd.read_json(task1.SAMPLE / "corpus.jsonl", lines=True),
        pd.read_json(task1.SAMPLE / "queries.json"),
    )
    run = task1.search(corpus, queries, "team_task1_x", embedder=PASSAGE_EMBEDDER, rerank_depth=0, keep=1)
    assert [(row["run_id"], row["manual"]) for row in uploaded(run, queries, tmp_path)] == [("team_task1_x", 0)] * 3


def test_task3_keeps_its_trace_out_of_the_upload(tmp_path):
    input = pd.DataFrame({"snt_id": ["a"], "source_snt": ["Work will commence."]})
    run = task3.simplify(input, "l", model=Echo(), recipe="paper")
    (row,) = uploaded(run, input, tmp_path)
    assert "steps" in run and "steps" not in row and row["simplified_snt"].endswith("Work will commence.")


def test_a_run_of_terms_that_was_cut_short_gets_a_warning():
    gold = pd.DataFrame({"snt_id": list("abc"), "term": "x", "difficulty": "d"})
    with pytest.warns(submissions.InputWarning, match="only 1 of the 3"):
        assert evaluation.score(gold.head(1), gold)["recall"].item() == pytest.approx(1 / 3)
