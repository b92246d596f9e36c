"""Plain words for research jargon, put in by rule where the context makes it safe."""

from functools import cache
from pathlib import Path

import regex

TABLE = Path(__file__).with_name("plain_words.tsv")
_QUOTED = regex.compile(r'"[^"]*"|“[^”]*”')


@cache
def _rules() -> list[tuple[regex.Pattern[str], str]]:
    rows = (line.split("\t") for line in TABLE.read_text("utf-8").splitlines()[1:])
    return [
        (regex.compile(rf"(?i)(?<![\w-])(?:{pattern})(?![\w-]){'' if plain else ' '}"), plain)
        for pattern, plain in rows
    ]


def with_plain_words(text: str) -> str:
    """Quotations, names and the long form of an abbreviation stay as they are."""
    for pattern, plain in _rules():
        for match in reversed(list(pattern.finditer(text))):
            if not _is_fixed(text, match):
                text = _replaced(text, match, plain)
    return text


def _is_fixed(text: str, match: regex.Match[str]) -> bool:
    quoted = any(quote.start() < match.start() < quote.end() for quote in _QUOTED.finditer(text))
    named = match[0].istitle() and not _opens_sentence(text[: match.start()])
    return quoted or named or bool(regex.match(r"(?: [\w-]+)? \(\p{Lu}{2}", text, pos=match.end()))


def _opens_sentence(before: str) -> bool:
    return not before or before.endswith((". ", "? ", "! "))


def _replaced(text: str, match: regex.Match[str], plain: str) -> str:
    before, after = text[: match.start()], plain + text[match.end() :]
    if _opens_sentence(before) and match[0][0].isupper():
        return before + after[:1].upper() + after[1:]
    return regex.sub(r"\b([Aa])n? $", r"\1n " if after[:1] in "aeio" else r"\1 ", before) + after
