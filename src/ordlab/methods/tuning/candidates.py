"""The estimators that a search tries: the scale that they state, and their copies for ranks."""

from typing import Any

import numpy as np
from sklearn.base import clone

from ordlab.base import OrdinalClassifier
from ordlab.core.arrays import Array
from ordlab.core.labels import to_ranks
from ordlab.core.scales import Graded, Stated, follows, naming_scale
from ordlab.methods.foreign import ForeignClassifier

# One combination of hyperparameter values from the grid.
Candidate = dict[str, Any]

# The errors that rule out one candidate without ending the search.
CANDIDATE_ERRORS = (ValueError, TypeError, ArithmeticError, RuntimeError)


def with_params(estimator: Any, candidate: Candidate) -> Any:
    """A copy with the candidate's parameters. Estimators among them are copied too."""
    return clone(estimator).set_params(**clone(candidate, safe=False))


def shared_scale(own: Stated | None, inner: list[Stated], y: Any) -> Stated | None:
    """The search's own scale, or else one that is stated inside it. They must agree.

    An inner scale 0..K-1 may just mean the ranks, which is what a search fits to.
    """
    named = [scale for scale in (own, *inner) if scale and not _is_ranks(scale)]
    widest = own or max(named or inner, key=lambda scale: len(scale.grades), default=None)
    if widest is None or (widest is own and _is_ranks(own)):
        return widest
    if not named:
        return widest if set(np.ravel(y).tolist()) <= set(widest.grades.tolist()) else None
    for scale in named:
        if not follows(scale.grades, widest.grades):
            raise ValueError(
                f"The search holds two scales, {widest.grades.tolist()} and "
                f"{scale.grades.tolist()}. State the scale once."
            )
    return widest


def _is_ranks(scale: Stated) -> bool:
    return bool(scale.grades.tolist() == list(range(len(scale.grades))))


def for_ranks(model: Any, stated: Stated | None, grades: Array, calibration: str | None) -> Any:
    """Make an unfitted `model`, and all inside it, take ranks in place of the `grades`.

    `calibration` replaces their parameter of that name, unless it is None.
    """
    params = model.get_params()
    for name, value in params.items():
        if name.endswith("class_weight") and isinstance(value, dict):
            scale = np.array(naming_scale(value, stated, grades), dtype=object)
            ranks = to_ranks(np.array(list(value), dtype=object), scale).tolist()
            model.set_params(**{name: dict(zip(ranks, value.values(), strict=True))})
    if not isinstance(model, OrdinalClassifier):
        model = ForeignClassifier(model)
    for part in (model, *params.values()):
        if not isinstance(part, Graded) or hasattr(part, "n_features_in_"):  # fitted, if frozen
            continue
        if part is model or part.stated_scale():
            part.expect_ranks(len(grades))
        if calibration is not None and hasattr(part, "calibration"):
            part.calibration = calibration
    return model
