"""From a corpus and queries to the rows of a run."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from tqdm import tqdm

from submissions import Dataset, load_input
from submissions.errors import InputError, quoted, some_of, warn
from submissions.tables import Source
from tasks.task1.recipes import Recipe, build_recipe
from tasks.task1.settings import Settings

FORMAT = "2024-1"
RESULTS_AT_ONCE = 50_000
TRACED_RESULTS = 10
_RUN_COLUMNS = ["topic_id", "query_id", "doc_id", "rel_score", "comb_score", "passage"]


@dataclass(frozen=True)
class Run:
    rows: pd.DataFrame
    trace: list[dict[str, Any]]
    facts: dict[str, Any]


def search(
    corpus: Source | None, queries: Source | Dataset, run_id: str | None = None, **settings: Any
) -> pd.DataFrame:
    """The rows of a run, each query's best first. `settings` are the fields of `Settings`."""
    chosen = Settings(**settings)
    return make_run(corpus, queries, chosen).rows.assign(run_id=run_id or chosen.default_run_id, manual=0)


def read_queries(queries: Source | Dataset) -> pd.DataFrame:
    """Queries as PyTerrier names them: `qid`, `query` and `topic_id`, which by default is G01 for the query G01.1."""
    frame = load_input(queries, FORMAT).frame
    given = frame.get("topic_id", [None] * len(frame))
    topics = [topic or query.partition(".")[0] or query for topic, query in zip(given, frame["query_id"], strict=True)]
    return pd.DataFrame({"qid": frame["query_id"].tolist(), "query": frame["query_text"].tolist(), "topic_id": topics})


def make_run(corpus: Source | None, queries: Source | Dataset, settings: Settings) -> Run:
    """As `search`, with the trace and the facts for a manifest."""
    asked = read_queries(queries)
    recipe = build_recipe(corpus, settings, asked["qid"].tolist())
    for stage in recipe.preparing:
        asked = stage.transform(asked)
    steps = {
        query["qid"]: [{"stage": name, "text": query[name]} for name in ("query", "expansion") if query.get(name)]
        for query in asked.to_dict("records")
    }
    size = max(1, RESULTS_AT_ONCE // settings.candidates)
    starts = tqdm(range(0, len(asked), size), "groups of queries", leave=False, disable=len(asked) <= size or None)
    rows = pd.concat([_answer(recipe, asked[start : start + size], steps) for start in starts], ignore_index=True)
    answered = set(rows["query_id"])
    if unanswered := [query for query in steps if query not in answered]:
        warn(f"no document was found for {some_of(unanswered)}")
    return Run(rows, [{"id": query, "steps": taken} for query, taken in steps.items()], recipe.facts)


def _answer(recipe: Recipe, frame: pd.DataFrame, steps: dict[str, list[dict[str, Any]]]) -> pd.DataFrame:
    for name, stage in recipe.ranking.items():
        frame = stage.transform(frame)
        for query, docnos in frame.groupby("qid")["docno"]:
            steps[str(query)].append({"stage": name, "text": " ".join(docnos[:TRACED_RESULTS]), "results": len(docnos)})
    for stage in recipe.finishing:
        frame = stage.transform(frame)
    return frame.rename(columns={"qid": "query_id", "docno": "doc_id"})[_RUN_COLUMNS]


def trec_lines(rows: pd.DataFrame, run_id: str) -> str:
    """The rows as a TREC run, by `rel_score`."""
    for name in {run_id, *rows["query_id"], *rows["doc_id"]}:
        if len(name.split()) != 1:
            raise InputError(f"a TREC run cannot hold the id {quoted(name)}, which has a space")
    ranks = rows.groupby("query_id").cumcount() + 1
    lines = zip(rows["query_id"], rows["doc_id"], ranks, rows["rel_score"], strict=True)
    return "".join(f"{query} Q0 {document} {rank} {score:.6f} {run_id}\n" for query, document, rank, score in lines)
