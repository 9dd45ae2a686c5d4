"""What all ordinal classifiers share: the scale, input checks, weights and probabilities."""

import copy
import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import check_consistent_length, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.calibration import Calibration as Calibration  # pickles may name it here
from ordlab.core.calibration import held_out_scores
from ordlab.core.checks import check_choice, check_weights
from ordlab.core.folds import fold_inputs as fold_inputs
from ordlab.core.frames import naming_the_column
from ordlab.core.labels import is_sorted, to_ranks
from ordlab.core.probability import fit_sigmoids, grade_probabilities, median_rank
from ordlab.core.scales import Graded, Stated, naming_scale, read_scale
from ordlab.core.weights import Weights, as_counts, read_weights

CALIBRATIONS = ("lazy", "fit")


class OrdinalClassifier(Graded, ClassifierMixin, BaseEstimator):
    """Base class. A subclass takes `classes`, and defines `fit` and `_exceedance`.

    If it also takes `order` and `class_weight`, then `_check_weighted` applies them.

    Methods with a leading underscore are hooks for subclasses, and take rows that are already
    validated. Other code calls the public methods of the same names. A *rank* is a position on the
    scale, from 0 for the lowest grade to K - 1 for the highest, whatever the labels are.
    """

    classes_: Array

    # Defaults for subclasses and stored estimators that lack these attributes.
    class_weight: Any = None
    _grades: Array | None = None

    @property
    def grades_(self) -> Array:
        """The scale, lowest grade first."""
        return self.classes_ if self._grades is None else self._grades

    def predict(self, X: Any) -> Array:
        """Predict the grade of each row, in the labels given to `fit`."""
        ranks = self._predict_ranks(self._check_rows(X))
        return self.grades_[ranks]

    def predict_proba(self, X: Any) -> Floats:
        """The probability of each grade, in the order of `classes_`."""
        probabilities = grade_probabilities(self._exceedance(self._check_rows(X)))
        if not is_sorted(self.classes_):
            warnings.warn(
                f"The columns are in the order {self.classes_.tolist()}, but scikit-learn's "
                "scorers and ensembles take them to be sorted, and would give wrong results. "
                "State the scale with order=[...], which sorts them.",
                stacklevel=2,
            )
        probabilities = probabilities.take(to_ranks(self.classes_, self.grades_), axis=1)
        if len(self.classes_) < len(self.grades_):
            probabilities /= probabilities.sum(axis=1, keepdims=True)
        return probabilities

    def predict_ranks(self, X: Any) -> Ints:
        """The position in `grades_` of the grade that `predict` gives each row."""
        return self._predict_ranks(self._check_rows(X))

    def predict_exceedance(self, X: Any) -> Floats:
        """P(rank > k) for k = 0..K-2, shape (rows, K - 1).

        Each column is estimated separately, so the values may rise slightly with k. `predict_proba`
        sorts them first.
        """
        return self._exceedance(self._check_rows(X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy of `predict`. See `ordlab.metrics` for ordinal metrics."""
        check_is_fitted(self)
        if self.grades_.dtype.kind != "f":
            return float(super().score(X, y, sample_weight))
        # scikit-learn would take grades such as 2.5 for a regression target.
        check_consistent_length(X, y, sample_weight)
        right = self.predict(X) == column_or_1d(y, dtype=np.float64)
        return float(np.average(right, weights=sample_weight))

    def pop_held_out(self) -> Floats | None:
        """Return and discard the out-of-fold P(rank > k) of the training rows.

        They come from folds that the method fits anyway, and are NaN for a row that no fold held
        out. The result is None if the method fits no folds, on a second call, and after
        calibration.
        """
        held_out = self.__dict__.pop("_held_out", None)  # where `fit` leaves them
        return None if held_out is None else held_out.astype(float)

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
        """Validate the training data, set the scale, and return the rows with their ranks."""
        return self._check_graded(X, y, None, self.stated_scale())

    def _check_weighted(self, X: Any, y: Any, sample_weight: Any) -> tuple[Floats, Ints, Weights]:
        """`_check_training`, and the weights from `sample_weight` and `class_weight`."""
        stated = self.stated_scale()
        X, ranks = self._check_graded(X, y, sample_weight, stated)
        scale = naming_scale(self.class_weight, stated, self.grades_)
        return X, ranks, read_weights(sample_weight, self.class_weight, ranks, scale)

    def _check_graded(
        self, X: Any, y: Any, sample_weight: Any, stated: Stated | None
    ) -> tuple[Floats, Ints]:
        labels = validate_data(self, y=y)
        X = self._learn_rows(X, sample_weight)
        check_consistent_length(X, labels)
        self._grades, self.classes_ = read_scale(y, labels, stated)
        ranks = to_ranks(labels, self._grades)
        if ranks.min() == ranks.max():
            raise ValueError(f"y has only one class, {labels[0]}; at least two grades are needed.")
        return X, ranks

    def _learn_rows(self, X: Any, sample_weight: Any) -> Floats:
        """Check the training rows, and note their columns."""
        return self._as_numbers(X, reset=True)

    def _check_rows(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self._as_numbers(X, reset=False)

    def _as_numbers(self, X: Any, **options: Any) -> Floats:
        with naming_the_column(self, X):
            rows: Floats = validate_data(self, X, dtype=np.float64, order="C", **options)
        return rows


class ScoringClassifier(OrdinalClassifier):
    """Base class of methods that give scores but no probabilities of their own.

    A subclass defines `_step_scores`, and ends `fit` with `_defer_calibration`. Platt scaling turns
    the scores into probabilities. That needs cross-validation, so it waits until probabilities are
    first asked for, unless `calibration` is "fit". The result is the same either way.
    """

    calibration: str = "lazy"

    def calibrate(self, groups: Any = None) -> Self:
        """Calibrate the probabilities by cross-validation now, and drop the stored training rows.

        `predict_proba` does this on its first call. Call it before that to keep the rows of each
        of `groups` in one fold.
        """
        self._calibrate(groups)
        return self

    def pop_held_out(self) -> Floats | None:
        scores = self._calibrate(None)
        return None if scores is None else self._calibration.apply(scores)

    def _calibrate(self, groups: Any) -> Floats | None:
        """Fit the sigmoids if that is still to do, and then return the held-out scores."""
        check_is_fitted(self)
        calibration = self._calibration
        with calibration.lock:
            if calibration.pending is None:
                if groups is not None:
                    message = "groups is ignored: the model is calibrated already."
                    warnings.warn(message, stacklevel=3)
                return None
            template, X, ranks, weights = calibration.pending
            groups = calibration.groups if groups is None else groups
            mass = check_weights(as_counts(weights), len(ranks))
            held_out = held_out_scores(template, X, ranks, weights, groups)
            # With too few rows to hold any out, fall back on the in-sample scores.
            scores = held_out if np.isfinite(held_out).any() else self._step_scores(X)
            calibration.slope, calibration.offsets = fit_sigmoids(scores, ranks, mass)
            calibration.pending = calibration.groups = None
        return held_out

    def calibrate_by(self, groups: Any) -> None:
        """Keep the rows of each of `groups` in one fold, whenever calibration happens."""
        if groups is not None and self._calibration.pending is not None:
            self._calibration.groups = np.array(groups)

    def use_calibration(self, calibration: Calibration) -> None:
        """Take sigmoids that were fitted elsewhere, as by an ensemble, and keep no rows."""
        self._calibration = calibration

    def step_scores(self, X: Any) -> Floats:
        """The uncalibrated score at each threshold k, which is positive if it favours rank > k."""
        return self._step_scores(self._check_rows(X))

    def _step_scores(self, X: Floats) -> Floats:
        """`step_scores` for validated rows, shape (rows, K - 1).

        A score is infinite if no training row lies on one side of its threshold.
        """
        raise NotImplementedError

    def _predict_ranks(self, X: Floats) -> Ints:
        return np.asarray((self._step_scores(X) > 0).sum(axis=1))

    def _exceedance(self, X: Floats) -> Floats:
        return self.calibrate()._calibration.apply(self._step_scores(X))

    def _defer_calibration(
        self, X: Floats, ranks: Ints, weights: Floats | None = None, **fixed: Any
    ) -> None:
        """Keep what calibration needs. `fixed` sets parameters that the folds must not retune."""
        self._keep_for_calibration(
            clone(self).set_params(**fixed), copy.deepcopy(X), ranks, weights
        )

    def _plan_calibration(
        self, X: Floats, ranks: Ints, weights: Weights, groups: Any = None, **fixed: Any
    ) -> None:
        """`_defer_calibration` for a subclass that takes `class_weight`. X must be a copy.

        Class weights affect the scores, but the probabilities are calibrated without them.
        """
        template = clone(self)
        # `set_params` inspects the signature, which would take a tenth of a small fit's time.
        vars(template).update(fixed, class_weight=weights.of_grades)
        self._keep_for_calibration(template, X, ranks, weights.of_rows, groups)

    def _keep_for_calibration(
        self, template: Self, X: Floats, ranks: Ints, weights: Floats | None, groups: Any = None
    ) -> None:
        check_choice("calibration", self.calibration, CALIBRATIONS)
        template.expect_ranks(len(self.grades_))
        template.calibration = "lazy"
        self._calibration = Calibration((template, X, ranks, weights))
        self.calibrate_by(groups)
        if self.calibration == "fit":
            self.calibrate()


class ThresholdClassifier(ScoringClassifier):
    """Base class of threshold models. A subclass defines `_project`, and fits `thresholds_`."""

    thresholds_: Floats

    def project(self, X: Any) -> Floats:
        """The latent score of each row. Its rank is the number of `thresholds_` below it."""
        return self._project(self._check_rows(X))

    def _project(self, X: Floats) -> Floats:
        raise NotImplementedError

    def _step_scores(self, X: Floats) -> Floats:
        return np.asarray(self._project(X)[:, None] - self.thresholds_)
