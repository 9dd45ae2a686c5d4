"""Classifiers that take more than a matrix of numbers: they encode a frame, or pass it on."""

from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from ordlab.base import OrdinalClassifier
from ordlab.core.arrays import Floats
from ordlab.core.checks import check_weights
from ordlab.core.frames import is_frame, unusable_column
from ordlab.data.table_encoder import TableEncoder


class EncodesFrames(OrdinalClassifier):
    """Puts a data frame through a `TableEncoder` if it has text or missing values."""

    _encoder: TableEncoder | None = None
    _means: Floats | None = None  # of a complete numeric frame, to impute in new rows

    def _learn_rows(self, X: Any, sample_weight: Any) -> Floats:
        self._encoder = self._means = None
        if unusable_column(X):
            validate_data(self, X, skip_check_array=True)
            self._encoder = TableEncoder()
            return np.ascontiguousarray(self._encoder.fit_transform(X, sample_weight=sample_weight))
        rows = super()._learn_rows(X, sample_weight)
        if is_frame(X):
            self._means = np.average(rows, axis=0, weights=check_weights(sample_weight, len(rows)))
        return rows

    def _check_rows(self, X: Any) -> Floats:
        if self._encoder is not None:
            check_is_fitted(self)
            return np.ascontiguousarray(self._encoder.transform(X))
        if self._means is None or not is_frame(X):
            return super()._check_rows(X)
        rows = self._as_numbers(X, reset=False, ensure_all_finite="allow-nan")
        return np.where(np.isnan(rows), self._means, rows)


class PassesInputOn(OrdinalClassifier):
    """Leaves text, missing values and column names to its `estimator`, which may handle them."""

    estimator: Any
    _as_given = False

    def _learn_rows(self, X: Any, sample_weight: Any) -> Any:
        self._as_given = False
        if self._needs_numbers:
            return super()._learn_rows(X, sample_weight)
        # The steps of a Pipeline may pick their columns by name or by type.
        has_parts = any("__" in name for name in self.estimator.get_params())
        if is_frame(X):
            ours = isinstance(self.estimator, OrdinalClassifier)
            wanted = has_parts or ours or unusable_column(X) is not None
            self._as_given = wanted and not get_tags(self).input_tags.pairwise
        else:
            self._as_given = has_parts and not issparse(X) and np.asarray(X).dtype.kind in "OUS"
        return self._checked(X, reset=True)

    def _check_rows(self, X: Any) -> Any:
        if self._needs_numbers:
            return super()._check_rows(X)
        check_is_fitted(self)
        return self._checked(X, reset=False)

    def _checked(self, X: Any, reset: bool) -> Any:
        if self._as_given:
            return validate_data(self, X, reset=reset, skip_check_array=True)
        return self._as_numbers(X, reset=reset, ensure_all_finite="allow-nan")

    @property
    def _needs_numbers(self) -> bool:
        """Whether the estimator is known to take only complete numbers."""
        flexible = isinstance(self.estimator, EncodesFrames | PassesInputOn)
        return isinstance(self.estimator, OrdinalClassifier) and not flexible

    def __sklearn_tags__(self) -> Tags:
        tags, inner = super().__sklearn_tags__(), get_tags(self.estimator)
        tags.input_tags.pairwise = inner.input_tags.pairwise
        tags.input_tags.allow_nan = inner.input_tags.allow_nan
        return tags
