"""Recovering the scale when a meta-estimator has label-encoded y before it calls `fit`.

`VotingClassifier`, `BaggingClassifier`, `cross_val_predict` and others number the sorted labels
0, 1, ... as `LabelEncoder` does, and may then fit to a part of the rows. Their codes always come
as a NumPy array of integers.
"""

import traceback
import warnings

import numpy as np

from ordlab.core.arrays import Array
from ordlab.core.labels import is_sorted

# Inside these, codes are expected and raise no warning. No result depends on this list.
RECODERS = (
    "sklearn.ensemble.",
    "sklearn.calibration.",
    "sklearn.model_selection._validation._fit_and_predict",
    "mapie.",
)


def follow_order(labels: Array, order: Array) -> tuple[Array, Array]:
    """For `order=`: the scale in terms of `labels`, and the sorted classes. It never guesses."""
    found, codes, highest_code = set(np.unique(labels).tolist()), _codes(order), len(order) - 1
    if not _may_be_codes(labels, order):
        return order, np.sort(order)

    if not found <= set(order.tolist()):
        # Only the highest code shows that the tool saw every grade, so that none has shifted.
        if highest_code not in found:
            raise ValueError(
                f"y holds {sorted(found)}, not the grades {order.tolist()}. If a tool has numbered "
                "the grades, then its rows lack one, and there is no telling which. Leave grades "
                "that never occur out of order=, and use stratified folds."
            )
        if not is_sorted(order) and not _inside_recoder():
            _warn_of_codes(order)
        return codes, np.sort(codes)

    # The labels are grades, but could also be codes. Go on only if that makes no difference.
    if highest_code in found or is_sorted(order) or is_sorted(order[::-1]):
        if np.array_equal(order, codes):
            return order, np.sort(order)
        span = _span(order, found)
        if np.array_equal(span, _span(codes, found)):
            return order, np.sort(span)  # beyond it the two readings name other columns
    raise ValueError(
        f"y holds only {sorted(found)} of the grades {order.tolist()}, and these could also be the "
        "codes by which a tool has replaced other grades. If they are the grades themselves, pass "
        "y as a list or a pandas Series. Inside a tool, use stratified folds or text grades."
    )


def follow_classes(labels: Array, scale: Array) -> Array:
    """For `classes=`: the scale in terms of `labels`, which are codes if they are not on it."""
    if not _may_be_codes(labels, scale) or set(np.unique(labels).tolist()) <= set(scale.tolist()):
        return scale
    _warn_of_codes(scale)
    return _codes(scale)


def _may_be_codes(labels: Array, scale: Array) -> bool:
    return bool(labels.dtype.kind in "iu" and labels.min() >= 0 and labels.max() < len(scale))


def _codes(scale: Array) -> Array:
    return np.argsort(np.argsort(scale))


def _span(scale: Array, found: set[int]) -> Array:
    """The part of the scale from the lowest of the `found` labels to the highest."""
    positions = np.flatnonzero(np.isin(scale, list(found)))
    return scale[positions[0] : positions[-1] + 1]


def _inside_recoder() -> bool:
    return any(
        f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}".startswith(RECODERS)
        for frame, _ in traceback.walk_stack(None)
    )


def _warn_of_codes(scale: Array) -> None:
    warnings.warn(
        f"y holds integer codes, not the classes {scale.tolist()}; reading them as positions "
        f"in the sorted list {np.sort(scale).tolist()}, as scikit-learn's LabelEncoder does. "
        "If they are ranks, fit to the grades themselves.",
        stacklevel=7,
    )
