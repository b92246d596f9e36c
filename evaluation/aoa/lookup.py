"""From a text to its words and their ages."""

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

import regex

from evaluation.aoa.english import american_spellings, regular_stems, without_clitic
from evaluation.aoa.lexicon import Lexicon, fold

# An address is matched first, so that its pieces are not taken for words.
_TOKEN = regex.compile(
    r"(?P<address>(?:https?://|www\.|[@#])\S+|[\w.]{1,64}(?:@[\w.]+|\.(?:com|org|net|gov|edu)\b))"
    r"|[\p{L}\p{N}][\p{L}\p{N}\p{M}\xad]*(?:['’‐‑-][\p{L}\p{N}\p{M}]+)*"
)
_OPENS_SENTENCE = regex.compile(r"""[.!?…:]['"”’)\]]*\s|\n|[“„«‘¿¡]$|\s["']$""")
_ABBREVIATION = regex.compile(r"\p{Lu}|Mrs?|Ms|Dr|St|Mt|Prof|Gen|Sen|Rep|Gov|Rev|Lt|Col|Capt|Sgt|vs?")
_HYPHEN = regex.compile("[‐‑-]")
_ELIDED_NAME = regex.compile(r"\p{Ll}+['’]\p{Lu}")  # d'Azur
_DIGIT = regex.compile(r"\p{N}")


class Word(NamedTuple):
    text: str
    start: int
    end: int
    listed_age: float
    """By the paper's look-up: 0 for a name, a number or an unlisted word."""
    strict_age: float
    """The same, but an unlisted word has the age that its frequency suggests."""

    def age(self, strict: bool) -> float:
        return self.strict_age if strict else self.listed_age


class Lookup:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._ages = lru_cache(maxsize=1 << 17)(self._find_ages)

    @cached_property
    def dictionary(self) -> Mapping[str, str]:
        """The language's word forms, each with its lemma. Names have their capitals."""
        from simplemma.strategies import DefaultDictionaryFactory

        return DefaultDictionaryFactory().get_dictionary(self.lexicon.language)

    def lemma(self, word: str) -> str:
        bare = without_clitic(fold(word))
        lemma, ages = self.dictionary.get(bare, bare).lower(), self.lexicon.ages
        # The dictionary has "singing" from "singe", which is far too rare to be the cause of its frequency.
        if self.lexicon.language != "en" or (lemma in ages and self._zipf(bare) - self._zipf(lemma) < 1.5):
            return lemma
        return max((form for form in (lemma, *regular_stems(bare)) if form in ages), key=self._zipf, default=lemma)

    def hardest_age(self, text: str, strict: bool = False) -> float:
        return max((word.age(strict) for word in self.words(text)), default=0.0)

    def words(self, text: str) -> list[Word]:
        tokens = [token for token in _TOKEN.finditer(text) if not token["address"]]
        opens = [_opens_sentence(text, before, token) for before, token in zip([None, *tokens], tokens, strict=False)]
        # In a headline or in capitals, and in German, a capital letter does not mark a name.
        capitals_mark_names = self.lexicon.language != "de" and any(token[0][0].islower() for token in tokens)
        names = {token[0] for token, first in zip(tokens, opens, strict=True) if capitals_mark_names and not first}
        words = []
        for position, token in enumerate(tokens):
            word, following = token[0], tokens[position + 1] if position + 1 < len(tokens) else None
            leads_name = bool(following and following[0].istitle() and text[token.end() : following.start()] == " ")
            is_name = word[0].isupper() and (
                word in names or self._looks_like_name(word, leads_name, capitals_mark_names)
            )
            words.append(Word(word, token.start(), token.end(), *self._ages(word, is_name)))
        return words

    def _looks_like_name(self, word: str, leads_name: bool, capitals_mark_names: bool) -> bool:
        """For a word whose capital letter may be due to its place."""
        first = _HYPHEN.split(word)[0]
        common = without_clitic(fold(first))
        if capitals_mark_names and not first[1:].islower() and first[1:2].isalpha():
            return True  # an acronym, or McCoy
        also_a_name = self.lexicon.language != "de" and common.title() in self.dictionary
        if (age := self._listed_age(common)) is None:
            return also_a_name or not (common in self.dictionary or common.title() in self.dictionary)
        # A word that is far more frequent than its age suggests owes that to the name, as "Trump" does.
        return also_a_name and (leads_name or age - self._estimate(common) > 3)

    def _find_ages(self, word: str, is_name: bool) -> tuple[float, float]:
        if not is_name and (age := self._listed_age(fold(word))) is not None:
            return age, age
        first, *others = _HYPHEN.split(word)
        if others:
            parts = [
                self._ages(first, is_name),
                *(self._ages(part, is_name if part.isupper() else part[0].isupper()) for part in others),
            ]
            listed, strict = zip(*parts, strict=True)
            return max(listed), max(strict)
        if is_name or _DIGIT.search(word) or _ELIDED_NAME.match(word):
            return 0.0, 0.0
        return 0.0, self._estimate(fold(word))

    def _listed_age(self, word: str) -> float | None:
        return next((self.lexicon.ages[form] for form in self._forms(word) if form in self.lexicon.ages), None)

    def _forms(self, word: str) -> Iterator[str]:
        yield word
        if self.lexicon.language != "en":
            yield self.lemma(word.rpartition("'")[2])  # l'eau
            return
        bare, lemma = without_clitic(word), self.lemma(word)
        yield from (bare, lemma, *american_spellings(bare), *american_spellings(lemma))
        yield from map(self.lemma, american_spellings(bare))
        if (closed := _HYPHEN.sub("", bare)) != bare:  # by-product
            yield from (closed, self.lemma(closed))

    def _estimate(self, word: str) -> float:
        slope, intercept = self.lexicon.frequency_line
        return round(max(1.0, intercept + slope * max(self._zipf(word), self._zipf(self.lemma(word)))), 2)

    def _zipf(self, word: str) -> float:
        from wordfreq import zipf_frequency

        return zipf_frequency(word, self.lexicon.language)


def _opens_sentence(text: str, before: regex.Match[str] | None, token: regex.Match[str]) -> bool:
    if before is None:
        return True
    gap = text[before.end() : token.start()]
    return bool(_OPENS_SENTENCE.search(gap)) and not (gap == ". " and _ABBREVIATION.fullmatch(before[0]))
