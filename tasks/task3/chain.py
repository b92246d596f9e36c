"""A text on its way through the stages. All chains share each batch, whichever stage they have reached."""

from collections.abc import Generator as Coroutine
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from inference import Generator, Reply, Request
from inference.search import Search, Verdict, propose_and_check

# It yields the requests of one round, and is sent their verdicts.
Rounds = Coroutine[Sequence[Request], Sequence[Verdict], None]


@dataclass(frozen=True)
class Passage:
    source: str
    query: str = ""
    before: str = ""  # the neighbouring sentences
    after: str = ""


@dataclass
class Step:
    stage: str
    text: str  # the last good text after this stage
    attempts: list[Verdict] = field(default_factory=list)
    note: str = ""

    @property
    def filtered(self) -> bool:
        return bool(self.attempts) and all(attempt.problems for attempt in self.attempts)


@dataclass
class Chain:
    passage: Passage
    steps: list[Step] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.steps[-1].text if self.steps else self.passage.source

    def begin(self, stage: str) -> Step:
        self.steps.append(Step(stage, self.text))
        return self.steps[-1]


@dataclass(frozen=True)
class Answer:
    chain: Chain
    request: Request
    reply: Reply


class Recipe(Protocol):
    def rounds(self, chain: Chain) -> Rounds:
        """Add the chain's steps."""

    def check(self, answers: Sequence[Answer]) -> list[Verdict]: ...


@dataclass
class _Progress:
    chain: Chain
    rounds: Rounds
    unanswered: list[Request] = field(default_factory=list)


def run_chains(passages: Sequence[Passage], recipe: Recipe, model: Generator) -> list[Chain]:
    """One chain a passage. Passages that are the same share theirs."""
    chains = {passage: Chain(passage) for passage in passages}

    def propose(search: Search[_Progress]) -> Sequence[Request]:
        progress = search.item
        try:
            requests = progress.rounds.send(search.rounds[-1]) if search.rounds else next(progress.rounds)
        except StopIteration:
            return []
        progress.unanswered = list(requests)
        return requests

    def check(replies: Sequence[tuple[Search[_Progress], Reply]]) -> list[Verdict]:
        return recipe.check([Answer(s.item.chain, s.item.unanswered.pop(0), reply) for s, reply in replies])

    items = [_Progress(chain, recipe.rounds(chain)) for chain in chains.values()]
    propose_and_check(items, model, propose, check, "simplifying")
    return [chains[passage] for passage in passages]
