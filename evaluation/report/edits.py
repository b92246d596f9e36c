"""What changed between two texts, word by word."""

import re
from typing import NamedTuple

from rapidfuzz.distance import Indel

MAX_SHOWN_CHARACTERS = 8_000
_PIECE = re.compile(r"\s*(?:\w+(?:['’.,-]\w+)*|\S)")


class Span(NamedTuple):
    text: str
    changed: bool


def clip(text: str) -> str:
    hidden = len(text) - MAX_SHOWN_CHARACTERS
    return text if hidden <= 0 else f"{text[:MAX_SHOWN_CHARACTERS]} … ({hidden:,} more characters)"


def mark_edits(before: str, after: str) -> tuple[list[Span], list[Span]]:
    """The first text with its deletions marked, and the second with its insertions."""
    old, new = (_PIECE.findall(clip(text).rstrip()) for text in (before, after))
    deleted, inserted = [], []
    for edit in Indel.opcodes([piece.strip() for piece in old], [piece.strip() for piece in new]):
        deleted += _spans("".join(old[edit.src_start : edit.src_end]), edit.tag != "equal")
        inserted += _spans("".join(new[edit.dest_start : edit.dest_end]), edit.tag != "equal")
    return deleted, inserted


def _spans(text: str, changed: bool) -> list[Span]:
    words = text.lstrip()
    return [span for span in (Span(text[: len(text) - len(words)], False), Span(words, changed)) if span.text]
