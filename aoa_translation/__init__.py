"""Translations that a child of a given age can read."""

from tasks.exports import lazy_exports

__all__, __getattr__ = lazy_exports(
    __name__,
    {
        "pipeline": ["Simplifier"],
        "reader": ["Reader"],
        "settings": ["Settings", "Training"],
        "dataset": ["build_dataset"],
        "training.loop": ["train"],
        "experiment": ["run_experiment"],
    },
)
