"""Each system as a long job on a mock server, so that one test puts the same fault to all of them."""

import importlib
import json
import resource
from collections.abc import Callable
from dataclasses import dataclass

import pytest
from click.testing import CliRunner

from tests.mock_server import MockServer

ROWS = 40


@dataclass(frozen=True)
class Job:
    command: tuple[str, ...]
    row: Callable[[str, str], dict]  # from an id and a text
    answer: Callable[[str], str]  # the server's, from the last message
    output: str  # the run's column that holds the answer

    def write_input(self, folder, texts):
        rows = [self.row(f"r{number}", text) for number, text in enumerate(texts)]
        (folder / "in.json").write_text(json.dumps(rows), "utf-8")

    def outputs(self, run):
        return [row[self.output] for row in json.loads(run.read_bytes())]

    def arguments(self, server, output="run.json"):
        files = ["--input", "in.json", "--output", output]
        return [*self.command, *files, "--endpoint", server.url, "--concurrency", "1", "--run-id", "team_task_x"]


def _sentence(identifier, text):
    return {"snt_id": identifier, "source_snt": text}


def _number(text):
    """The answer tells which item it is for, so that a mix-up shows."""
    return f"number {''.join(filter(str.isdigit, text))}".strip()


JOBS = {
    "task2": Job(("tasks.task2", "--recipe", "paper"), _sentence, lambda text: json.dumps({_number(text): 3}), "term"),
    "task3": Job(("tasks.task3", "--recipe", "paper", "--path", "l"), _sentence, _number, "simplified_snt"),
    "aoa": Job(
        ("aoa_translation", "simplify", "--method", "paper", "--show", "0"),
        lambda identifier, text: {"id": identifier, "translation": text},
        _number,
        "simplified",
    ),
}


@pytest.fixture(params=JOBS)
def job(request, tmp_path, empty_cache):
    """A system, with an input in `tmp_path` for which it makes one request a row."""
    job = JOBS[request.param]
    job.write_input(tmp_path, [f"Work {number} will commence." for number in range(ROWS)])
    return job


@pytest.fixture
def expected():
    return [f"number {number}" for number in range(ROWS)]


@pytest.fixture
def server(job):
    with MockServer(answer=job.answer) as server:
        yield server


@pytest.fixture
def call(tmp_path, monkeypatch):
    """`python -m ...` within this process, which saves the start-up."""
    monkeypatch.chdir(tmp_path)

    def call(package, *arguments):
        main = importlib.import_module(f"{package}.__main__").main
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    return call


@pytest.fixture
def run_on_disk_of(run_module, monkeypatch):
    """`python -m ...` where no file can grow past `size` bytes."""
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # Python would keep a .pyc that was cut short

    def run(size, *arguments):
        return run_module(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))

    return run
