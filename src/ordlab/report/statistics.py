"""Tests for comparing methods within one data set and across several."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from ordlab.core.arrays import Floats

LEVEL = 0.05

# Errors that are equal as fractions may differ in the last bits, and must still count as tied.
TIE_DIGITS = 10


@dataclass(frozen=True)
class Estimate:
    """A mean over `n` splits, and the standard deviation between them (NaN if unknown)."""

    mean: float
    sd: float
    n: int

    @classmethod
    def of(cls, values: ArrayLike) -> Self:
        """A NaN among the values makes the estimate NaN: nothing is averaged away."""
        sample = np.asarray(values, dtype=float)
        sd = sample.std(ddof=1) if len(sample) > 1 else np.nan
        return cls(float(sample.mean()), float(sd), len(sample))


@dataclass(frozen=True)
class TTest:
    """A mean, half the width of its 95% interval, and the two-sided p-value against zero."""

    mean: float
    margin: float
    p: float


def corrected_t_test(values: ArrayLike, test_to_train: float) -> TTest:
    """Nadeau and Bengio's t-test, for one value or paired difference per split.

    Splits share rows, so the variance of the mean is (1 / n + test rows / training rows) s^2.
    """
    sample = Estimate.of(values)
    if np.isnan(sample.sd):
        return TTest(sample.mean, np.nan, np.nan)
    error = sample.sd * np.sqrt(1 / sample.n + test_to_train)
    if round(error, TIE_DIGITS) == 0:
        return TTest(sample.mean, 0.0, float(round(sample.mean, TIE_DIGITS) == 0))
    t = stats.t(sample.n - 1)
    return TTest(sample.mean, error * t.isf(LEVEL / 2), 2 * t.sf(abs(sample.mean) / error))


def holm(p_values: ArrayLike) -> Floats:
    """Holm's step-down correction. A NaN is no test: it stays NaN and is not counted."""
    raw = np.asarray(p_values, dtype=float)
    order = np.argsort(raw)[: np.count_nonzero(~np.isnan(raw))]
    adjusted = np.full(len(raw), np.nan)
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(order), 0, -1))
    return np.asarray(np.minimum(adjusted, 1.0))


def wilcoxon(first: Floats, second: Floats) -> float:
    """The two-sided p-value of the signed-rank test, exact even with ties. Zeros are dropped."""
    differences = np.round(first - second, TIE_DIGITS)
    differences = differences[differences != 0]
    # SciPy meets ties by enumerating all 2^n signs, or by an approximation. Counting the rank
    # sums is exact and quick. Doubled, tied ranks are whole numbers too.
    ranks = np.rint(2 * stats.rankdata(np.abs(differences))).astype(int)
    chances = np.zeros(ranks.sum() + 1)
    chances[0] = 1.0
    for rank in ranks:
        chances = (chances + np.roll(chances, rank)) / 2
    smaller = min(ranks[differences > 0].sum(), ranks[differences < 0].sum())
    return min(1.0, 2 * float(chances[: smaller + 1].sum()))


def rank_rows(errors: Floats) -> Floats:
    """Rank the methods (columns) on each data set (row). NaN, a failure, comes last."""
    comparable = np.where(np.isnan(errors), np.inf, errors.round(TIE_DIGITS))
    return np.asarray(stats.rankdata(comparable, axis=1))


def friedman(ranks: Floats) -> tuple[float, float]:
    """Friedman's chi-square, corrected for ties, and its p-value. Two methods are enough."""
    n_methods = ranks.shape[1]
    centred = ranks - (n_methods + 1) / 2
    if not centred.any():
        return 0.0, 1.0
    statistic = (n_methods - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum()
    return float(statistic), float(stats.chi2.sf(statistic, n_methods - 1))


def critical_difference(n_methods: int, n_datasets: int) -> float:
    """The gap between two mean ranks that Nemenyi's test calls significant (Demsar, 2006)."""
    quantile = stats.studentized_range.isf(LEVEL, n_methods, np.inf) / np.sqrt(2)
    return float(quantile * np.sqrt(n_methods * (n_methods + 1) / (6 * n_datasets)))


def cliques(sorted_ranks: Floats, difference: float) -> list[tuple[int, int]]:
    """The first and last position of each longest run of ranks within `difference`."""
    ends = np.searchsorted(sorted_ranks, sorted_ranks + difference, side="right") - 1
    return [
        (start, int(end))
        for start, end in enumerate(ends)
        if end > start and (start == 0 or end > ends[start - 1])
    ]


def ratio(first: ArrayLike, second: ArrayLike) -> Floats:
    """first / second, for errors. Two errors of zero are equal; against one there is no ratio."""
    above, below = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    return np.asarray(np.where(above == below, 1.0, above / np.where(below > 0, below, np.nan)))


def geometric_mean(values: ArrayLike) -> float:
    with np.errstate(divide="ignore"):
        return float(np.exp(np.log(np.asarray(values, dtype=float)).mean()))
