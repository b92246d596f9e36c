"""Confidence intervals by the bootstrap, and paired tests by approximate randomisation."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np

from evaluation.metric import Array, Measures
from submissions.errors import warn

CONFIDENCE = 0.95
SIGNIFICANT = 0.05
_MOST_SWAPS_UNASKED = 20_000
_CELLS_AT_ONCE = 4_000_000


def _weighted_totals(tables: Sequence[Array], samples: int, draw: Callable[[int, int], np.ndarray]) -> list[Array]:
    """Sums of each table under random weights, which all tables share."""
    items = len(tables[0])
    step = max(1, _CELLS_AT_ONCE // items)
    blocks = []
    for start in range(0, samples, step):
        weights = draw(min(step, samples - start), items).astype(np.float64)
        blocks.append([weights @ table for table in tables])
    return [np.vstack(totals) for totals in zip(*blocks, strict=True)]


def confidence_intervals(runs: Sequence[Measures], samples: int, seed: int) -> list[Array]:
    """For each run, the low and the high ends of its columns' percentile intervals. The runs have the same items."""
    random = np.random.default_rng(seed)

    def draw(count: int, items: int) -> Array:
        return np.array([np.bincount(random.integers(items, size=items), minlength=items) for _ in range(count)])

    totals = _weighted_totals([run.statistics for run in runs], samples, draw)
    tails = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a column with no value stays NaN
        return [np.nanquantile(run.from_totals(sums), tails, axis=0) for run, sums in zip(runs, totals, strict=True)]


def enough_swaps(samples: int, comparisons: int) -> int:
    """A p-value cannot be less than 1 in the number of swaps, so many comparisons need more for any to pass."""
    swaps = max(samples, min(round(2 * comparisons / SIGNIFICANT), _MOST_SWAPS_UNASKED))
    if comparisons / (swaps + 1) >= SIGNIFICANT:
        warn(f"with {comparisons:,} comparisons no difference can be significant; name a --baseline or raise --samples")
    return swaps


def paired_p_values(baseline: Measures, runs: Sequence[Measures], samples: int, seed: int) -> Array:
    """Two-sided p-values, shaped (runs, columns): how often swapping items' answers gives as large a difference."""
    random = np.random.default_rng(seed)
    gaps = [run.statistics - baseline.statistics for run in runs]
    swaps = _weighted_totals(gaps, samples, lambda count, items: random.integers(2, size=(count, items), dtype=bool))
    base = baseline.statistics.sum(0, keepdims=True)
    p_values = []
    for run, swapped in zip(runs, swaps, strict=True):
        own = run.statistics.sum(0, keepdims=True)
        observed = np.abs(run.from_totals(own) - baseline.from_totals(base))
        chance = np.abs(run.from_totals(own - swapped) - baseline.from_totals(base + swapped))
        # Rounding must not make an equal difference look smaller, nor may a sample with no value count as smaller.
        as_large = ~(chance < observed - 1e-9)
        p_values.append(np.where(np.isnan(observed[0]), np.nan, (as_large.sum(0) + 1) / (samples + 1)))
    return np.array(p_values)


def holm(p_values: Array, comparisons: int) -> Array:
    """Holm's correction down each column."""
    order = np.argsort(p_values, axis=0)
    remaining = comparisons - np.arange(len(p_values))[:, None]
    stepped = np.maximum.accumulate(np.take_along_axis(p_values, order, 0) * remaining, axis=0)
    corrected = np.empty_like(p_values)
    np.put_along_axis(corrected, order, np.minimum(stepped, 1), 0)
    return corrected
