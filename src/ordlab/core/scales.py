"""Where a scale comes from: `order=`, `classes=`, a Categorical, or the labels themselves."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ordlab.core.arrays import Array
from ordlab.core.labels import (
    check_scale,
    declared_order,
    is_sorted,
    sorted_scale,
    warn_if_unsorted,
)
from ordlab.core.recoding import follow_classes, follow_order


class Stated(NamedTuple):
    """A scale that an estimator was given."""

    grades: Array
    is_order: bool  # given as `order`, which sorts the columns, and not as `classes`


class Graded:
    """An estimator that takes a scale. The defaults serve those that lack an attribute."""

    classes: Any = None
    order: Any = None

    def stated_scale(self) -> Stated | None:
        """The scale in `order` or `classes`, checked."""
        if self.order is None:
            if self.classes is None:
                return None
            return Stated(check_scale(self.classes, "classes"), is_order=False)
        if self.classes is not None:
            raise ValueError("State the scale with order= or with classes=, not with both.")
        return Stated(check_scale(self.order, "order"), is_order=True)

    def expect_ranks(self, n_grades: int) -> None:
        """Replace the stated scale by the ranks 0..K-1."""
        self.classes, self.order = np.arange(n_grades), None


def graded_parts(estimator: Any) -> list[Graded]:
    """The estimators that take a scale: this one, and those in its parameters at any depth."""
    nested = estimator.get_params().values() if hasattr(estimator, "get_params") else ()
    return [part for part in (estimator, *nested) if isinstance(part, Graded)]


def stated_scales(estimator: Any) -> list[Stated]:
    return [scale for part in graded_parts(estimator) if (scale := part.stated_scale())]


def read_scale(y: Any, labels: Array, stated: Stated | None) -> tuple[Array, Array]:
    """`grades_` and `classes_`, from `y` as it was given and its checked `labels`."""
    if stated is not None and stated.is_order:
        if isinstance(y, np.ndarray):
            return follow_order(labels, stated.grades)
        return stated.grades, np.sort(stated.grades)
    scale = declared_order(y) if stated is None else stated.grades
    if scale is not None:
        if stated is None:
            warn_if_unsorted(scale)
        scale = follow_classes(labels, scale)
        return scale, scale
    # A few whole numbers always pass the check, which would take a tenth of a small fit's time.
    if labels.dtype.kind != "i" or 2 * len(np.unique(labels)) > len(labels):
        _check_discrete(labels)
    scale = sorted_scale(labels, "order=[...]")
    return scale, scale


def _check_discrete(labels: Array) -> None:
    # Imported here, since the metrics use this module and have no need of scikit-learn.
    from sklearn.utils.multiclass import check_classification_targets

    try:
        check_classification_targets(labels)
    except ValueError as error:
        raise ValueError(f"{error} If y holds grades, list them in order=[...].") from None


def naming_scale(class_weight: Any, stated: Stated | None, grades: Array) -> list[Any]:
    """The labels that key a dict of class weights: the stated ones, even if y holds codes."""
    if stated is not None and isinstance(class_weight, Mapping):
        names: list[Any] = stated.grades.tolist()
        if set(class_weight) <= set(names):
            return names
    return list(grades.tolist())


def scoring_scale(estimator: Any, y: Any, labels: Array) -> Array:
    """The scale on which to score a fitted estimator, widened by grades that only `y` has."""
    final, classes = _final_estimator(estimator), np.asarray(estimator.classes_)
    known = np.asarray(getattr(final, "grades_", classes))
    covering = [
        scale.grades
        for scale in stated_scales(estimator)
        if set(known.tolist()) <= set(scale.grades.tolist())
    ]
    if covering and not isinstance(final, Graded):  # as in a VotingClassifier of our estimators
        known = covering[0]
    declared = declared_order(y)
    if declared is not None and (not covering or follows(known, declared)):
        return declared
    if not is_sorted(known) or (covering and set(labels.tolist()) <= set(known.tolist())):
        return known
    return sorted_scale(np.concatenate([known, labels]), "scorer.with_labels([...])")


def follows(part: Array, whole: Array) -> bool:
    """Whether all grades of `part` are on the scale `whole`, and in its order."""
    grades = part.tolist()
    return bool([grade for grade in whole.tolist() if grade in grades] == grades)


def _final_estimator(estimator: Any) -> Any:
    """What predicts for a Pipeline or a scikit-learn search."""
    if hasattr(estimator, "steps") and not isinstance(estimator, Graded):
        return _final_estimator(estimator.steps[-1][1])
    if hasattr(estimator, "best_estimator_") and not isinstance(estimator, Graded):
        return _final_estimator(estimator.best_estimator_)
    return estimator
