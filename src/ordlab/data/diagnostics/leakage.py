"""Finding target leakage: a column that nearly determines the grade by itself."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.data.dataset import Dataset
from ordlab.data.texts import is_text

# One column's error, as a share of the error of always predicting the median.
LARGEST_ERROR = 0.15

# A merely strong predictor can be that lucky on few rows. So with fewer cases off the median grade
# than this the limit shrinks in proportion, but not below the second.
ENOUGH_CASES, STRICTEST_ERROR = 60, 0.05

# Fewer rows off the median grade than this can be put in order by chance.
FEWEST_ROWS = 10

MOST_ROWS = 5_000
MOST_BINS = 50


class Leak(NamedTuple):
    column: str
    accuracy: float  # that the column reaches alone
    where_filled: bool  # whether that is only among the rows that have a value in it


def can_find_leaks(data: Dataset) -> bool:
    """A table's only column is meant to predict the grade, and nothing is left without it."""
    weights = np.ones(len(data.ranks)) if data.weights is None else data.weights
    return data.inputs.shape[1] > 1 and _n_off_median(data.ranks, weights) >= FEWEST_ROWS


def leaking_columns(data: Dataset) -> list[Leak]:
    """The most accurate first."""
    if not can_find_leaks(data):
        return []
    rows = np.random.default_rng(0).permutation(len(data.ranks))[:MOST_ROWS]
    ranks = data.ranks[rows]
    weights = np.ones(len(rows)) if data.weights is None else data.weights[rows]
    found, limit = [], _error_limit(data)
    for name, values in data.inputs.iloc[rows].items():
        filled = values.notna().to_numpy()
        if accuracy := _accuracy_if_leaking(values, ranks, weights, limit):
            found.append(Leak(str(name), accuracy, where_filled=False))
        # The errors on rows without a value would hide a column that gives away all the others.
        elif 0 < filled.sum() < len(filled) and (
            accuracy := _accuracy_if_leaking(values[filled], ranks[filled], weights[filled], limit)
        ):
            found.append(Leak(str(name), accuracy, where_filled=True))
    return sorted(found, key=lambda leak: -leak.accuracy)


def _error_limit(data: Dataset) -> float:
    """The rows of one group and grade are a single case."""
    weights = np.ones(len(data.ranks)) if data.weights is None else data.weights
    is_off = data.ranks != _median(data.ranks, weights)
    n_cases = weights[is_off].sum() if data.weight_kind == "counts" else is_off.sum()
    if data.groups is not None:
        n_cases = len(np.unique(np.column_stack([data.groups, data.ranks])[is_off], axis=0))
    return float(np.clip(LARGEST_ERROR * n_cases / ENOUGH_CASES, STRICTEST_ERROR, LARGEST_ERROR))


def _accuracy_if_leaking(
    values: pd.Series, ranks: Ints, weights: Floats, limit: float
) -> float | None:
    if _n_off_median(ranks, weights) < FEWEST_ROWS:
        return None
    median = _median(ranks, weights)
    distances = [np.abs(guess - ranks) for guess in _guesses(values, ranks, weights, median)]
    least = min(distances, key=lambda distance: float(weights @ distance))
    if weights @ least > limit * (weights @ np.abs(ranks - median)):
        return None
    return float(np.average(least == 0, weights=weights))


def _n_off_median(ranks: Ints, weights: Floats) -> int:
    return int((ranks != _median(ranks, weights)).sum())


def _median(ranks: Ints, weights: Floats) -> int:
    return int(_medians(np.bincount(ranks, weights)[None])[0])


def _guesses(values: pd.Series, ranks: Ints, weights: Floats, median: int) -> list[Ints]:
    """The grades that simple rules on one column give. Missing counts as a value of its own."""
    codes = pd.factorize(values, sort=True)[0] + 1
    if isinstance(values.dtype, pd.CategoricalDtype) or is_text(values):
        return [_from_equals(codes, ranks, weights, median)]
    n_bins = min(MOST_BINS, len(ranks) // 5)
    bins = codes if codes.max() <= n_bins else np.ceil(values.rank(pct=True).fillna(0) * n_bins)
    return [
        _from_equals(np.asarray(bins, dtype=np.int64), ranks, weights, median),
        *(_from_cuts(codes, ranks, weights, rising) for rising in (True, False)),
    ]


def _from_equals(codes: Ints, ranks: Ints, weights: Floats, otherwise: int) -> Ints:
    """The median grade of the other rows that have the same code."""
    counts = np.zeros((codes.max() + 1, ranks.max() + 1))
    np.add.at(counts, (codes, ranks), weights)
    others = counts[codes]
    others[np.arange(len(ranks)), ranks] -= weights
    return np.where(np.bincount(codes)[codes] > 1, _medians(others), otherwise)


def _from_cuts(codes: Ints, ranks: Ints, weights: Floats, rising: bool) -> Ints:
    """Grades that only rise, or only fall, with the code. Code 0, for missing, is exempt."""
    mass = np.bincount(codes, weights)
    means = np.bincount(codes, weights * ranks) / np.where(mass > 0, mass, 1)
    means[1:] = isotonic_regression(means[1:], weights=mass[1:], increasing=rising).x
    return np.asarray(np.rint(means)[codes], dtype=np.int64)


def _medians(counts: Array) -> Ints:
    running = counts.cumsum(axis=1)
    return np.asarray((running >= running[:, -1:] / 2).argmax(axis=1))
