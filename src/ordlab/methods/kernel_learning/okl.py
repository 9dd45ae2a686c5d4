"""Ordinal kernel learning: SVORIM on a learnt kernel (Perez-Ortiz et al. 2014)."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from ordlab.base import ThresholdClassifier
from ordlab.core.arrays import Floats
from ordlab.core.checks import check_choice, check_positive
from ordlab.core.renamed import stored_as
from ordlab.core.weights import take
from ordlab.methods.kernel_learning.learner import KernelLearner
from ordlab.methods.kernels.decomposed import DecomposedKernel
from ordlab.methods.kernels.interface import LearntKernel, kernel_product
from ordlab.methods.svm.estimators import SVORIM

C_GRID = [10.0**power for power in range(-3, 4)]
SEARCH_ROWS = 1000
VARIANCE_ROWS = 500


@dataclass(eq=False, repr=False)
class OrdinalKernelLearning(KernelLearner, ThresholdClassifier):
    """Base class of `UOKL` and `MSOKL`."""

    C: float | None = None
    _: KW_ONLY
    rescale: bool = True
    start: float | None = None
    max_iter: int = 15
    approximate: bool | str = "auto"
    n_landmarks: int | str | None = "auto"
    cv: Any = 5
    n_jobs: int | None = None
    classes: Any = None
    random_state: Any = 0
    order: Any = None
    class_weight: Any = None
    calibration: str = "lazy"
    scoring: Any = None

    dual_coef_ = stored_as("weights_", "The coefficient of each row of `basis_`.")

    def fit(
        self,
        X: Any,
        y: Any,
        groups: Any = None,
        learnt_kernel: DecomposedKernel | None = None,
        sample_weight: Any = None,
    ) -> Self:
        """Learn the kernel, choose C, and fit SVORIM.

        Rows with equal `groups` stay in one fold. For `learnt_kernel`, see `make_kernel`.
        """
        if self.C is not None:
            check_positive("C", self.C)
        check_choice("rescale", self.rescale, (True, False))
        X, ranks, weights = self._check_weighted(X, y, sample_weight)
        self._learn_kernel(X, ranks, weights, learnt_kernel)
        kernel = self.kernel_.freeze()
        rows, _, row_weights = weights.present(X, ranks)
        self.scale_ = _missing_scale(kernel, rows, row_weights) if self.rescale else 1.0
        # Multiplying C has the same effect as multiplying the kernel.
        costs = {self.scale_ * C: C for C in (C_GRID if self.C is None else [self.C])}
        machine = SVORIM(
            kernel=kernel,
            n_landmarks=self.n_landmarks,
            random_state=self.random_state,
        )
        search = self._search(machine, {"C": list(costs)}, SEARCH_ROWS, X, ranks, groups, weights)
        best = search.best_estimator_
        self.C_, self.thresholds_ = float(costs[best.C]), best.thresholds_
        self.basis_, self.dual_coef_ = best.basis_, best.dual_coef_
        self._plan_calibration(X.copy(), ranks, weights, groups, C=self.C_)
        return self

    def _project(self, X: Floats) -> Floats:
        return kernel_product(self.kernel_.freeze(), X, self.basis_, self.dual_coef_)


class MSOKL(OrdinalKernelLearning):
    """Multi-scale ordinal kernel learning: SVORIM on a `DecomposedKernel`.

    Each threshold gets a Gaussian kernel with one width per column, so a column can
    matter at one threshold and be ignored at another.

    Parameters
    ----------
    C : float, optional
        SVORIM's regularisation parameter. By default the best of 0.001, 0.01, ..., 1000 by
        cross-validated mean absolute error, on at most 1,000 rows.
    rescale : bool, default=True
        Widths can grow until the kernel is so nearly constant that no C of the grid fits
        anything. If its variance in feature space is under 0.1, multiply it by the power of ten
        that lifts it above. False follows the paper to the letter.
    start, max_iter, approximate
        How the kernel is learnt: see `DecomposedKernel`.
    n_landmarks : int, "auto" or None, default="auto"
        The size of the Nystroem approximation, as in `SVORIM`.
    cv : int, splitter or list of (train, test), default=5
        The folds of the search for C.
    n_jobs : int, optional
        The number of threads for the search. The result does not depend on it.
    classes : array-like, optional
        Like `order`, but the columns of `predict_proba` run from the lowest grade to the highest.
    random_state : int, RandomState or None, default=0
        Seeds the folds, and the mini-batches and landmarks of a large table.
    order : array-like, optional
        The whole scale, lowest grade first. `classes_` and the columns of `predict_proba` are
        then sorted, as scikit-learn's tools assume, and `grades_` holds the scale.
    class_weight : "balanced", dict or list, optional
        Multiplies the weights of each grade's rows. A dict is keyed by label, a list by rank.
    calibration : {"lazy", "fit"}, default="lazy"
        When to calibrate the probabilities: on first use, or within `fit`, which then keeps no
        copy of the training rows. The probabilities are the same either way.
    scoring : str or callable, optional
        What the search for C maximises, as in `OrdinalSearchCV`. By default it minimises the MAE.

    Attributes
    ----------
    kernel_ : DecomposedKernel
        The learnt kernel, with its `widths_`, `kernel_weights_` and `alignments_`.
    kernel_weights_ : ndarray of shape (n_classes,)
        Each kernel's share: one for each threshold, then that of the grades themselves.
    C_ : float
    scale_ : float
        The factor from `rescale`, usually one. SVORIM's own cost is `scale_ * C_`.
    thresholds_, basis_, dual_coef_ : ndarray
        As in `SVORIM`.

    Examples
    --------
    >>> from ordlab import MSOKL
    >>> X, y = [[row / 10, row % 2] for row in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> model = MSOKL().fit(X, y)
    >>> model.predict([[0.2, 0], [1.5, 1], [2.8, 0]])
    array([1, 2, 5])
    >>> model.kernel_.widths_.shape
    (3, 2)
    """


class UOKL(OrdinalKernelLearning):
    """Uni-scale ordinal kernel learning: `MSOKL` with a single width for each kernel.

    The parameters and attributes are those of `MSOKL`.

    Examples
    --------
    >>> from ordlab import UOKL
    >>> X, y = [[row / 10] for row in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> UOKL().fit(X, y).predict([[0.2], [1.5], [2.8]])
    array([1, 2, 5])
    """

    _multiscale = False


def _missing_scale(kernel: LearntKernel, X: Floats, weights: Floats | None) -> float:
    """The power of ten that brings the rows' variance in feature space between 0.1 and 1."""
    sample = slice(None, None, -(-len(X) // VARIANCE_ROWS))
    rows, weights = X[sample], take(weights, sample)
    pairs = None if weights is None else np.outer(weights, weights)
    variance = kernel.diagonal(rows).mean() - np.average(kernel(rows, rows), weights=pairs)
    return 10.0 ** int(-np.log10(variance)) if variance > 1e-12 else 1.0
