"""Picking the part of an abstract that best answers the query."""

import re
from collections import Counter
from itertools import accumulate
from math import log

import numpy as np
import pandas as pd

from evaluation.faithfulness.sentences import split_sentences
from tasks.task1.embeddings import Embeddings
from tasks.task1.frames import pt
from tasks.task1.terms import terms_of

MIN_WORDS = 8
MAX_WORDS = 80
MAX_PARTS = 40  # of a very long text, the parts that share most terms with the query
COVERAGE_WEIGHT = 0.3
_WORD = re.compile(r"\S{1,200}")
_HEADING = re.compile(r"\s*(?:(?:Abstract|ABSTRACT)\s*(?:[:.–—]|-\s|\s(?=\s|[A-Z]))\s*)?")


def split_abstract(abstract: str, title: str = "") -> list[str]:
    """The passages that an abstract offers, each an exact part of it: its sentences, the short ones joined."""
    start = _HEADING.match(abstract).end()  # type: ignore[union-attr]
    if title.endswith((".", "?", "!")) and abstract.startswith(f"{title} ", start):
        start += len(title)
    words = list(_WORD.finditer(abstract, start)) or list(_WORD.finditer(abstract))
    # The splitter changes spaces, so a place is the number of other characters before it.
    sentence_ends = set(accumulate(len(sentence.replace(" ", "")) for sentence in split_sentences(abstract[start:])))
    starts = [0]
    for after, place in enumerate(accumulate(len(word[0]) for word in words[:-1]), 1):
        length = after - starts[-1]
        if length == MAX_WORDS or (place in sentence_ends and min(length, len(words) - after) >= MIN_WORDS):
            starts.append(after)
    spans = zip(starts, [*starts[1:], len(words)], strict=True) if words else ()
    return [abstract[words[first].start() : words[after - 1].end()] for first, after in spans]


class PassagePicker(pt.Transformer):
    """Adds `passage` to results, from `abstract` (or `text`), and from the title where the abstract is empty.

    A part scores by the share of the query's terms that it has and, given `embeddings`, by its nearness to the query.
    """

    def __init__(self, embeddings: Embeddings | None = None) -> None:
        self.embeddings = embeddings

    def transform(self, results: pd.DataFrame) -> pd.DataFrame:
        column = "abstract" if "abstract" in results else "text"
        pt.validate.result_frame(results, ["query", column])
        titles = results["title"].fillna("") if "title" in results else [""] * len(results)
        documents = list(zip(results[column].fillna(""), titles, strict=True))
        parts = {document: split_abstract(*document) or [document[1]] for document in set(documents)}
        terms = {part: frozenset(terms_of(part)) for offered in parts.values() for part in offered}
        offers: dict[int, dict[str, float]] = {}
        for query, rows in results.groupby("query", sort=False).indices.items():
            offers |= zip(rows, _coverage(str(query), [parts[documents[row]] for row in rows], terms), strict=True)
        if self.embeddings:
            self._add_nearness(self.embeddings, results["query"].tolist(), offers)
        return results.assign(passage=[max(offers[row], key=offers[row].__getitem__) for row in range(len(results))])

    @staticmethod
    def _add_nearness(embeddings: Embeddings, queries: list[str], offers: dict[int, dict[str, float]]) -> None:
        choices = {row: offer for row, offer in offers.items() if len(offer) > 1}
        texts = [text for row, offer in choices.items() for text in (queries[row], *offer)]
        vectors = embeddings.of(texts, "picking passages")
        for row, offer in choices.items():
            for part in offer:
                offer[part] = COVERAGE_WEIGHT * offer[part] + float(np.dot(vectors[part], vectors[queries[row]]))


def _coverage(query: str, documents: list[list[str]], terms: dict[str, frozenset[str]]) -> list[dict[str, float]]:
    """For each document's parts, the share of the query that they have. A term that all parts have counts little."""
    asked = frozenset(terms_of(query))
    frequency = Counter(term for parts in documents for part in parts for term in terms[part] & asked)
    total = sum(map(len, documents))
    weights = {term: log(1 + total / count) for term, count in frequency.items()}
    whole = sum(sorted(weights.values())) or 1.0
    shares = [
        {part: sum(weights[t] for t in sorted(terms[part] & asked)) / whole for part in parts} for parts in documents
    ]
    return [dict(sorted(offer.items(), key=lambda item: -item[1])[:MAX_PARTS]) for offer in shares]
