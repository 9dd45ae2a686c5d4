"""The baseline that every method should beat."""

from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from ordlab.base import OrdinalClassifier
from ordlab.core.arrays import Floats
from ordlab.core.probability import exceeds


class MedianGrade(OrdinalClassifier):
    """Predict the median training grade, whatever the row holds.

    Parameters
    ----------
    classes : array-like, optional
        The whole scale, lowest grade first.

    Attributes
    ----------
    exceedance_ : ndarray of shape (n_classes - 1,)
        The share of training rows above each step of the scale.

    Examples
    --------
    >>> MedianGrade().fit([[0], [1], [2], [3], [4]], [1, 1, 2, 3, 3]).predict([[9]])
    array([2])
    """

    def __init__(self, *, classes: Any = None) -> None:
        self.classes = classes

    def fit(self, X: Any, y: Any) -> Self:
        """Count the grades."""
        _, ranks = self._check_training(X, y)
        self.exceedance_ = exceeds(ranks, len(self.classes_)).mean(axis=0)
        return self

    def _exceedance(self, X: Floats) -> Floats:
        return np.tile(self.exceedance_, (len(X), 1))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags
