import json
import random
import subprocess
import sys
import time
import zipfile

import pytest

from tasks.task3.settings import SAMPLES
from tests.mock_server import MockServer

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def read(path):
    return json.loads(path.read_text("utf-8"))


def test_the_main_job_on_a_real_model_is_valid_and_scored(run_module, tmp_path):
    made = run_module("tasks.task3", "--path", "slsl", "--model", SMALL, "--output", "run.json")
    assert made.returncode == 0, made.stderr
    assert "bundled sample" in made.stderr
    source, gold = SAMPLES / "sentences.json", SAMPLES / "sentences_reference.json"
    assert run_module("submissions", "validate", "run.json", "--input", source).returncode == 0
    scored = run_module("evaluation", "score", "run.json", "--input", source, "--gold", gold, "--format", "json")
    (scores,) = json.loads(scored.stdout)
    assert scores["count"] == 8
    assert scores["sari"] > 30
    assert read(tmp_path / "run.manifest.json")["model"] == SMALL
    first = json.loads((tmp_path / "run.trace.jsonl").read_text("utf-8").splitlines()[1])
    assert [step["stage"] for step in first["steps"]] == list("slsl")


def test_detection_on_the_real_check(run_module, tmp_path):
    assert run_module("tasks.task3", "detect", "--subtask", "2.2", "--output", "run.json").returncode == 0
    assert [row["labels"] for row in read(tmp_path / "run.json")] == [
        row["labels"] for row in read(SAMPLES / "generated_labels.json")
    ]
    rows = [
        {"abs_id": "Q3_303", "gen_id": "g", "sentence": text} for text in ("Gardens shelter pollinators.", "Cats purr.")
    ]
    (tmp_path / "in.json").write_text(json.dumps(rows))
    run_module(
        "tasks.task3", "detect", "--input", "in.json", "--abstracts", SAMPLES / "abstracts.json", "--output", "b.json"
    )
    assert [row["is_spurious"] for row in read(tmp_path / "b.json")] == [False, True]


@pytest.fixture
def server(empty_cache):
    with MockServer(answer=lambda text: text + " x") as server:
        yield server


@pytest.fixture
def lines(tmp_path):
    (tmp_path / "in.txt").write_text("".join(f"Line {number}.\n" for number in range(60)))
    return ["tasks.task3", "--recipe", "paper", "--input", "in.txt", "--output", "run.json", "--concurrency", "1"]


def test_killed_runs_regenerate_nothing_that_was_finished(server, lines, start_module, run_module, tmp_path):
    server.delay, command = 0.005, [*lines, "--endpoint", server.url, "--path", "sl"]
    (tmp_path / "run.json").write_text("an earlier run")
    for point in sorted(random.Random(0).sample(range(5, 100), 3)):
        with start_module(*command) as process:
            while len(server.asked) < point and process.poll() is None:
                time.sleep(0.001)
            process.kill()
        assert sorted(file.name for file in tmp_path.iterdir()) == ["in.txt", "run.json"]
        assert (tmp_path / "run.json").read_text() == "an earlier run"
    assert run_module(*command).returncode == 0
    assert [row["simplified_snt"] for row in read(tmp_path / "run.json")] == [f"Line {n}. x x" for n in range(60)]
    assert len(server.asked) <= 120 + 3  # at most the one request in flight at each kill

    server.asked.clear()
    run_module(*lines, "--endpoint", server.url, "--path", "slsl")
    assert len(server.asked) == 120


def test_two_runs_share_one_cache(server, lines, start_module, tmp_path):
    both = [
        start_module(*lines, "--endpoint", server.url, "--run-id", "r", "--output", f"{name}.json") for name in "ab"
    ]
    assert [(process.communicate(), process.returncode)[1] for process in both] == [0, 0]
    assert read(tmp_path / "a.json") == read(tmp_path / "b.json")


def test_the_2025_sentences_go_from_input_to_upload(server, run_module, tmp_path):
    rows = [{"pair_id": "CD1", "para_id": 0, "sent_id": n, "complex": f"Line {n}."} for n in range(2)]
    (tmp_path / "in.json").write_text(json.dumps(rows))
    options = ["--recipe", "paper", "--path", "l", "--endpoint", server.url, "--run-id", "team_task11_l"]
    assert run_module("tasks.task3", "--input", "in.json", *options).returncode == 0
    assert run_module("submissions", "pack", "team_task11_l.json").returncode == 0
    with zipfile.ZipFile(tmp_path / "team_task11_l.zip") as upload:
        packed = json.loads(upload.read("team_task11_l.json"))
    assert packed == [row | {"prediction": row["complex"] + " x", "run_id": "team_task11_l"} for row in rows]


def test_the_study_and_the_fit_write_their_files(empty_cache, run_module, tmp_path):
    pairs = f"{SAMPLES / 'sentences.json'},{SAMPLES / 'sentences_reference.json'}"
    with MockServer(answer=lambda text: text.rpartition("\n")[2].replace(", and", ". And")) as server:
        fitted = run_module("tasks.task3", "fit", "--pairs", pairs, "--endpoint", server.url, "--output", "mine.json")
        assert fitted.returncode == 0, fitted.stderr
        studied = run_module("tasks.task3", "study", "--limit", 2, "--endpoint", server.url, "--selector", "mine.json")
    stages = [line.split()[1] for line in studied.stdout.splitlines()[1:]]
    assert stages == ["source", "s", "sl", "sls", "slsl", "source", "l", "ls", "lsl", "lsls"]
    assert sorted(file.name for file in (tmp_path / "study").iterdir()) == ["changes.png", "metrics.png", "stages.csv"]


@pytest.mark.parametrize(
    ("content", "model", "message"),
    [
        ('[{"snt_id": "a", "source_snt": "Text."}]', "./no/such/model", "cannot load model ./no/such/model"),
        ('[{"snt_id": "a", "words": "Text."}]', SMALL, "source_snt"),
        ('[{"snt_id": "a", "source_snt": "Te', SMALL, "in.json"),
        ("", SMALL, "in.json"),
    ],
)
def test_a_failure_is_one_line_and_spares_the_output(run_module, tmp_path, content, model, message):
    (tmp_path / "in.json").write_text(content)
    (tmp_path / "run.json").write_text("an earlier run")
    failed = run_module("tasks.task3", "--input", "in.json", "--model", model, "--output", "run.json")
    assert failed.returncode == 1
    assert message in failed.stderr and len(failed.stderr.splitlines()) == 1
    assert (tmp_path / "run.json").read_text() == "an earlier run"


def test_a_wrong_path_is_a_wrong_call(run_module):
    assert run_module("tasks.task3", "--path", "slx").returncode == 2


def test_the_command_starts_without_heavy_imports():
    probe = "import sys, tasks.task3.__main__; print({'torch', 'pandas', 'openvino', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"
