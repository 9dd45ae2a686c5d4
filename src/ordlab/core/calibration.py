"""Platt scaling: probabilities for a method that gives only scores, from out-of-fold scores."""

import threading
import warnings
from dataclasses import dataclass
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from scipy.special import expit
from sklearn.base import clone

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.cross_validation import out_of_fold
from ordlab.core.folds import MANY_CASES, Split, check_groups, equal_rows, make_folds, make_splits
from ordlab.core.weights import Weights, take

CALIBRATION_FOLDS = 3

# With fewer distinct rows than this, holding out a third of them ruins the fit.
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
    """Each row's threshold scores from a clone of `template` that has not seen it, or else NaN."""
    splits = _splits(X, ranks, weights, groups)
    return out_of_fold(_seeded(template), "step_scores", X, ranks, splits)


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
                assign_folds = partial(make_folds, n_folds=CALIBRATION_FOLDS)
                return make_splits(CALIBRATION_FOLDS, X, ranks, None, counts, assign_folds)
            warnings.warn(
                f"X has only {n_distinct} distinct rows, too few to calibrate on, so the "
                "probabilities may be far off. If its rows are separate cases, fit again and call "
                "calibrate(groups=range(len(X))), or give their counts as sample_weight.",
                stacklevel=2,
            )
    folds = make_folds(ranks[used], CALIBRATION_FOLDS, 0, np.asarray(groups)[used], mass[used])
    return [Split(used[train], used[held], take(weights, used[train])) for train, held in folds]


def _seeded(template: Any) -> Any:
    """A clone whose fit is the same whenever, and in whichever process, it happens."""
    seeds = {
        name: 0
        for name, value in template.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    }
    return clone(template).set_params(**seeds)
