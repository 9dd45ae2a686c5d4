"""The four metrics that a study can tune for. `ordlab.metrics` is their public home.

They stand apart because training depends on them: adding any other metric then retrains nothing.
"""

from typing import Any

import numpy as np

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.checks import check_weights
from ordlab.core.labels import check_scale, declared_order, sorted_scale, to_ranks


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
