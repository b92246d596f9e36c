"""Task 1: trec_eval's measures, by `rel_score` and by `comb_score`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import ir_measures
import numpy as np

from evaluation.metric import Array, Column, Mean, Measures
from evaluation.tracks.track import Entry, Example, Track, Verdict, rows_by_item
from submissions.errors import InputError, quoted, warn
from submissions.loading import Dataset

Grades = Mapping[str, Mapping[str, int]]
Ranking = Mapping[str, Mapping[str, float]]

MAX_GRADE = 100
_MEASURES = {
    "RR": Column("mrr", "MRR", "higher", "Reciprocal rank of the first relevant document", 4),
    "P@10": Column("p_10", "P@10", "higher", "The share of the first 10 that are relevant", 4),
    "P@20": Column("p_20", "P@20", "higher", "The share of the first 20 that are relevant", 4),
    "nDCG@10": Column("ndcg_10", "NDCG@10", "higher", "Normalised discounted gain of the first 10", 4),
    "nDCG@20": Column("ndcg_20", "NDCG@20", "higher", "Normalised discounted gain of the first 20", 4),
    "Bpref": Column("bpref", "Bpref", "higher", "How seldom judged irrelevant documents come before relevant ones", 4),
    "AP": Column("map", "MAP", "higher", "Mean average precision", 4),
}


class RankingMeasures(Mean):
    """Measures from ir-measures, all by trec_eval's code, so that they break ties in the same way."""

    signature = "ties:trec_eval"

    def __init__(self, measures: Mapping[str, Column]) -> None:
        self.columns = tuple(measures.values())
        self._places = {ir_measures.parse_measure(name): place for place, name in enumerate(measures)}

    def statistics(self, grades: Grades, ranking: Ranking | None, ids: Sequence[str]) -> Array:
        values = np.full((len(ids), len(self.columns)), np.nan if ranking is None else 0.0)
        if ranking is not None:
            # With nothing relevant every measure is 0, and trec_eval crashes if all the grades are negative.
            scored = {
                str(row): item for row, item in enumerate(ids) if item in ranking and max(grades[item].values()) > 0
            }
            qrels, run = ({row: table[item] for row, item in scored.items()} for table in (grades, ranking))
            for result in ir_measures.pytrec_eval.iter_calc(list(self._places), qrels, run) if scored else ():
                values[int(result.query_id), self._places[result.measure]] = result.value
        return self.from_values(values)


BY_RELEVANCE = RankingMeasures(_MEASURES)
BY_COMBINED = RankingMeasures(
    {
        name: replace(
            column,
            name=f"comb_{column.name}",
            title=f"{column.title} (comb)",
            description=f"{column.title}, ranked by comb_score",
        )
        for name, column in _MEASURES.items()
    }
)


def read_grades(golds: Sequence[Dataset], answer: str) -> dict[str, dict[str, int]]:
    """Each item's judged answers. One that is judged twice has its higher grade."""
    grades: dict[str, dict[str, int]] = {}
    for item, rows in rows_by_item(golds, answer, "grade").items():
        grades[item] = dict(sorted(rows, key=lambda row: row[1]))
        if (extreme := max(abs(grade) for _, grade in rows)) > MAX_GRADE:
            raise InputError(f"the gold gives {quoted(item)} a grade of {extreme}; the limit is {MAX_GRADE}")
    return grades


def in_order(scores: Mapping[str, float]) -> list[str]:
    """trec_eval's order: by score at 32 bits, and then by id as text, both falling."""
    with np.errstate(over="ignore"):
        return sorted(scores, key=lambda answer: (np.float32(scores[answer]), answer), reverse=True)


def judged(grade: int | None) -> tuple[Verdict, str]:
    return ("neutral", "unjudged") if grade is None else ("right" if grade > 0 else "wrong", f"grade {grade}")


class Retrieval(Track):
    ranked_by = ("ndcg_10",)
    plotted = ("ndcg_10", "map", "mrr", "bpref")

    def prepare(self) -> None:
        self._grades = read_grades(self.golds, "doc_id")
        self.ids = list(self._grades)
        self._queries = self.input_column("query_text")
        self._rows = [rows_by_item([run], "doc_id", "rel_score", "comb_score", "passage") for run in self.runs]
        self._by_relevance = [self._ranking(run, 1) or {} for run in range(len(self.runs))]
        self._by_combined = [self._ranking(run, 2) for run in range(len(self.runs))]
        for run, ranking in zip(self.runs, self._by_relevance, strict=True):
            if repeats := len(run) - sum(map(len, ranking.values())):
                warn(f"{run.name}: {repeats:,} rows repeat a query's document; each counts once, with its best score")

    def _ranking(self, run: int, score: int) -> Ranking | None:
        scored = [row[score] is not None for rows in self._rows[run].values() for row in rows]
        if not all(scored):
            if any(scored):
                raise self.runs[run].table.error(
                    self.runs[run].table.columns["comb_score"].index(None), "comb_score has no value"
                )
            return None
        return {
            query: {row[0]: row[score] for row in sorted(rows, key=lambda row: row[score])}
            for query, rows in self._rows[run].items()
        }

    def measure(self, run: int, ids: Sequence[str]) -> Measures:
        rankings = {BY_RELEVANCE: self._by_relevance[run], BY_COMBINED: self._by_combined[run]}
        if not any(self._by_combined):
            del rankings[BY_COMBINED]
        return Measures(
            [(metric, metric.statistics(self._grades, ranking, ids)) for metric, ranking in rankings.items()]
        )

    def flags(self, run: int, item: str) -> list[str]:
        grades, found = self._grades[item], self._by_relevance[run].get(item, {})
        if not any(grade > 0 for grade in grades.values()):
            return ["the gold has no relevant document"]
        return [] if any(grades.get(document, 0) > 0 for document in found) else ["no relevant document was found"]

    def example(self, run: int, item: str) -> Example:
        passages = {row[0]: row[3] or "" for row in self._rows[run].get(item, ())}
        grades = self._grades[item]
        entries = [
            Entry(*judged(grades.get(document)), f"{rank}. Document {document}", passages[document])
            for rank, document in enumerate(in_order(self._by_relevance[run].get(item, {}))[:10], 1)
        ]
        relevant = {document for document, grade in grades.items() if grade > 0}
        notes = {"relevant documents found": f"{len(relevant & set(passages))} of {len(relevant)}"}
        return Example(self._queries.get(item) or "", entries=entries, notes=notes)
