"""What a system asks of a language model, and what it gets back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    """One chat to continue. Several candidates are several requests that differ in `seed`."""

    messages: tuple[Message, ...]
    max_new_tokens: int = 128
    temperature: float = 0.0  # 0 is greedy
    seed: int = 0
    stop: tuple[str, ...] = ()
    # The reply is made to begin with this text. A server may ignore it.
    prefill: str = ""
    # A regular expression for all that follows the prefill. Only engines whose `constrains` is true enforce it.
    pattern: str | None = None


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool = False  # it reached `max_new_tokens` before its end


class Generator(Protocol):
    """All that a system knows of its language model."""

    @property
    def constrains(self) -> bool:
        """Whether `Request.pattern` is enforced."""

    def generate(self, requests: Sequence[Request], label: str = "generating") -> list[Reply]:
        """Answer each request, in order. `label` names the progress bar."""

    def count_tokens(self, text: str) -> int: ...

    def fits(self, request: Request) -> bool:
        """Whether the prompt and the longest reply fit the model's context."""

    def describe(self) -> dict[str, Any]:
        """Model, revision and engine, for a run's manifest."""
