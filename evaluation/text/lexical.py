"""Lexical complexity: how rare an output's words are."""

import hashlib
import math
import string
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from evaluation.metric import Array, Column, MeanTextMetric
from evaluation.text.corpus import Corpus
from evaluation.text.tokens import Mode
from submissions.errors import InputError
from submissions.tables.opening import decode, read_bytes

TABLE_SIZE = 50_000
# NLTK's English stop list, which comes from Snowball's. NLTK itself can give it only after a download.
STOP_WORDS = frozenset(Path(__file__).with_name("stop_words.txt").read_text("utf-8").split())


@cache
def default_ranks() -> dict[str, int]:
    import wordfreq

    return _ranks(wordfreq.top_n_list("en", TABLE_SIZE))


def read_ranks(path: str | Path) -> dict[str, int]:
    """A table of the kind that EASSE uses: a word, a tab and a count on each line, the commonest first."""
    text, _ = decode(read_bytes(path), str(path))
    rows = [line.split() for line in text.split("\n", TABLE_SIZE)[:TABLE_SIZE] if line.strip()]
    if not rows or sum(len(row) == 2 and row[1].isdigit() for row in rows) * 2 <= len(rows):
        raise InputError(f"{path}: expected a word, a tab and a count on each line, the commonest word first")
    return _ranks([row[0] for row in rows if row[-1].isdigit()])


def _ranks(words: list[str]) -> dict[str, int]:
    return {word: rank for rank, word in enumerate(words)}


class LexicalComplexity(MeanTextMetric):
    columns = (Column("lexical_complexity", "Lexical", "lower", "The upper quartile of the words' log rank"),)

    def __init__(self, mode: Mode = "cased", table: str | Path | None = None) -> None:
        self.mode = mode
        self._ranks = default_ranks() if table is None else read_ranks(table)
        digest = hashlib.sha256(" ".join(self._ranks).encode()).hexdigest()[:6]
        self.signature = f"ranks:{'wordfreq' if table is None else Path(table).stem}-{digest}"

    def values(self, corpus: Corpus, outputs: Sequence[str]) -> Array:
        tokens = corpus.output_tokens(outputs, self.mode)
        values = tokens.map(self._log_rank)
        owners, values = tokens.owners[~np.isnan(values)], values[~np.isnan(values)]
        values = values[np.lexsort((values, owners))]
        counts = np.bincount(owners, minlength=len(corpus))
        quartiles = np.full(len(corpus), math.log(TABLE_SIZE + 1))
        if len(values):
            positions = np.cumsum(counts) - counts + 0.75 * (counts - 1)
            quartiles[counts > 0] = np.interp(positions[counts > 0], np.arange(len(values)), values)
        return quartiles

    def _log_rank(self, token: str) -> float:
        if token not in self._ranks or token in string.punctuation or token.lower() in STOP_WORDS:
            return math.nan
        return math.log(1 + self._ranks[token])
