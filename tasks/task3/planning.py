"""The plan for an abstract: keep, drop, split or rephrase each sentence."""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import regex

from evaluation.faithfulness.abbreviations import definitions
from evaluation.faithfulness.sentences import refers_back
from evaluation.faithfulness.statistics import without_statistics
from evaluation.faithfulness.words import words
from inference.linear import Linear, read_models
from tasks.task3.difficulty import needs

WEIGHTS = Path(__file__).with_name("weights") / "planner.json"
_DROP_ABOVE = 0.4
_ALWAYS_KEPT = 6  # a short abstract has nothing to spare


def features(sentences: Sequence[str], place: int) -> dict[str, float]:
    sentence = sentences[place]
    trimmed = without_statistics(sentence)
    return {
        **{f"word {word}": 0.3 for word in words(trimmed) if word.isalpha()},
        f"fifth {5 * place // len(sentences)}": 1,
        f"from start {min(place, 3)}": 1,
        f"from end {min(len(sentences) - 1 - place, 3)}": 1,
        "log sentences": math.log(len(sentences)),
        "log words": math.log(1 + len(words(trimmed))),
        "statistics": 1 - len(trimmed) / max(1, len(sentence)),
        "numbers": math.log(1 + len(regex.findall(r"\d+", trimmed))),
    }


@cache
def _planner() -> Linear:
    return read_models(WEIGHTS, ["drop"])[0]


def plan(sentences: Sequence[str]) -> list[str]:
    dropped = _dropped(sentences)
    return ["drop" if place in dropped else _action(without_statistics(text)) for place, text in enumerate(sentences)]


def _action(text: str) -> str:
    return "split" if needs("s", text) else "rephrase" if needs("l", text) else "keep"


def _dropped(sentences: Sequence[str]) -> set[int]:
    """The sentences that writers of lay summaries would most likely leave out, unless a later one depends on them."""
    spare = min(len(sentences) - _ALWAYS_KEPT, len(sentences) // 2)
    chances = {place: _planner().probability(features(sentences, place)) for place in range(1, len(sentences))}
    likeliest = sorted(chances, key=lambda place: -chances[place])[: max(0, spare)]
    dropped = {place for place in likeliest if chances[place] > _DROP_ABOVE}
    for place in sorted(dropped, reverse=True):
        later = [without_statistics(sentences[at]) for at in range(place + 1, len(sentences)) if at not in dropped]
        defined = definitions(without_statistics(sentences[place]))
        referred_to = later and place + 1 not in dropped and refers_back(sentences[place + 1])
        if referred_to or any(short in text for short in defined for text in later):
            dropped.remove(place)
    return dropped
