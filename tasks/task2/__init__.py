"""Task 2: find, rate and explain difficult terms."""

from tasks.exports import lazy_exports

__all__, __getattr__ = lazy_exports(
    __name__,
    {"run": ["explain_terms", "find_terms"], "ranking": ["rank_definitions"], "settings": ["Settings"]},
)
