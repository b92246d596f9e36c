import json
import shutil
import subprocess
import sys

import pandas as pd
import pyterrier as pt
import pytest
from click.testing import CliRunner

from evaluation import score
from submissions import InputWarning, load_gold, load_run, validate
from tasks.task1 import SAMPLE, Settings, build_recipe, read_queries, search
from tasks.task1.__main__ import main
from tasks.task1.corpus import read_corpus

CORPUS, QUERIES, QRELS = (SAMPLE / name for name in ("corpus.jsonl", "queries.json", "qrels.txt"))
SMALL = {"embedder": "sentence-transformers/all-MiniLM-L6-v2", "engine": "torch"}


def run_command(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def checked_run(path):
    assert validate(path, input=QUERIES).valid
    rows, documents = pd.read_json(path), {int(document.docno): document for document in read_corpus(CORPUS)}
    for row in rows.itertuples():
        assert row.passage in (documents[row.doc_id].abstract or documents[row.doc_id].title)
    return rows


def test_the_default_recipe_on_the_sample(tmp_path):
    output, trec = tmp_path / "run.json", tmp_path / "run.trec"
    models = [f"--{name}={value}" for name, value in SMALL.items()]
    result = run_command(*models, "--articles", SAMPLE / "articles", "--output", output, "--trec", trec)
    assert "sample" in result.stderr
    rows = checked_run(output)
    scores = score([output, trec], [QRELS])["ndcg_10"]
    assert scores[0] == scores[1] > 0.9
    assert load_run(trec).frame["rel_score"].tolist() == pytest.approx(rows["rel_score"].tolist())
    assert "fabricated articles" in rows.set_index(["query_id", "doc_id"]).loc[("G03.1", 115), "passage"]
    manifest = json.loads((tmp_path / "run.manifest.json").read_text())
    assert manifest["index"]["documents"] == 21
    assert manifest["reranker"]["revision"]


@pytest.mark.skipif(not shutil.which("java"), reason="Terrier needs Java")
def test_the_paper_recipe_with_real_terrier_and_a_real_t5(tmp_path):
    options = ["--model", "google/flan-t5-small", "--full-precision", "--depth", 4, "--keep", 2, "--token-budget", 60]
    run_command("--recipe", "paper", *options, "--output", tmp_path / "run.json")
    rows = checked_run(tmp_path / "run.json")
    assert rows.groupby("query_id").size().tolist() == [2, 2, 2]
    steps = json.loads((tmp_path / "run.trace.jsonl").read_text().splitlines()[1])["steps"]
    assert [(step["stage"], step.get("results")) for step in steps] == [("query", None), ("TF_IDF", 4), ("reranker", 4)]
    assert steps[-1]["text"].split()[:2] == list(map(str, rows["doc_id"][:2]))


def test_a_recipe_goes_into_an_experiment():
    ranker = build_recipe(CORPUS, Settings(**SMALL, rerank_depth=0)).ranker
    qrels = load_gold(QRELS).frame.rename(columns={"query_id": "qid", "doc_id": "docno", "grade": "label"})
    table = pt.Experiment([ranker], read_queries(QUERIES), qrels, ["recip_rank"], validate="error")
    assert table["recip_rank"].tolist() == [1]


@pytest.mark.parametrize(("texts", "answered"), [(["", "?", "tumours 翼 " * 50_000], ["2"]), (["the"], [])])
def test_queries_that_match_nothing_are_reported(texts, answered):
    queries = pd.DataFrame({"qid": range(len(texts)), "query": texts})
    with pytest.warns(InputWarning, match="no document was found for '0'"):
        assert search(CORPUS, queries, keep=1, **SMALL)["query_id"].tolist() == answered


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--corpus", CORPUS], 2, "give --queries"),
        (["--depth", 0], 2, "--depth must be from 1"),
        (["--readability-weight", "nan"], 2, "must be from 0 to 1"),
        (["--expansion-model", "any"], 2, "need --articles"),
        (["--output", "a.json", "--trec", "a.json"], 2, "a file of its own"),
        (["--corpus", "corpus.json", "--queries", QUERIES, "--output", "corpus.json"], 1, "would overwrite an input"),
        (["--model", SMALL["embedder"], "--embedder", SMALL["embedder"]], 1, "cannot rerank"),
    ],
)
def test_a_wrong_call_says_why_and_writes_nothing(arguments, status, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(CORPUS, "corpus.json")
    assert message in run_command(*arguments, status=status).stderr
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("corpus.json", CORPUS.read_bytes())]


def test_help_imports_nothing_heavy():
    program = "import sys, tasks.task1.__main__; print({'pandas', 'pyterrier', 'torch', 'jnius'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
