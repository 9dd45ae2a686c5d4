"""Cross-validation folds that tolerate rare grades."""

import warnings
from collections.abc import Callable
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from sklearn.model_selection import check_cv
from sklearn.utils import _safe_indexing, check_random_state, get_tags

from ordlab.core.arrays import Floats, Ints
from ordlab.core.checks import check_integer
from ordlab.core.weights import Weights, take

Fold = tuple[Ints, Ints]

# Counts that sum to more than this are assigned to folds several cases at a time.
MOST_COPIES = 1_000_000

# This many cases with equal inputs are unlikely to have all the same grade.
MANY_CASES = 10


class Split(NamedTuple):
    """A fold with the weights of its rows. A row that counts several cases can be on both sides."""

    train: Ints
    held: Ints
    train_weights: Floats | None = None
    held_weights: Floats | None = None

    @property
    def fold(self) -> Fold:
        return self.train, self.held


def make_folds(
    ranks: Ints,
    n_folds: int,
    random_state: Any = 0,
    groups: Any = None,
    weights: Floats | None = None,
) -> list[Fold]:
    """Return (train, held-out) row numbers, stratified by grade.

    Rows, or whole groups, are sorted by their mean rank and assigned to the folds in turn, which
    also works for a grade with fewer rows than folds. A fold that would be empty, or would leave a
    single grade to train on, is left out, so the list can be shorter than `n_folds`.
    """
    check_groups(groups, len(ranks))
    unit = np.arange(len(ranks)) if groups is None else np.unique(groups, return_inverse=True)[1]
    weights = np.ones(len(ranks)) if weights is None else weights
    mean_rank = np.bincount(unit, weights * ranks) / np.bincount(unit, weights)
    shuffled = check_random_state(random_state).permutation(len(mean_rank))
    by_rank = shuffled[np.argsort(mean_rank[shuffled], kind="stable")]
    fold_of_row = (np.argsort(by_rank) % n_folds)[unit]
    folds = [
        (np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold))
        for fold in range(n_folds)
    ]
    return [(train, held) for train, held in folds if len(held) and len(set(ranks[train])) > 1]


def subsample_folds(
    ranks: Ints, n_folds: int, random_state: Any, groups: Any, max_rows: int | None
) -> list[Fold]:
    """`make_folds` on a random sample of at most `max_rows` rows."""
    random = check_random_state(random_state)
    rows = np.sort(random.permutation(len(ranks))[:max_rows])
    folds = make_folds(ranks[rows], n_folds, random, _groups_of(rows, groups))
    return [(rows[train], rows[held]) for train, held in folds]


def _groups_of(rows: Ints, groups: Any) -> Any:
    return None if groups is None else np.asarray(groups)[rows]


def fold_inputs(estimator: Any, X: Any, fold: Fold) -> tuple[Any, Any]:
    """The training and held-out inputs of a fold. A precomputed kernel also loses columns."""
    train, held = fold
    if get_tags(estimator).input_tags.pairwise:
        return X[np.ix_(train, train)], X[np.ix_(held, train)]
    if isinstance(X, np.ndarray):
        return X[train], X[held]
    return _safe_indexing(X, train), _safe_indexing(X, held)  # public, despite its name


def equal_rows(X: Any) -> Ints:
    """A number for each row, which equal rows share."""
    if isinstance(X, np.ndarray) and X.dtype.kind == "f":
        return np.asarray(np.unique(X, axis=0, return_inverse=True)[1].ravel())
    texts = [repr(row) for row in np.asarray(X, dtype=object).tolist()]
    return np.asarray(np.unique(texts, return_inverse=True)[1])


def check_groups(groups: Any, n_rows: int) -> None:
    if groups is not None and len(groups) != n_rows:
        raise ValueError(f"groups has {len(groups)} entries for {n_rows} rows.")


def warn_if_groups_are_weights(groups: Any) -> None:
    """For a `fit` whose third argument is `groups`, where most estimators have `sample_weight`."""
    values = np.asarray(groups)
    if values.dtype.kind == "f" and (values[np.isfinite(values)] % 1).any():
        warnings.warn(
            "groups holds fractions, so it may be meant as weights. It is the third argument of "
            "this fit, and only keeps rows in one fold. Pass weights as sample_weight=..., and "
            "label groups with whole numbers or text.",
            stacklevel=3,
        )


def check_folding(cv: Any) -> None:
    if isinstance(cv, str) or not (hasattr(cv, "split") or np.iterable(cv)):
        check_integer("cv, unless it is a splitter or a list of splits,", cv, least=2)


def make_splits(
    cv: Any,
    X: Any,
    ranks: Ints,
    groups: Any,
    weights: Weights,
    assign_folds: Callable[..., list[Fold]],
) -> list[Split]:
    """The folds that `cv` describes, with their weights. Rows of weight zero are in none of them.

    `cv` is a splitter, a list of splits, or a number. For a number, the folds are those of
    `assign_folds(ranks, groups=groups)`.
    """
    check_groups(groups, len(ranks))
    if not isinstance(cv, Integral):
        return _given_splits(cv, X, ranks, groups, weights.total)
    if weights.total is None:
        return [Split(*fold) for fold in assign_folds(ranks, groups=groups)]
    copies = _copies(X, ranks, weights)
    rows = np.repeat(np.arange(len(ranks)), copies)
    per_copy = weights.total / np.maximum(copies, 1)
    splits = []
    for fold in assign_folds(ranks[rows], groups=_groups_of(rows, groups)):
        (train, in_train), (held, in_held) = (
            np.unique(rows[side], return_counts=True) for side in fold
        )
        splits.append(Split(train, held, in_train * per_copy[train], in_held * per_copy[held]))
    return splits


def _copies(X: Any, ranks: Ints, weights: Weights) -> Ints:
    """The number of copies of each row that are assigned to folds independently.

    Whole numbers count separate cases, which fall into different folds as repeated rows do: with
    all of a cell of a frequency table held out, no model could predict it. With any other weights a
    row stays in one fold, or it would leak into its own test set.
    """
    assert weights.total is not None
    present, counts = weights.total > 0, weights.of_rows
    if counts is None or not _are_counts(X, ranks, counts):
        return present.astype(np.int64)
    return np.asarray(np.ceil(present * counts * min(MOST_COPIES / counts.sum(), 1)), np.int64)


def _are_counts(X: Any, ranks: Ints, weights: Floats) -> bool:
    if (weights % 1).any():
        return False
    present = weights > 0
    ranks, weights = ranks[present], weights[present]
    if len(np.unique(np.c_[ranks, weights], axis=0)) == len(np.unique(ranks)):
        return False  # they follow from the grade alone, as class weights do
    # A survey's weights are large too, but a frequency table lists a row again for each grade.
    return bool(weights.mean() < MANY_CASES or len(set(equal_rows(X)[present])) < 0.9 * len(ranks))


def _given_splits(cv: Any, X: Any, ranks: Ints, groups: Any, weights: Floats | None) -> list[Split]:
    numbers, splits = np.arange(len(ranks)), []
    for fold in check_cv(cv).split(X, ranks, groups):
        train, held = (numbers[np.asarray(side)] for side in fold)
        if weights is not None:
            train, held = train[weights[train] > 0], held[weights[held] > 0]
        if len(held) and len(set(ranks[train])) > 1:
            splits.append(Split(train, held, take(weights, train), take(weights, held)))
    if not splits:
        raise ValueError("cv gives no split with rows to hold out and two grades to train on.")
    return splits


def held_out(splits: list[Split]) -> tuple[Ints, Floats | None]:
    """The held-out rows, fold after fold, and their weights."""
    rows = np.concatenate([np.arange(0), *(split.held for split in splits)])
    weights = [split.held_weights for split in splits if split.held_weights is not None]
    return rows, np.concatenate(weights) if weights else None
