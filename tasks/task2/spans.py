"""Sentences as words, and the runs of words that could be terms."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import regex
from wordfreq import zipf_frequency

MAX_WORDS = 6  # in a term
WORD = regex.compile(r"\w+(?:[-‐‑'’.]\w+)*")

Span = tuple[int, int]  # the first word, and the one after the last


@lru_cache(maxsize=100_000)
def frequency(word: str) -> float:
    """The Zipf frequency in general English: 0 for an unknown word, 3 for one in a million, above 7 for "the"."""
    return zipf_frequency(word, "en")


def is_acronym(word: str) -> bool:
    return sum(map(str.isupper, word)) > 1


def whole_words(term: str, ending: str = "") -> regex.Pattern[str]:
    """A pattern for the term in any case and spacing, but not inside a word."""
    body = r"\s+".join(map(regex.escape, term.split()))
    return regex.compile(rf"(?<!\w){body}{ending}(?!\w)", regex.IGNORECASE, cache_pattern=False)


@dataclass(frozen=True)
class Sentence:
    text: str

    @cached_property
    def offsets(self) -> list[tuple[int, int]]:
        return [word.span() for word in WORD.finditer(self.text)]

    @cached_property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.offsets]

    @cached_property
    def spans(self) -> list[Span]:
        """Every run of words that no punctuation interrupts, by its start."""
        return list(self._runs())

    def _runs(self) -> Iterator[Span]:
        for first in range(len(self.words)):
            for end in range(first + 1, min(len(self.words), first + MAX_WORDS) + 1):
                yield first, end
                if end < len(self.words) and self.text[self.offsets[end - 1][1] : self.offsets[end][0]].strip():
                    break

    def spelling(self, span: Span) -> str:
        return self.text[self.offsets[span[0]][0] : self.offsets[span[1] - 1][1]]

    def key(self, span: Span) -> str:
        return " ".join(self.words[span[0] : span[1]]).casefold()

    def locate(self, terms: list[str]) -> set[Span]:
        """Where the terms stand. Of two that overlap, the longer counts."""
        keys = {span_key(term) for term in terms}
        found = [span for span in self.spans if self.key(span) in keys]
        return set(without_overlaps(sorted(found, key=lambda span: span[0] - span[1])))


def span_key(term: str) -> str:
    return " ".join(WORD.findall(term)).casefold()


def without_overlaps(spans: list[Span]) -> Iterator[Span]:
    """Each span that shares no word with an earlier one that was kept."""
    taken: set[int] = set()
    for span in spans:
        if taken.isdisjoint(range(*span)):
            taken.update(range(*span))
            yield span
