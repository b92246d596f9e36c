"""Short explanations, in easy words, of the hard words that had to stay."""

from collections.abc import Sequence

from aoa_translation.prompting import Prompts
from aoa_translation.reader import Reader
from inference.requests import Generator, Reply, Request
from inference.search import Search, Verdict, propose_and_check

_ROUNDS, _SAMPLES = 3, 2
Use = tuple[str, str]  # a text, and a word of it


def explain(uses: Sequence[Use], reader: Reader, model: Generator, prompts: Prompts, seed: int = 0) -> list[str | None]:
    """An explanation is checked for the age of its words, not for truth. None where no easy one was found."""

    def propose(search: Search[Use]) -> list[Request]:
        if search.best or (done := len(search.rounds)) >= _ROUNDS:
            return []
        text, word = search.item
        messages = prompts["explain"].messages(text=text, word=word)
        settings = [(0.7, seed + done * _SAMPLES + sample) for sample in range(_SAMPLES)] if done else [(0.0, 0)]
        requests = [Request(messages, 28, temperature, number, stop=("\n", ".")) for temperature, number in settings]
        return [request for request in requests if model.fits(request)]

    def check(replies: Sequence[tuple[Search[Use], Reply]]) -> list[Verdict]:
        return [Verdict(reply.text, _problems(search.item[1], reply, reader)) for search, reply in replies]

    searches = propose_and_check(uses, model, propose, check, "explaining")
    return [search.best.text if search.best else None for search in searches]


def _problems(word: str, reply: Reply, reader: Reader) -> tuple[str, ...]:
    if reply.cut_off or not reply.text:
        return ("unfinished",)
    if word.lower() in reply.text.lower():
        return ("uses the word itself",)
    return tuple(f"too hard: {hard.text}" for hard in reader.hard_words(reply.text))
