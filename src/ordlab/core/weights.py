"""Weights of rows and of grades. A weight counts as that many repeats of its row.

None stands for weights that are all one, so that an unweighted fit does no extra arithmetic.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.checks import check_positive, check_weights


class Weights(NamedTuple):
    of_rows: Floats | None  # from sample_weight
    of_grades: Floats | None  # from class_weight, by rank
    total: Floats | None  # their product, for each row

    def present(self, X: Floats, ranks: Ints) -> tuple[Floats, Ints, Floats | None]:
        """The rows whose total weight is not zero, with their ranks and those weights."""
        if self.total is None:
            return X, ranks, None
        kept = self.total > 0
        return X[kept], ranks[kept], _unless_ones(self.total[kept])


def read_weights(sample_weight: Any, class_weight: Any, ranks: Ints, scale: list[Any]) -> Weights:
    """Check both kinds of weight. A dict of class weights names the grades as `scale` does."""
    if sample_weight is None and class_weight is None:
        return Weights(None, None, None)
    of_rows = check_weights(sample_weight, len(ranks))
    of_grades = _grade_weights(class_weight, scale, ranks, of_rows)
    total = of_rows * of_grades[ranks]
    if len(np.unique(ranks[total > 0])) < 2:
        raise ValueError("The weighting leaves only one class; at least two grades are needed.")
    return Weights(*map(_unless_ones, (of_rows, of_grades, total)))


def _grade_weights(given: Any, scale: list[Any], ranks: Ints, weights: Floats) -> Floats:
    if given is None:
        return np.ones(len(scale))
    if isinstance(given, str) and given == "balanced":
        totals = np.bincount(ranks, weights, len(scale))
        share = totals.sum() / np.count_nonzero(totals)
        return np.asarray(share / np.where(totals > 0, totals, share))
    if isinstance(given, Mapping):
        if unknown := [label for label in given if label not in scale]:
            raise ValueError(f"class_weight names {unknown}, which the scale {scale} lacks.")
        given = [given.get(label, 1.0) for label in scale]
    if np.shape(given) != (len(scale),):
        raise ValueError(
            f'class_weight must be "balanced", a dict or a list of {len(scale)} numbers, '
            f"got {given!r}."
        )
    for weight in given:
        check_positive("Each class_weight", weight, or_zero=True)
    return np.array(given, dtype=float)


def _unless_ones(weights: Floats) -> Floats | None:
    return None if (weights == 1).all() else weights


def take(weights: Array | None, rows: Any) -> Array | None:
    return None if weights is None else weights[rows]


def weight_argument(weights: Floats | None) -> dict[str, Any]:
    """The keyword for `fit` or a scorer. Without weights there is none, as not all take it."""
    return {} if weights is None else {"sample_weight": weights}


def weigh(values: Array, weights: Floats | None) -> Array:
    """Each row of `values` times its weight."""
    return values if weights is None else (values.T * weights).T


def total_weight(weights: Floats | None, n_rows: int) -> float:
    return n_rows if weights is None else float(weights.sum())


def as_counts(weights: Floats | None) -> Floats | None:
    """Scale positive weights to a mean of at least one, lest proportions count as a single row."""
    return None if weights is None else weights / min(weights[weights > 0].mean(), 1)


def repeated_rows(weights: Floats, most: int, random: Any) -> Ints:
    """Row numbers, each as often as its weight: exactly if that is whole, and else on average.

    The weights are scaled if need be, so that their sum is from `len(weights)` to `most`.
    """
    total = weights.sum()
    counts = weights * (max(min(total, most), len(weights)) / total)
    whole, fractions = np.divmod(counts, 1)
    if fractions.any():  # systematic sampling, which keeps the sum
        whole += np.diff(np.floor(np.r_[0, fractions.cumsum()] + random.random()))
    return np.repeat(np.arange(len(weights)), whole.astype(np.int64))


def weighted_median(values: Floats, weights: Floats | None) -> float:
    """As `np.median` of the repeated values."""
    if weights is None:
        return float(np.median(values))
    rising = np.argsort(values)
    below = weights[rising].cumsum()
    middle = [below.searchsorted(below[-1] / 2, side) for side in ("left", "right")]
    return float(values[rising[middle]].mean())
