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

from dataclasses import dataclass

import numpy as np

from ordlab.core.losses import accuracy, amae, kendall, mae, max_mae, mmae, mze, qwk, rps, spearman
from ordlab.core.scorer import (
    Scorer,
    accuracy_scorer,
    amae_scorer,
    kendall_scorer,
    mae_scorer,
    max_mae_scorer,
    mmae_scorer,
    mze_scorer,
    qwk_scorer,
    rps_scorer,
    spearman_scorer,
)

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
    "amae": Metric(amae_scorer, "AMAE", "macro-averaged absolute error", in_grades=True),
    "max_mae": Metric(max_mae_scorer, "Max MAE", "worst grade's absolute error", in_grades=True),
    "qwk": Metric(qwk_scorer, "Kappa", "quadratically weighted kappa", (-1, 1)),
    "spearman": Metric(spearman_scorer, "Spearman", "rank correlation (Spearman's rho)", (-1, 1)),
    "kendall": Metric(kendall_scorer, "Kendall", "rank correlation (Kendall's tau-b)", (-1, 1)),
    "rps": Metric(rps_scorer, "RPS", "ranked probability score"),
    "cost": Metric(None, "Cost", "mean cost"),
}

_Scorer = Scorer  # stored pickles may name it so
