"""Ask the language model for a sentence's terms, and ask again when a reply yields nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from inference import Generator, Reply, Request
from inference.prompts import Prompt, load_prompts
from inference.search import Search, Verdict, propose_and_check
from submissions import InputError
from tasks.task2.repair import Ratings, read_terms

PROMPTS = Path(__file__).with_name("prompts")
TRIES = 3


def find_prompt(name: str, folder: Path | None, field: str) -> Prompt:
    """The user's own prompt if `folder` has one of this name, or else ours. It must use `field`."""
    prompt = load_prompts(PROMPTS, folder)[name]
    if f"{{{field}}}" not in prompt.text:
        raise InputError(f"{folder}: {name}.txt lacks the field {{{field}}}")
    return prompt


@dataclass(frozen=True)
class Proposal:
    ratings: Ratings | None  # None if no reply could be used
    attempts: list[Verdict]


def ask_for_terms(requests: Sequence[Request | None], model: Generator) -> list[Proposal]:
    """A sentence with no request has no terms."""

    def propose(search: Search[Request | None]) -> list[Request]:
        first, tried = search.item, len(search.rounds)
        if first is None or search.best or tried == TRIES or not model.fits(first):
            return []
        return [replace(first, temperature=0.7, seed=first.seed + tried) if tried else first]

    def check(replies: Sequence[tuple[Search[Request | None], Reply]]) -> list[Verdict]:
        return [
            Verdict(reply.text, ("no terms could be read",) * (read_terms(reply.text) is None)) for _, reply in replies
        ]

    return [
        Proposal(read_terms(search.best.text) if search.best else None if search.item else {}, search.verdicts)
        for search in propose_and_check(requests, model, propose, check, "listing terms")
    ]
