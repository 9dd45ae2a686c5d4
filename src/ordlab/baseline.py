"""The baseline that every method should beat."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from ordlab.base import OrdinalClassifier
from ordlab.core.arrays import Floats
from ordlab.core.probability import exceeds


@dataclass(eq=False, repr=False, kw_only=True)
class MedianGrade(OrdinalClassifier):
    """Predict the median training grade, whatever the row holds.

    Parameters
    ----------
    classes : array-like, optional
        Like `order`, but the columns of `predict_proba` run from the lowest grade to the highest.
    order : array-like, optional
        The whole scale, lowest grade first. `classes_` and the columns of `predict_proba` are
        then sorted, as scikit-learn's tools assume, and `grades_` holds the scale.
    class_weight : "balanced", dict or list, optional
        Multiplies the weights of each grade's rows. A dict is keyed by label, a list by rank.

    Attributes
    ----------
    exceedance_ : ndarray of shape (n_classes - 1,)
        The share of training rows above each threshold.

    Examples
    --------
    >>> MedianGrade().fit([[0], [1], [2], [3], [4]], [1, 1, 2, 3, 3]).predict([[9]])
    array([2])
    """

    classes: Any = None
    order: Any = None
    class_weight: Any = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Count the grades."""
        _, ranks, weights = self._check_weighted(X, y, sample_weight)
        above = exceeds(ranks, len(self.grades_))
        self.exceedance_ = np.average(above, axis=0, weights=weights.total)
        return self

    def _exceedance(self, X: Floats) -> Floats:
        return np.tile(self.exceedance_, (len(X), 1))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags
