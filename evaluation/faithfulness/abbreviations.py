"""Abbreviations, and the long forms that a text gives for them."""

import regex

ABBREVIATION = regex.compile(r"\b(?=[\p{L}\d-]{2,12}\b)[\p{Ll}\d-]*\p{Lu}[\p{Ll}\d-]*\p{Lu}[\p{L}\d-]*\b")
_BRACKETED = regex.compile(r"\(([\p{L}\d][\p{L}\d /&-]{0,11})(?:[;,][^()]{0,80})?\)")


def definitions(text: str) -> dict[str, str]:
    """Each `long form (SHORT)` of a text, found by Schwartz and Hearst's matching of letters from the right."""
    found: dict[str, str] = {}
    for bracket in _BRACKETED.finditer(text):
        short = bracket[1].strip()
        if not ABBREVIATION.search(short):
            continue
        clause = regex.split(r"[.;:()\[\]]\s|[()\[\]]", text[max(0, bracket.start() - 200) : bracket.start()])[-1]
        window = " ".join(clause.split()[-min(len(short) + 5, 2 * len(short)) :])
        if (long := _spelled_by(short, window)) and len(long) > len(short) and short not in long.split():
            found.setdefault(short, long)
    return found


def _spelled_by(short: str, window: str) -> str | None:
    letters = [letter for letter in short if letter.isalnum()]
    at = len(window)
    for index in reversed(range(len(letters))):
        start_of_word = r"(?<![\p{L}\d])" if index == 0 else ""
        match = regex.search(f"(?ri){start_of_word}{letters[index]}", window, endpos=at)
        if not match:
            return None
        at = match.start()
    return window[window.rfind(" ", 0, at) + 1 :]
