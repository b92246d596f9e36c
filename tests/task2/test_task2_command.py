import json

import pandas as pd
import pytest
from click.testing import CliRunner

from evaluation import score
from submissions import validate
from submissions.sidecars import read_manifest
from tasks.task2.__main__ import main
from tasks.task2.settings import SAMPLE
from tests.mock_server import MockServer

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
DOCUMENTS = SAMPLE / "documents.json"


@pytest.fixture
def call(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return call


def test_the_sample_end_to_end_on_a_real_model(call, tmp_path):
    result = call("--subtask", "2.2", "--model", SMALL, "--model-weight", 3, "--limit", 2, "--output", "run.json")
    assert "bundled sample" in result.stderr
    assert "[Atrial fibrillation|d] ([AF|d])" in result.stdout
    run = tmp_path / "run.json"
    assert validate(run).valid
    definitions = [row["definition"] for row in json.loads(run.read_text()) if row["term"] == "AF"]
    assert len(definitions) == 2
    assert all(definition.lower().startswith("short for atrial fibrillation") for definition in definitions)
    manifest = read_manifest(run)
    assert (manifest["model"], manifest["counts"]["unanswered"]) == (SMALL, 0)
    assert manifest["counts"]["asked"] > 0
    assert score([run], [SAMPLE / "terms.json"], input=pd.read_json(DOCUMENTS).head(2))["bleu_1"][0] > 0


def test_the_paper_through_a_server_in_the_2023_shape(call, tmp_path):
    row = {"query_id": "q", "query_text": "x", "doc_id": 1, "snt_id": "s", "source_snt": "An ion in a gel."}
    pd.DataFrame([row, row]).to_csv(tmp_path / "input.tsv", sep="\t", index=False)
    with MockServer(lambda _: "```json\n{'ion': 'high', 'gel': 1}\n```") as server:
        call("--input", "input.tsv", "--recipe", "paper", "--endpoint", server.url, "--no-cache", "--output", "r.json")
    rows = json.loads((tmp_path / "r.json").read_text())
    assert [(row["term"], row["difficulty"]) for row in rows] == [("ion", 2), ("gel", 0)]
    assert validate(tmp_path / "r.json").format.name == "2023-2"


def test_ranked_definitions_are_valid_and_scored(call, tmp_path, monkeypatch):
    monkeypatch.setattr("tasks.task2.ranking.ENCODER", "sentence-transformers/all-MiniLM-L6-v2")
    call("--subtask", "2.3", "--model-weight", 0, "--output", "run.json")
    assert validate(tmp_path / "run.json").valid
    assert score([tmp_path / "run.json"], [SAMPLE / "definitions.tsv"])["correct_first"][0] >= 0.75


def test_refitted_terms_are_used(call, tmp_path, monkeypatch):
    from tasks.task2 import fit_terms

    few = fit_terms.marked_sentences()[::4]
    monkeypatch.setattr(fit_terms, "marked_sentences", lambda: few)
    call("fit", "terms", "--input", DOCUMENTS, "--gold", SAMPLE / "terms.json")
    call("--term-weights", "term_weights.json", "--model-weight", 0, "--output", "run.json")
    assert score([tmp_path / "run.json"], [SAMPLE / "terms.json"])["f1"][0] > 0.6
    assert "not difficulty weights" in call("--difficulty-weights", "term_weights.json", status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (("--recipe", "paper", "--subtask", "2.2"), 2, "only subtask 2.1"),
        (("--terms", "terms.json"), 2, "goes with --subtask 2.2"),
        (("--prompts", "."), 1, "has no prompt"),
        (("--input", "absent.json"), 1, "absent.json"),
        (("--input", DOCUMENTS, "--subtask", "2.3"), 1, "no column term, definition"),
        (("fit", "difficulty", "--gold", DOCUMENTS), 1, "expected the columns"),
    ],
)
def test_wrong_calls(call, arguments, status, message):
    assert message in call(*arguments, status=status).stderr
