"""The two recipes, as named stages."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from inference.hardware import has_gpu
from inference.seq2seq import MONO_T5
from submissions.errors import InputError
from submissions.sidecars import file_hash
from submissions.tables import Source
from tasks.task1.candidates import GivenResults
from tasks.task1.embeddings import Embeddings
from tasks.task1.expansion import PROMPT, ArticleExpander
from tasks.task1.frames import pt
from tasks.task1.fusion import Fuse, NeighbourSmoothing, Rerank
from tasks.task1.lexical import LexicalIndex, LexicalRetriever
from tasks.task1.passages import PassagePicker
from tasks.task1.scorers import EmbeddingScorer, load_reranker
from tasks.task1.scores import RunScores, TokenBudget
from tasks.task1.settings import CROSS_ENCODER, EMBEDDER, PASSAGE_EMBEDDER, Settings
from tasks.task1.terrier import TerrierIndex, TerrierRetriever, start_java
from tasks.task1.texts import TextLoader

log = logging.getLogger(__name__)


@dataclass
class Recipe:
    preparing: list[pt.Transformer] = field(default_factory=list)
    """From queries to queries."""
    ranking: dict[str, pt.Transformer] = field(default_factory=dict)
    """From queries to results, under the names that the trace shows."""
    finishing: list[pt.Transformer] = field(default_factory=list)
    """The cut, the passages and the run's scores."""
    facts: dict[str, Any] = field(default_factory=dict)
    """The models and the index, for the manifest."""

    @property
    def ranker(self) -> pt.Transformer:
        """From queries to ranked results without passages: what `pt.Experiment` needs."""
        return pt.Compose(*self.preparing, *self.ranking.values())

    def record(self, role: str, model: Any) -> None:
        self.facts[role] = description = model.describe()
        log.info("%s: %s, on %s", role.replace("_", " ").capitalize(), description["model"], description["engine"])


def build_recipe(corpus: Source | None, settings: Settings | None = None, query_ids: Collection[str] = ()) -> Recipe:
    """Find the models, and open or build the index. `query_ids` are needed only to rerank the user's own results."""
    settings, recipe = settings or Settings(), Recipe()
    if settings.recipe == "paper" and settings.rerank is None:
        start_java()
    if settings.articles:
        prompt = settings.expansion_prompt or PROMPT
        recipe.preparing.append(expander := ArticleExpander(settings.articles, settings.expansion_model, prompt))
        if expander.model:
            recipe.facts |= {"expansion_model": expander.model.describe(), "prompt": expander.prompt.text}
    # The models come first, so that a wrong name does not show only after the corpus has been indexed.
    later, picker = (_paper if settings.recipe == "paper" else _default)(recipe, settings)
    recipe.ranking = _first_stage(recipe, corpus, settings, query_ids) | later
    recipe.finishing = [pt.RankCutoff(settings.keep), picker]
    if settings.token_budget:
        recipe.finishing.append(TokenBudget(settings.token_budget))
    recipe.finishing.append(RunScores(settings.readability_weight))
    return recipe


def _first_stage(
    recipe: Recipe, corpus: Source | None, settings: Settings, query_ids: Collection[str]
) -> dict[str, pt.Transformer]:
    if settings.rerank is not None:
        if isinstance(settings.rerank, str | Path) and Path(settings.rerank).is_file():
            recipe.facts["given_results_sha256"] = file_hash(settings.rerank)
        return {"given results": GivenResults(settings.rerank, query_ids, corpus, settings.candidates)}
    if corpus is None:
        raise InputError("give a corpus to search, or results to rerank")
    if settings.recipe == "paper":
        terrier = TerrierIndex(corpus, settings.index)
        recipe.facts["index"] = terrier.describe()
        return {"TF_IDF": TerrierRetriever(terrier, settings.candidates) >> TextLoader(terrier)}
    index = LexicalIndex(corpus, settings.index)
    recipe.facts["index"] = index.describe()
    return {"BM25 with feedback": LexicalRetriever(index, settings.candidates) >> TextLoader(index)}


def _paper(recipe: Recipe, settings: Settings) -> tuple[dict[str, pt.Transformer], PassagePicker]:
    stages = {"reranker": Rerank(_reranker(recipe, settings, MONO_T5), settings.reranked)} if settings.reranked else {}
    return stages, PassagePicker()


def _default(recipe: Recipe, settings: Settings) -> tuple[dict[str, pt.Transformer], PassagePicker]:
    engine = "torch" if settings.full_precision else settings.engine
    documents = Embeddings(settings.embedder or EMBEDDER, engine=engine, cache=settings.cache)
    # A model that the user names is the only embedder, so that a run can do without the hub.
    passages = documents if settings.embedder else Embeddings(PASSAGE_EMBEDDER, engine=engine, cache=settings.cache)
    recipe.record("embedder", documents)
    recipe.record("passage_embedder", passages)
    stages = {"embeddings": Fuse(EmbeddingScorer(documents))}
    if settings.reranked:
        reranker = _reranker(recipe, settings, MONO_T5 if has_gpu() and engine != "openvino" else CROSS_ENCODER)
        stages["reranker"] = Fuse(reranker, depth=settings.reranked)
    return stages | {"neighbours": NeighbourSmoothing(documents)}, PassagePicker(passages)


def _reranker(recipe: Recipe, settings: Settings, default: str) -> pt.Transformer:
    reranker = load_reranker(
        settings.model or default, engine=settings.engine, full_precision=settings.full_precision, cache=settings.cache
    )
    recipe.record("reranker", reranker.model)
    return reranker
