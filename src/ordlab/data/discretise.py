"""Cutting a continuous target into grades."""

import numpy as np

from ordlab.core.arrays import Floats, Ints


def equal_frequency(values: Floats, n_bins: int) -> Ints:
    """Ranks of equally many rows each, as in both papers.

    Ties keep their order in the file, so equal values can fall into neighbouring grades.
    """
    ranks = np.empty(len(values), dtype=np.int64)
    for rank, rows in enumerate(np.array_split(np.argsort(values, kind="stable"), n_bins)):
        ranks[rows] = rank
    return ranks


def at_cuts(values: Floats, cuts: list[float]) -> Ints:
    """Ranks between the given cuts. A value that equals a cut belongs to the grade below it."""
    return np.searchsorted(sorted(cuts), values)


def equal_width(values: Floats, n_bins: int) -> Ints:
    """Ranks of equally wide intervals between the least and the greatest value."""
    return np.digitize(values, np.linspace(values.min(), values.max(), n_bins + 1)[1:-1])
