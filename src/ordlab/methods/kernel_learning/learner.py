"""What the classifiers that learn a `DecomposedKernel` of their own share."""

from typing import Any

import numpy as np

from ordlab.base import ScoringClassifier
from ordlab.core.arrays import Floats, Ints
from ordlab.methods.kernels.decomposed import DecomposedKernel
from ordlab.methods.search import OrdinalSearchCV


class KernelLearner(ScoringClassifier):
    """Base class. A subclass's `fit` calls `_learn_kernel`, and then `_search`."""

    _multiscale = True

    start: float | None
    max_iter: int
    approximate: bool | str
    cv: int
    n_jobs: int | None
    random_state: Any

    def make_kernel(self) -> DecomposedKernel:
        """The unfitted kernel that `fit` would learn.

        Once fitted to the same rows it can be passed to `fit` as `learnt_kernel`, which saves
        learning it again.
        """
        return DecomposedKernel(
            multiscale=self._multiscale,
            start=self.start,
            max_iter=self.max_iter,
            approximate=self.approximate,
            classes=self.classes,
            random_state=self.random_state,
        )

    def _learn_kernel(self, X: Floats, ranks: Ints, learnt: DecomposedKernel | None) -> None:
        kernel = self.make_kernel().set_params(classes=np.arange(len(self.classes_)))
        self.n_iter_ = self.max_iter  # the ascent has no test of convergence
        if learnt is None:
            self.kernel_ = kernel.fit(X, ranks)
            return
        if not isinstance(learnt, DecomposedKernel) or not hasattr(learnt, "weights_"):
            raise ValueError(f"learnt_kernel must be a fitted DecomposedKernel, got {learnt!r}.")
        if learnt.widths_.shape != (shape := (len(self.classes_), X.shape[1])):
            raise ValueError(
                f"learnt_kernel has (grades, columns) = {learnt.widths_.shape}, "
                f"but the data have {shape}."
            )
        self.kernel_ = kernel.with_learnt(learnt.widths_, learnt.weights_, learnt.alignments_)

    def _search(
        self, model: Any, grid: Any, max_rows: int, X: Floats, ranks: Ints, groups: Any
    ) -> OrdinalSearchCV:
        """Tune and fit the model that works on top of the kernel."""
        search = OrdinalSearchCV(
            model,
            grid,
            cv=self.cv,
            max_rows=max_rows,
            n_jobs=self.n_jobs,
            classes=np.arange(len(self.classes_)),
            random_state=self.random_state,
        )
        return search.fit(X, ranks, groups)
