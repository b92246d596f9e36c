"""Plain words for common hard English words, from a model-written table, in the hard word's inflection."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import regex

from aoa_translation.default.edits import Candidate, fittings
from aoa_translation.default.inflection import conjugate, is_unlikely_form, plural
from evaluation.aoa.english import american_spellings, regular_stems, without_clitic
from evaluation.aoa.lexicon import fold
from evaluation.aoa.lookup import Lookup, Word

_TABLE = Path(__file__).with_name("plain_words.tsv")
Place = tuple[int, int, dict[str, int]]  # a stretch of the text, and its phrases with their ranks


class Thesaurus:
    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._entries: dict[str, list[tuple[str, int, str]]] = defaultdict(list)
        with _TABLE.open(encoding="utf-8", newline="") as stream:
            for row in csv.DictReader(stream, delimiter="\t"):
                self._entries[row["word"]] += [(row["kind"], *each) for each in enumerate(row["plain"].split(", "))]
        self._uninflected = {phrase for entries in self._entries.values() for *_, phrase in entries}
        idioms = sorted((word for word in self._entries if " " in word), key=len, reverse=True)
        self._idiom = regex.compile(rf"\b(?:{'|'.join(idioms)})\b", regex.IGNORECASE)

    def candidates(self, text: str, word: Word) -> Iterator[Candidate]:
        for start, end, phrases in list(self._set_phrases(text, word)) or self._places(text, word):
            for phrase, place in phrases.items():
                inflected = phrase not in self._uninflected  # "run" and "come" are also base forms
                rank = place + 3 * (inflected and is_unlikely_form(text[:start], phrase, text[end:]))
                yield from (Candidate(edit, rank, from_table=True) for edit in fittings(text, start, end, phrase))

    def _set_phrases(self, text: str, word: Word) -> Iterator[Place]:
        """In "on a regular basis", the word has none of the senses that it has alone."""
        for idiom in self._idiom.finditer(text, max(0, word.start - 30), word.end + 30):
            if idiom.start() <= word.start < idiom.end() and (phrases := self.phrases(idiom[0])):
                yield idiom.start(), idiom.end(), phrases

    def _places(self, text: str, word: Word) -> Iterator[Place]:
        """The word with its preposition, its parts, and the word."""
        if following := regex.match(r" \p{Ll}+\b", text, pos=word.end):
            yield word.start, following.end(), self.phrases(word.text, following[0])
        for part in regex.finditer(r"[^-]+", word.text) if "-" in word.text else ():
            single = {phrase: rank for phrase, rank in self.phrases(part[0]).items() if " " not in phrase}
            yield word.start + part.start(), word.start + part.end(), single
        yield word.start, word.end, self.phrases(word.text)

    def phrases(self, word: str, following: str = "") -> dict[str, int]:
        """Each with its place in the table's entry."""
        found: dict[str, int] = {}
        bare = without_clitic(fold(word))
        for form in dict.fromkeys([bare, *american_spellings(bare)]):
            ending = "ing" if form.endswith("ing") else "s" if form.endswith("s") else "ed"
            for lemma in dict.fromkeys([form, self._lookup.lemma(form), *regular_stems(form)]):
                for kind, rank, phrase in self._entries.get(lemma + following, ()):
                    if lemma == form:
                        found.setdefault(phrase, rank)
                    elif kind == "verb":
                        found = dict.fromkeys(conjugate(phrase, ending), rank) | found
                    elif kind == "noun" and not form.endswith(("ed", "ing")):
                        found.setdefault(plural(phrase), rank)
        return found
