"""The default first stage: BM25 on a tantivy index, with feedback from the best documents."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from math import log
from pathlib import Path

import numpy as np
import pandas as pd

from tasks.task1.frames import pt, ranked
from tasks.task1.index import CorpusIndex
from tasks.task1.terms import ANALYZER, tantivy, terms_of

WRITER_BYTES = 512_000_000
MAX_QUERY_TERMS = 256
FEEDBACK_DOCUMENTS = 10
FEEDBACK_SHARE = 0.5
EXPANSION_SHARE = 0.3
KEY_TERMS = 20
_SCHEMA = (
    tantivy.SchemaBuilder()
    .add_unsigned_field("position", fast=True)
    .add_text_field("text", tokenizer_name="terms", index_option="freq")
    .build()
)


@contextmanager
def _failing_as(message: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        if type(error) is not ValueError:  # tantivy has no error of its own, even for a full disk
            raise
        raise OSError(f"{message} ({error})") from error


class LexicalIndex(CorpusIndex):
    engine = "tantivy"

    def _index(self, texts: Iterator[tuple[int, str]], folder: Path) -> None:
        with _failing_as(f"cannot write the index to {folder}: is the disk full?"):
            index = tantivy.Index(_SCHEMA, str(folder))
            index.config_reader("manual")  # no thread that watches a folder which is about to move
            index.register_tokenizer("terms", ANALYZER)
            writer = index.writer(WRITER_BYTES)
            try:
                for position, text in texts:
                    document = tantivy.Document()
                    document.add_unsigned("position", position)
                    document.add_text("text", text)
                    writer.add_document(document)
                writer.commit()
            finally:
                writer.wait_merging_threads()

    @cached_property
    def _searcher(self) -> tantivy.Searcher:
        with _failing_as(f"cannot open the index in {self.folder}"):
            return tantivy.Index.open(str(self.folder / self.engine)).searcher()

    def document_frequency(self, term: str) -> int:
        return self._searcher.doc_freq("text", term)

    def search(self, weights: Mapping[str, float], depth: int) -> list[tuple[int, float]]:
        """The (position, BM25 score) of the best documents. Terms never pass through a query parser."""
        query = tantivy.Query
        clauses = [
            (tantivy.Occur.Should, query.boost_query(query.term_query(_SCHEMA, "text", term, "freq"), weight))
            for term, weight in _heaviest(weights, MAX_QUERY_TERMS)
        ]
        # Threads build the index in no fixed order, so look past the cut and break ties by position.
        limit = min(2 * depth + 100, self.counts.documents)
        hits = self._searcher.search(query.boolean_query(clauses), limit, count=False).hits
        positions = self._searcher.fast_field_values("position", [address for _, address in hits])
        scored = [(int(at or 0), round(score, 4)) for at, (score, _) in zip(positions, hits, strict=True)]
        return sorted(scored, key=lambda hit: (-hit[1], hit[0]))[:depth]


class LexicalRetriever(pt.Transformer):
    """Queries to results. The key terms of an `expansion` column, if there is one, join the query."""

    def __init__(self, index: LexicalIndex, depth: int = 100, *, feedback: bool = True) -> None:
        self.index, self.depth, self.feedback = index, depth, feedback

    def transform(self, queries: pd.DataFrame) -> pd.DataFrame:
        pt.validate.query_frame(queries, ["query"])
        expansions = queries.get("expansion", [""] * len(queries))
        found = [self._search(*texts) for texts in zip(queries["query"], expansions, strict=True)]
        results = queries.iloc[[row for row, hits in enumerate(found) for _ in hits]]
        docnos = self.index.store.docnos_at(position for hits in found for position, _ in hits)
        scores = np.array([score for hits in found for _, score in hits], dtype=float)
        return ranked(results.assign(docno=docnos, score=scores))

    def _search(self, query: str, expansion: str) -> list[tuple[int, float]]:
        weights = self._with_key_terms(_shares(query), _shares(expansion), EXPANSION_SHARE)
        if self.feedback:
            hits = self.index.search(weights, FEEDBACK_DOCUMENTS)
            typical: defaultdict[str, float] = defaultdict(float)
            for rank, document in enumerate(self.index.store.at(position for position, _ in hits), 1):
                for term, share in _shares(f"{document.title} {document.abstract}").items():
                    typical[term] += share / rank
            weights = self._with_key_terms(weights, typical, FEEDBACK_SHARE)
        return self.index.search(weights, self.depth)

    def _with_key_terms(self, query: Mapping[str, float], text: Mapping[str, float], share: float) -> dict[str, float]:
        """Give `share` of the weight to the terms that are frequent in the text and rare in the corpus."""
        total = self.index.counts.documents
        telling = {
            term: weight * log((total + 1) / frequency)
            for term, weight in text.items()
            if (frequency := self.index.document_frequency(term))
        }
        key_terms = dict(_heaviest(telling, KEY_TERMS))
        if not key_terms:
            return dict(query)
        scale = share / sum(key_terms.values())
        return {
            term: (1 - share) * query.get(term, 0) + scale * key_terms.get(term, 0) for term in {*query, *key_terms}
        }


def _shares(text: str) -> dict[str, float]:
    terms = terms_of(text)
    return {term: count / len(terms) for term, count in Counter(terms).items()}


def _heaviest(weights: Mapping[str, float], count: int) -> list[tuple[str, float]]:
    return sorted(weights.items(), key=lambda item: (-item[1], item[0]))[:count]
