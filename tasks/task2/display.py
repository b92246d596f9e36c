"""Terms marked in their sentences, for a terminal."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import click
import regex

from tasks.task2.spans import whole_words

if TYPE_CHECKING:
    import pandas as pd

_COLOURS = {"e": "green", "m": "yellow", "d": "red"}


def _plain(text: str) -> str:
    """With no control character, which a terminal would obey."""
    return regex.sub(r"[\p{Cc}\s]+", " ", text)


def mark_terms(sentence: str, levels: Mapping[str, str]) -> str:
    """Each term as `[term|level]`. One that cannot be placed follows the sentence."""
    sentence, levels = _plain(sentence), {_plain(term): level for term, level in levels.items()}
    places: list[tuple[int, int, str]] = []
    unplaced = []
    for term in sorted(levels, key=len, reverse=True):
        spans = (found.span() for found in whole_words(term).finditer(sentence))
        free = next(
            (span for span in spans if all(span[1] <= start or end <= span[0] for start, end, _ in places)), None
        )
        if free:
            places.append((free[0], free[1], levels[term]))
        else:
            unplaced.append(f" + [{term}|{levels[term]}]")
    for start, end, level in sorted(places, reverse=True):
        sentence = sentence[:start] + click.style(f"[{sentence[start:end]}|{level}]", _COLOURS[level]) + sentence[end:]
    return sentence + "".join(unplaced)


def term_lines(sentences: Mapping[str, str], rows: "pd.DataFrame") -> Iterator[str]:
    by_sentence: dict[str, list[dict]] = {item: [] for item in sentences}
    for row in rows.astype(object).fillna("").to_dict("records"):
        by_sentence[row["snt_id"]].append(row)
    for item, own in by_sentence.items():
        yield mark_terms(sentences[item], {row["term"]: row["difficulty"] for row in own})
        for row in own:
            if row.get("definition"):
                yield "    " + _plain(f"{row['term']}: {row['definition']} {row['explanation']}").strip()


def ranking_lines(rows: "pd.DataFrame") -> Iterator[str]:
    for term, rank, definition in rows[["term", "rank", "definition"]].itertuples(index=False):
        if rank == 1:
            yield _plain(term)
        yield f"    {rank}. {_plain(definition)}"
