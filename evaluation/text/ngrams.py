"""Count the n-grams of all items at once, by sorting integers instead of hashing tuples."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evaluation.text.tokens import Integers, Tokens

ORDERS = 4


class Grams(NamedTuple):
    """The distinct n-grams of one order. The same words in two items are two n-grams."""

    keys: Integers
    items: Integers
    occurrences: Integers
    """For each occurrence, its n-gram."""
    texts: Integers
    """For each occurrence, its text."""


class Matches(NamedTuple):
    """The distinct n-grams of one order in the outputs."""

    items: Integers
    counts: Integers
    places: Integers
    """Where each is in the index. One that is absent has the place after the last, so pad counts with a zero."""


class NgramIndex:
    """The n-grams of texts that belong to items, such as each item's references."""

    def __init__(self, tokens: Tokens, items: Integers, orders: int = ORDERS) -> None:
        self.grams = [grams for grams, _ in _count(tokens, items, orders, None)]

    def match(self, outputs: Tokens) -> list[Matches]:
        """Look up the n-grams of one text an item."""
        counted = _count(outputs, np.arange(len(outputs.lengths)), len(self.grams), self.grams)
        return [Matches(grams.items, np.bincount(grams.occurrences), places) for grams, places in counted]


def _count(tokens: Tokens, items: Integers, orders: int, index: list[Grams] | None) -> Iterator[tuple[Grams, Integers]]:
    # An n-gram's key is the number of its first n-1 tokens (for n = 1, of its item), and then its last token.
    starts, texts = np.arange(len(tokens.ids)), tokens.owners
    prefixes = items[texts]
    for order in range(orders):
        fits = starts + order < tokens.ends[texts]
        starts, texts = starts[fits], texts[fits]
        keys, occurrences = np.unique(prefixes[fits] << 32 | tokens.ids[starts + order], return_inverse=True)
        gram_items = np.empty(len(keys), np.int64)
        gram_items[occurrences] = items[texts]
        numbers = places = np.arange(len(keys))
        if index is not None:
            known = index[order].keys
            places = np.searchsorted(known, keys)
            found = known[np.minimum(places, len(known) - 1)] == keys if len(known) else np.zeros(len(keys), bool)
            numbers, places = np.where(found, places, len(known) + numbers), np.where(found, places, len(known))
        prefixes = numbers[occurrences]
        yield Grams(keys, gram_items, occurrences, texts), places
