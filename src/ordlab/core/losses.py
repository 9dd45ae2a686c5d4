"""The metrics. `ordlab.metrics` is their public home, and says what they have in common.

They are defined here because training depends on them, and not on how reports name them.
"""

import warnings
from typing import Any

import numpy as np
from scipy import stats

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.checks import check_weights
from ordlab.core.labels import check_scale, declared_order, is_sorted, sorted_scale, to_ranks
from ordlab.core.probability import exceedance_of, exceeds


def mze(y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """Mean zero-one error: the share of rows with a wrong grade."""
    # Order does not matter here, so text needs no warning about it.
    truth, predicted = (
        as_pair(y_true, y_pred) if labels is None else as_ranks(y_true, y_pred, labels)
    )
    return weighted_mean(truth != predicted, sample_weight)


def mae(y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """Mean absolute error, in grades."""
    truth, predicted = as_ranks(y_true, y_pred, labels)
    return weighted_mean(np.abs(truth - predicted), sample_weight)


def mmae(y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """Macro-averaged MAE: the mean of the errors of the grades that occur in `y_true`.

    Some libraries mean `max_mae` by this name.
    """
    return float(np.mean(errors_by_grade(y_true, y_pred, labels, sample_weight)))


def qwk(y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """Cohen's kappa with quadratic weights. NaN if both arrays hold one and the same grade."""
    truth, predicted, weights = counted_ranks(y_true, y_pred, labels, sample_weight)
    if np.ptp(np.r_[truth, predicted]) == 0:
        return np.nan
    true_mean, predicted_mean = weighted_mean(truth, weights), weighted_mean(predicted, weights)
    by_chance = (
        weighted_mean((truth - true_mean) ** 2, weights)
        + weighted_mean((predicted - predicted_mean) ** 2, weights)
        + (true_mean - predicted_mean) ** 2
    )
    return 1 - weighted_mean((truth - predicted) ** 2, weights) / by_chance


def accuracy(y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """The share of rows with the right grade."""
    return 1 - mze(y_true, y_pred, labels=labels, sample_weight=sample_weight)


def amae(y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """Average MAE, the other name of `mmae`."""
    return mmae(y_true, y_pred, labels=labels, sample_weight=sample_weight)


def max_mae(y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """The MAE of the grade in `y_true` that is predicted worst. Some libraries call it MMAE."""
    return float(np.max(errors_by_grade(y_true, y_pred, labels, sample_weight)))


def spearman(y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """Spearman's rank correlation. NaN if either array is constant."""
    truth, predicted, weights = counted_ranks(y_true, y_pred, labels, sample_weight)
    if np.ptp(truth) == 0 or np.ptp(predicted) == 0:
        return np.nan
    if sample_weight is None:
        return float(stats.spearmanr(truth, predicted).statistic)
    midranks = []
    for ranks in (truth, predicted):
        sizes = np.bincount(ranks, weights)
        midranks.append((sizes.cumsum() - sizes / 2)[ranks])
    covariance = np.cov(midranks, aweights=weights, ddof=0)
    return float(covariance[0, 1] / np.sqrt(covariance.diagonal().prod()))


def kendall(y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """Kendall's tau-b. NaN if either array is constant."""
    truth, predicted, weights = counted_ranks(y_true, y_pred, labels, sample_weight)
    if np.ptp(truth) == 0 or np.ptp(predicted) == 0:
        return np.nan
    if sample_weight is None:
        return float(stats.kendalltau(truth, predicted).statistic)
    size = max(truth.max(), predicted.max()) + 1
    shares = np.zeros((size, size))
    np.add.at(shares, (truth, predicted), weights / weights.sum())
    signs = np.sign(np.subtract.outer(np.arange(size), np.arange(size)))
    untied = [margin @ np.abs(signs) @ margin for margin in (shares.sum(0), shares.sum(1))]
    return float(np.vdot(shares, signs @ shares @ signs.T) / np.sqrt(np.prod(untied)))


def rps(
    y_true: Any, y_proba: Any, *, labels: Any = None, sample_weight: Any = None, columns: Any = None
) -> float:
    """Ranked probability score: the squared error of P(y > k), summed over the K - 1 thresholds.

    `y_proba` has one column per grade, lowest first, unless `columns` names their grades. For a
    model with `order=`, pass `labels=model.grades_, columns=model.classes_`. The sum is not
    divided by K - 1, so a forecast that is always certain scores its MAE.
    """
    scale = scale_of(labels, y_true)
    truth = to_ranks(as_column(y_true, "y_true"), scale)
    named = scale if columns is None else check_scale(columns, "columns")
    probabilities = np.asarray(y_proba, dtype=float)
    if probabilities.shape != (len(truth), len(named)):
        raise ValueError(
            f"y_proba has shape {probabilities.shape} for {len(truth)} rows and {len(named)} "
            "grades. If y_true lacks a grade, state the whole scale with labels=[...]."
        )
    if (probabilities < 0).any() or not np.allclose(probabilities.sum(axis=1), 1, atol=1e-4):
        raise ValueError("Each row of y_proba must be non-negative and sum to one.")

    def score(grades: Array) -> float:
        by_rank = np.zeros((len(truth), len(scale)))
        by_rank[:, to_ranks(grades, scale)] = probabilities
        misses = exceedance_of(by_rank) - exceeds(truth, len(scale))
        return weighted_mean((misses**2).sum(axis=1), sample_weight)

    result = score(named)
    if columns is None and not is_sorted(scale) and score(np.sort(scale)) < result:
        warnings.warn(
            f"The columns of y_proba are read as {scale.tolist()}, but fit y_true better in sorted "
            "order, which a model with order= gives. Name them with columns=model.classes_.",
            stacklevel=2,
        )
    return result


def as_column(values: Any, name: str) -> Array:
    column = np.asarray(values)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1 or not len(column):
        raise ValueError(f"{name} must hold one grade per row, got shape {column.shape}.")
    if any(value is None or value != value for value in set(column.tolist())):
        raise ValueError(f"{name} contains missing values.")
    return column


def as_pair(y_true: Any, y_pred: Any) -> tuple[Array, Array]:
    truth, predicted = as_column(y_true, "y_true"), as_column(y_pred, "y_pred")
    if len(truth) != len(predicted):
        raise ValueError(f"y_true has {len(truth)} rows, but y_pred has {len(predicted)}.")
    if isinstance(truth[0], str) != isinstance(predicted[0], str):
        raise ValueError("y_true and y_pred must both be text, or both be numbers.")
    return truth, predicted


def scale_of(labels: Any, *columns: Any) -> Array:
    if labels is not None:
        return check_scale(labels, "labels")
    for column in columns:
        if (declared := declared_order(column)) is not None:
            return declared
    return sorted_scale(np.concatenate([np.ravel(column) for column in columns]), "labels=[...]")


def as_ranks(y_true: Any, y_pred: Any, labels: Any) -> tuple[Ints, Ints]:
    truth, predicted = as_pair(y_true, y_pred)
    scale = scale_of(labels, y_true, y_pred)
    return to_ranks(truth, scale), to_ranks(predicted, scale)


def weighted_mean(values: Array, sample_weight: Any) -> float:
    return float(np.average(values, weights=check_weights(sample_weight, len(values))))


def counted_ranks(
    y_true: Any, y_pred: Any, labels: Any, sample_weight: Any
) -> tuple[Ints, Ints, Floats]:
    """The ranks and weights of the rows whose weight is not zero."""
    truth, predicted = as_ranks(y_true, y_pred, labels)
    weights = check_weights(sample_weight, len(truth))
    return truth[weights > 0], predicted[weights > 0], weights[weights > 0]


def errors_by_grade(y_true: Any, y_pred: Any, labels: Any, sample_weight: Any) -> Floats:
    truth, predicted, weights = counted_ranks(y_true, y_pred, labels, sample_weight)
    sizes = np.bincount(truth, weights)
    errors = np.bincount(truth, weights * np.abs(truth - predicted))
    return np.asarray(errors[sizes > 0] / sizes[sizes > 0])
