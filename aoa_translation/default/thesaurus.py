"""Plain words for common hard English words, from a model-written table, in the hard word's inflection."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import regex

from aoa_translation.default.edits import Edit, substitute
from aoa_translation.default.inflection import conjugate, plural
from evaluation.aoa.english import american_spellings, regular_stems, without_clitic
from evaluation.aoa.lexicon import fold
from evaluation.aoa.lookup import Lookup, Word

_TABLE = Path(__file__).with_name("plain_words.tsv")


class Thesaurus:
    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._entries: dict[str, list[tuple[str, str]]] = defaultdict(list)
        with _TABLE.open(encoding="utf-8", newline="") as stream:
            for row in csv.DictReader(stream, delimiter="\t"):
                self._entries[row["word"]] += [(row["kind"], phrase) for phrase in row["plain"].split(", ")]
        idioms = sorted((word for word in self._entries if " " in word), key=len, reverse=True)
        self._idiom = regex.compile(rf"\b(?:{'|'.join(idioms)})\b", regex.IGNORECASE)

    def edits(self, text: str, word: Word) -> Iterator[Edit]:
        for idiom in self._idiom.finditer(text):
            if idiom.start() <= word.start < idiom.end():
                yield from (substitute(text, idiom.start(), idiom.end(), phrase) for phrase in self.phrases(idiom[0]))
                return
        for part in regex.finditer(r"[^-]+", word.text) if "-" in word.text else ():
            start, end = word.start + part.start(), word.start + part.end()
            yield from (substitute(text, start, end, phrase) for phrase in self.phrases(part[0]) if " " not in phrase)
        yield from (substitute(text, word.start, word.end, phrase) for phrase in self.phrases(word.text))

    def phrases(self, word: str) -> list[str]:
        found = []
        bare = without_clitic(fold(word))
        for form in dict.fromkeys([bare, *american_spellings(bare)]):
            found += [phrase for _, phrase in self._entries.get(form, ())]
            ending = "ing" if form.endswith("ing") else "s" if form.endswith("s") else "ed"
            for lemma in dict.fromkeys([self._lookup.lemma(form), *regular_stems(form)]):
                for kind, phrase in self._entries.get(lemma, ()) if lemma != form else ():
                    if kind == "verb":
                        found += conjugate(phrase, ending)
                    elif kind == "noun" and not form.endswith(("ed", "ing")):
                        found.append(plural(phrase))
        return list(dict.fromkeys(found))
