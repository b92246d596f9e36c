"""What rules an edit out before any model sees it."""

from collections import Counter
from collections.abc import Callable, Iterator

import regex

from aoa_translation.default.edits import Edit
from aoa_translation.default.inflection import is_past, is_plural
from aoa_translation.reader import Reader
from evaluation.aoa.lookup import Word
from evaluation.faithfulness.words import content_stems, is_content, stem, words

_LONGEST_WORD = 80
_DEFINES = regex.compile(r"(?: \([^)]*\))? (?:is an? |means |refers to )")
_HAS_TAIL = regex.compile(r"\b(?:of|who|that|with|without|for|in|to|before|about|from|many|how) ")
_VAGUE = regex.compile(r"(?i)(?:an? )?(?:(?:type|kind|sort)s? of \w+|(?:some)?things?|stuff|substances?|words?|names?)")


def is_fixed(text: str, word: Word, reader: Reader) -> bool:
    """A word that no other can stand for. One that no dictionary has, after a rare name, is Latin: Acacia pubescens."""
    if len(word.text) > _LONGEST_WORD:
        return True
    if regex.fullmatch("(?:An? |The )?", text[: word.start]) and _DEFINES.match(text, pos=word.end):
        return True  # the sentence is about this very word: "A pulpit is a ..."
    if not word.listed_age and len(word.text) <= 4 and regex.search(r"(?r)\d $", text, endpos=word.start):
        return True  # a unit: 1002 mbar
    unknown = not word.listed_age and reader.lookup.lemma(word.text) not in reader.lookup.dictionary
    follows_name = regex.search(r"(?r)\b(\p{Lu}\p{Ll}*)\.? $", text, endpos=word.start)
    return bool(unknown and word.text.isalpha() and follows_name and reader.hard_words(follows_name[1].lower()))


def broken_rules(edit: Edit, reader: Reader, strict: bool) -> Iterator[str]:
    before, after = (
        Counter(word.text.lower() for word in reader.hard_words(text, strict)) for text in (edit.before, edit.after)
    )
    new_words = reader.lookup.words(edit.new)
    # A capital letter would make any word pass as a name.
    disguised = [
        word.text
        for word in new_words
        if word.text not in edit.before and not word.text.islower() and reader.hard_words(word.text.lower(), strict)
    ]
    if hard := [*(after - before), *disguised]:
        yield f"too hard: {hard[0]}"
    elif after == before:
        yield "no hard word is gone"
    if lost := reader.kept_words(edit.before) - reader.kept_words(edit.after):
        yield f"a word to keep is gone: {' '.join(min(lost))}"
    gained = content_stems(edit.new) - content_stems(edit.old)
    if len(edit.old.split()) > 2 and len(before - after) > max(1, len(gained)):
        yield "content dropped: one word for several"
    if not edit.left and regex.match(r"An? ", edit.new) and len(edit.old.split()) == 1:
        yield f"meaning in doubt: with no article, {edit.old!r} may be a name"
    if _HAS_TAIL.search(edit.new) and _is_modifier(edit):
        yield f"reads badly: {edit.new!r} cannot stand before a noun"
    yield from _dropped_content(edit, {stem(word) for hard in before for word in words(hard)}, reader.lookup.lemma)


def _is_modifier(edit: Edit) -> bool:
    """Whether a noun seems to follow. A verb would mostly be in the past, or end in -s."""
    if is_plural(edit.old):  # a plural heads its phrase
        return False
    following = regex.match(r" (\p{L}[\w-]*)", edit.right)
    if not following or not is_content(following[1].lower()) or following[1].endswith("ly") or is_past(following[1]):
        return False
    return not following[1].endswith("s") or bool(regex.search(r"(?r)\b(?:of|from|with|for|in) $", edit.left))


def _dropped_content(edit: Edit, hard_stems: set[str], lemma: Callable[[str], str]) -> Iterator[str]:
    old, new = words(edit.old), words(edit.new)
    reach = 3 if len(new) == 1 else 2
    neighbours = {lemma(word) for word in (*words(edit.left)[-reach:], *words(edit.right)[:reach]) if is_content(word)}
    if repeated := [word for word in new if lemma(word) in neighbours and word not in old]:
        yield f"repeats its neighbour: {repeated[0]}"
    if not set(new) - set(old):
        yield "content dropped: nothing takes the hard word's place"
    if _VAGUE.fullmatch(edit.new) or (len(old) > 1 and len(content_stems(edit.new)) < len(content_stems(edit.old)) - 1):
        yield f"content dropped: {edit.new!r} says less"
    easy = content_stems(edit.old) - hard_stems
    if len(old) > 3 and (missing := easy - content_stems(edit.after)):
        yield f"content dropped: {min(missing)}"
