"""Tasks 2.1 and 2.2: terms, and their definitions. The organisers' rule for matching is unpublished."""

import unicodedata
from collections.abc import Sequence, Set
from dataclasses import dataclass, field

import numpy as np

from evaluation.metric import Array, Column, Measures, Metric, f1, ratio
from evaluation.text.bleu import Bleu, bleu
from evaluation.text.corpus import Corpus
from evaluation.text.ngrams import ORDERS
from evaluation.tracks.track import Entry, Example, Track, column, rows_by_item
from submissions.errors import warn
from submissions.loading import Dataset

DIFFICULT = ("d", 2)


def term_key(term: str) -> str:
    """Terms match if they differ only in case and spacing."""
    return "".join(unicodedata.normalize("NFKC", term).casefold().split())


@dataclass
class Term:
    spelling: str
    levels: list[str | int] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)

    @property
    def difficult(self) -> bool:
        return any(level in DIFFICULT for level in self.levels)


class TermOverlap(Metric):
    def __init__(self, prefix: str, mark: str, terms: str) -> None:
        self.columns = tuple(
            Column(f"{prefix}{name.lower()}{suffix}", f"{name}{label}{mark}", "higher", f"{name} on {terms}, {how}", 3)
            for suffix, label, how in (("", "", "pooled"), ("_average", " avg", "as a mean over sentences"))
            for name in ("F1", "Precision", "Recall")
        )

    def statistics(self, found: Sequence[Set[str]], wanted: Sequence[Set[str]]) -> Array:
        counts = [(len(ours & gold), len(ours), len(gold), 1) for ours, gold in zip(found, wanted, strict=True)]
        right, given, gold, one = np.array(counts, dtype=np.float64).T
        return np.column_stack([right, given, gold, ratio(right, given, 1), one, ratio(right, gold), gold > 0])

    def scores(self, totals: Array) -> Array:
        right, given, gold, precisions, sentences, recalls, with_terms = totals.T
        pooled = ratio(2 * right, given + gold, np.nan), ratio(right, given, 1), ratio(right, gold, np.nan)
        average = ratio(precisions, sentences), ratio(recalls, with_terms, np.nan)
        return np.column_stack([*pooled, f1(*average), *average])


class DefinitionBleu(Metric):
    columns = (
        *(
            Column(
                f"bleu_{order}",
                f"BLEU-{order}",
                "higher",
                f"BLEU to order {order} of matched terms' definitions, 0 to 1",
                3,
            )
            for order in range(1, ORDERS + 1)
        ),
        Column("definitions", "Definitions", None, "How many definitions BLEU was computed on", 0),
    )

    def statistics(self, found: Sequence[dict[str, Term]], wanted: Sequence[dict[str, Term]]) -> Array:
        # A difficult term with no definition is an empty output.
        pairs = [
            (row, next(iter(term.definitions), ""), gold[key].definitions)
            for row, (terms, gold) in enumerate(zip(found, wanted, strict=True))
            for key, term in terms.items()
            if key in gold and gold[key].definitions and (term.definitions or term.difficult)
        ]
        statistics = np.zeros((len(found), 2 * ORDERS + 2))
        if pairs:
            rows, outputs, references = zip(*pairs, strict=True)
            counts = Bleu().statistics(Corpus([""] * len(pairs), references), outputs)
            np.add.at(statistics, list(rows), np.column_stack([counts, np.ones(len(pairs))]))
        return statistics

    def scores(self, totals: Array) -> Array:
        scores = [np.where(totals[:, -1] > 0, bleu(totals, order) / 100, np.nan) for order in range(1, ORDERS + 1)]
        return np.column_stack([*scores, totals[:, -1]])


ALL_TERMS = TermOverlap("", "", "all terms")
DIFFICULT_TERMS = TermOverlap("difficult_", " (d)", "difficult terms")
DEFINITION_BLEU = DefinitionBleu()


def _terms(datasets: Sequence[Dataset]) -> dict[str, dict[str, Term]]:
    sentences: dict[str, dict[str, Term]] = {}
    for sentence, rows in rows_by_item(datasets, "term", "difficulty", "definition").items():
        terms = sentences[sentence] = {}
        for spelling, level, definition in rows:
            if key := term_key(spelling):
                term = terms.setdefault(key, Term(spelling))
                term.levels += [] if level is None else [level]
                term.definitions += [definition] if definition and definition not in term.definitions else []
    return sentences


def _has(datasets: Sequence[Dataset], name: str) -> bool:
    return any(cell not in (None, "") for dataset in datasets for cell in column(dataset, name))


class Terms(Track):
    ranked_by = ("f1",)
    plotted = ("precision", "recall", "f1", "difficult_f1", "bleu_1")
    absence_is_an_answer = True

    def prepare(self) -> None:
        self._gold, self._found = _terms(self.golds), [_terms([run]) for run in self.runs]
        self._sentences = self.input_column("source_snt")
        # A gold file has no row for a sentence with no term, so only the input can name such sentences.
        self.ids = list(self._sentences or self._gold)
        self.signature = f"unofficial|match:case-and-spacing|sentences:{'input' if self._sentences else 'gold'}"
        marked = self._gold.keys() & set(self.ids)
        for run, found in zip(self.runs, self._found, strict=True):
            if 0 < 2 * len(answered := marked & found.keys()) < len(marked):  # as after --limit
                warn(
                    f"{run.name} has terms for only {len(answered):,} of the {len(marked):,} sentences that have some "
                    "in the gold, and the others count as missed; to score a part, give that part as --input"
                )

    def measure(self, run: int, ids: Sequence[str]) -> Measures:
        found, wanted = ([terms.get(item, {}) for item in ids] for terms in (self._found[run], self._gold))
        parts: list[tuple[Metric, Array]] = [
            (ALL_TERMS, ALL_TERMS.statistics([terms.keys() for terms in found], [terms.keys() for terms in wanted]))
        ]
        if _has(self.golds, "difficulty"):
            difficult = (
                [{key for key, term in terms.items() if term.difficult} for terms in side] for side in (found, wanted)
            )
            parts.append((DIFFICULT_TERMS, DIFFICULT_TERMS.statistics(*difficult)))
        if _has(self.golds, "definition") and _has(self.runs, "definition"):
            parts.append((DEFINITION_BLEU, DEFINITION_BLEU.statistics(found, wanted)))
        return Measures(parts)

    def flags(self, run: int, item: str) -> list[str]:
        terms, sentence = self._found[run].get(item, {}), term_key(self._sentences.get(item, ""))
        flags = [
            f"“{term.spelling}” is not in the sentence"
            for key, term in terms.items()
            if sentence and key not in sentence
        ]
        return flags if terms or not self._gold.get(item) else ["no term was given"]

    def example(self, run: int, item: str) -> Example:
        found, gold = self._found[run].get(item, {}), self._gold.get(item, {})
        entries = [
            Entry("right", "found", term.spelling, _detail(term))
            if key in gold
            else Entry("wrong", "not in the gold", term.spelling, _detail(term))
            for key, term in found.items()
        ]
        entries += [
            Entry("missed", "missed", term.spelling, _detail(term)) for key, term in gold.items() if key not in found
        ]
        return Example(self._sentences.get(item, ""), entries=entries)


def _detail(term: Term) -> str:
    return ": ".join([*(f"difficulty {level}" for level in term.levels[:1]), *term.definitions[:1]])
