"""Subtasks 2.1 and 2.2 from a table of sentences to a table of terms, a chunk at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

import pandas as pd

from inference import Generator, LanguageModel, ModelError
from inference.language_model import PHI_3
from inference.search import Verdict
from submissions import Dataset, InputError, load_gold
from submissions.errors import quoted, warn
from submissions.tables import Source
from tasks.task2.abbreviations import Abbreviations
from tasks.task2.difficulty import LEVELS, Difficulty
from tasks.task2.explaining import NOT_SPELLED_OUT, Explainer, Gloss, Use
from tasks.task2.finding import DefaultFinder, Findings, PaperFinder, Term
from tasks.task2.reading import TERM_FORMATS, chunks, document_keys, read_sentences, within_limits
from tasks.task2.settings import Settings
from tasks.task2.spans import span_key

COLUMNS = ["snt_id", "term", "difficulty", "score"]
_SHORTFALLS = {
    "unanswered": "sentences got no usable reply from the model",
    "unrated": "terms got no rating from the model, and count as medium",
    "undefined": "difficult terms have no definition that passed the checks",
    "unexplained": "defined terms have no explanation that passed the checks",
    "not_spelled_out": "abbreviations are not spelled out in their abstract, so their meaning was not guessed",
}


class TermRun:
    """One pass over an input. `counts` says how often the model was asked again, or fell short."""

    def __init__(
        self, data: Dataset, model: Generator, settings: Settings, *, explain: bool = False, terms: Source | None = None
    ) -> None:
        self.data, self.model, self.settings = data, model, settings
        self.counts = Counter(dict.fromkeys(("sentences", "terms", "asked", "retries", *_SHORTFALLS), 0))
        self._explainer = Explainer(model, settings, self._difficulty) if explain else None
        self._given = None if terms is None else _given_terms(terms, data)
        self._finder = (
            PaperFinder(model, settings)
            if settings.recipe == "paper"
            else DefaultFinder(model, settings, self._difficulty)
        )

    @cached_property
    def _difficulty(self) -> Difficulty:
        return Difficulty.load(self.settings.difficulty_weights, self.settings.engine)

    def describe(self) -> dict[str, Any]:
        """The models and prompts that were used, for the manifest."""
        facts: dict[str, Any] = {"counts": dict(self.counts), "prompts": {}}
        if self._given is None:
            facts |= self._finder.describe()
            facts["prompts"]["terms"] = self._finder.prompt.text
        if self._explainer:
            facts["prompts"] |= {name: prompt.text for name, prompt in self._explainer.prompts.items()}
        if self._explainer or self.settings.recipe == "default":
            facts |= {"phrase_encoder": self._difficulty.encoder.describe(), "cut_offs": self._difficulty.cut_offs}
        return facts | (self.model.describe() if self._explainer or self.counts["asked"] else {})

    def __iter__(self) -> Iterator[tuple[pd.DataFrame, list[dict[str, Any]]]]:
        """Each chunk's rows, and its trace."""
        all_documents = document_keys(self.data)
        for positions in chunks(all_documents):
            ids, texts, documents = (
                [column[position] for position in positions]
                for column in (self.data.ids, self.data.table.columns["source_snt"], all_documents)
            )
            findings = self._finder.find(texts, documents) if self._given is None else self._rate_given(ids)
            yield self._report(ids, findings, self._explain(texts, documents, findings))
        self._tell_shortfalls()

    def _rate_given(self, ids: Sequence[str]) -> list[Findings]:
        given = [(self._given or {}).get(item, {}) for item in ids]
        names = [term for terms in given for term in terms]
        scores = dict(zip(names, self._difficulty.scores(names).round(3).tolist(), strict=True))
        return [Findings([Term(term, level, scores[term]) for term, level in terms.items()]) for terms in given]

    def _explain(
        self, texts: Sequence[str], documents: Sequence[str], findings: Sequence[Findings]
    ) -> list[dict[str, Gloss]]:
        """A term is explained once in an abstract, in the first sentence where it is difficult."""
        if not self._explainer:
            return [{} for _ in texts]
        sentences = defaultdict(list)
        for document, text in zip(documents, texts, strict=True):
            sentences[document].append(text)
        abbreviations = {document: Abbreviations(" ".join(own)) for document, own in sentences.items()}
        first_uses: dict[tuple[str, str], Use] = {}
        uses = [
            {
                term: first_uses.setdefault((document, term), Use(term, text, abbreviations[document]))
                for term in (found.term for found in finding.terms if found.difficulty == "d")
            }
            for text, document, finding in zip(texts, documents, findings, strict=True)
        ]
        glosses = dict(zip(first_uses.values(), self._explainer.explain(list(first_uses.values())), strict=True))
        return [{term: glosses[use] for term, use in own.items()} for own in uses]

    def _report(
        self, ids: Sequence[str], findings: Sequence[Findings], glosses: Sequence[dict[str, Gloss]]
    ) -> tuple[pd.DataFrame, list[dict[str, Any]]]:
        rows, trace = [], []
        for item, finding, own in zip(ids, findings, glosses, strict=True):
            listing = "; ".join(f"{term.term} ({term.difficulty})" for term in finding.terms)
            steps = [_step("terms", listing, finding.attempts) | {"unanswered": finding.unanswered}]
            self.counts.update(sentences=1, terms=len(finding.terms), asked=bool(finding.attempts))
            self.counts.update(
                retries=len(finding.attempts[1:]), unanswered=finding.unanswered, unrated=finding.unrated
            )
            for term in finding.terms:
                rows.append({"snt_id": item, **asdict(term)})
                if gloss := own.get(term.term):
                    texts = {"definition": gloss.definition, "explanation": gloss.explanation}
                    rows[-1] |= {name: text for name, text in texts.items() if text}
                    steps += [
                        _step(f"{name} of {term.term}", texts[name], tried) for name, tried in gloss.attempts.items()
                    ]
                    self.counts.update(_shortfall(gloss))
            trace.append({"id": item, "steps": steps})
        return pd.DataFrame(rows, columns=COLUMNS + ["definition", "explanation"] * bool(self._explainer)), trace

    def _tell_shortfalls(self) -> None:
        if self.settings.recipe == "paper" and self.counts["unanswered"] == self.counts["sentences"]:
            raise ModelError("no sentence got a usable reply from the model: try another model or prompt")
        for name, meaning in _SHORTFALLS.items():
            if self.counts[name]:
                warn(f"{self.counts[name]:,} {meaning}")


def _shortfall(gloss: Gloss) -> list[str]:
    if gloss.definition == NOT_SPELLED_OUT:
        return ["not_spelled_out"]
    return [] if gloss.explanation else ["unexplained" if gloss.definition else "undefined"]


def _step(stage: str, text: str, attempts: Sequence[Verdict]) -> dict[str, Any]:
    return {
        "stage": stage,
        "text": text,
        "attempts": [{"text": one.text, "problems": one.problems} for one in attempts],
    }


def _given_terms(source: Source, data: Dataset) -> dict[str, dict[str, str]]:
    """Each sentence's terms with their levels. A term with no level is difficult, and the hardest of several counts."""
    gold = within_limits(load_gold(source, TERM_FORMATS))
    if set(gold.ids).isdisjoint(data.ids):
        raise InputError(f"{gold.name}: no snt_id, such as {quoted(gold.ids[0])}, is in {data.name}")
    given: dict[str, dict[str, str]] = defaultdict(dict)
    spellings: dict[tuple[str, str], str] = {}
    levels = gold.table.columns.get("difficulty", [None] * len(gold))
    for item, term, level in zip(gold.ids, gold.table.columns["term"], levels, strict=True):
        if key := span_key(term):
            term = spellings.setdefault((item, key), term.strip())
            level = "d" if level is None else LEVELS[level] if isinstance(level, int) else level
            given[item][term] = max(level, given[item].get(term, "e"), key=LEVELS.index)
    return given


def find_terms(
    sentences: Source | Dataset,
    model: Generator | None = None,
    settings: Settings | None = None,
    *,
    run_id: str | None = None,
) -> pd.DataFrame:
    """A 2024 run, a row a term, with each difficulty's `score` too. `attrs["counts"]` has the retries."""
    return _collect(sentences, model, settings, "2.1", run_id)


def explain_terms(
    sentences: Source | Dataset,
    model: Generator | None = None,
    settings: Settings | None = None,
    *,
    terms: Source | None = None,
    run_id: str | None = None,
) -> pd.DataFrame:
    """As `find_terms`, with each difficult term's `definition` and `explanation`. `terms` replaces the search."""
    return _collect(sentences, model, settings, "2.2", run_id, terms)


def _collect(
    sentences: Source | Dataset,
    model: Generator | None,
    settings: Settings | None,
    subtask: str,
    run_id: str | None,
    terms: Source | None = None,
) -> pd.DataFrame:
    settings = settings or Settings()
    model = model or LanguageModel(PHI_3 if settings.recipe == "paper" else None)
    run = TermRun(read_sentences(sentences), model, settings, explain=subtask == "2.2", terms=terms)
    frame = pd.concat([rows for rows, _ in run], ignore_index=True)
    frame = frame.assign(run_id=run_id or settings.run_id(subtask), manual=0)
    frame.attrs["counts"] = dict(run.counts)
    return frame
