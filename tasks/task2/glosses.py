"""What makes a definition or an explanation unfit to show."""

import regex

from tasks.task2.spans import WORD, frequency, whole_words

MOST_WORDS = 40
EVERYDAY = 4.0  # the Zipf frequency from which a word is never too hard
_RARE = 3.5
_STEM = 6  # letters that "metabolize" and "metabolism" share
_OPENING = r"""[\s"“*]*(?:(?:the term|an?|the)\s+)?["“*]*"""
_CLOSING = r"""["”*]*(?:\s*\([^()]*\))?"""
_MEANS = r"(?:\s*:|\s+[-–—]|,?\s+(?:is|are|means|refers? to|describes|denotes|stands for)(?: defined as)?)\s+"
_DOES = r"(?:,|\s+(?:\w+ly|can|has|have|(?:involve|occur|consist|represent|include)s?|encompass(?:es)?)\b)"
_PLURAL = "(?:e?s)?"
_EXPLAINED = regex.compile(r"\b(?:called|named|known as) \w+|\b\w+(?=, an? )")  # "cells called microglia"
_ENDING = regex.compile(r"(?<=\w{3})(?:es?|s|ed|ing)$")
_REFUSAL = regex.compile(r"\b(?:I (?:am|can|cannot|do|don)|I'm|as an AI|sorry)\b", regex.IGNORECASE)
_STUDY = regex.compile(r"\b(?:this (?:study|sentence|paper|text|context)|the sentence)\b|^we \w+ed\b", regex.IGNORECASE)


def without_lead(definition: str, term: str) -> str:
    """The definition without an opening such as "An ion is": naming the term there is not circular."""
    lead = f"^{_OPENING}{whole_words(term, _PLURAL).pattern}{_CLOSING}{_MEANS}"
    return regex.sub(lead, "", definition.strip(), count=1, flags=regex.IGNORECASE)


def presupposes(definition: str, term: str) -> bool:
    """Whether it uses the term without being about it: "a relative of the ion", but not "In physics, an ion is"."""
    name = whole_words(term, _PLURAL)
    subject = f"(?:^|^In [^,]+,){_OPENING}{name.pattern}{_CLOSING}(?:{_MEANS}|{_DOES})"
    return bool(name.search(definition)) and not regex.search(subject, definition, regex.IGNORECASE)


def _relatives(word: str, text: str) -> list[str]:
    """The text's forms of a word: "ions" for "ion", "behaves" for "behavior", "metabolism" for "metabolize"."""

    def related(other: str) -> bool:
        shorter, longer = sorted((_ENDING.sub("", word), _ENDING.sub("", other)), key=len)
        return longer.startswith(shorter[:_STEM]) if len(shorter) > 4 else shorter == longer

    return list(filter(related, regex.findall(r"\w+", text.casefold())))


def circular_words(definition: str, term: str) -> list[str]:
    """The term's words that the definition leans on: all of them together, or the rarest one unexplained."""
    words = regex.findall(r"\w{3,}", term.casefold()) or [term.casefold()]
    if all(used := [_relatives(word, definition) for word in words]):
        return [forms[0] for forms in used]
    unexplained = _relatives(min(words, key=frequency), _EXPLAINED.sub("", definition))
    return [word for word in unexplained if frequency(word) < _RARE]


def uncommon_words(text: str) -> list[str]:
    return [word for word in WORD.findall(text) if frequency(word) < EVERYDAY and word[0].isalpha()]


def as_sentence(text: str) -> str:
    text = text.strip().rstrip(",;: ")
    if text[:2].islower() or text.startswith("a "):  # but not mRNA or pH
        text = text[0].upper() + text[1:]
    return text if not text or text.rstrip('"”)').endswith((".", "!", "?")) else f"{text}."


def form_problems(text: str) -> list[str]:
    length = len(WORD.findall(text))
    found = {
        "too short": length < 3,
        "too long": length > MOST_WORDS,
        "refusal": _REFUSAL.search(text),
        "about the text, not the term": _STUDY.search(text),
    }
    return [problem for problem, holds in found.items() if holds]
