"""Finding the column of a data frame that an estimator of numbers cannot use."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np


def is_frame(X: Any) -> bool:
    return hasattr(X, "iloc") and X.ndim == 2


def unusable_column(X: Any) -> str | None:
    """What is wrong with the first column of a frame that is not all numbers, if there is one."""
    if not is_frame(X):
        return None
    for name, values in X.items():
        if values.dtype.kind in "mM":
            return f"Column {name!r} holds dates or times"
        if values.isna().any():
            return f"Column {name!r} has missing values (NaN)"
        if values.dtype.kind == "O":
            try:
                np.asarray(values, dtype=float)
            except (ValueError, TypeError):
                return f"Column {name!r} holds text or categories"
    return None


@contextmanager
def naming_the_column(estimator: Any, X: Any) -> Iterator[None]:
    """If checking X fails because of text or missing values, name the column and the remedy."""
    try:
        yield
    except (ValueError, TypeError) as error:
        fault = unusable_column(X)
        if fault is None or "feature names" in str(error).lower():
            raise
        name = type(estimator).__name__
        raise ValueError(
            f"{fault}, but {name} needs numbers there. To encode text, categories and missing "
            f"values, fit make_pipeline(ordlab.TableEncoder(), {name}(...))."
        ) from error
