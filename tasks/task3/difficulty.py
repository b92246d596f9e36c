"""What makes a text hard, and so which stages it needs."""

from functools import lru_cache

import regex
from wordfreq import zipf_frequency

from evaluation.faithfulness.sentences import split_sentences
from evaluation.faithfulness.words import words
from evaluation.text.fkgl import syllables

_EASY_ZIPF = 4.5  # about the 3,000 commonest words
_CLAUSE = regex.compile(r"[;:]|, (?:and|but|which|who|where|while|with|\w+ing)\b|\b(?:although|whereas|because|but)\b")
_DEPENDENT = regex.compile(
    r"(?:Who|Whom|Whose|Which|Including|Such as|As well as|But not|And not|[-−]\d).*"
    r"|(?:With|Without|From|In|On|At|For|By|To|Of|Where|When|While|Because|Although"
    r"|Compared|\p{Lu}\w+ing (?:the|an?))\b"
    r"(?:(?!, |\b(?:is|are|was|were|has|have|had|can|may)\b).)*"
)
_LOWER_CASE_WORD = regex.compile(r"(?<![\p{L}\d])(?:\p{Ll}|(?<=^|[.!?] )\p{Lu})\p{Ll}{3,}\b")


@lru_cache(maxsize=2**16)
def zipf(word: str) -> float:
    return zipf_frequency(word, "en")


def hardness(text: str) -> float:
    """How rare and long its words are, in all. Names do not count: they cannot be replaced."""
    found = map(str.lower, _LOWER_CASE_WORD.findall(text))
    return sum(min(1.5, max(0, _EASY_ZIPF - zipf(word))) + 0.5 * max(0, syllables(word) - 2) for word in found)


def grade(text: str) -> float:
    """The Flesch-Kincaid grade, on real sentences."""
    tokens, count = words(text), len(split_sentences(text))
    return 0.39 * len(tokens) / count + 11.8 * sum(map(syllables, tokens)) / len(tokens) - 15.59 if tokens else 0


def needs(stage: str, text: str) -> bool:
    if stage == "l":
        return hardness(text) >= 1
    return any(len(part.split()) > (13 if _CLAUSE.search(part) else 22) for part in split_sentences(text))


def is_fragment(sentence: str, whole: str) -> bool:
    """Whether a split has only put a full stop before a clause that cannot stand alone."""
    opening = " ".join(words(sentence)[:3])
    was_inside = f" {opening}" in " ".join(words(whole)) and not any(
        " ".join(words(old)).startswith(opening) for old in split_sentences(whole)
    )
    return was_inside and bool(_DEPENDENT.fullmatch(sentence))
