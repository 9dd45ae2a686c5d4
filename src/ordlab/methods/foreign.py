"""Any scikit-learn classifier or regressor as an ordinal classifier."""

from typing import Any, Self

import numpy as np
from sklearn.base import clone

from ordlab.base import ScoringClassifier
from ordlab.core.arrays import Floats, Ints
from ordlab.core.probability import exceedance_of


class ForeignClassifier(ScoringClassifier):
    """Fits `estimator` to the ranks and rounds what it predicts.

    Its own probabilities are used if it has any. Otherwise they are calibrated.
    """

    def __init__(self, estimator: Any, *, classes: Any = None) -> None:
        self.estimator = estimator
        self.classes = classes

    def fit(self, X: Any, y: Any, **fit_params: Any) -> Self:
        X, ranks = self._check_training(X, y)
        self.estimator_ = clone(self.estimator).fit(X, ranks, **fit_params)
        weights = fit_params.get("sample_weight")
        self._defer_calibration(X, ranks, None if weights is None else np.array(weights))
        return self

    def _step_scores(self, X: Floats) -> Floats:
        cuts = np.arange(len(self.classes_) - 1) + 0.5
        return np.asarray(np.reshape(self.estimator_.predict(X), (-1, 1)) - cuts)

    def _exceedance(self, X: Floats) -> Floats:
        if not hasattr(self.estimator_, "predict_proba"):
            return super()._exceedance(X)
        probabilities = np.zeros((len(X), len(self.classes_)))
        seen: Ints = self.estimator_.classes_
        probabilities[:, seen] = self.estimator_.predict_proba(X)
        return exceedance_of(probabilities)
