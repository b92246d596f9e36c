"""Task 3's paper recipe on an engine that costs nothing, to show what the rest costs in time and memory."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from inference import Reply, Request
from tasks.task3.reading import read_input
from tasks.task3.run import Simplifier, write_simplified
from tasks.task3.settings import Settings


class Echo:
    constrains = False

    def generate(self, requests: Sequence[Request], label: str = "") -> list[Reply]:
        return [Reply(request.messages[-1].content) for request in requests]

    def count_tokens(self, text: str) -> int:
        return len(text)

    def fits(self, request: Request) -> bool:
        return True

    def describe(self) -> dict[str, Any]:
        return {"model": "echo"}


def simplify(input: str) -> None:
    simplifier = Simplifier(Settings("l", recipe="paper"), Echo())
    write_simplified(read_input(input), simplifier, Path("echo.json"), "team_task3_echo")
