"""Measures of ordinal error, all on ranks: the labels {1, 2, 5} are three steps of a scale.

Each function takes `labels`, the whole scale with the lowest grade first. Without it the scale
is that of an ordered Categorical, or else the sorted labels that occur, so a grade that is missing
from both arrays would shift the ranks above it. The scorers avoid that by asking the estimator.
Each also takes `sample_weight`, and a weight of two equals a repeated row.

Examples
--------
>>> mae([1, 2, 5], [1, 5, 5])
0.3333333333333333
>>> mae(["low"], ["high"], labels=["low", "medium", "high"])
2.0
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import stats

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.checks import check_weights
from ordlab.core.labels import check_scale, declared_order, is_sorted, sorted_scale, to_ranks
from ordlab.core.probability import exceedance_of, exceeds
from ordlab.core.scales import scoring_scale

__all__ = [
    "accuracy",
    "accuracy_scorer",
    "amae",
    "amae_scorer",
    "kendall",
    "kendall_scorer",
    "mae",
    "mae_scorer",
    "max_mae",
    "max_mae_scorer",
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
    """Macro-averaged MAE: the mean of the errors of the grades that occur in `y_true`.

    Some libraries mean `max_mae` by this name.
    """
    return float(np.mean(_errors_by_grade(y_true, y_pred, labels, sample_weight)))


def amae(y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """Average MAE, the other name of `mmae`."""
    return mmae(y_true, y_pred, labels=labels, sample_weight=sample_weight)


def max_mae(y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """The MAE of the grade in `y_true` that is predicted worst. Some libraries call it MMAE."""
    return float(np.max(_errors_by_grade(y_true, y_pred, labels, sample_weight)))


def qwk(y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """Cohen's kappa with quadratic weights. NaN if both arrays hold one and the same grade."""
    truth, predicted, weights = _counted(y_true, y_pred, labels, sample_weight)
    if np.ptp(np.r_[truth, predicted]) == 0:
        return np.nan
    true_mean, predicted_mean = _mean(truth, weights), _mean(predicted, weights)
    by_chance = (
        _mean((truth - true_mean) ** 2, weights)
        + _mean((predicted - predicted_mean) ** 2, weights)
        + (true_mean - predicted_mean) ** 2
    )
    return 1 - _mean((truth - predicted) ** 2, weights) / by_chance


def spearman(y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None) -> float:
    """Spearman's rank correlation. NaN if either array is constant."""
    truth, predicted, weights = _counted(y_true, y_pred, labels, sample_weight)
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
    truth, predicted, weights = _counted(y_true, y_pred, labels, sample_weight)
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
    """Ranked probability score: the squared error of P(y > k), summed over the K - 1 steps.

    `y_proba` has one column per grade, lowest first, unless `columns` names their grades. For a
    model with `order=`, pass `labels=model.grades_, columns=model.classes_`. The sum is not
    divided by K - 1, so a forecast that is always certain scores its MAE.
    """
    scale = _scale(labels, y_true)
    truth = to_ranks(_column(y_true, "y_true"), scale)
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
        return _mean((misses**2).sum(axis=1), sample_weight)

    result = score(named)
    if columns is None and not is_sorted(scale) and score(np.sort(scale)) < result:
        warnings.warn(
            f"The columns of y_proba are read as {scale.tolist()}, but fit y_true better in sorted "
            "order, which a model with order= gives. Name them with columns=model.classes_.",
            stacklevel=2,
        )
    return result


@dataclass(frozen=True)
class _Scorer:
    """For `scoring=`. Errors are negated, because scikit-learn takes greater to be better."""

    metric: Callable[..., float]
    sign: int
    labels: tuple[Any, ...] | None = None
    weight_request: bool | str | None = None

    def __call__(self, estimator: Any, X: Any, y_true: Any, sample_weight: Any = None) -> float:
        options = {"labels": self.labels, "sample_weight": sample_weight}
        if self.labels is None and self.metric not in (mze, accuracy):  # these need no order
            options["labels"] = scoring_scale(estimator, y_true, _column(y_true, "y_true"))
        if self.metric is rps:
            probabilities = estimator.predict_proba(X)
            return self.sign * rps(y_true, probabilities, columns=estimator.classes_, **options)
        return self.sign * self.metric(y_true, estimator.predict(X), **options)

    def with_labels(self, labels: Any) -> Self:
        """A copy that scores on this scale, lowest grade first, whatever the estimator has."""
        return replace(self, labels=tuple(check_scale(labels, "labels").tolist()))

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """A copy that asks for weights, or declines them, under scikit-learn's metadata routing.

        The scorer itself stays as it is, since the whole program shares it.
        """
        return replace(self, weight_request=sample_weight)

    def get_metadata_routing(self) -> Any:
        # Imported here, since the metrics alone have no need of scikit-learn.
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=repr(self))
        request.score.add_request(param="sample_weight", alias=self.weight_request)
        return request

    def _accept_sample_weight(self) -> bool:
        """`GridSearchCV` asks this of each scorer in a dict."""
        return True

    def __repr__(self) -> str:
        scale = "" if self.labels is None else f".with_labels({list(self.labels)})"
        return f"{self.metric.__name__}_scorer{scale}"


mze_scorer = _Scorer(mze, -1)
mae_scorer = _Scorer(mae, -1)
mmae_scorer = _Scorer(mmae, -1)
amae_scorer = _Scorer(amae, -1)
max_mae_scorer = _Scorer(max_mae, -1)
rps_scorer = _Scorer(rps, -1)
accuracy_scorer = _Scorer(accuracy, 1)
qwk_scorer = _Scorer(qwk, 1)
spearman_scorer = _Scorer(spearman, 1)
kendall_scorer = _Scorer(kendall, 1)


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
    return sorted_scale(np.concatenate([np.ravel(column) for column in columns]), "labels=[...]")


def _ranks(y_true: Any, y_pred: Any, labels: Any) -> tuple[Ints, Ints]:
    truth, predicted = _pair(y_true, y_pred)
    scale = _scale(labels, y_true, y_pred)
    return to_ranks(truth, scale), to_ranks(predicted, scale)


def _mean(values: Array, sample_weight: Any) -> float:
    return float(np.average(values, weights=check_weights(sample_weight, len(values))))


def _counted(
    y_true: Any, y_pred: Any, labels: Any, sample_weight: Any
) -> tuple[Ints, Ints, Floats]:
    """The ranks and weights of the rows whose weight is not zero."""
    truth, predicted = _ranks(y_true, y_pred, labels)
    weights = check_weights(sample_weight, len(truth))
    return truth[weights > 0], predicted[weights > 0], weights[weights > 0]


def _errors_by_grade(y_true: Any, y_pred: Any, labels: Any, sample_weight: Any) -> Floats:
    truth, predicted, weights = _counted(y_true, y_pred, labels, sample_weight)
    sizes = np.bincount(truth, weights)
    errors = np.bincount(truth, weights * np.abs(truth - predicted))
    return np.asarray(errors[sizes > 0] / sizes[sizes > 0])
