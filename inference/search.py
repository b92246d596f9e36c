"""The one loop for "propose, check, keep the best"."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Generic, TypeVar

from inference.requests import Generator, Reply, Request

Item = TypeVar("Item")


@dataclass(frozen=True)
class Verdict:
    """What a check made of one reply: the cleaned text, why it is rejected (if it is), and how good it is."""

    text: str
    problems: tuple[str, ...] = ()
    score: float = 0.0


@dataclass
class Search(Generic[Item]):
    """An item, and the verdicts of each round so far."""

    item: Item
    rounds: list[list[Verdict]] = field(default_factory=list)

    @property
    def verdicts(self) -> list[Verdict]:
        return [verdict for verdicts in self.rounds for verdict in verdicts]

    @property
    def best(self) -> Verdict | None:
        """The accepted verdict of highest score; the earliest on a tie."""
        accepted = (verdict for verdict in self.verdicts if not verdict.problems)
        return max(accepted, key=lambda verdict: verdict.score, default=None)


def propose_and_check(
    items: Sequence[Item],
    model: Generator,
    propose: Callable[[Search[Item]], Sequence[Request]],
    check: Callable[[Sequence[tuple[Search[Item], Reply]]], Sequence[Verdict]],
    label: str = "generating",
) -> list[Search[Item]]:
    """Run rounds until `propose` has no request left for any item.

    Each round is one batch for the model and one for `check`, which gives a verdict for each reply.
    """
    searches = [Search(item) for item in items]
    active = searches
    for number in count(1):
        proposals = [(search, requests) for search in active if (requests := propose(search))]
        if not proposals:
            break
        owners = [search for search, requests in proposals for _ in requests]
        batch = [request for _, requests in proposals for request in requests]
        replies = model.generate(batch, label if number == 1 else f"{label}, round {number}")
        verdicts = check(list(zip(owners, replies, strict=True)))
        active = [search for search, _ in proposals]
        for search in active:
            search.rounds.append([])
        for search, verdict in zip(owners, verdicts, strict=True):
            search.rounds[-1].append(verdict)
    return searches
