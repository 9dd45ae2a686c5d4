"""Measures of ordinal error, all on ranks: the labels {1, 2, 5} are three steps of a scale.

Each function takes `labels`, the whole scale with the lowest grade first. Without it the scale
is that of an ordered Categorical, or else the sorted labels that occur, so a grade that is missing
from both arrays would shift the ranks above it. The scorers avoid that by using `classes_`.

Examples
--------
>>> mae([1, 2, 5], [1, 5, 5])
0.3333333333333333
>>> mae(["low"], ["high"], labels=["low", "medium", "high"])
2.0
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from ordlab.core.arrays import Array, Ints
from ordlab.core.checks import check_weights
from ordlab.core.labels import check_scale, declared_order, sorted_scale, to_ranks
from ordlab.core.probability import exceedance_of, exceeds

__all__ = [
    "accuracy",
    "accuracy_scorer",
    "kendall",
    "kendall_scorer",
    "mae",
    "mae_scorer",
    "mmae",
    "mmae_scorer",
    "mze",
    "mze_scorer",
    "qwk",
    "qwk_scorer",
    "rps",
    "rps_scorer",
    "spearman",
    "spearman_scorer",
]


def mze(y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """Mean zero-one error: the share of rows with a wrong grade."""
    # Order does not matter here, so text needs no warning about it.
    truth, predicted = _pair(y_true, y_pred) if labels is None else _ranks(y_true, y_pred, labels)
    return _mean(truth != predicted, sample_weight)


def accuracy(y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """The share of rows with the right grade."""
    return 1 - mze(y_true, y_pred, labels=labels, sample_weight=sample_weight)


def mae(y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """Mean absolute error, in steps of the scale."""
    truth, predicted = _ranks(y_true, y_pred, labels)
    return _mean(np.abs(truth - predicted), sample_weight)


def mmae(y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """Macro-averaged MAE: the mean of the errors of the grades that occur in `y_true`."""
    truth, predicted = _ranks(y_true, y_pred, labels)
    weights = check_weights(sample_weight, len(truth))
    sizes = np.bincount(truth, weights)
    errors = np.bincount(truth, weights * np.abs(truth - predicted))
    return float(np.mean(errors[sizes > 0] / sizes[sizes > 0]))


def qwk(y_true: Any, y_pred: Any, *, labels: Any = None) -> float:
    """Cohen's kappa with quadratic weights. NaN if both arrays hold one and the same grade."""
    truth, predicted = _ranks(y_true, y_pred, labels)
    by_chance = truth.var() + predicted.var() + (truth.mean() - predicted.mean()) ** 2
    return float(1 - np.mean((truth - predicted) ** 2) / by_chance) if by_chance else np.nan


def spearman(y_true: Any, y_pred: Any, *, labels: Any = None) -> float:
    """Spearman's rank correlation. NaN if either array is constant."""
    return _correlation(stats.spearmanr, *_ranks(y_true, y_pred, labels))


def kendall(y_true: Any, y_pred: Any, *, labels: Any = None) -> float:
    """Kendall's tau-b. NaN if either array is constant."""
    return _correlation(stats.kendalltau, *_ranks(y_true, y_pred, labels))


def rps(y_true: Any, y_proba: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """Ranked probability score: the squared error of P(y > k), summed over the K - 1 steps.

    `y_proba` has one column per grade, lowest first. The sum is not divided by K - 1, so a
    forecast that is always certain scores its MAE.
    """
    scale = _scale(labels, y_true)
    truth = to_ranks(_column(y_true, "y_true"), scale)
    probabilities = np.asarray(y_proba, dtype=float)
    if probabilities.shape != (len(truth), len(scale)):
        raise ValueError(
            f"y_proba has shape {probabilities.shape} for {len(truth)} rows and {len(scale)} "
            "grades. If y_true lacks a grade, state the whole scale with labels=[...]."
        )
    if (probabilities < 0).any() or not np.allclose(probabilities.sum(axis=1), 1, atol=1e-4):
        raise ValueError("Each row of y_proba must be non-negative and sum to one.")
    misses = exceedance_of(probabilities) - exceeds(truth, len(scale))
    return _mean((misses**2).sum(axis=1), sample_weight)


@dataclass(frozen=True)
class _Scorer:
    """For `scoring=`. Errors are negated, because scikit-learn takes greater to be better."""

    metric: Callable[..., float]
    sign: int

    def __call__(self, estimator: Any, X: Any, y_true: Any, **options: Any) -> float:
        classes = np.asarray(estimator.classes_)
        labels = _scoring_scale(classes, y_true)
        if self.metric is not rps:
            return self.sign * self.metric(y_true, estimator.predict(X), labels=labels, **options)
        probabilities = np.zeros((len(y_true), len(labels)))
        probabilities[:, to_ranks(classes, labels)] = estimator.predict_proba(X)
        return self.sign * rps(y_true, probabilities, labels=labels, **options)


mze_scorer = _Scorer(mze, -1)
mae_scorer = _Scorer(mae, -1)
mmae_scorer = _Scorer(mmae, -1)
rps_scorer = _Scorer(rps, -1)
accuracy_scorer = _Scorer(accuracy, 1)
qwk_scorer = _Scorer(qwk, 1)
spearman_scorer = _Scorer(spearman, 1)
kendall_scorer = _Scorer(kendall, 1)


def _scoring_scale(classes: Array, y_true: Any) -> Array:
    """The estimator's scale, widened if the test rows have a grade that training lacked."""
    if (declared := declared_order(y_true)) is not None:
        return declared
    if set(_column(y_true, "y_true").tolist()) <= set(classes.tolist()):
        return classes
    return _scale(None, y_true, classes)


def _column(values: Any, name: str) -> Array:
    column = np.asarray(values)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1 or not len(column):
        raise ValueError(f"{name} must hold one grade per row, got shape {column.shape}.")
    if any(value is None or value != value for value in set(column.tolist())):
        raise ValueError(f"{name} contains missing values.")
    return column


def _pair(y_true: Any, y_pred: Any) -> tuple[Array, Array]:
    truth, predicted = _column(y_true, "y_true"), _column(y_pred, "y_pred")
    if len(truth) != len(predicted):
        raise ValueError(f"y_true has {len(truth)} rows, but y_pred has {len(predicted)}.")
    if isinstance(truth[0], str) != isinstance(predicted[0], str):
        raise ValueError("y_true and y_pred must both be text, or both be numbers.")
    return truth, predicted


def _scale(labels: Any, *columns: Any) -> Array:
    if labels is not None:
        return check_scale(labels, "labels")
    for column in columns:
        if (declared := declared_order(column)) is not None:
            return declared
    return sorted_scale(np.concatenate([np.ravel(column) for column in columns]), "labels")


def _ranks(y_true: Any, y_pred: Any, labels: Any) -> tuple[Ints, Ints]:
    truth, predicted = _pair(y_true, y_pred)
    scale = _scale(labels, y_true, y_pred)
    return to_ranks(truth, scale), to_ranks(predicted, scale)


def _mean(values: Array, sample_weight: Any) -> float:
    return float(np.average(values, weights=check_weights(sample_weight, len(values))))


def _correlation(measure: Callable[..., Any], truth: Ints, predicted: Ints) -> float:
    if np.ptp(truth) == 0 or np.ptp(predicted) == 0:
        return np.nan
    return float(measure(truth, predicted).statistic)
