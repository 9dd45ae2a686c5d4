"""The encoder behind the commands, as a scikit-learn transformer for data frames."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from ordlab.core.arrays import Array, Floats
from ordlab.core.checks import check_choice
from ordlab.data.encode import Column, Encoder

# Text with more different values than this is checked for being numbers or identifiers.
FEW_LEVELS = 20
MOST_LEVELS = 1_000


class TableEncoder(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Turn a data frame with text, Categoricals and missing values into a standardised matrix.

    A number stays one column, and is imputed with the mean. An ordered Categorical becomes one
    column of positions on its scale, imputed with the median. Other text and Categoricals are
    one-hot encoded (two levels get one column) and imputed with the mode, as is a level that `fit`
    did not see, with a warning. Text that holds only numbers is read as numbers.

    Parameters
    ----------
    mark_gaps : bool, default=True
        Add a missing-value indicator for each column that has missing values in the training
        rows. Whether a test was taken often predicts the grade.

    Attributes
    ----------
    sources_ : ndarray of shape (n_features_out,)
        For each output column, the position of the input column that it comes from.
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (n_features,)

    Examples
    --------
    >>> import pandas as pd
    >>> frame = pd.DataFrame({"age": [31, None, 58], "site": ["east", "north", "west"]})
    >>> TableEncoder().fit(frame).get_feature_names_out().tolist()
    ['age', 'age is missing', 'site = east', 'site = north', 'site = west']
    """

    def __init__(self, *, mark_gaps: bool = True) -> None:
        self.mark_gaps = mark_gaps

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn the levels, the imputed values and the scales. A weight counts as repeated rows."""
        check_choice("mark_gaps", self.mark_gaps, (True, False))
        columns = self._columns(X, reset=True)
        inputs = pd.DataFrame({name: _infer(name, values) for name, values in columns.items()})
        self.encoder_ = Encoder.learn(inputs, sample_weight, mark_gaps=self.mark_gaps)
        widths = [column.width for column in self.encoder_.columns]
        self.sources_ = np.repeat(np.arange(len(widths)), widths)
        return self

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Floats:
        """Fit, and encode the same rows."""
        return self.fit(X, y, sample_weight)._encode(X, warn=False)

    def transform(self, X: Any) -> Floats:
        """Encode rows that have the columns given to `fit`."""
        check_is_fitted(self)
        return self._encode(X, warn=True)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The names of the output columns, such as `age`, `age is missing` and `site = east`."""
        names = super().get_feature_names_out(input_features)
        features = zip(self.encoder_.features, self.sources_, strict=True)
        renamed = [feature._replace(column=names[source]).name for feature, source in features]
        return np.array(renamed, dtype=object)

    def _encode(self, X: Any, warn: bool) -> Floats:
        given = self._columns(X, reset=False)
        inputs = {}
        for column in self.encoder_.columns:
            read = _as_numbers if column.levels is None else _as_categories
            inputs[column.name] = read(column.name, given[column.name])
            if warn and column.levels is not None:
                _warn_of_unseen(column, inputs[column.name])
        return np.ascontiguousarray(self.encoder_.encode(pd.DataFrame(inputs)))

    def _columns(self, X: Any, reset: bool) -> dict[str, pd.Series]:
        """The columns of a frame or an array, under the names that `fit` saw."""
        frame = X
        if not isinstance(X, pd.DataFrame):
            rows = np.array(X, dtype=object) if isinstance(X, list | tuple) else X
            frame = pd.DataFrame(check_array(rows, dtype=None, ensure_all_finite=False))
        elif X.empty:
            raise ValueError(f"X has shape {X.shape}; at least one row and column are needed.")
        validate_data(self, X, reset=reset, skip_check_array=True)
        unnamed = [f"x{position}" for position in range(frame.shape[1])]
        names = getattr(self, "feature_names_in_", unnamed)
        frame = frame.reset_index(drop=True)
        return {name: frame.iloc[:, position] for position, name in enumerate(names)}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def _infer(name: str, values: pd.Series) -> pd.Series:
    """A training column as floats or as a Categorical of text."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return _as_categories(name, values)
    if pd.api.types.is_numeric_dtype(values):
        return _as_numbers(name, values)
    kind = pd.api.types.infer_dtype(values)
    if kind.startswith(("date", "time", "period")):
        raise ValueError(f"Column {name!r} holds dates or times. Turn it into numbers, or drop it.")
    distinct = pd.Series(values.dropna().astype(str).unique())
    is_number = pd.to_numeric(distinct, errors="coerce").notna()
    if kind == "boolean" or is_number.all():
        return _as_numbers(name, values)
    if len(distinct) > FEW_LEVELS and is_number.mean() > 0.5:
        raise ValueError(
            f"Column {name!r} holds numbers, but also {distinct[~is_number].iloc[0]!r}. Replace "
            'such text with NaN, or use astype("category") if the values are categories.'
        )
    if len(distinct) > min(MOST_LEVELS, max(FEW_LEVELS, 0.9 * values.count())):
        raise ValueError(
            f"Column {name!r} has {len(distinct):,} different texts in {len(values):,} rows, like "
            'an identifier. Drop it, or use astype("category") if the values are categories.'
        )
    return _as_categories(name, values)


def _as_numbers(name: str, values: pd.Series) -> pd.Series:
    is_real = values.dtype.kind in "biuf"
    try:
        numbers = (values if is_real else values.astype(object)).to_numpy(float, na_value=np.nan)
    except (ValueError, TypeError) as error:
        raise ValueError(f"Column {name!r} must hold real numbers: {error}.") from error
    if np.isinf(numbers).any():
        raise ValueError(f"Column {name!r} contains infinity. Use NaN for a missing value.")
    return pd.Series(numbers)


def _as_categories(name: str, values: pd.Series) -> pd.Series:
    """Levels are compared as text, with 1.0 as 1: NaN turns a column of integers into floats."""
    is_declared = isinstance(values.dtype, pd.CategoricalDtype)
    try:
        codes, found = (
            (values.cat.codes, values.cat.categories) if is_declared else values.factorize()
        )
    except TypeError as error:
        raise TypeError(f"Column {name!r} must hold text or numbers: {error}.") from error
    texts = [level if isinstance(level, str) else str(level).removesuffix(".0") for level in found]
    levels = list(dict.fromkeys(texts)) if is_declared else sorted(set(texts))
    new_codes = np.append(pd.Index(levels, dtype=object).get_indexer(texts), -1)[codes]
    ordered = is_declared and bool(values.cat.ordered)
    return pd.Series(pd.Categorical.from_codes(new_codes, levels, ordered=ordered))


def _warn_of_unseen(column: Column, values: pd.Series) -> None:
    unseen = values[values.notna() & ~values.isin(column.levels or [])]
    if len(unseen):
        warnings.warn(
            f"Column {column.name!r} has categories that fit did not see, such as "
            f"{unseen.iloc[0]!r}. They count as {column.fill!r}.",
            stacklevel=5,
        )
