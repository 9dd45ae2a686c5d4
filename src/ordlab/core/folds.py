"""Cross-validation folds that tolerate rare grades."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from ordlab.core.arrays import Floats, Ints

Fold = tuple[Ints, Ints]


def make_folds(
    ranks: Ints,
    n_folds: int,
    random_state: Any = 0,
    groups: Any = None,
    weights: Floats | None = None,
) -> list[Fold]:
    """Return (train, held-out) row numbers, stratified by grade.

    Rows, or whole groups, are sorted by their mean rank and dealt out like cards, which also
    works for a grade with fewer rows than folds. A fold that would be empty, or would leave
    a single grade to train on, is left out, so the list can be shorter than `n_folds`.
    """
    if groups is not None and len(groups) != len(ranks):
        raise ValueError(f"groups has {len(groups)} entries for {len(ranks)} rows.")
    unit = np.arange(len(ranks)) if groups is None else np.unique(groups, return_inverse=True)[1]
    weights = np.ones(len(ranks)) if weights is None else weights
    mean_rank = np.bincount(unit, weights * ranks) / np.bincount(unit, weights)
    shuffled = check_random_state(random_state).permutation(len(mean_rank))
    dealing_order = shuffled[np.argsort(mean_rank[shuffled], kind="stable")]
    fold_of_row = (np.argsort(dealing_order) % n_folds)[unit]
    folds = [
        (np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold))
        for fold in range(n_folds)
    ]
    return [(train, held) for train, held in folds if len(held) and len(set(ranks[train])) > 1]
