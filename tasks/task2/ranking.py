"""Subtask 2.3: rank the supplied definitions of a term."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from inference import Generator, LanguageModel
from inference.encoders import Embedder
from submissions import Dataset
from submissions.tables import Source
from tasks.task2.abbreviations import Abbreviations
from tasks.task2.explaining import Explainer, Use
from tasks.task2.glosses import presupposes, without_lead
from tasks.task2.reading import chunks, read_definitions
from tasks.task2.settings import Settings

ENCODER = "sentence-transformers/all-mpnet-base-v2"
# Both are on the scale of a cosine with "definition of TERM".
DRAFT_WEIGHT = 0.3
PRESUPPOSING_PENALTY = 0.3


class Ranker:
    """A definition scores by its likeness to the term, and to the language model's own definition of it.

    One that uses the term in passing loses: it is very like the term, but it defines something else.
    """

    def __init__(self, model: Generator, settings: Settings, encoder: Embedder | None = None) -> None:
        self._model, self._encoder = model, encoder or Embedder(ENCODER, engine=settings.engine)
        self._drafter = Explainer(model, settings) if settings.model_weight else None

    def describe(self) -> dict[str, Any]:
        facts = {"encoder": self._encoder.describe()}
        if not self._drafter:
            return facts
        return {**facts, **self._model.describe(), "prompts": {"definition": self._drafter.prompts["definition"].text}}

    def rank(self, data: Dataset) -> Iterator[tuple[pd.DataFrame, list[dict[str, Any]]]]:
        """Each chunk's rows, and its trace."""
        for positions in chunks(data.ids, split=False):
            rows = data.frame.iloc[positions].assign(item=[data.ids[position] for position in positions])
            terms = rows.drop_duplicates("item")
            sentences = terms["source_snt"].fillna("") if "source_snt" in terms else [""] * len(terms)
            uses = [Use(term, text, Abbreviations(text)) for term, text in zip(terms["term"], sentences, strict=True)]
            drafts = self._drafter.drafts(uses) if self._drafter else [""] * len(uses)
            owners = pd.factorize(rows["item"])[0]
            bodies = list(map(without_lead, rows["definition"], rows["term"]))  # naming the term earns nothing
            scores = (self._queries(uses, drafts)[owners] * self._vectors(bodies)).sum(1)
            scores -= PRESUPPOSING_PENALTY * np.array(list(map(presupposes, rows["definition"], rows["term"])))
            # A tie goes by the text, since the file's order may give the answer away.
            rows = rows.assign(owner=owners, score=scores.astype(float).round(4))
            rows = rows.sort_values(["owner", "score", "definition"], ascending=[True, False, True])
            rows["rank"] = rows.groupby("owner").cumcount() + 1
            trace = [
                {"id": item, "steps": [{"stage": "the model's own definition", "text": draft, "attempts": []}]}
                for item, draft in zip(terms["item"], drafts, strict=True)
            ]
            yield rows[["snt_id", "term", "def_id", "rank", "score", "definition"]], trace

    def _queries(self, uses: list[Use], drafts: list[str]) -> np.ndarray:
        weights = DRAFT_WEIGHT * np.array(list(map(bool, drafts)))[:, None]
        return self._vectors([f"definition of {use.headword}" for use in uses]) + weights * self._vectors(drafts)

    def _vectors(self, texts: list[str]) -> np.ndarray:
        rows, distinct = pd.factorize(pd.Series(texts))
        return self._encoder.embed(distinct.tolist())[rows]


def rank_definitions(
    definitions: Source | Dataset,
    model: Generator | None = None,
    settings: Settings | None = None,
    *,
    run_id: str | None = None,
) -> pd.DataFrame:
    """A run, the best definition of each term first, with each `definition` and its `score` too."""
    settings = settings or Settings()
    ranked = Ranker(model or LanguageModel(), settings).rank(read_definitions(definitions))
    frame = pd.concat([rows for rows, _ in ranked], ignore_index=True)
    return frame.assign(run_id=run_id or settings.run_id("2.3"), manual=0)
