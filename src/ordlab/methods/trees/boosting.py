"""Boosting one latent score, which thresholds cut into grades."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy.special import expit, logit

from ordlab.base import ThresholdClassifier
from ordlab.core.arrays import Floats, Ints
from ordlab.core.cumulative_link import (
    on_whole_scale,
)
from ordlab.core.probability import exceeds
from ordlab.core.weights import as_counts, weigh
from ordlab.methods.frames import EncodesFrames
from ordlab.methods.trees.newton import LEAF_PENALTY, start_boosting


@dataclass(eq=False, repr=False)
class OrdinalBoosting(EncodesFrames, ThresholdClassifier):
    """Boosted trees under P(y > k) = sigmoid(score - threshold_k), predicting the median grade.

    The loss is the logistic loss summed over all thresholds, so it grows with the
    distance from the true grade. Boosting is overconfident on its training rows, so
    `predict_proba` is calibrated on held-out folds. A data frame may have text, Categoricals and
    missing values.

    Parameters
    ----------
    n_estimators : int, default=200
        Number of trees.
    learning_rate : float, default=0.1
        Shrinkage: the fraction of each Newton step that is taken.
    max_depth : int, default=6
        Depth of the trees.
    subsample : float, default=0.5
        The probability that a row is in a tree's training sample.
    classes : array-like, optional
        Like `order`, but the columns of `predict_proba` run from the lowest grade to the highest.
    random_state : int, RandomState or None, default=0
        Seeds the subsampling and the trees' random splits.
    order : array-like, optional
        The whole scale, lowest grade first. `classes_` and the columns of `predict_proba` are
        then sorted, as scikit-learn's tools assume, and `grades_` holds the scale.
    class_weight : "balanced", dict or list, optional
        Multiplies the weights of each grade's rows. A dict is keyed by label, a list by rank.
    calibration : {"lazy", "fit"}, default="lazy"
        When to calibrate the probabilities: on first use, or within `fit`, which then keeps no
        copy of the training rows. The probabilities are the same either way.

    Attributes
    ----------
    trees_ : Trees
        The fitted trees, as arrays.
    thresholds_ : ndarray of shape (n_classes - 1,)
        In increasing order. A threshold is infinite if no training row lies on one side of it.

    Examples
    --------
    >>> X, y = [[value] for value in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> OrdinalBoosting().fit(X, y).predict([[3], [15], [28]])
    array([1, 2, 5])
    """

    n_estimators: int = 200
    _: KW_ONLY
    learning_rate: float = 0.1
    max_depth: int = 6
    subsample: float = 0.5
    classes: Any = None
    random_state: Any = 0
    order: Any = None
    class_weight: Any = None
    calibration: str = "lazy"

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Take damped Newton steps in the score and the thresholds."""
        X, ranks, weights = self._check_weighted(X, y, sample_weight)
        self._boost(*weights.present(X, ranks))
        self._plan_calibration(X.copy(), ranks, weights)
        return self

    def _boost(self, X: Floats, ranks: Ints, weights: Floats | None) -> None:
        weights = as_counts(weights)
        (latent,) = start_boosting(self, X, 1, weights)
        seen, ranks_among_seen = np.unique(ranks, return_inverse=True)
        targets = exceeds(ranks_among_seen, len(seen))
        thresholds = -logit(np.average(targets, axis=0, weights=weights))
        for _ in range(self.n_estimators):
            probabilities = expit(latent.score[:, None] - thresholds)
            residuals, curvatures = targets - probabilities, probabilities * (1 - probabilities)
            latent.step(residuals.sum(axis=1), curvatures.sum(axis=1))
            residuals, curvatures = weigh(residuals, weights), weigh(curvatures, weights)
            shifts = residuals.sum(axis=0) / (curvatures.sum(axis=0) + LEAF_PENALTY)
            # Half a step, since the tree also moves the score as a whole.
            thresholds = np.sort(thresholds - shifts / 2)
        self.trees_ = latent.export()
        self.thresholds_ = on_whole_scale(thresholds, seen, len(self.grades_))

    def _project(self, X: Floats) -> Floats:
        return self.trees_.total(X)[:, 0]
