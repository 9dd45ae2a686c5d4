"""Metrics of fixed predictions, on the rows as they are and on resamples of them.

Every metric is a function of sums over rows: the confusion matrix, or a weighted mean. So the
rows are summed once into units, and a resample is a weighted sum of those.
"""

import numpy as np
import pandas as pd
from scipy import special
from scipy.sparse import csr_array

from ordlab.analysis.decisions import grade_distances
from ordlab.core.arrays import Floats, Ints

RESAMPLES = 1000

# More units than this are assigned at random to this many batches, whose sums vary just as much.
MOST_UNITS = 4000

# With fewer independent rows, a bootstrap interval is rough, and a check finds little.
FEWEST_ROWS = 30


class Resamples:
    """Draws rows, or whole groups. In each result, entry 0 is for the rows as they are."""

    def __init__(self, n_rows: int, weights: Floats | None, groups: Ints | None, seed: int) -> None:
        random = np.random.default_rng(seed)
        units = np.arange(n_rows) if groups is None else pd.factorize(groups)[0]
        self._units = random.permutation(units.max() + 1)[units] % MOST_UNITS
        self._weights = np.ones(n_rows) if weights is None else weights
        self.n_units = int(self._units.max()) + 1
        drawn = random.multinomial(self.n_units, np.full(self.n_units, 1 / self.n_units), RESAMPLES)
        self._times = np.vstack([np.ones(self.n_units), drawn])

    def mean(self, values: Floats) -> Floats:
        sums, mass = (np.bincount(self._units, self._weights * part) for part in (values, 1))
        return np.asarray(self._times @ sums / (self._times @ mass))

    def confusions(self, truth: Ints, predicted: Ints, n_grades: int) -> Floats:
        """The share of the rows in each cell, with the shape (resamples, true, predicted)."""
        cells = csr_array(
            (self._weights, (self._units, truth * n_grades + predicted)),
            shape=(self.n_units, n_grades**2),
        )
        sums = self._times @ cells
        return np.asarray(sums / sums.sum(axis=1, keepdims=True)).reshape(-1, n_grades, n_grades)


def interval(values: Floats, size: float = np.inf) -> tuple[float, float, float]:
    """The value and its 95% confidence interval, leaving out undefined resamples.

    Plain percentiles are too narrow for a small `size`, the number of independent rows.
    Hesterberg's expanded percentiles reach as far as Student's t does.
    """
    defined = values[1:][~np.isnan(values[1:])]
    if np.isnan(values[0]) or not len(defined) or size <= 1:
        return float(values[0]), np.nan, np.nan
    tail = special.ndtr(special.stdtrit(size - 1, 0.025) / np.sqrt(1 - 1 / size))
    low, high = np.quantile(defined, [tail, 1 - tail])
    return float(values[0]), float(low), float(high)


def share_interval(values: Floats, size: float) -> tuple[float, float, float]:
    """As `interval`, for a share, which is skewed near 0 and 1 and has no spread there.

    This is Clopper and Pearson's interval at the number of rows that the bootstrap's spread
    implies, after Korn and Graubard.
    """
    share, low, high = np.round(interval(values, size), 12)
    error = (high - low) / (2 * 1.96)
    n_rows = share * (1 - share) / error**2 if error > 0 else size
    hits, misses = n_rows * share, n_rows * (1 - share)
    low = special.betaincinv(hits, misses + 1, 0.025) if hits else 0
    high = special.betaincinv(hits + 1, misses, 0.975) if misses else 1
    return float(share), float(low), float(high)


def confusion_metrics(shares: Floats, costs: Floats | None = None) -> dict[str, Floats]:
    """The measures of `ordlab.metrics` for each of a stack of confusion matrices."""
    distances = grade_distances(shares.shape[1])
    true, predicted = shares.sum(axis=2), shares.sum(axis=1)

    def mean(losses: Floats | Ints) -> Floats:
        return np.asarray((shares * losses).sum(axis=(1, 2)))

    by_chance = np.einsum("rt,tp,rp->r", true, distances**2, predicted)
    return {
        **({} if costs is None else {"cost": mean(costs)}),
        "mae": mean(distances),
        "mze": mean(np.sign(distances)),
        "accuracy": mean(1 - np.sign(distances)),
        "mmae": np.nanmean(grade_errors(shares), axis=1),
        "qwk": 1 - _ratio(mean(distances**2), by_chance),
        "spearman": _spearman(shares, true, predicted),
        "kendall": _kendall(shares, true, predicted),
    }


def grade_errors(shares: Floats) -> Floats:
    """The MAE of each true grade, or NaN where it does not occur."""
    return _ratio((shares * grade_distances(shares.shape[1])).sum(axis=2), shares.sum(axis=2))


def _spearman(shares: Floats, true: Floats, predicted: Floats) -> Floats:
    down, across = (side.cumsum(axis=1) - side / 2 - 0.5 for side in (true, predicted))
    variances = (true * down**2).sum(axis=1) * (predicted * across**2).sum(axis=1)
    covariance = np.einsum("rtp,rt,rp->r", shares, down, across)
    return _ratio(covariance, np.sqrt(variances) * _both_vary(true, predicted))


def _kendall(shares: Floats, true: Floats, predicted: Floats) -> Floats:
    scale = np.arange(shares.shape[1])
    signs = np.sign(scale[:, None] - scale).astype(float)
    agreement = (shares * (signs @ shares @ signs.T)).sum(axis=(1, 2))
    untied = (1 - (true**2).sum(axis=1)) * (1 - (predicted**2).sum(axis=1))
    return _ratio(agreement, np.sqrt(untied.clip(0)) * _both_vary(true, predicted))


def _both_vary(true: Floats, predicted: Floats) -> Floats:
    return np.asarray(((true > 0).sum(axis=1) > 1) & ((predicted > 0).sum(axis=1) > 1), dtype=float)


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.asarray(above / np.where(below > 0, below, np.nan))
