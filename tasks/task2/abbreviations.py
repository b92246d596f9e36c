"""Spell out a term's abbreviations from its abstract."""

from functools import cached_property

from evaluation.faithfulness.abbreviations import ABBREVIATION, definitions
from tasks.task2.spans import WORD, Sentence, frequency

WELL_KNOWN = 3.0  # the Zipf frequency from which an abbreviation, such as DNA or GPS, needs no long form
FUNCTION_WORD = 6.0


class Abbreviations:
    def __init__(self, abstract: str) -> None:
        self._abstract = abstract

    @cached_property
    def _bracketed(self) -> dict[str, str]:
        found = definitions(self._abstract)
        singulars = {short[:-1]: long.removesuffix("s") for short, long in found.items() if short.endswith("s")}
        return singulars | found

    @cached_property
    def _by_initials(self) -> dict[str, set[str]]:
        """For an abstract that uses "finite element method" and "FEM", but never the two together."""
        text, found = Sentence(self._abstract), dict[str, set[str]]()
        for first, end in text.spans:
            words = text.words[first:end]
            if len(words) > 2 and all(frequency(word) < FUNCTION_WORD and word[1:].islower() for word in words):
                found.setdefault("".join(word[0] for word in words).upper(), set()).add(" ".join(words).lower())
        return found

    def long_form(self, short: str) -> str | None:
        if long := self._bracketed.get(short) or self._bracketed.get(short.removesuffix("s")):
            return long
        matches = self._by_initials.get(short.removesuffix("s"), set()) if ABBREVIATION.fullmatch(short) else set()
        return next(iter(matches)) if len(matches) == 1 else None

    def expand(self, term: str) -> str:
        return self.long_form(term) or WORD.sub(lambda word: self.long_form(word[0]) or word[0], term)


def is_obscure(term: str) -> bool:
    """Whether the term is only an abbreviation whose meaning a model would have to guess."""
    return bool(ABBREVIATION.fullmatch(term)) and frequency(term) < WELL_KNOWN
