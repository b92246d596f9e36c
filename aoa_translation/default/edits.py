"""A change to one stretch of a sentence."""

from typing import NamedTuple

import regex
from rapidfuzz.distance import Postfix, Prefix

from aoa_translation.default.inflection import is_plural

_ARTICLE = regex.compile(r"(?r)\b(an?|the|its|his|her|their|The|(?<!\w )An?)\s+$")  # not vitamin A
_OPENS_A_NOUN = regex.compile(r"(?r)(?:^|\b(?:[Ii]n|of|for|to|on|with|by|and|from|about) )$")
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

    def narrowed(self, words: int) -> "Edit":
        """The same edit with only so many words on each side."""
        left, right = self.left.split(" ")[-words - 1 :], self.right.split(" ")[: words + 1]
        return self._replace(left=" ".join(left)[-20 * words :], right=" ".join(right)[: 20 * words])


class Candidate(NamedTuple):
    edit: Edit
    rank: int = 0
    """Its place in the list that offered it."""
    from_table: bool = False


def fittings(text: str, start: int, end: int, phrase: str) -> list[Edit]:
    """`substitute`, and also with an article where the phrase may need one: "in geology", "in the study of rocks"."""
    bare_noun = _OPENS_A_NOUN.search(text, endpos=start) and regex.match(
        r"(?!an? |the )[\w-]+(?: \w+)? (?:of|for) \w", phrase
    )
    return [substitute(text, start, end, each) for each in ([phrase, f"the {phrase}"] if bare_noun else [phrase])]


def substitute(text: str, start: int, end: int, phrase: str) -> Edit:
    """Put a phrase in the place of `text[start:end]`, with the right capital, article and possessive."""
    left, old, right = text[:start], text[start:end], text[end:]
    if (possessive := regex.search(r"['’]s$", old)) and not regex.search(r"['’]s?$", phrase):
        phrase += possessive[0].removesuffix("s") if is_plural(phrase) else possessive[0]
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
