"""How far the rows of a group repeat each other, and so how much evidence they are."""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import fdtrc
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import scale

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.folds import Split, check_groups
from ordlab.core.weights import as_counts, weigh

# Groups hold near-copies if the variance within them is at most these shares of the table's.
COPIES_INPUT_VARIANCE, COPIES_GRADE_VARIANCE = 0.05, 0.01

SIGNIFICANCE = 0.05  # of the F-test that the rows of a group are alike in grade
MOST_GROUPS = 2_000  # that the regression of the groups' means is fitted to


class Repeats(NamedTuple):
    """What groups mean for a fit. Each array has an entry for each row.

    The last two are None unless the rows of a group are still alike without their near-copies.
    """

    weights: Floats | None  # zero for a near-copy
    originals: Ints  # the row that stands for this one
    discounts: Floats | None = None  # the effective size of the row's group, over its size
    independent: Floats | None = None  # the weights of a sample of that many rows of each group

    @classmethod
    def find(cls, X: Floats, ranks: Ints, weights: Floats | None, labels: Any) -> Self:
        """From the rows' group `labels`, if they have any."""
        check_groups(labels, len(X))
        originals = np.arange(len(X))
        if labels is None:
            return cls(as_counts(weights), originals)
        mass = np.ones(len(X)) if weights is None else weights
        rows = np.flatnonzero(mass)
        groups = np.unique(np.asarray(labels)[rows], return_inverse=True)[1]
        originals[rows] = rows[_originals(X[rows], ranks[rows], groups)]
        if not (kept := originals[rows] == rows).all():
            n_copies = np.bincount(originals, minlength=len(X))
            weights = np.bincount(originals, mass, len(X)) / np.maximum(n_copies, 1)
            rows, groups = rows[kept], groups[kept]
        weights = as_counts(weights)
        if not _are_alike(ranks[rows], groups):
            return cls(weights, originals)
        sizes = _effective_sizes(X[rows], ranks[rows], groups)
        discounts, is_sampled = np.ones(len(X)), np.zeros(len(X))
        discounts[rows] = (sizes / np.bincount(groups))[groups]
        is_sampled[rows] = _random_places(groups) < np.rint(sizes)[groups]
        return cls(weights, originals, discounts, weigh(is_sampled, weights))

    @property
    def evidence(self) -> Floats | None:
        """The weights in units of independent rows."""
        return self.weights if self.discounts is None else weigh(self.discounts, self.weights)

    def discounted(self, split: Split) -> Split:
        """The split with its weights in units of independent rows."""
        if self.discounts is None:
            return split
        return split._replace(
            train_weights=weigh(self.discounts[split.train], split.train_weights),
            held_weights=weigh(self.discounts[split.held], split.held_weights),
        )


def _originals(X: Floats, ranks: Ints, groups: Ints) -> Ints:
    """Each row's own number, or that of its group's first row if the group holds near-copies."""
    _, first, sizes = np.unique(groups, return_index=True, return_counts=True)
    rows, freedom = np.arange(len(X)), sizes - 1
    close = _squares_within(X, groups) <= COPIES_INPUT_VARIANCE * freedom
    # Judged together, since where equal inputs are graded afresh some groups agree by chance.
    if _squares_within(ranks, groups)[close].sum() > COPIES_GRADE_VARIANCE * freedom[close].sum():
        return rows
    originals = np.where(close[groups], first[groups], rows)
    return np.where(np.isin(ranks, ranks[originals]), originals, rows)  # no grade may vanish


def _are_alike(ranks: Ints, groups: Ints) -> bool:
    """By the F-test of a one-way analysis of variance."""
    n_rows, n_groups = len(groups), groups.max() + 1
    if not 1 < n_groups < n_rows:
        return False
    within = max(float(_squares_within(ranks, groups).sum()), 1e-12)
    ratio = (n_rows - 1 - within) / (n_groups - 1) / (within / (n_rows - n_groups))
    return bool(fdtrc(n_groups - 1, n_rows - n_groups, ratio) < SIGNIFICANCE)


def _effective_sizes(X: Floats, ranks: Ints, groups: Ints) -> Floats:
    """The number of independent rows that each group is worth."""
    sizes = np.bincount(groups)
    of_inputs = max(1 - _share_within(X, groups), 0)
    of_noise = _noise_correlation(X, ranks, groups)
    # Moulton's design effect: rows repeat each other as far as both their inputs and noise do.
    between = sizes / (1 + (sizes - 1) * of_inputs * of_noise)
    # But what differs in both is new evidence, however large the group.
    within = 1 + (sizes - 1) * (1 - of_inputs) * (1 - of_noise)
    return np.asarray(np.maximum(between, within))


def _noise_correlation(X: Floats, ranks: Ints, groups: Ints) -> float:
    """The intraclass correlation of the grades, less what a linear regression explains."""
    sizes = np.bincount(groups)
    some = slice(None, None, -(-len(sizes) // MOST_GROUPS))
    inputs = np.column_stack([_means(column, groups)[some] for column in X.T])
    ridge = RidgeCV(np.logspace(-1, 5, 13)).fit(scale(inputs), _means(ranks, groups)[some])
    own = _share_within(ranks, groups) * ranks.var(ddof=1)
    shared = -ridge.best_score_ - own * np.mean(1 / sizes[some])  # from the leave-one-out error
    return float(shared / (shared + own)) if shared > 0 else 0.0


def _means(values: Array, groups: Ints) -> Floats:
    return np.asarray(np.bincount(groups, values) / np.bincount(groups))


def _squares_within(values: Array, groups: Ints) -> Floats:
    """Each group's sum of squares about its mean, averaged over the standardised columns."""
    columns = [column for column in values.reshape(len(groups), -1).T if np.ptp(column)]
    squares = np.zeros(groups.max() + 1)
    for column in columns:
        residuals = column - _means(column, groups)[groups]
        squares += np.bincount(groups, residuals**2) / column.var(ddof=1) / len(columns)
    return squares


def _share_within(values: Array, groups: Ints) -> float:
    """The variance within groups, as a share of the table's."""
    return float(_squares_within(values, groups).sum() / (len(groups) - groups.max() - 1))


def _random_places(groups: Ints) -> Ints:
    """Numbers the rows of each group from zero, in a shuffled order that is always the same."""
    order = np.lexsort([np.random.RandomState(0).permutation(len(groups)), groups])
    return np.asarray(np.argsort(order) - np.searchsorted(groups[order], groups))
