"""Words, as the rules compare them."""

import unicodedata
from functools import lru_cache

import regex

from evaluation.text.lexical import STOP_WORDS

_WORD = regex.compile(r"[\p{L}\d]+")
_CONTRACTED_NOT = regex.compile(r"(?:n't|(?<=\bcan)not)\b")
_ACCENT = regex.compile(r"\p{M}")
_ENDING = regex.compile(r"(?<=\p{L}{3})(?:ies|ied|ing|ed|es|ly|s|e|y)$")


@lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    """In lower case and without accents, with `didn't` and `cannot` as two words."""
    text = _CONTRACTED_NOT.sub(" not", text.lower().replace("’", "'"))
    return tuple(_WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", text))))


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    """Crude, but enough to match `reduced` with `reduction`."""
    return _ENDING.sub("", word)[:5]


def is_content(word: str) -> bool:
    return word not in STOP_WORDS


@lru_cache(maxsize=4096)
def content_stems(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in words(text) if is_content(word))


def share_found(text: str, within: str) -> float:
    """The share of a text's content words that another text has."""
    stems = content_stems(text)
    return len(stems & content_stems(within)) / len(stems) if stems else 1.0


def phrases(text: str, length: int) -> list[tuple[str, ...]]:
    tokens = words(text)
    return [tokens[start : start + length] for start in range(len(tokens) - length + 1)]
