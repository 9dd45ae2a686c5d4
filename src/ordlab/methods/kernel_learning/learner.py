"""What the classifiers that learn a `DecomposedKernel` of their own share."""

from typing import Any

import numpy as np

from ordlab.base import ScoringClassifier
from ordlab.core.arrays import Floats, Ints
from ordlab.core.weights import Weights, weight_argument
from ordlab.methods.kernels.decomposed import DecomposedKernel
from ordlab.methods.search import OrdinalSearchCV


class KernelLearner(ScoringClassifier):
    """Base class. A subclass's `fit` calls `_learn_kernel`, and then `_search`."""

    _multiscale = True

    start: float | None
    max_iter: int
    approximate: bool | str
    cv: Any
    n_jobs: int | None
    random_state: Any
    scoring: Any

    @property
    def kernel_weights_(self) -> Floats:
        """Each kernel's share of the sum: one for each threshold, then the grades' own."""
        return np.asarray(self.kernel_.kernel_weights_)

    def make_kernel(self) -> DecomposedKernel:
        """The unfitted kernel that `fit` would learn.

        Once fitted to the same rows and weights it can be passed to `fit` as `learnt_kernel`,
        which saves learning it again.
        """
        return DecomposedKernel(
            multiscale=self._multiscale,
            start=self.start,
            max_iter=self.max_iter,
            approximate=self.approximate,
            classes=self.classes,
            order=self.order,
            random_state=self.random_state,
        )

    def _learn_kernel(
        self, X: Floats, ranks: Ints, weights: Weights, learnt: DecomposedKernel | None
    ) -> None:
        kernel = self.make_kernel()
        kernel.expect_ranks(len(self.grades_))
        self.n_iter_ = self.max_iter  # the ascent has no test of convergence
        if learnt is None:
            self.kernel_ = kernel.fit(X, ranks, **weight_argument(weights.total))
            return
        if not isinstance(learnt, DecomposedKernel) or not hasattr(learnt, "kernel_weights_"):
            raise ValueError(f"learnt_kernel must be a fitted DecomposedKernel, got {learnt!r}.")
        if learnt.widths_.shape != (shape := (len(self.grades_), X.shape[1])):
            raise ValueError(
                f"learnt_kernel has (grades, columns) = {learnt.widths_.shape}, "
                f"but the data have {shape}."
            )
        self.kernel_ = kernel.with_learnt(
            learnt.widths_, learnt.kernel_weights_, learnt.alignments_
        )

    def _search(
        self,
        model: Any,
        grid: Any,
        max_rows: int,
        X: Floats,
        ranks: Ints,
        groups: Any,
        weights: Weights,
    ) -> OrdinalSearchCV:
        """Tune and fit the model that works on top of the kernel."""
        search = OrdinalSearchCV(
            model,
            grid,
            cv=self.cv,
            max_rows=max_rows,
            n_jobs=self.n_jobs,
            classes=self.grades_,
            random_state=self.random_state,
            scoring=self.scoring,
            class_weight=weights.of_grades,
        )
        return search.fit(X, self.grades_[ranks], groups, weights.of_rows)
