"""A change to one stretch of a sentence."""

from typing import NamedTuple

import regex
from rapidfuzz.distance import Postfix, Prefix

_ARTICLE = regex.compile(r"(?r)\b(an?|the|its|his|her|their|The|(?<!\w )An?)\s+$")  # not vitamin A
_VOWEL_SOUND = regex.compile(r"(?!uni[^mn]|us[eu]|eu|on[ce]e?\b)[aeiou]|hour|hono|honest|heir", regex.IGNORECASE)


class Edit(NamedTuple):
    left: str
    old: str
    new: str
    right: str

    @property
    def before(self) -> str:
        return self.left + self.old + self.right

    @property
    def after(self) -> str:
        return self.left + self.new + self.right


def substitute(text: str, start: int, end: int, phrase: str) -> Edit:
    """Put a phrase in the place of `text[start:end]`, with the right capital, article and possessive."""
    left, old, right = text[:start], text[start:end], text[end:]
    if (possessive := regex.search(r"['’]s$", old)) and not regex.search(r"['’]s?$", phrase):
        phrase += possessive[0]
    article = _ARTICLE.search(left)
    if article or left.endswith("-"):
        phrase = regex.sub(r"^(?:an?|the) ", "", phrase)
    # A model often repeats the neighbour: "gave up" for the first word of "ceded up".
    first, *middle = phrase.split()
    if middle and left.lower().endswith(f" {first} "):
        phrase = phrase.removeprefix(f"{first} ")
    if " " in phrase and regex.match(rf" {regex.escape(phrase.split()[-1])}\b", right):
        phrase = phrase.rpartition(" ")[0]
    if old[0].isupper():
        phrase = phrase.upper() if old.isupper() and text.isupper() else phrase[0].upper() + phrase[1:]
    if article and article[1].lower() in ("a", "an"):
        fitting = article[1][0] + ("n" if _VOWEL_SOUND.match(phrase) else "")
        if fitting != article[1]:
            return Edit(left[: article.start()], article[0] + old, f"{fitting} {phrase}", right)
    return Edit(left, old, phrase, right)


def difference(before: str, after: str) -> Edit:
    """The shortest edit of whole words that turns one text into the other."""
    old, new = (regex.findall(r"\w+(?:['’-]\w+)*|\W", text) for text in (before, after))
    shared = Prefix.similarity(old, new)
    ending = Postfix.similarity(old[shared:], new[shared:])
    old_end, new_end = len(old) - ending, len(new) - ending
    return Edit(*map("".join, (old[:shared], old[shared:old_end], new[shared:new_end], old[old_end:])))
