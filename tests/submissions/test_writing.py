import errno
import hashlib
import json
import os
import tracemalloc

import click
import pandas as pd
import pytest
from click.testing import CliRunner

from submissions import InputError, InputWarning, RunWriter, load_input, write_run
from submissions.atomic import atomic_write
from submissions.command import Command
from submissions.folders import find_runs
from submissions.sidecars import read_manifest, read_trace

TRACE = [{"id": "G1_7_1", "steps": [{"stage": "s", "text": "Easy.", "attempts": []}]}]


@pytest.fixture
def data(save, sentences):
    return load_input(save("input.json", sentences))


@pytest.fixture
def run(tmp_path, data):
    path = tmp_path / "runs" / "run.json"
    rows = data.frame.assign(simplified_snt="Easy ü.")
    write_run(path, rows, data.format, "r", input=data, manifest={"model": "m"}, trace=TRACE)
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_manifest_and_trace_lie_beside_the_run(run, data):
    assert json.loads(run.read_text("utf-8"))[0] == {
        "run_id": "r",
        "manual": 0,
        "snt_id": "G1_7_1",
        "simplified_snt": "Easy ü.",
    }
    manifest = read_manifest(run)
    assert (manifest["format_version"], manifest["model"], manifest["rows"]) == (1, "m", 3)
    assert manifest["input"]["sha256"] == hashlib.sha256(data.path.read_bytes()).hexdigest()
    assert list(read_trace(run)) == TRACE
    assert find_runs([run.parent]) == find_runs(sorted(run.parent.iterdir())) == [run]


def test_the_trace_of_an_edited_run_is_not_used(run):
    run.write_text(run.read_text("utf-8").replace("Easy", "Edited"), "utf-8")
    with pytest.warns(InputWarning, match="has changed"):
        assert list(read_trace(run)) == []


def test_a_later_format_version_is_refused(run):
    run.with_name("run.trace.jsonl").write_text('{"format_version": 2}\n')
    with pytest.raises(InputError, match="format version 2"):
        list(read_trace(run))


def test_an_invalid_chunk_leaves_the_old_run_whole(run, data):
    before, rows = contents(run.parent), data.frame.assign(simplified_snt="New.")
    with (
        pytest.raises(InputError, match=r"row 4: snt_id: .* also in row 1"),
        RunWriter(run, data.format, "r") as writer,
    ):
        writer.write(rows)
        assert contents(run.parent) == before  # which is what a kill would leave
        writer.write(rows)
    assert contents(run.parent) == before


def test_a_full_disk_leaves_the_old_run_whole(run, data, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = contents(run.parent)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        write_run(run, data.frame.assign(simplified_snt="New."), data.format, "r")
    assert contents(run.parent) == before


@pytest.mark.parametrize(("name", "message"), [("input.json", "overwrite an input"), ("run.tsv", "a JSON file")])
def test_a_bad_output_fails_before_any_work(tmp_path, data, name, message):
    with pytest.raises(InputError, match=message), RunWriter(tmp_path / name, data.format, "r", input=data):
        pytest.fail("the block ran")


def test_writing_through_a_link_keeps_the_link(save, tmp_path):
    (tmp_path / "link").symlink_to(save("file", "old"))
    atomic_write(tmp_path / "link", "new")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "file").read_text() == "new"


def test_chunks_are_not_held(tmp_path):
    def chunk(start):
        return pd.DataFrame({"abs_id": range(start, start + 20), "simplified_abs": "x" * 10_000})

    with RunWriter(tmp_path / "run.json", "2024-3.2", "r") as writer:
        writer.write(chunk(0))
        tracemalloc.start()
        for start in range(20, 1020, 20):
            writer.write(chunk(start), [{"id": start, "steps": [{"text": "x" * 200_000}]}])
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 3_000_000 < (tmp_path / "run.json").stat().st_size / 3


@pytest.mark.parametrize(
    ("error", "line"),
    [
        (InputError("a.json, row 2:\nbad"), "Error: a.json, row 2: bad\n"),
        (FileNotFoundError(errno.ENOENT, "No such file", "a.json"), "Error: a.json: No such file\n"),
        (OSError("no model"), "Error: no model\n"),
    ],
)
def test_a_failure_is_one_line(error, line):
    @click.command(cls=Command)
    def command():
        raise error

    result = CliRunner().invoke(command)
    assert (result.exit_code, result.stdout, result.stderr) == (1, "", line)
    assert CliRunner().invoke(command, ["--wrong"]).exit_code == 2
