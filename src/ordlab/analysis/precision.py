"""How much rows tell, when they are weighted or come in groups."""

import numpy as np
from scipy import special

from ordlab.core.arrays import Floats, Ints


def effective_size(n_rows: int, weights: Floats | None, groups: Ints | None) -> float:
    """The effective sample size (Kish's). A group counts as one, to be safe."""
    mass = np.ones(n_rows) if weights is None else weights
    if groups is not None:
        mass = np.bincount(groups, mass).astype(float)
    return float(mass.sum() ** 2 / (mass @ mass))


def standard_error(values: Floats, weights: Floats | None, groups: Ints | None) -> float:
    """The cluster-robust standard error (CR2) of a mean, or NaN from a single row or group."""
    units = np.arange(len(values)) if groups is None else np.unique(groups, return_inverse=True)[1]
    if not units.any():
        return np.nan
    shares = np.full(len(values), 1 / len(values)) if weights is None else weights / weights.sum()
    totals = np.bincount(units, shares * (values - shares @ values))
    # A heavy unit draws the mean towards itself, which makes its own residual too small.
    return float(np.sqrt((totals**2 / (1 - np.bincount(units, shares)).clip(1e-12)).sum()))


def bonferroni_stretch(n_tests: int, size: float) -> float:
    """How much wider a 95% confidence interval from `size` values must be, as one of `n_tests`."""
    return float(special.stdtrit(size - 1, 0.025 / n_tests) / special.stdtrit(size - 1, 0.025))
