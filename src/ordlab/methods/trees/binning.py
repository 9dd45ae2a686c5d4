"""Quantile bins, between which a histogram booster searches its cuts."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.methods.trees.arrays import single_precision

MOST_BINS = 256  # so that a bin's number fits in a byte


@dataclass
class Bins:
    """A table's columns in bins. A value is above cut b exactly if its bin's number is."""

    codes: Array  # shape (columns, rows)
    cuts: Floats  # shape (columns, max_bins), padded with infinity
    sizes: Ints  # the number of bins of each column

    @classmethod
    def learn(cls, X: Floats, weights: Floats, max_bins: int) -> Self:
        codes = np.empty(X.shape[::-1], dtype=np.uint8)
        cuts = np.full((X.shape[1], max_bins), np.inf)
        for column in range(X.shape[1]):
            values = single_precision(X[:, column]).astype(float)
            found = _cuts(values[weights > 0], weights[weights > 0], max_bins)
            codes[column], cuts[column, : len(found)] = np.searchsorted(found, values), found
        return cls(codes, cuts, 1 + np.isfinite(cuts).sum(axis=1))


def _cuts(values: Floats, weights: Floats, max_bins: int) -> Floats:
    """Midpoints between neighbouring values, which leave bins of about equal weight."""
    distinct, positions = np.unique(values, return_inverse=True)
    midpoints = (distinct[:-1] + distinct[1:]) / 2
    if len(distinct) <= max_bins:
        return np.asarray(midpoints)
    # Capped, or a column that is mostly zero would spend most of its quantiles on that value.
    below = np.minimum(np.bincount(positions, weights), weights.sum() / max_bins).cumsum()
    chosen = np.searchsorted(below, below[-1] * np.arange(1, max_bins) / max_bins)
    return np.asarray(midpoints[np.unique(np.minimum(chosen, len(midpoints) - 1))])
