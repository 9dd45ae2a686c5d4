"""Probabilities for a method that gives only scores, from the scores of held-out folds."""

import threading
import warnings
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from scipy.special import expit
from sklearn.base import clone

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.folds import (
    MANY_CASES,
    Split,
    check_groups,
    equal_rows,
    fold_inputs,
    make_folds,
    make_splits,
)
from ordlab.core.weights import Weights, take, weight_argument
from ordlab.errors import DivergenceError

CALIBRATION_FOLDS = 3

# A table with fewer distinct rows cannot spare a third of them.
FEW_DISTINCT_ROWS = 30


@dataclass(eq=False)
class Calibration:
    """The sigmoids that turn scores into probabilities, or the data to fit them from."""

    pending: tuple[Any, Floats, Ints, Floats | None] | None
    slope: float = 1.0
    offsets: Floats | float = 0.0
    groups: Array | None = None  # of the pending rows

    @property
    def lock(self) -> threading.Lock:
        """Held while the sigmoids are fitted, so that threads share one fit."""
        return _LOCKS.setdefault(self, threading.Lock())

    def apply(self, scores: Floats) -> Floats:
        return np.asarray(expit(self.slope * scores + self.offsets))


# Kept apart from their calibrations, since a lock cannot be pickled.
_LOCKS: WeakKeyDictionary[Calibration, threading.Lock] = WeakKeyDictionary()


def held_out_scores(
    template: Any, X: Floats, ranks: Ints, weights: Floats | None, groups: Any
) -> Floats:
    """Each row's step scores from a clone of `template` that has not seen it, or else NaN."""
    scores = np.full((len(ranks), len(template.classes) - 1), np.nan)
    for split in _splits(X, ranks, weights, groups):
        X_train, X_held = fold_inputs(template, X, split.fold)
        options = weight_argument(split.train_weights)
        try:
            model = _seeded(template).fit(X_train, ranks[split.train], **options)
        except DivergenceError:
            continue
        scores[split.held] = model.step_scores(X_held)
    return scores


def _splits(X: Floats, ranks: Ints, weights: Floats | None, groups: Any) -> list[Split]:
    """Equal rows stay in one fold, as a row of weight two does, except in a frequency table."""
    check_groups(groups, len(ranks))
    mass = np.ones(len(ranks)) if weights is None else weights
    used = np.flatnonzero(mass)
    if groups is None:
        groups = equal_rows(X)
        n_distinct = len(np.unique(groups[used]))
        if 1 < n_distinct < min(FEW_DISTINCT_ROWS, mass.sum() / MANY_CASES):
            if weights is not None:
                counts = Weights(weights, None, weights)
                return make_splits(CALIBRATION_FOLDS, _deal, X, ranks, None, counts)
            warnings.warn(
                f"X has only {n_distinct} distinct rows, too few to calibrate on, so the "
                "probabilities may be far off. If its rows are separate cases, fit again and call "
                "calibrate(groups=range(len(X))), or give their counts as sample_weight.",
                stacklevel=2,
            )
    folds = make_folds(ranks[used], CALIBRATION_FOLDS, 0, np.asarray(groups)[used], mass[used])
    return [Split(used[train], used[held], take(weights, used[train])) for train, held in folds]


def _deal(ranks: Ints, groups: Any) -> list[tuple[Ints, Ints]]:
    return make_folds(ranks, CALIBRATION_FOLDS, 0, groups)


def _seeded(template: Any) -> Any:
    """A clone whose fit is the same whenever, and in whichever process, it happens."""
    seeds = {
        name: 0
        for name, value in template.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    }
    return clone(template).set_params(**seeds)
