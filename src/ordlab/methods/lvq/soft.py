"""Prototypes and a metric, trained on the ordinal likelihood."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_random_state

from ordlab.base import OrdinalClassifier
from ordlab.core.arrays import Floats, Ints
from ordlab.core.checks import check_integer, check_positive, check_weights
from ordlab.core.folds import (
    Split,
    check_folding,
    make_splits,
    subsample_folds,
    warn_if_groups_are_weights,
)
from ordlab.core.probability import exceeds
from ordlab.core.progress import steps
from ordlab.core.weights import as_counts
from ordlab.methods.lvq.likelihood import Mixture, Problem
from ordlab.methods.rank_normal import Warp

ALPHAS = (100.0, 25.0, 6.0, 1.5, 0.4, 0.1, 0.025)
COUNTS = (1, 3, 8, 20)
FALLBACK = (1, 25.0)  # for a table too small for folds
SEARCH_ROWS = 10_000
STRENGTH = 0.5  # of the rank-normal transform
CHUNK_ROWS = 20_000


class Trial(NamedTuple):
    per_grade: int
    alpha: float
    score: float = np.inf  # the held-out ranked probability score
    fold: tuple[Problem, Mixture] | None = None  # the one that did best


@dataclass(eq=False, repr=False)
class SoftOLVQ(ClassNamePrefixFeaturesOutMixin, TransformerMixin, OrdinalClassifier):
    """Soft ordinal LVQ, which is ordlab's own and not the paper's. It predicts the median grade.

    Each prototype has a grade, and a responsibility for each row: the softmax of the negative
    squared distances under a learnt metric. P(y > k) sums the responsibilities of the prototypes
    above k, and L-BFGS minimises its log loss. Columns need no scaling: they are standardised, and
    a partial rank-normal transform reduces their skew.

    Parameters
    ----------
    prototypes_per_class : int, optional
        The maximum number of prototypes per grade. A grade gets one for every ten of its rows. By
        default 1, 3, 8 or 20, whichever does best on held-out folds.
    alpha : float, optional
        Strength of the penalty that keeps the model near its initial values. By default it is
        chosen on held-out folds, from 100 down to 0.025.
    n_directions : int, default=3
        The metric has a scale for each column, and this many directions that mix them.
    max_iter : int, default=30
        The maximum number of iterations of L-BFGS at each strength of the penalty.
    cv : int, splitter or list of (train, test), default=3
        The folds. A number gives that many stratified folds, from at most 10,000 rows.
    classes : array-like, optional
        Like `order`, but the columns of `predict_proba` run from the lowest grade to the highest.
    random_state : int, RandomState or None, default=0
        Seeds the folds and the initialisation.
    order : array-like, optional
        The whole scale, lowest grade first. `classes_` and the columns of `predict_proba` are
        then sorted, as scikit-learn's tools assume, and `grades_` holds the scale.
    class_weight : "balanced", dict or list, optional
        Multiplies the weights of each grade's rows. A dict is keyed by label, a list by rank.

    Attributes
    ----------
    prototypes_ : ndarray of shape (n_prototypes, n_features)
        In the units of `X`, sorted by grade.
    prototype_labels_, prototype_ranks_ : ndarray of shape (n_prototypes,)
        The grade of each prototype, as a label and as a position in `grades_`.
    prototypes_per_class_ : int
    alpha_ : float
        The values that were used.
    n_iter_ : int
        The iteration limit of the final fit, summed over its regularisation path.

    Examples
    --------
    >>> from ordlab import SoftOLVQ
    >>> X, y = [[value, value % 2] for value in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> SoftOLVQ().fit(X, y).predict([[2, 0], [15, 1], [28, 0]])
    array([1, 2, 5])
    """

    prototypes_per_class: int | None = None
    _: KW_ONLY
    alpha: float | None = None
    n_directions: int = 3
    max_iter: int = 30
    cv: Any = 3
    classes: Any = None
    random_state: Any = 0
    order: Any = None
    class_weight: Any = None

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        """Tune what is unset, then fit. Rows with equal `groups` stay in one fold."""
        self._check_parameters()
        warn_if_groups_are_weights(groups)
        X, ranks, given = self._check_weighted(X, y, sample_weight)
        random, counts = check_random_state(self.random_state), as_counts(given.total)
        seed = int(random.randint(2**31 - 1))
        self._warp = Warp.learn(X, counts)
        rows = self._warp(X, STRENGTH)
        given = given._replace(total=counts)

        splits = []
        if self.alpha is None or self.prototypes_per_class is None:
            assign_folds = partial(
                subsample_folds, n_folds=self.cv, random_state=random, max_rows=SEARCH_ROWS
            )
            splits = make_splits(self.cv, X, ranks, groups, given, assign_folds)
        best = self._choose(rows, ranks, splits, seed)
        self.prototypes_per_class_, self.alpha_ = best.per_grade, best.alpha
        rows, ranks, weights = given.present(rows, ranks)
        problem = self._problem(rows, ranks, weights, best.per_grade, seed)
        alphas, mixture = _alphas_down_to(best.alpha), problem.start
        if best.fold is not None and len(rows) > SEARCH_ROWS:
            # Going on from a fold is quicker, and keeps the optimum that the search has judged.
            sample, found = best.fold
            if np.isin(problem.prototype_ranks, sample.prototype_ranks).all():
                problem = replace(sample, X=rows, ranks=ranks, weights=problem.weights)
                alphas, mixture = [best.alpha] * 2, found
        *_, mixture = problem.path(alphas, self.max_iter, mixture)
        self._parts, self.n_iter_ = tuple(mixture), len(alphas) * self.max_iter
        self.prototypes_ = self._warp.undo(mixture.prototypes, STRENGTH)
        self.prototype_ranks_ = problem.prototype_ranks
        self.prototype_labels_ = self.grades_[self.prototype_ranks_]
        return self

    def transform(self, X: Any) -> Floats:
        """Map rows to the space in which the learnt distance is Euclidean.

        The first columns are the `n_directions`, and the rest are X's own, each with its scale.
        """
        rows, mixture = self._warp(self._check_rows(X), STRENGTH), self._mixture
        return np.hstack([rows @ mixture.directions.T, rows * np.exp(mixture.log_scales)])

    def apply(self, X: Any) -> Ints:
        """For each row, the position in `prototypes_` of the most responsible prototype."""
        return np.concatenate([part.argmax(axis=0) for part in self._shares(self._check_rows(X))])

    @property
    def lambda_(self) -> Floats:
        """The relevance matrix of the standardised columns, with a trace of one."""
        mixture = self._mixture
        matrix = mixture.directions.T @ mixture.directions
        np.fill_diagonal(matrix, matrix.diagonal() + mixture.squared_scales)
        matrix /= matrix.trace()
        return matrix

    @property
    def _mixture(self) -> Mixture:
        return Mixture(*self._parts)

    @property
    def _n_features_out(self) -> int:
        return sum(self._mixture.directions.shape)

    def _check_parameters(self) -> None:
        if self.prototypes_per_class is not None:
            check_integer("prototypes_per_class", self.prototypes_per_class)
        if self.alpha is not None:
            check_positive("alpha", self.alpha)
        check_integer("n_directions", self.n_directions)
        check_integer("max_iter", self.max_iter)
        check_folding(self.cv)

    def _problem(self, X: Floats, ranks: Ints, weights: Any, count: int, seed: int) -> Problem:
        weights = check_weights(weights, len(X))
        return Problem.of(X, ranks, weights, len(self.grades_), count, self.n_directions, seed)

    def _choose(self, X: Floats, ranks: Ints, splits: list[Split], seed: int) -> Trial:
        """Add prototypes, and for each number weaken the penalty, while the held-out RPS falls."""
        best = Trial(self.prototypes_per_class or FALLBACK[0], self.alpha or FALLBACK[1])
        counts = COUNTS if self.prototypes_per_class is None else [self.prototypes_per_class]
        with steps(len(counts)) as advance:
            for count in counts if splits else ():
                lowest = np.inf
                for trial in self._trials(X, ranks, splits, count, seed):
                    if self.alpha in (None, trial.alpha) and trial.score < best.score:
                        best = trial
                    if self.alpha is None and trial.score > 1.01 * lowest:
                        break
                    lowest = min(lowest, trial.score)
                advance()
                if best.per_grade != count:
                    break
        return best

    def _trials(
        self, X: Floats, ranks: Ints, splits: list[Split], count: int, seed: int
    ) -> Iterator[Trial]:
        """One for each alpha, fitted only when it is asked for."""
        n_grades, alphas = len(self.grades_), _alphas_down_to(self.alpha or ALPHAS[-1])
        problems = [
            self._problem(X[split.train], ranks[split.train], split.train_weights, count, seed)
            for split in splits
        ]
        paths = zip(*(each.path(alphas, self.max_iter) for each in problems), strict=True)
        for alpha, mixtures in zip(alphas, paths, strict=True):
            folds = list(zip(problems, mixtures, strict=True))
            scores, sizes = [], []
            for (problem, mixture), split in zip(folds, splits, strict=True):
                errors = _above(mixture.shares(X[split.held]), problem.prototype_ranks, n_grades)
                errors -= exceeds(ranks[split.held], n_grades)
                weights = check_weights(split.held_weights, len(split.held))
                scores.append(np.average((errors**2).sum(axis=1), weights=weights))
                sizes.append(weights.sum())
            score = float(np.average(scores, weights=sizes))
            yield Trial(count, alpha, score, folds[int(np.argmin(scores))])

    def _shares(self, X: Floats) -> Iterator[Floats]:
        for start in range(0, len(X), CHUNK_ROWS):
            yield self._mixture.shares(self._warp(X[start : start + CHUNK_ROWS], STRENGTH))

    def _exceedance(self, X: Floats) -> Floats:
        ranks, n_grades = self.prototype_ranks_, len(self.grades_)
        return np.minimum(np.vstack([_above(part, ranks, n_grades) for part in self._shares(X)]), 1)


def _above(shares: Floats, prototype_ranks: Ints, n_grades: int) -> Floats:
    """Each row's P(y > k): the sum of its shares in the prototypes above k."""
    return shares.T @ exceeds(prototype_ranks, n_grades)


def _alphas_down_to(last: float) -> list[float]:
    return [*(alpha for alpha in ALPHAS if alpha > last), last]
