"""Task 2.3: rankings of a term's definitions. No official measure is known."""

from collections.abc import Sequence

from evaluation.metric import Column, Measures
from evaluation.tracks.retrieval import RankingMeasures, in_order, judged, read_grades
from evaluation.tracks.track import Entry, Example, Track, rows_by_item
from submissions.definitions import supplied_definitions

DEFINITION_RANKING = RankingMeasures(
    {
        "nDCG": Column("ndcg", "NDCG", "higher", "Normalised discounted gain of a term's definitions", 4),
        "P@1": Column("correct_first", "Correct first", "higher", "The share of terms with a correct one first", 4),
    }
)


class Definitions(Track):
    ranked_by = ("ndcg",)
    plotted = ("ndcg", "correct_first")
    signature = "unofficial"

    def prepare(self) -> None:
        self._grades = read_grades(self.golds, "def_id")
        self.ids = list(self._grades)
        supplied = [supplied_definitions(self.input)] if self.input else []
        self._texts = rows_by_item([*self.golds, *supplied], "def_id", "definition", "term")
        self._rankings = [
            {item: self._scores(item, rows) for item, rows in rows_by_item([run], "def_id", "rank").items()}
            for run in self.runs
        ]

    def _scores(self, item: str, rows: list[tuple[str, int]]) -> dict[str, float]:
        """Among definitions of equal rank the worse comes first: their ids may follow the gold's order."""
        grades = self._grades.get(item, {})
        ordered = sorted(rows, key=lambda row: (row[1], grades.get(row[0], 0)))
        return {definition: -float(place) for place, (definition, _) in enumerate(ordered)}

    def measure(self, run: int, ids: Sequence[str]) -> Measures:
        return Measures([(DEFINITION_RANKING, DEFINITION_RANKING.statistics(self._grades, self._rankings[run], ids))])

    def flags(self, run: int, item: str) -> list[str]:
        first = in_order(self._rankings[run].get(item, {}))[:1]
        return [] if first and self._grades[item].get(first[0], 0) > 0 else ["no correct definition comes first"]

    def example(self, run: int, item: str) -> Example:
        texts = {identifier: text for identifier, text, _ in self._texts[item] if text}
        entries = [
            Entry(
                *judged(self._grades[item].get(identifier)),
                f"{rank}. Definition {identifier}",
                texts.get(identifier, ""),
            )
            for rank, identifier in enumerate(in_order(self._rankings[run].get(item, {})), 1)
        ]
        return Example(self._texts[item][0][2], entries=entries)
