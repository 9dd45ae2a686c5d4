"""Measures of ordinal error, all on ranks: the labels {1, 2, 5} are three adjacent grades.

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
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from ordlab.core.arrays import Array
from ordlab.core.labels import check_scale, is_sorted, to_ranks
from ordlab.core.losses import (
    as_column,
    counted_ranks,
    errors_by_grade,
    mae,
    mmae,
    mze,
    qwk,
    scale_of,
    weighted_mean,
)
from ordlab.core.probability import exceedance_of, exceeds
from ordlab.core.scorer import Scorer, mae_scorer, mmae_scorer, mze_scorer, qwk_scorer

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


amae_scorer = Scorer(amae, -1)
max_mae_scorer = Scorer(max_mae, -1)
rps_scorer = Scorer(rps, -1)
accuracy_scorer = Scorer(accuracy, 1)
spearman_scorer = Scorer(spearman, 1)
kendall_scorer = Scorer(kendall, 1)


@dataclass(frozen=True)
class Metric:
    """What reports and rankings need to know of a metric."""

    scorer: Scorer | None  # None for the mean cost, which depends on the user's cost matrix
    label: str  # as a column's heading
    name: str  # within a sentence
    limits: tuple[float, float] = (0.0, np.inf)
    in_grades: bool = False

    @property
    def sign(self) -> int:
        """1 if higher values are better, and -1 if lower ones are."""
        return self.scorer.sign if self.scorer else -1

    @property
    def better(self) -> str:
        return "higher" if self.sign > 0 else "lower"


# Every metric that a study computes, in the order in which reports show them.
METRICS = {
    "mae": Metric(mae_scorer, "MAE", "mean absolute error", in_grades=True),
    "mze": Metric(mze_scorer, "MZE", "error rate", (0, 1)),
    "accuracy": Metric(accuracy_scorer, "Accuracy", "accuracy", (0, 1)),
    "mmae": Metric(mmae_scorer, "MMAE", "macro-averaged absolute error", in_grades=True),
    "qwk": Metric(qwk_scorer, "Kappa", "quadratically weighted kappa", (-1, 1)),
    "spearman": Metric(spearman_scorer, "Spearman", "rank correlation (Spearman's rho)", (-1, 1)),
    "kendall": Metric(kendall_scorer, "Kendall", "rank correlation (Kendall's tau-b)", (-1, 1)),
    "rps": Metric(rps_scorer, "RPS", "ranked probability score"),
    "cost": Metric(None, "Cost", "mean cost"),
}

_Scorer = Scorer  # stored pickles may name it so
