"""What a method is given, and what it gives back."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from inference.search import Verdict


class Item(NamedTuple):
    source: str
    """Empty if there is none."""
    translation: str


class Step(NamedTuple):
    stage: str
    text: str
    attempts: tuple[Verdict, ...] = ()

    def to_trace(self) -> dict[str, Any]:
        attempts = [{"text": attempt.text, "problems": list(attempt.problems)} for attempt in self.attempts]
        return {"stage": self.stage, "text": self.text, "attempts": attempts}


@dataclass
class Outcome:
    text: str
    steps: list[Step] = field(default_factory=list)

    def add(self, step: Step) -> None:
        self.steps.append(step)
        self.text = step.text
