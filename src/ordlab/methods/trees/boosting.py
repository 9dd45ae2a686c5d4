"""Boosting one latent score, which thresholds cut into grades."""

from typing import Any, Self

import numpy as np
from scipy.special import expit, logit

from ordlab.base import ScoringClassifier
from ordlab.core.arrays import Floats
from ordlab.core.probability import exceeds
from ordlab.methods.proportional_odds import on_whole_scale
from ordlab.methods.trees.newton import LEAF_PENALTY, start_boosting


class OrdinalBoosting(ScoringClassifier):
    """Boosted trees under P(y > k) = sigmoid(score - threshold_k), predicting the median grade.

    The loss is the logistic loss summed over all steps of the scale, so it grows with the
    distance from the true grade. Boosting is overconfident on its training rows, so
    `predict_proba` is calibrated on held-out folds.

    Parameters
    ----------
    n_estimators : int, default=200
        Number of trees.
    learning_rate : float, default=0.1
        The share of each Newton step that is taken.
    max_depth : int, default=6
        Depth of the trees.
    subsample : float, default=0.5
        The chance of each row to be shown to a tree.
    classes : array-like, optional
        The whole scale, lowest grade first.
    random_state : int, RandomState or None, default=0
        Seeds the rows drawn and the trees' cuts.

    Attributes
    ----------
    trees_ : Trees
        The fitted trees, as arrays.
    thresholds_ : ndarray of shape (n_classes - 1,)
        Rising. Infinite where training saw no grade on one side of the step.

    Examples
    --------
    >>> X, y = [[value] for value in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> OrdinalBoosting().fit(X, y).predict([[3], [15], [28]])
    array([1, 2, 5])
    """

    def __init__(
        self,
        n_estimators: int = 200,
        *,
        learning_rate: float = 0.1,
        max_depth: int = 6,
        subsample: float = 0.5,
        classes: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.subsample = subsample
        self.classes = classes
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Take damped Newton steps in the score and the thresholds."""
        X, ranks = self._check_training(X, y)
        (latent,) = start_boosting(self, X, 1)
        seen, ranks_among_seen = np.unique(ranks, return_inverse=True)
        targets = exceeds(ranks_among_seen, len(seen))
        thresholds = -logit(targets.mean(axis=0))
        for _ in range(self.n_estimators):
            chances = expit(latent.score[:, None] - thresholds)
            residuals, curvatures = targets - chances, chances * (1 - chances)
            latent.step(residuals.sum(axis=1), curvatures.sum(axis=1))
            shifts = residuals.sum(axis=0) / (curvatures.sum(axis=0) + LEAF_PENALTY)
            # Half a step, since the tree also moves the score as a whole.
            thresholds = np.sort(thresholds - shifts / 2)
        self.trees_ = latent.export()
        self.thresholds_ = on_whole_scale(thresholds, seen, len(self.classes_))
        self._defer_calibration(X, ranks)
        return self

    def project(self, X: Any) -> Floats:
        """The latent score of each row, which `thresholds_` cut into grades."""
        rows = self._check_rows(X)
        return self.trees_.total(rows)[:, 0]

    def _step_scores(self, X: Floats) -> Floats:
        return self.trees_.total(X) - self.thresholds_
