import json

import pandas as pd
import pytest
from click.testing import CliRunner

import evaluation
from aoa_translation.__main__ import SAMPLE, main
from aoa_translation.experiment import run_experiment
from aoa_translation.pipeline import Simplifier
from aoa_translation.settings import Settings
from submissions import load_gold, load_input, validate
from submissions.sidecars import read_manifest


def call(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_the_default_on_real_models(tmp_path):
    run = tmp_path / "run.json"
    result = call("simplify", "--limit", 4, "--model", "HuggingFaceTB/SmolLM2-135M-Instruct", "--output", run)
    assert "reside -> live" in result.stdout
    rows = json.loads(run.read_text("utf-8"))
    assert [row["simplified"] for row in rows[1:3]] in (
        [f"Work on the bridge {verb} in 1931.", "The cat is sleeping in the sun."] for verb in ("began", "started")
    )
    assert validate(run).valid
    assert read_manifest(run)["age"] == 10
    assert evaluation.score(run, SAMPLE)["strict_success_rate"][0] >= 0.75
    evaluation.write_report(tmp_path / "report.html", run, SAMPLE)
    assert "commenced" in (tmp_path / "report.html").read_text("utf-8")


def test_a_frame_comes_back_as_a_valid_run(reader):
    assert validate(Simplifier(reader, object()).simplify(pd.DataFrame({"translation": ["A cat."]}))).valid


def test_easy_text_needs_no_model_and_cannot_steer_the_terminal(tmp_path):
    result = call("simplify", "--text", "A cat\x1b]0;x\x07.", "--model", "no/such", "--output", tmp_path / "run.json")
    assert (result.exit_code, "easy already" in result.stdout, "\x1b" in result.stdout) == (0, True, False)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["simplify", "--method", "constrained-6"], 2, "needs --translator"),
        (["simplify", "--lexicon", "missing.csv"], 1, "missing.csv"),
        (["simplify", "--age", "nan"], 1, "the age must be"),
        (["simplify", "--input", SAMPLE, "--output", SAMPLE], 1, "overwrite"),
        (["train", "--train", SAMPLE, "--output", "x"], 2, "go together"),
    ],
)
def test_wrong_calls(arguments, status, message):
    result = call(*arguments)
    assert (result.exit_code, message in result.stderr) == (status, True)


def test_the_experiment_reports_each_round(reader, scripted, tmp_path):
    def answer(request):
        """It drops the marked word, so that a text with two hard words takes two rounds."""
        before, *marked = request.messages[-1].content.partition("Translation: ")[2].split("<edit>")
        return before + "thing" + marked[-1] if marked else before

    data, gold, settings = load_input(SAMPLE), load_gold(SAMPLE), Settings(rounds=2)
    tables = run_experiment(data, gold, tmp_path, reader, scripted(answer), settings, ["paper", "no-word"])
    success = tables["comparison"].set_index(["method", "round"])["success_rate"]
    assert success["first translation", 0] < success["paper", 1] < success["paper", 2] == 1
    ablation = pd.read_csv(tmp_path / "ablation.csv").set_index(["method", "round"])
    assert ablation.loc[("no-word", 2), "success_rate"] == success["first translation", 0]
    assert (tmp_path / "hardest_words.png").read_bytes().startswith(b"\x89PNG")
    assert validate(tmp_path / "runs" / "paper.json").valid
