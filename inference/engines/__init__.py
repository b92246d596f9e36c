"""The engines. Each answers a list of requests, and yields every reply as soon as it is finished."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from inference.requests import Reply, Request


class Engine(Protocol):
    constrains: bool

    @property
    def context_length(self) -> int: ...

    def identity(self) -> dict[str, Any]:
        """All that decides the replies, apart from the request."""

    def count_tokens(self, text: str) -> int: ...

    def prompt_length(self, request: Request) -> int: ...

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        """Yield (position, reply), in any order."""
