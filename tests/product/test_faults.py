"""Kills, full disks, rivals and bad servers: nothing finished is lost, and no half-written file is left."""

import random
import time

import pytest

EARLIER = "an earlier run"


def files(folder):
    return sorted(file.name for file in folder.iterdir())


@pytest.fixture
def earlier_run(tmp_path):
    (tmp_path / "run.json").write_text(EARLIER)
    return lambda: files(tmp_path) == ["in.json", "run.json"] and (tmp_path / "run.json").read_text() == EARLIER


def test_two_runs_on_one_cache_are_killed_and_resume(job, server, earlier_run, expected, start_module, call, tmp_path):
    server.delay = 0.01
    rivals = [start_module(*job.arguments(server)) for _ in range(2)]
    point = random.Random(job.command[0]).randrange(10, 30)
    while len(server.asked) < point and all(process.poll() is None for process in rivals):
        time.sleep(0.001)
    for process in rivals:
        process.kill()
    assert [(process.communicate()[1], process.returncode)[1] for process in rivals] == [-9, -9]
    assert earlier_run()
    finished, server.delay = len(set(server.asked)) - len(rivals), 0  # each had one request in flight
    server.asked.clear()
    assert call(*job.arguments(server)).exit_code == 0
    assert job.outputs(tmp_path / "run.json") == expected
    assert len(server.asked) <= len(expected) - finished


def test_a_disk_that_fills_under_the_cache(job, server, earlier_run, expected, run_on_disk_of, call, tmp_path):
    failed = run_on_disk_of(400_000, *job.arguments(server))
    assert failed.returncode == 1 and "Traceback" not in failed.stderr
    assert failed.stderr.splitlines()[-1].startswith("Error: cannot use the cache")
    assert earlier_run() and 1 < len(server.asked) < len(expected)
    assert call(*job.arguments(server)).exit_code == 0
    assert job.outputs(tmp_path / "run.json") == expected
    assert len(server.asked) == len(expected) + 1  # the reply that could not be stored


def test_a_disk_that_fills_under_the_run(job, server, earlier_run, run_on_disk_of):
    failed = run_on_disk_of(1000, *job.arguments(server), "--no-cache")
    assert failed.returncode == 1 and failed.stderr.endswith("run.json: File too large\n")
    assert "Traceback" not in failed.stderr
    assert earlier_run()


def test_a_server_that_falters_changes_nothing(job, server, expected, call, tmp_path):
    at_once = {"Retry-After": "0"}
    server.faults = [None, (429, at_once), (500, at_once), None, "half"]
    result = call(*job.arguments(server))
    assert result.exit_code == 0
    assert result.stderr.count("Model: mock, on endpoint") == 1
    assert job.outputs(tmp_path / "run.json") == expected


def test_a_server_that_stays_down_loses_nothing(job, server, earlier_run, expected, call, tmp_path):
    server.faults = [None] * 10 + [(500, {"Retry-After": "0"})] * 6
    failed = call(*job.arguments(server))
    assert failed.exit_code == 1 and "HTTP 500" in failed.stderr
    assert earlier_run()
    server.asked.clear()
    assert call(*job.arguments(server)).exit_code == 0
    assert job.outputs(tmp_path / "run.json") == expected
    assert len(server.asked) == len(expected) - 10


def test_no_file_of_a_run_takes_the_place_of_its_input(job, server, call, tmp_path):
    before = (tmp_path / "in.json").rename(tmp_path / "run.manifest.json").read_bytes()
    refused = call(*job.arguments(server), "--input", "run.manifest.json")
    assert refused.exit_code == 1 and "would overwrite an input" in refused.stderr
    assert (tmp_path / "run.manifest.json").read_bytes() == before
