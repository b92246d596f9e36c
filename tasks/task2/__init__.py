"""Task 2: find, rate and explain difficult terms."""

from importlib import import_module
from typing import Any

_HOMES = {"find_terms": "run", "explain_terms": "run", "rank_definitions": "ranking", "Settings": "settings"}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    """Import on first use, so that `--help` is quick."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
