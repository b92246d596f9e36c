"""The manual names every format and metric."""

from pathlib import Path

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


def test_formats_and_metrics_are_documented():
    metrics = [*official_metrics(Settings()), AgeMetrics, DaleChall, BY_RELEVANCE, ALL_TERMS, BINARY, KINDS, AUROC]
    assert [
        column.name for metric in metrics for column in metric.columns if f"`{column.name}`" not in page("metrics")
    ] == []
    assert {name for name in FORMAT_NAMES if f"`{name}`" not in page("formats")} == set()
