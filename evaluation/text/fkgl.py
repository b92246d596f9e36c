"""The Flesch-Kincaid grade level, with the numbers of EASSE."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from evaluation.metric import Array, Column, TextMetric, ratio
from evaluation.text.corpus import Corpus

_IRREGULAR = {
    1: "brutes chummed flapped foamed gaped h'm lb mimes ms peeped sheered st the",
    2: "60 bepatched capered caressed clattered deafened dr effaced effaces fringed gravesend greyish jr mangroves "
    "messieurs motioned moustaches mr mrs pencilled poleman quivered reclined shivered sidespring slandered sombre sr "
    "stammered suavely tottered trespassed truckle unstained",
    3: "discoloured disinterred hemispheres manoeuvred sepulchre shamefully unexpressed veriest",
    4: "etc sailmaker satiated sententiously",
    5: "particularized unostentatious",
    6: "propitiatory",
}
_EXCEPTIONS = {word: count for count, words in _IRREGULAR.items() for word in words.split()}
_VOWEL_RUN = re.compile("[aeiouy]+")
_ONE_MORE = ("ia", "io", "iu", "ii", "riet", "dien")
_ONE_LESS = ("cial", "tia", "cius", "cious", "gui", "ion", "iou")
# No word can match two alternatives of one pattern, so each pattern stands for several tests.
_SHAPES = (
    (1, re.compile(r"(?:[aeiouym]bl|ism|dnt|(.)(?!\1)([aeiouy])\2l)$")),
    (1, re.compile(r"^(?:mc|coa[dglx].)")),
    (1, re.compile(r"[aeiou]{3}")),
    (1, re.compile(r"[^l]llien")),
    (1, re.compile(r"(.)(?!\1)[gq]ua(.)(?!\2)[aeiou]")),
    (-1, re.compile(r"(?:sia|.ely)$")),
)


@lru_cache(maxsize=1 << 17)
def syllables(token: str) -> int:
    """EASSE's count for a lower-case token. It can be 0, as for "we" and for punctuation."""
    if token in _EXCEPTIONS:
        return _EXCEPTIONS[token]
    stem = token.rstrip("e")
    count = len(_VOWEL_RUN.findall(stem)) + sum(change for change, shape in _SHAPES if shape.search(stem))
    return count + sum(map(stem.__contains__, _ONE_MORE)) - sum(map(stem.__contains__, _ONE_LESS))


class Fkgl(TextMetric):
    columns = (Column("fkgl", "FKGL", "lower", "Flesch-Kincaid grade level"),)

    def statistics(self, corpus: Corpus, outputs: Sequence[str]) -> Array:
        tokens = corpus.output_tokens(outputs, "lower")
        return np.column_stack([tokens.lengths, tokens.sentences, tokens.total(tokens.map(syllables))])

    def scores(self, totals: Array) -> Array:
        words, sentences, syllable_count = totals.T
        return np.maximum(0.39 * ratio(words, sentences) + 11.8 * ratio(syllable_count, words) - 15.59, 0)[:, None]
