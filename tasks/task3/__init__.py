"""Task 3: simplify sentences and abstracts by chains of syntactic and lexical stages."""

from importlib import import_module
from typing import Any

_HOMES = {"simplify": "run", "simplify_texts": "run", "study": "studies", "detect": "detection", "fit": "fitting"}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    """Import on first use, so that `--help` is quick."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
