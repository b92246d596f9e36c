"""What makes a definition or an explanation unfit to show."""

import regex

from tasks.task2.spans import WORD, frequency, whole_words

MOST_WORDS = 40
EVERYDAY = 4.0  # the Zipf frequency from which a word is never too hard
_STEM = 6  # letters that "metabolize" and "metabolism" share
_OPENING = r"""[\s"“*]*(?:(?:the term|an?|the)\s+)?["“*]*"""
_CLOSING = r"""["”*]*(?:\s*\([^()]*\))?"""
_MEANS = r"(?:\s*:|\s+[-–—]|,?\s+(?:is|are|means|refers? to|describes|denotes|stands for)(?: defined as)?)\s+"
_DOES = r"(?:,|\s+(?:\w+ly|can|has|have|(?:involve|occur|consist|represent|include)s?|encompass(?:es)?)\b)"
_PLURAL = "(?:e?s)?"
_NAMING = regex.compile(r"\b(?:called|named|known as) \w+", regex.IGNORECASE)
_REFUSAL = regex.compile(r"\b(?:I (?:am|can|cannot|do|don)|I'm|as an AI|sorry)\b", regex.IGNORECASE)
_STUDY = regex.compile(r"\b(?:this (?:study|sentence|paper|text|context)|the sentence)\b", regex.IGNORECASE)


def without_lead(definition: str, term: str) -> str:
    """The definition without an opening such as "An ion is": naming the term there is not circular."""
    lead = f"^{_OPENING}{whole_words(term, _PLURAL).pattern}{_CLOSING}{_MEANS}"
    return regex.sub(lead, "", definition.strip(), count=1, flags=regex.IGNORECASE)


def presupposes(definition: str, term: str) -> bool:
    """Whether it uses the term without being about it: "a relative of the ion", but not "In physics, an ion is"."""
    name = whole_words(term, _PLURAL)
    subject = f"(?:^|^In [^,]+,){_OPENING}{name.pattern}{_CLOSING}(?:{_MEANS}|{_DOES})"
    return bool(name.search(definition)) and not regex.search(subject, definition, regex.IGNORECASE)


def _stems(text: str) -> dict[str, str]:
    return {word.removesuffix("s")[:_STEM]: word for word in regex.findall(r"\w+", text.casefold())}


def circular_words(definition: str, term: str) -> list[str]:
    """The term's words that the definition leans on: any that is not an everyday word, or all of them together."""
    own = {stem: word for stem, word in _stems(term).items() if len(word) > 2} or _stems(term)
    used = _stems(definition)
    if all(stem in used for stem in own):
        return [used[stem] for stem in own]
    used = _stems(_NAMING.sub("", definition))  # "cells called microglia" explains the word
    return [
        used[stem] for stem, word in own.items() if stem in used and frequency(word) < EVERYDAY > frequency(used[stem])
    ]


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
