"""What a run's trace says about its stages."""

import json
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from evaluation.report.edits import Span, clip, mark_edits
from submissions.errors import InputError
from submissions.sidecars import read_trace, trace_path


class Rejected(NamedTuple):
    text: str
    problems: list[str]


class Step(NamedTuple):
    stage: str
    text: str
    rejected: list[Rejected]
    notes: dict[str, str]


class Trace(NamedTuple):
    item: str
    steps: list[Step]
    notes: dict[str, str]

    def with_edits(self, source: str | None) -> Iterator[tuple[Step, list[Span] | None]]:
        """Each step with its insertions marked, or with None if it changed nothing. Only a rewrite has a source."""
        for step in self.steps:
            if source is None:
                yield step, [Span(clip(step.text), False)]
            else:
                yield step, None if step.text == source else mark_edits(source, step.text)[1]
                source = step.text


@dataclass
class StageSummary:
    items: int = 0
    rejected: int = 0
    reasons: Counter[str] = field(default_factory=Counter)


def describe(value: Any) -> str:
    """A trace's or a manifest's value in one line."""
    if isinstance(value, dict) and all(isinstance(entry, str) for entry in value.values()):
        return clip(", ".join(f"{key} → {entry}" for key, entry in value.items()))
    if isinstance(value, list) and all(isinstance(entry, str) for entry in value):
        return clip(", ".join(value))
    return clip(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def _notes(entry: dict[str, Any], shown_elsewhere: Collection[str]) -> dict[str, str]:
    return {
        key.replace("_", " "): describe(value)
        for key, value in entry.items()
        if key not in shown_elsewhere and value not in (None, "", [], {})
    }


def _step(step: dict[str, Any]) -> Step:
    rejected = [
        Rejected(clip(str(attempt["text"])), [describe(problem) for problem in attempt["problems"]])
        for attempt in step.get("attempts", ())
        if attempt.get("problems")
    ]
    return Step(str(step["stage"]), str(step.get("text") or ""), rejected, _notes(step, ("stage", "text", "attempts")))


def traces(run: Path, items: Collection[str]) -> Iterator[Trace]:
    for entry in read_trace(run):
        try:
            if str(entry["id"]) in items:
                yield Trace(str(entry["id"]), [_step(step) for step in entry["steps"]], _notes(entry, ("id", "steps")))
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{trace_path(run)}: an entry is not in the shape of a trace ({error!r})") from error


def summarise(run: Path, items: Collection[str]) -> tuple[dict[str, StageSummary], Counter[str]]:
    """The totals of each stage, and the number of rejected attempts of each item that has any."""
    stages: dict[str, StageSummary] = {}
    rejections: Counter[str] = Counter()
    for trace in traces(run, items):
        for step in trace.steps:
            summary = stages.setdefault(step.stage, StageSummary())
            summary.items += 1
            summary.rejected += len(step.rejected)
            # What follows a colon is the detail of one case.
            summary.reasons.update(
                problem.partition(":")[0] for attempt in step.rejected for problem in attempt.problems
            )
            rejections[trace.item] += len(step.rejected)
    return stages, +rejections
