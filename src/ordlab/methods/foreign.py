"""Any scikit-learn classifier or regressor as an ordinal classifier."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn import get_config
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from ordlab.base import Calibration, ScoringClassifier
from ordlab.core.arrays import Floats, Ints
from ordlab.core.checks import check_weights
from ordlab.core.probability import exceedance_of
from ordlab.methods.frames import PassesInputOn


@dataclass(eq=False, repr=False)
class ForeignClassifier(PassesInputOn, ScoringClassifier):
    """Fits `estimator` to the ranks and rounds what it predicts.

    Its own probabilities are used if it has any. Otherwise they are calibrated.
    """

    estimator: Any
    _: KW_ONLY
    classes: Any = None
    calibration: str = "lazy"

    def fit(self, X: Any, y: Any, sample_weight: Any = None, **fit_params: Any) -> Self:
        X, ranks = self._check_training(X, y)
        weights = None if sample_weight is None else check_weights(sample_weight, len(ranks))
        if weights is not None:
            fit_params = dict.fromkeys(_weight_names(self.estimator), weights) | fit_params
        self.estimator_ = clone(self.estimator).fit(X, ranks, **fit_params)
        if hasattr(self.estimator_, "predict_proba"):
            self.use_calibration(Calibration(None))
        else:
            self._defer_calibration(X, ranks, weights)
        return self

    def _step_scores(self, X: Floats) -> Floats:
        cuts = np.arange(len(self.grades_) - 1) + 0.5
        return np.asarray(np.reshape(self.estimator_.predict(X), (-1, 1)) - cuts)

    def _exceedance(self, X: Floats) -> Floats:
        if not hasattr(self.estimator_, "predict_proba"):
            return super()._exceedance(X)
        own = self.estimator_.predict_proba(X)
        probabilities = np.zeros((len(own), len(self.grades_)))
        seen: Ints = self.estimator_.classes_
        probabilities[:, seen] = own
        return exceedance_of(probabilities)


def _weight_names(estimator: Any) -> list[str]:
    """The arguments of `fit` that carry weights: in a Pipeline, those of its steps."""
    if not isinstance(estimator, Pipeline) or get_config()["enable_metadata_routing"]:
        return ["sample_weight"]
    *transformers, last = estimator.steps
    steps = [step for step in transformers if _takes_weights(step[1])] + [last]
    return [f"{name}__{inner}" for name, step in steps for inner in _weight_names(step)]


def _takes_weights(step: Any) -> bool:
    if isinstance(step, Pipeline):
        return _takes_weights(step.steps[-1][1])
    return bool(has_fit_parameter(step, "sample_weight"))
