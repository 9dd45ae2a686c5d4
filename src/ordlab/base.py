"""What all ordinal classifiers share: the scale, input checks and probabilities."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.folds import Fold, make_folds
from ordlab.core.labels import (
    check_scale,
    declared_order,
    follow_reencoding,
    sorted_scale,
    to_ranks,
)
from ordlab.core.probability import fit_sigmoids, grade_probabilities, median_rank
from ordlab.errors import DivergenceError

CALIBRATION_FOLDS = 3


def fold_inputs(estimator: Any, X: Floats, fold: Fold) -> tuple[Floats, Floats]:
    """The training and held-out inputs of a fold. A precomputed kernel is cut both ways."""
    train, held = fold
    if get_tags(estimator).input_tags.pairwise:
        return X[np.ix_(train, train)], X[np.ix_(held, train)]
    return X[train], X[held]


class OrdinalClassifier(ClassifierMixin, BaseEstimator):
    """Base class. A subclass takes `classes`, and defines `fit` and `_exceedance`.

    Methods with a leading underscore are between this class and its subclasses, and take rows
    that are already checked. Everyone else calls their twins with plain names. Those speak of
    ranks, 0 for the lowest grade to K - 1 for the highest, whatever the labels are.
    """

    classes: Any
    classes_: Array

    def predict(self, X: Any) -> Array:
        """Predict the grade of each row, in the labels given to `fit`."""
        ranks = self._predict_ranks(self._check_rows(X))
        return self.classes_[ranks]

    def predict_proba(self, X: Any) -> Floats:
        """The probability of each grade, in the order of `classes_`: lowest first."""
        return grade_probabilities(self._exceedance(self._check_rows(X)))

    def predict_ranks(self, X: Any) -> Ints:
        """The rank of the grade that `predict` gives each row."""
        return self._predict_ranks(self._check_rows(X))

    def predict_exceedance(self, X: Any) -> Floats:
        """P(rank > k) for k = 0..K-2, shape (rows, K - 1).

        The columns are estimated apart, and may rise by a little where `predict_proba` has a zero.
        """
        return self._exceedance(self._check_rows(X))

    @property
    def predicts_median(self) -> bool:
        """Whether `predict_ranks` is the median of `predict_exceedance`, or has its own rule."""
        return type(self)._predict_ranks is OrdinalClassifier._predict_ranks

    def _exceedance(self, X: Floats) -> Floats:
        """P(y > k) for checked rows, shape (rows, K - 1)."""
        raise NotImplementedError

    def _predict_ranks(self, X: Floats) -> Ints:
        return median_rank(self._exceedance(X))

    def _check_training(self, X: Any, y: Any) -> tuple[Floats, Ints]:
        """Validate the training data, set `classes_`, and return the rows with their ranks."""
        scale = declared_order(y) if self.classes is None else check_scale(self.classes, "classes")
        X, y = validate_data(self, X, y, dtype=np.float64, order="C")
        if scale is None:
            check_classification_targets(y)
            self.classes_ = sorted_scale(y, "classes")
        else:
            self.classes_ = follow_reencoding(y, scale)
        ranks = to_ranks(y, self.classes_)
        if ranks.min() == ranks.max():
            raise ValueError(f"y has only one class, {y[0]}; at least two grades are needed.")
        return X, ranks

    def _check_rows(self, X: Any) -> Floats:
        check_is_fitted(self)
        rows: Floats = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        return rows


@dataclass
class Calibration:
    """The sigmoids that turn scores into probabilities, or the data to fit them from."""

    pending: tuple[Any, Floats, Ints, Floats | None] | None
    slope: float = 1.0
    offsets: Floats | float = 0.0


class ScoringClassifier(OrdinalClassifier):
    """Base class of methods that give scores but no probabilities of their own.

    A subclass defines `_step_scores`, and ends `fit` with `_defer_calibration`. Calibration
    costs further fits, so it waits until probabilities are first asked for.
    """

    def calibrate(self, groups: Any = None) -> Self:
        """Fit the probabilities on held-out folds now, and drop the stored training rows.

        `predict_proba` does this on its first call. Call it yourself to keep the rows of each
        of `groups` in one fold, or before pickling a model that must not hold its rows.
        """
        check_is_fitted(self)
        calibration = self._calibration
        pending = calibration.pending
        if pending is not None:
            calibration.slope, calibration.offsets = self._fit_calibration(*pending, groups)
            calibration.pending = None
        return self

    def use_calibration(self, calibration: Calibration) -> None:
        """Take sigmoids that were fitted elsewhere, as by an ensemble, and keep no rows."""
        self._calibration = calibration

    def step_scores(self, X: Any) -> Floats:
        """Evidence that rank > k, before calibration: positive for, negative against."""
        return self._step_scores(self._check_rows(X))

    def _step_scores(self, X: Floats) -> Floats:
        """Evidence that y > k, shape (rows, K - 1): positive for, negative against.

        It is infinite where training saw no grade on one side of the step.
        """
        raise NotImplementedError

    def _predict_ranks(self, X: Floats) -> Ints:
        return np.asarray((self._step_scores(X) > 0).sum(axis=1))

    def _exceedance(self, X: Floats) -> Floats:
        calibration = self.calibrate()._calibration
        return np.asarray(expit(calibration.slope * self._step_scores(X) + calibration.offsets))

    def _defer_calibration(
        self, X: Floats, ranks: Ints, weights: Floats | None = None, **fixed: Any
    ) -> None:
        """Keep what calibration needs. `fixed` sets parameters that the folds must not retune."""
        template = clone(self).set_params(classes=np.arange(len(self.classes_)), **fixed)
        rows = X if get_tags(self).input_tags.pairwise else X.copy()
        self._calibration = Calibration((template, rows, ranks, weights))

    def _fit_calibration(
        self, template: Any, X: Floats, ranks: Ints, weights: Floats | None, groups: Any
    ) -> tuple[float, Floats]:
        mass = np.ones(len(X)) if weights is None else weights
        used = np.flatnonzero(mass)
        if groups is None:
            # Equal rows stay together, so that a weight of two equals a repeated row.
            groups = np.unique(X, axis=0, return_inverse=True)[1].ravel()
        folds = make_folds(ranks[used], CALIBRATION_FOLDS, 0, np.asarray(groups)[used], mass[used])
        scores = np.full((len(X), len(self.classes_) - 1), np.nan)
        for train, held in ((used[train], used[held]) for train, held in folds):
            X_train, X_held = fold_inputs(template, X, (train, held))
            options = {} if weights is None else {"sample_weight": weights[train]}
            try:
                model = clone(template).fit(X_train, ranks[train], **options)
            except DivergenceError:
                continue
            scores[held] = model._step_scores(X_held)
        if not np.isfinite(scores).any():  # too few rows to hold any out
            scores = self._step_scores(X)
        return fit_sigmoids(scores, ranks, mass)
