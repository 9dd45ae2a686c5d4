"""An ensemble of several families, weighted by their errors on held-out folds."""

from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state

from ordlab.base import OrdinalClassifier
from ordlab.core.arrays import Floats
from ordlab.core.checks import check_choice, check_integer
from ordlab.core.folds import make_folds
from ordlab.core.probability import exceeds
from ordlab.methods.ensemble.members import EFFORTS, USUAL_WARP, fit_member, held_rows, line_up
from ordlab.methods.ensemble.warp import Warp
from ordlab.methods.ensemble.weights import choose_weights

CHUNK_ROWS = 20_000


class AutoOrdinal(OrdinalClassifier):
    """A weighted mean of several families' P(y > k), predicting the median grade.

    The members are two Gaussian processes with learnt kernels, a forest, boosted trees,
    proportional odds and, on smaller tables, SVORIM and MSOKL. Each is fitted from scratch in
    every fold, and the held-out predictions both calibrate and weight it. Columns need no scaling.

    Parameters
    ----------
    effort : {"quick", "normal", "thorough"}, default="normal"
        Each level doubles the trees, the rows that kernels are learnt on, and the size of
        table up to which SVORIM and MSOKL take part.
    cv : int, default=5
        Number of folds.
    n_jobs : int, optional
        Threads to fit the folds with. The result does not depend on it.
    classes : array-like, optional
        The whole scale, lowest grade first.
    random_state : int, RandomState or None, default=0
        Seeds the folds and the members.

    Attributes
    ----------
    weights_ : dict
        The weight of each member, by name. They sum to one.

    Examples
    --------
    >>> X, y = [[value] for value in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> model = AutoOrdinal().fit(X, y)
    >>> model.predict([[3], [15], [28]])
    array([1, 2, 5])
    >>> round(sum(model.weights_.values()), 6)
    1.0
    """

    def __init__(
        self,
        effort: str = "normal",
        *,
        cv: int = 5,
        n_jobs: int | None = None,
        classes: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.effort = effort
        self.cv = cv
        self.n_jobs = n_jobs
        self.classes = classes
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit and weight the members. Rows with equal `groups` stay in one fold."""
        check_choice("effort", self.effort, EFFORTS)
        check_integer("cv", self.cv, least=2)
        X, ranks = self._check_training(X, y)
        random, scale = check_random_state(self.random_state), np.arange(len(self.classes_))
        folds = make_folds(ranks, self.cv, random, groups)
        targets = exceeds(ranks[held_rows(folds)], len(scale))

        self.warp_ = Warp.learn(X)
        members, errors = {}, []
        for name, candidate in line_up(self.effort, self.warp_(X, USUAL_WARP)).items():
            candidate.estimator.set_params(classes=scale)
            rows = self.warp_(X, candidate.warp)
            members[name], held_out = fit_member(candidate, rows, ranks, folds, random, self.n_jobs)
            errors.append(held_out - targets)
        self.weights_ = dict(zip(members, choose_weights(np.array(errors)).tolist(), strict=True))
        self.members_ = {name: members[name] for name in members if self.weights_[name] > 0}
        return self

    def _exceedance(self, X: Floats) -> Floats:
        total = np.zeros((len(X), len(self.classes_) - 1))
        for start in range(0, len(X), CHUNK_ROWS):
            rows = slice(start, start + CHUNK_ROWS)
            for name, member in self.members_.items():
                total[rows] += self.weights_[name] * member.exceedance(
                    self.warp_(X[rows], member.warp)
                )
        return total
