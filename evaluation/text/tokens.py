"""Texts as arrays of 13a tokens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from typing import Literal, TypeAlias

import numpy as np
import numpy.typing as npt

from evaluation.metric import Array

Integers: TypeAlias = npt.NDArray[np.int64]
Mode = Literal["cased", "lower", "untouched"]

_SENTENCE_ENDS = {".", "?", "!"}
_CLOSING_MARKS = "\"')]}‘’“”«»"


@cache
def _tokenizer() -> Callable[[str], str]:
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a  # late, as systems that never score import this file

    return Tokenizer13a()


@dataclass
class Tokens:
    """The tokens of many texts, end to end."""

    ids: Integers
    lengths: Integers
    spellings: list[str]

    @cached_property
    def owners(self) -> Integers:
        """The text that each token is in."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def ends(self) -> Integers:
        return np.cumsum(self.lengths)

    @cached_property
    def strings(self) -> list[str]:
        """The normalised texts."""
        tokens, ends = list(map(self.spellings.__getitem__, self.ids.tolist())), self.ends.tolist()
        return [" ".join(tokens[start:end]) for start, end in zip([0, *ends], ends, strict=False)]

    @cached_property
    def _distinct(self) -> list[int]:
        return np.flatnonzero(np.bincount(self.ids)).tolist()

    def map(self, function: Callable[[str], float]) -> Array:
        """A value for each token; the function sees each distinct token once."""
        values = np.zeros(len(self.spellings))
        values[self._distinct] = [function(self.spellings[token]) for token in self._distinct]
        return values[self.ids]

    def total(self, values: Array) -> Array:
        """The sum of the tokens' values, for each text."""
        return np.bincount(self.owners, values, len(self.lengths)).astype(np.float64)

    @cached_property
    def sentences(self) -> Array:
        """What Punkt counts on normalised text, where it can no longer know an abbreviation."""
        stops = self.map(_SENTENCE_ENDS.__contains__)
        counts = self.total(stops) + (self.lengths > 0)
        counts[self.lengths > 0] -= stops[self.ends[self.lengths > 0] - 1]
        last = self.ends[self.lengths > 1] - 1
        closes = [not self.spellings[token].strip(_CLOSING_MARKS) for token in self.ids[last].tolist()]
        counts[self.lengths > 1] -= stops[last - 1] * closes
        return counts


class _Words(dict[str, list[int]]):
    """The tokens of each word. No rule of 13a reaches across a space, so it needs to see a word only once."""

    def __init__(self, vocabulary: "Vocabulary", mode: Mode) -> None:
        self._number, self._mode = vocabulary.number, mode

    def __missing__(self, word: str) -> list[int]:
        text = word.lower() if self._mode == "lower" else word
        if self._mode != "untouched" and not text.isalnum():
            # Most such words only end a clause, and these are the tokeniser's main cost.
            text = f"{text[:-1]} {text[-1]}" if text[:-1].isalpha() and text[-1] in ".," else _tokenizer()(text)
        tokens = self[word] = [self._number(token) for token in text.split()]
        return tokens


class Vocabulary:
    def __init__(self) -> None:
        self._spellings: list[str] = []
        self._numbers: dict[str, int] = {}
        self._words: dict[Mode, _Words] = {}

    def number(self, token: str) -> int:
        if token not in self._numbers:
            self._numbers[token] = len(self._spellings)
            self._spellings.append(token)
        return self._numbers[token]

    def tokenise(self, texts: Sequence[str], mode: Mode) -> Tokens:
        tokens_of = self._words.setdefault(mode, _Words(self, mode)).__getitem__
        ids: list[int] = []
        ends = [0]
        for text in texts:
            ids += chain.from_iterable(map(tokens_of, text.split(" ")))
            ends.append(len(ids))
        return Tokens(np.array(ids, dtype=np.int64), np.diff(ends).astype(np.int64), self._spellings)
