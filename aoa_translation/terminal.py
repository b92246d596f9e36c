"""A run as the terminal shows it."""

from collections.abc import Iterable, Iterator
from typing import Any

import click
import regex


def _printable(text: str) -> str:
    """A user's text must not steer the terminal."""
    return regex.sub(r"[\p{Cc}\u202a-\u202e\u2066-\u2069]", " ", text)


def _highlighted(text: str, phrases: Iterable[str], colour: str) -> str:
    wanted = [_printable(phrase) for phrase in phrases if phrase]
    pattern = regex.compile(r"(?<!\w)\L<wanted>(?!\w)", wanted=wanted)
    return (
        pattern.sub(lambda match: click.style(match[0], fg=colour, bold=True), _printable(text))
        if wanted
        else _printable(text)
    )


def describe_row(row: dict[str, Any]) -> Iterator[str]:
    yield f"- {_highlighted(row['translation'], row['hard_words'], 'red')}"
    if row["simplified"] == row["translation"]:
        yield "  unchanged" if row["hard_words"] else "  easy already"
    else:
        yield f"+ {_highlighted(row['simplified'], row['replacements'].values(), 'green')}"
    for old, new in row["replacements"].items():
        yield _printable(f"  {old} -> {new or '(nothing)'}")
    for word in row["still_hard"]:
        explanation = row["explanations"].get(word)
        yield click.style(_printable(f"  still hard: {word}{f' ({explanation})' if explanation else ''}"), fg="yellow")
    yield ""
