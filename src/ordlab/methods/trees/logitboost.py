"""Multiclass LogitBoost in which a mistake weighs as much as its distance on the scale."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from ordlab.core.arrays import Floats
from ordlab.core.probability import exceedance_of
from ordlab.core.weights import as_counts
from ordlab.methods.frames import EncodesFrames
from ordlab.methods.trees.newton import start_boosting


@dataclass(eq=False, repr=False)
class WeightedLogitBoost(EncodesFrames):
    """Cost-weighted multiclass LogitBoost, predicting the median grade.

    Each grade k has a boosted score F_k, and a row of grade y has the loss
    `log(1 + sum_k |y - k| exp(F_k - F_y))`. With all costs at one this is LogitBoost.
    It is the method that the name in Xia et al. (2007) describes, not their exact algorithm.
    A data frame may have text, Categoricals and missing values.

    Parameters
    ----------
    n_estimators : int, default=60
        Number of rounds. Each grows one tree per grade.
    learning_rate : float, default=0.2
        Shrinkage: the fraction of each Newton step that is taken.
    max_depth : int, default=5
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

    Attributes
    ----------
    trees_ : list of Trees
        The fitted trees of each grade that training saw, as arrays.
    seen_ranks_ : ndarray
        The positions of those grades in `grades_`.

    Examples
    --------
    >>> X, y = [[value] for value in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> WeightedLogitBoost().fit(X, y).predict([[3], [15], [28]])
    array([1, 2, 5])
    """

    n_estimators: int = 60
    _: KW_ONLY
    learning_rate: float = 0.2
    max_depth: int = 5
    subsample: float = 0.5
    classes: Any = None
    random_state: Any = 0
    order: Any = None
    class_weight: Any = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Take damped Newton steps in each grade's score."""
        X, ranks, given = self._check_weighted(X, y, sample_weight)
        X, ranks, weights = given.present(X, ranks)
        self.seen_ranks_ = np.unique(ranks)
        grades = start_boosting(self, X, len(self.seen_ranks_), as_counts(weights))
        distances = np.abs(self.seen_ranks_[:, None] - ranks)
        log_costs = np.log(np.maximum(distances, 1))
        for _ in range(self.n_estimators):
            probabilities = softmax(log_costs + [grade.score for grade in grades], axis=0)
            for grade, is_true, probability in zip(
                grades, distances == 0, probabilities, strict=True
            ):
                grade.step(is_true - probability, probability * (1 - probability))
        self.trees_ = [grade.export() for grade in grades]
        return self

    def _exceedance(self, X: Floats) -> Floats:
        scores = np.full((len(X), len(self.grades_)), -np.inf)
        scores[:, self.seen_ranks_] = np.hstack([trees.total(X) for trees in self.trees_])
        return exceedance_of(softmax(scores, axis=1))
