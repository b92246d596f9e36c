"""What a Task 1 run can be told. This file imports nothing heavy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from inference.requests import Generator
from submissions.errors import InputError
from submissions.tables import Source

CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
EMBEDDER = "sentence-transformers/all-mpnet-base-v2"
PASSAGE_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
DEPTHS = {"default": 150, "paper": 4000}
MAX_DEPTHS = {"default": 10_000, "paper": 100_000}  # the default compares all pairs of a query's candidates
RERANK_DEPTH = 30
READABILITY_WEIGHT = 0.2
SAMPLE = Path(__file__).with_name("sample")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each field is the command's option of the same name. None means the recipe's own choice."""

    recipe: Literal["default", "paper"] = "default"
    model: str | None = None
    embedder: str | None = None
    depth: int | None = None
    rerank_depth: int | None = None
    keep: int = 100
    token_budget: int | None = None
    readability_weight: float = READABILITY_WEIGHT
    index: str | Path | None = None
    rerank: "Source | None" = None
    articles: str | Path | None = None
    expansion_model: Generator | None = None
    expansion_prompt: str | Path | None = None
    engine: str | None = None
    full_precision: bool = False
    cache: bool = True

    def __post_init__(self) -> None:
        if self.recipe not in DEPTHS:
            raise InputError(f"unknown recipe {self.recipe!r}: choose from {', '.join(DEPTHS)}")
        limit = MAX_DEPTHS[self.recipe]
        bounds = {"depth": (1, limit), "rerank_depth": (0, limit), "keep": (1, limit), "readability_weight": (0, 1)}
        for name, (least, most) in {**bounds, "token_budget": (1, 10**9)}.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise InputError(f"--{name.replace('_', '-')} must be from {least} to {most:,}, not {value}")
        if self.recipe == "paper" and (self.articles or self.embedder):
            raise InputError("--articles and --embedder belong to the default recipe")
        if self.expansion_model and not self.articles:
            raise InputError("--expansion-model and --endpoint need --articles")
        if self.expansion_prompt and not self.expansion_model:
            raise InputError("--expansion-prompt needs --expansion-model or --endpoint")

    @property
    def default_run_id(self) -> str:
        return f"toolkit_task1_{self.recipe}"

    @property
    def candidates(self) -> int:
        return self.depth or max(DEPTHS[self.recipe], self.keep, self.rerank_depth or 0)

    @property
    def reranked(self) -> int:
        if self.rerank_depth is not None:
            return self.rerank_depth
        return self.candidates if self.recipe == "paper" else RERANK_DEPTH
