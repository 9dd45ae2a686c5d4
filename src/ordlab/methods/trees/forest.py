"""A forest that estimates P(y > k)."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

from sklearn.ensemble import ExtraTreesRegressor

from ordlab.core.arrays import Floats
from ordlab.core.checks import check_integer, check_positive
from ordlab.core.probability import exceeds
from ordlab.core.weights import as_counts, total_weight
from ordlab.methods.frames import EncodesFrames
from ordlab.methods.trees.arrays import Trees, single_precision

MOST_LEAVES = 2500


@dataclass(eq=False, repr=False)
class OrdinalForest(EncodesFrames):
    """Extremely randomised trees on the indicators of y > k, predicting the median grade.

    The squared error of these indicators is the ranked probability score, so a split gains
    more by separating distant grades than neighbouring ones. A data frame may have text,
    Categoricals and missing values.

    Parameters
    ----------
    n_estimators : int, default=200
        Number of trees.
    max_features : float, default=0.6
        The fraction of the columns that each split chooses from.
    min_samples_leaf : int, optional
        The minimum number of rows in a leaf. By default one per 2,500 training rows, rounded up,
        which bounds the size of the model.
    n_jobs : int, optional
        The number of threads that grow the trees. The result does not depend on it.
    classes : array-like, optional
        Like `order`, but the columns of `predict_proba` run from the lowest grade to the highest.
    random_state : int, RandomState or None, default=0
        Seeds the trees.
    order : array-like, optional
        The whole scale, lowest grade first. `classes_` and the columns of `predict_proba` are
        then sorted, as scikit-learn's tools assume, and `grades_` holds the scale.
    class_weight : "balanced", dict or list, optional
        Multiplies the weights of each grade's rows. A dict is keyed by label, a list by rank.

    Attributes
    ----------
    trees_ : Trees
        The fitted trees, as arrays.

    Examples
    --------
    >>> X, y = [[value] for value in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> OrdinalForest().fit(X, y).predict([[3], [15], [28]])
    array([1, 2, 5])
    """

    n_estimators: int = 200
    _: KW_ONLY
    max_features: float = 0.6
    min_samples_leaf: int | None = None
    n_jobs: int | None = None
    classes: Any = None
    random_state: Any = 0
    order: Any = None
    class_weight: Any = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the trees."""
        check_integer("n_estimators", self.n_estimators)
        check_positive("max_features", self.max_features)
        if self.min_samples_leaf is not None:
            check_integer("min_samples_leaf", self.min_samples_leaf)
        X, ranks, given = self._check_weighted(X, y, sample_weight)
        X, ranks, weights = given.present(X, ranks)
        weights = as_counts(weights)
        n_cases = total_weight(weights, len(X))
        leaf = self.min_samples_leaf or math.ceil(n_cases / MOST_LEAVES)
        limit: dict[str, float] = {"min_samples_leaf": leaf}
        if weights is not None and leaf > 1:  # a little less, or rounding could tip it
            limit = {"min_weight_fraction_leaf": min((leaf - 1e-6) / n_cases, 0.5)}
        forest = ExtraTreesRegressor(
            self.n_estimators,
            max_features=float(self.max_features),
            n_jobs=self.n_jobs,
            random_state=self.random_state,
            **limit,
        )
        forest.fit(single_precision(X), exceeds(ranks, len(self.grades_)).squeeze(), weights)
        self.trees_ = Trees.export((each.tree_, each.tree_.value[:, :, 0]) for each in forest)
        return self

    def _exceedance(self, X: Floats) -> Floats:
        return self.trees_.total(X) / len(self.trees_.roots)
