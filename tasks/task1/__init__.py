"""Task 1: retrieve and rerank passages."""

from tasks.exports import lazy_exports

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
__all__, __getattr__ = lazy_exports(__name__, _MODULES)
