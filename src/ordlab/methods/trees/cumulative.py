"""Gradient boosting of the cumulative probabilities, with early stopping across folds."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed
from scipy.special import expit
from sklearn.utils import check_random_state

from ordlab.core.arrays import Floats, Ints
from ordlab.core.checks import check_integer, check_positive, check_weights
from ordlab.core.folds import (
    Fold,
    Split,
    check_folding,
    check_groups,
    held_out,
    make_folds,
    make_splits,
    warn_if_groups_are_weights,
)
from ordlab.core.weights import as_counts
from ordlab.methods.frames import EncodesFrames
from ordlab.methods.trees.arrays import SymmetricTrees
from ordlab.methods.trees.binning import MOST_BINS, Bins
from ordlab.methods.trees.symmetric import Booster, Settings

MOST_DEPTH = 12
LEAST_COLUMNS = 15  # that a level chooses from by default
ENOUGH_HELD_ROWS = 20_000  # after which further folds would cost more time than they gain
ROUNDS_PER_CHECK = 10
ROUNDS_IF_NO_FOLDS = 100  # a little under where early stopping ends on a typical table


@dataclass(eq=False, repr=False)
class CumulativeBoosting(EncodesFrames):
    """Histogram gradient boosting of each P(y > k), predicting the median grade.

    The loss is the logistic loss summed over all thresholds. The trees are symmetric, search their
    cuts, and hold a value for each threshold in each leaf, so the odds need not be proportional.
    One model is boosted in each fold until their held-out loss stops falling, and their log-odds
    are averaged. A data frame may have text, Categoricals and missing values.

    Parameters
    ----------
    n_estimators : int, default=1000
        The most trees in each fold.
    learning_rate : float, default=0.1
        Shrinkage: the fraction of each Newton step that is taken.
    max_depth : int, default=4
        Depth of the trees, at most 12.
    max_features : float, optional
        The fraction of the columns that each level of a tree chooses from. By default a quarter,
        but at least 15 columns.
    max_bins : int, default=64
        The most quantile bins of a column, from 2 to 256.
    split_noise : float, default=1.0
        The standard deviation of the noise that is added to each cut's score. It varies the trees
        where the data hardly prefer one cut to another. With 0 the best cut is taken.
    cv : int, splitter, list of (train, test) or None, default=5
        The folds. A number gives that many stratified folds, of which only as many are fitted as
        hold out 20,000 rows, or groups if there are any. None fits `n_estimators` trees to all
        rows, without early stopping.
    n_iter_no_change : int, default=50
        Boosting stops once the held-out loss has not fallen for this many rounds. That is checked
        every ten rounds.
    n_jobs : int, optional
        The number of threads that fit the folds. The result does not depend on it.
    classes : array-like, optional
        Like `order`, but the columns of `predict_proba` run from the lowest grade to the highest.
    random_state : int, RandomState or None, default=0
        Seeds the folds, the choice of columns and the noise.
    order : array-like, optional
        The whole scale, lowest grade first. `classes_` and the columns of `predict_proba` are
        then sorted, as scikit-learn's tools assume, and `grades_` holds the scale.
    class_weight : "balanced", dict or list, optional
        Multiplies the weights of each grade's rows. A dict is keyed by label, a list by rank.

    Attributes
    ----------
    n_estimators_ : int
        The number of trees that each fold keeps. If it is near `n_estimators`, more may help.
    validation_loss_ : ndarray
        The mean loss of the held-out rows after each round. It is empty without folds.
    trees_ : SymmetricTrees
        The trees of all folds, as arrays.

    Examples
    --------
    >>> X, y = [[value] for value in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> CumulativeBoosting().fit(X, y).predict([[3], [15], [28]])
    array([1, 2, 5])
    """

    n_estimators: int = 1000
    _: KW_ONLY
    learning_rate: float = 0.1
    max_depth: int = 4
    max_features: float | None = None
    max_bins: int = 64
    split_noise: float = 1.0
    cv: Any = 5
    n_iter_no_change: int = 50
    n_jobs: int | None = None
    classes: Any = None
    random_state: Any = 0
    order: Any = None
    class_weight: Any = None

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        """Boost the folds side by side. Rows with equal `groups` stay in one fold."""
        self._check_parameters()
        warn_if_groups_are_weights(groups)
        X, ranks, given = self._check_weighted(X, y, sample_weight)
        check_groups(groups, len(ranks))
        random, total = check_random_state(self.random_state), as_counts(given.total)
        weights = check_weights(total, len(ranks))

        def assign_folds(ranks: Ints, groups: Any) -> list[Fold]:
            folds = make_folds(ranks, self.cv, random, groups)
            # Groups count, not rows: one fold of a few large groups could miss most of the table.
            units = np.arange(len(ranks)) if groups is None else np.asarray(groups)
            n_held = np.cumsum([len(np.unique(units[held])) for _, held in folds])
            return folds[: 1 + np.searchsorted(n_held, ENOUGH_HELD_ROWS)]

        splits = []
        if self.cv is not None:
            splits = make_splits(
                self.cv, X, ranks, groups, given._replace(total=total), assign_folds
            )
        predicted = self._boost(X, ranks, weights, splits, random)
        self.pop_held_out()  # those of an earlier fit
        if splits:
            self._held_out = np.full((len(ranks), len(self.grades_) - 1), np.nan, dtype=np.float32)
            self._held_out[held_out(splits)[0]] = predicted
        return self

    def _fit_splits(
        self, X: Floats, y: Ints, weights: Floats | None, splits: list[Split]
    ) -> Floats:
        """Fit in an ensemble's folds, whose rows may have other weights in each."""
        X, ranks, given = self._check_weighted(X, y, weights)
        random = check_random_state(self.random_state)
        return self._boost(X, ranks, check_weights(given.total, len(ranks)), splits, random)

    def _boost(
        self, X: Floats, ranks: Ints, weights: Floats, splits: list[Split], random: Any
    ) -> Floats:
        """Grow the trees, and return P(y > k) for the held-out rows, fold after fold."""
        present = np.flatnonzero(weights)
        self._seen = np.unique(ranks[present])
        bins, settings = Bins.learn(X, weights, self.max_bins), self._settings(X.shape[1])
        among_seen = np.searchsorted(self._seen, ranks)
        boosters = [
            Booster(bins, among_seen, len(self._seen), split, settings, random.randint(2**31 - 1))
            for split in splits or [Split(present, present[:0], weights[present])]
        ]
        if splits:
            self._boost_until_no_change(boosters)
        else:
            most = self.n_estimators if self.cv is None else ROUNDS_IF_NO_FOLDS
            self.n_estimators_, self.validation_loss_ = min(self.n_estimators, most), np.empty(0)
            boosters[0].grow(self.n_estimators_)
        self.trees_, self._intercepts = self._averaged(boosters)
        log_odds = [np.empty((0, len(self._seen) - 1))]
        for split, booster in zip(splits, boosters, strict=False):
            trees, intercepts = self._averaged([booster])
            log_odds.append(trees.total(X[split.held]) + intercepts)
        return self._on_scale(np.vstack(log_odds))

    def _check_parameters(self) -> None:
        for name in ("n_estimators", "max_depth", "n_iter_no_change"):
            check_integer(name, getattr(self, name))
        check_integer("max_bins", self.max_bins, least=2)
        check_positive("learning_rate", self.learning_rate)
        check_positive("split_noise", self.split_noise, or_zero=True)
        if self.max_features is not None:
            check_positive("max_features", self.max_features)
        if self.cv is not None:
            check_folding(self.cv)
        limits = {
            "learning_rate": 1,
            "max_features": 1,
            "max_depth": MOST_DEPTH,
            "max_bins": MOST_BINS,
        }
        for name, most in limits.items():
            if (value := getattr(self, name)) is not None and value > most:
                raise ValueError(f"{name} must be at most {most}, got {value!r}.")

    def _settings(self, n_columns: int) -> Settings:
        if self.max_features is None:
            n_drawn = max(LEAST_COLUMNS, n_columns // 4)
        else:
            n_drawn = max(1, int(self.max_features * n_columns))
        rate, noise = float(self.learning_rate), float(self.split_noise)
        return Settings(rate, int(self.max_depth), n_drawn, noise)

    def _boost_until_no_change(self, boosters: list[Booster]) -> None:
        """Stop all folds at one round. Each fold's own best round would overfit its held rows."""
        losses, best = np.empty(0), 0
        with Parallel(self.n_jobs, require="sharedmem") as parallel:
            while len(losses) < min(self.n_estimators, best + self.n_iter_no_change):
                n_trees = min(ROUNDS_PER_CHECK, self.n_estimators - len(losses))
                found = parallel(delayed(booster.grow)(n_trees) for booster in boosters)
                losses = np.r_[losses, sum(found)]
                best = 1 + int(losses.argmin())
        self.n_estimators_ = best
        self.validation_loss_ = losses / sum(booster.held.weights.sum() for booster in boosters)

    def _averaged(self, boosters: list[Booster]) -> tuple[SymmetricTrees, Floats]:
        """The trees and intercepts whose sum is the boosters' mean log-odds."""
        kept = [tree for booster in boosters for tree in booster.grown[: self.n_estimators_]]
        columns, cuts, values = map(np.array, zip(*kept, strict=True))
        intercepts = np.mean([booster.intercepts for booster in boosters], axis=0)
        shares = (values / len(boosters)).astype(np.float32)
        return SymmetricTrees(columns, cuts, shares), intercepts

    def _exceedance(self, X: Floats) -> Floats:
        return self._on_scale(self.trees_.total(X) + self._intercepts)

    def _on_scale(self, log_odds: Floats) -> Floats:
        """P(y > k), falling, from the log-odds between the grades that training has seen."""
        falling = -np.sort(-expit(log_odds), axis=1)
        padded = np.pad(falling, ((0, 0), (1, 1)), constant_values=((0, 0), (1, 0)))
        return padded[:, np.searchsorted(self._seen, np.arange(len(self.grades_) - 1), "right")]
