"""The reader whom a text is for, and so which of its words are too hard."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from evaluation.aoa.lexicon import OLDEST, load_lexicon
from evaluation.aoa.lookup import Lookup, Word
from submissions.errors import InputError, quoted


class Reader:
    """A word is hard if it is learnt at `age` or later, or is among `words`; unless it is among `keep`.

    An entry of `words` or `keep` covers all its inflections, and may be a phrase.
    """

    def __init__(
        self, age: float = 10, lexicon: str | Path | None = None, words: Iterable[str] = (), keep: Iterable[str] = ()
    ) -> None:
        if not 0 < age <= OLDEST:
            raise InputError(f"the age must be above 0 and at most {OLDEST}")
        self.age, self.lexicon_file, self.lookup = age, lexicon, Lookup(load_lexicon(lexicon))
        self._unknown, self._kept = self._entries(words), self._entries(keep)
        for lemmas in self._unknown.keys() & self._kept.keys():
            raise InputError(f"{quoted(self._kept[lemmas])} is in both --words and --keep")

    def _entries(self, entries: Iterable[str]) -> dict[tuple[str, ...], str]:
        entries = [entries] if isinstance(entries, str) else entries
        return {lemmas: entry for entry in entries if (lemmas := self._lemmas(self.lookup.words(entry)))}

    def _lemmas(self, words: Iterable[Word]) -> tuple[str, ...]:
        return tuple(self.lookup.lemma(word.text) for word in words)

    @cached_property
    def language(self) -> str:
        return self.lookup.lexicon.language

    def describe(self) -> dict[str, Any]:
        lexicon = self.lookup.lexicon
        personal = {"words": sorted(self._unknown.values()), "keep": sorted(self._kept.values())}
        return {"age": self.age, "lexicon": lexicon.name, "lexicon_signature": lexicon.signature, **personal}

    def hard_words(self, text: str, strict: bool = True) -> list[Word]:
        """Hardest first. Without `strict`, an unlisted word is easy, as in the paper."""
        words = self.lookup.words(text)
        kept, unknown = self._matches(words, self._kept), self._matches(words, self._unknown)
        hard = [word for word in words if word.age(strict) >= self.age and not _within(word, [*kept, *unknown])]
        hard += [word for word in unknown if not _within(word, kept)]
        return sorted(hard, key=lambda word: -word.age(strict))

    def kept_words(self, text: str) -> set[tuple[str, ...]]:
        """The entries of `keep` that the text uses."""
        matches = self._matches(self.lookup.words(text), self._kept)
        return {self._lemmas(self.lookup.words(match.text)) for match in matches}

    def _matches(self, words: list[Word], entries: dict[tuple[str, ...], str]) -> list[Word]:
        """Each use of an entry, as one word that is harder than any other."""
        if not entries:
            return []
        lemmas, sizes = self._lemmas(words), sorted(set(map(len, entries)), reverse=True)
        matches: list[Word] = []
        for at, word in enumerate(words):
            size = next((size for size in sizes if lemmas[at : at + size] in entries), 0)
            if (
                not size
                and "-" in word.text
                and any(self._lemmas(self.lookup.words(part)) in entries for part in word.text.split("-"))
            ):
                size = 1
            if size and not _within(word, matches[-1:]):
                phrase = words[at : at + size]
                matches.append(Word(" ".join(part.text for part in phrase), word.start, phrase[-1].end, OLDEST, OLDEST))
        return matches


def _within(word: Word, spans: list[Word]) -> bool:
    return any(span.start <= word.start < span.end for span in spans)
