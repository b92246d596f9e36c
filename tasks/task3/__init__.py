"""Task 3: simplify sentences and abstracts by chains of syntactic and lexical stages."""

from tasks.exports import lazy_exports

__all__, __getattr__ = lazy_exports(
    __name__,
    {"run": ["simplify", "simplify_texts"], "studies": ["study"], "detection": ["detect"], "fitting": ["fit"]},
)
