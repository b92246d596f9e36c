"""The harness's pages run as they are written."""

import importlib
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from evaluation.aoa.metrics import AgeMetrics, DaleChall
from evaluation.settings import Settings
from evaluation.text import official_metrics
from evaluation.tracks.detection import AUROC, BINARY, KINDS
from evaluation.tracks.retrieval import BY_RELEVANCE
from evaluation.tracks.terms import ALL_TERMS
from submissions.formats import FORMAT_NAMES

ROOT = Path(__file__).parents[2]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


@pytest.mark.parametrize("name", ["formats", "metrics", "harness"])
def test_examples_run(name, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "evaluation/samples", tmp_path / "evaluation/samples")
    monkeypatch.chdir(tmp_path)
    for line in re.findall(r"^python -m ((?:submissions|evaluation) .*)", page(name), re.MULTILINE):
        package, *arguments = shlex.split(line)
        result = CliRunner().invoke(importlib.import_module(f"{package}.__main__").main, arguments)
        assert (result.exit_code, result.stderr) == (0, ""), line
    for code in re.findall(r"```python\n(.*?)```", page(name), re.DOTALL):
        exec(code, {})
    assert capsys.readouterr().out


def test_formats_and_metrics_are_documented():
    metrics = [*official_metrics(Settings()), AgeMetrics, DaleChall, BY_RELEVANCE, ALL_TERMS, BINARY, KINDS, AUROC]
    assert [
        column.name for metric in metrics for column in metric.columns if f"`{column.name}`" not in page("metrics")
    ] == []
    assert {name for name in FORMAT_NAMES if f"`{name}`" not in page("formats")} == set()
