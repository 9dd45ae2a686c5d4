"""From a user's labels to ranks 0..K-1 on an ordered scale."""

import warnings
from typing import Any

import numpy as np

from ordlab.core.arrays import Array, Ints


def declared_order(y: Any) -> Array | None:
    """The categories of an ordered pandas Categorical; None for anything else."""
    if getattr(y, "ndim", 1) == 2 and hasattr(y, "iloc"):
        y = y.iloc[:, 0]
    dtype: Any = getattr(y, "dtype", None)
    return np.asarray(dtype.categories) if getattr(dtype, "ordered", False) else None


def warn_if_unsorted(declared: Array) -> None:
    """An estimator inside an ensemble gets only codes, so this is the one place to say it."""
    import pandas as pd  # loaded already, since y is a Categorical

    if not pd.Index(declared).is_monotonic_increasing:
        warnings.warn(
            f"The order {' < '.join(map(str, declared))} comes from the Categorical y alone. "
            "VotingClassifier, cross_val_predict and other tools recode y in sorted order, which "
            f"loses it without a warning. State it with order={declared.tolist()}.",
            stacklevel=6,
        )


def check_scale(scale: Any, argument: str) -> Array:
    labels = np.array(scale)  # a copy, or the caller could change a fitted model through it
    if labels.ndim != 1 or len(set(labels.tolist())) != len(labels):
        raise ValueError(f"{argument} must list each grade once, lowest first, got {scale!r}.")
    return labels


def sorted_scale(labels: Array, remedy: str) -> Array:
    """Order numbers by value. Text has no order of its own, so say which one is assumed."""
    scale = np.unique(labels)
    if any(isinstance(label, str | bytes) for label in scale.tolist()):
        warnings.warn(
            f"Text labels have no order; assuming {' < '.join(map(str, scale))}. "
            f"State the order with {remedy} or an ordered Categorical.",
            stacklevel=4,
        )
    return scale


def to_ranks(labels: Array, scale: Array) -> Ints:
    rank_of = {label: rank for rank, label in enumerate(scale.tolist())}
    try:
        return np.array([rank_of[label] for label in labels.tolist()], dtype=np.int64)
    except KeyError as error:
        raise ValueError(f"The label {error} is not on the scale {scale.tolist()}.") from None


def is_sorted(labels: Array) -> bool:
    return bool((labels[:-1] < labels[1:]).all())
