"""Task 1: retrieve and rerank passages. Each name is imported at its first use, so that `--help` stays quick."""

from importlib import import_module
from typing import Any

_MODULES = {
    "candidates": ["GivenResults"],
    "embeddings": ["Embeddings"],
    "expansion": ["ArticleExpander"],
    "fusion": ["Fuse", "NeighbourSmoothing", "Rerank"],
    "lexical": ["LexicalIndex", "LexicalRetriever"],
    "passages": ["PassagePicker"],
    "recipes": ["build_recipe"],
    "run": ["make_run", "read_queries", "search"],
    "scorers": ["CrossEncoder", "EmbeddingScorer", "MonoT5"],
    "scores": ["RunScores", "TokenBudget"],
    "settings": ["SAMPLE", "Settings"],
    "terrier": ["TerrierIndex", "TerrierRetriever"],
    "texts": ["TextLoader"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
