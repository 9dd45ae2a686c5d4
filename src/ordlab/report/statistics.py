"""Tests for comparing methods within one data set and across several."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from ordlab.core.arrays import Floats, Ints

LEVEL = 0.05

# Errors that are equal as fractions may differ in the last bits, and must still count as tied.
TIE_DIGITS = 10

# On fewer pairs than this, Wilcoxon's test cannot reach LEVEL whatever their values.
FEWEST_PAIRS = 6

# A data set is influential if leaving it out changes an average by this share of it, and by at
# least this much, since any data set sways an average near zero.
INFLUENTIAL_SHARE, LEAST_INFLUENCE = 1 / 3, 0.02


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
    """A mean, half the width of its 95% confidence interval, and the two-sided p-value."""

    mean: float
    margin: float
    p: float

    @property
    def interval(self) -> tuple[float, float]:
        return self.mean - self.margin, self.mean + self.margin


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
    p = 2 * special.stdtr(sample.n - 1, -abs(sample.mean) / error)
    return TTest(sample.mean, error * special.stdtrit(sample.n - 1, 1 - LEVEL / 2), p)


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
    # SciPy handles ties by enumerating all 2^n signs, or by an approximation. Counting the rank
    # sums is exact and quick. Doubled, tied ranks are whole numbers too.
    ranks = np.rint(2 * stats.rankdata(np.abs(differences))).astype(int)
    smaller = min(ranks[differences > 0].sum(), ranks[differences < 0].sum())
    return min(1.0, 2 * float(_rank_sum_distribution(ranks)[: smaller + 1].sum()))


def typical_ratio(first: Floats, second: Floats) -> tuple[float, float, float]:
    """The Hodges-Lehmann estimate r of first / second, and its 95% confidence interval.

    The statistic of `wilcoxon(first, r * second)` counts the pairs i <= j whose differences have a
    positive sum, which they have while r < (first[i] + first[j]) / (second[i] + second[j]). So
    the estimate is the median of those ratios, and the interval's ends are among them.
    All three are NaN if there are too few values for the test to find any difference.
    """
    chances = _rank_sum_distribution(np.arange(1, len(first) + 1))
    rejected = int((2 * chances.cumsum() < LEVEL).sum())
    if not rejected:
        return np.nan, np.nan, np.nan
    i, j = np.triu_indices(len(first))
    ratios = np.sort(np.nan_to_num(ratio(first[i] + first[j], second[i] + second[j]), nan=np.inf))
    return float(np.median(ratios)), float(ratios[rejected - 1]), float(ratios[-rejected])


def _rank_sum_distribution(ranks: Ints) -> Floats:
    """The null distribution of the sum, in which each rank counts with probability 1/2."""
    chances = np.zeros(ranks.sum() + 1)
    chances[0] = 1.0
    for rank in ranks:
        chances = (chances + np.roll(chances, rank)) / 2
    return chances


def influential_effect(effects: Floats) -> tuple[int, float] | None:
    """The position of the effect that dominates the mean, if one does, and the mean without it.

    Effects are relative, such as log ratios, and zero is no effect.
    """
    if len(effects) < 2:
        return None
    mean = effects.mean()
    position = int(np.argmax(effects * np.sign(mean)))
    rest = float(np.delete(effects, position).mean())
    dominates = abs(mean - rest) > max(INFLUENTIAL_SHARE * abs(mean), LEAST_INFLUENCE)
    return (position, rest) if dominates else None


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
    """The distance between two mean ranks that Nemenyi's test calls significant (Demsar, 2006)."""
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
