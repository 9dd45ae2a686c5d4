"""What the three support vector estimators share: fitting, the path over C, and the search."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils import Tags

from ordlab.base import ThresholdClassifier
from ordlab.core.arrays import Floats, Ints
from ordlab.core.checks import check_integer, check_positive, check_weights
from ordlab.core.folds import Fold
from ordlab.core.weights import read_weights
from ordlab.methods.kernels.interface import kernel_product, resolve_kernel
from ordlab.methods.svm.machine import MOST_EXACT_ROWS, Fit, Machine
from ordlab.methods.svm.rows import Rows
from ordlab.methods.tuning.candidates import Candidate
from ordlab.methods.tuning.path import PathSearch


@dataclass(eq=False, repr=False)
class SupportVectorOrdinal(PathSearch, ThresholdClassifier):
    """Base class. A subclass says how its thresholds are coupled (see `dual.py`)."""

    C: float = 1.0
    _: KW_ONLY
    kernel: Any = "rbf"
    gamma: float | str = "scale"
    class_weight: Any = None
    n_landmarks: int | str | None = "auto"
    tol: float = 0.001
    max_iter: int = 1000
    classes: Any = None
    random_state: Any = 0
    order: Any = None
    calibration: str = "lazy"

    _coupling: ClassVar[int]
    _path_parameters = ("C",)  # its values share one kernel matrix, and warm-start each other
    _parallel_folds = True

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to the rows X, or to their kernel matrix if `kernel="precomputed"`.

        `sample_weight` multiplies C row by row: a weight of two equals a repeated row.
        """
        _fit_together([self], X, y, sample_weight)
        return self

    def path(self, X: Any, y: Any, Cs: Sequence[float], sample_weight: Any = None) -> list[Self]:
        """Return one fitted copy of this estimator for each of `Cs`, in their order.

        The copies share one kernel matrix, and each starts from the solution for the next
        smaller C. This estimator is left as it is.
        """
        if np.ndim(Cs) != 1 or len(Cs) == 0:
            raise ValueError(f"Cs must be a list of at least one number, got {Cs!r}.")
        models = [clone(self).set_params(C=C) for C in Cs]
        _fit_together(models, X, y, sample_weight)
        return models

    # Both kinds of coefficient are stored as `weights_`.
    @property
    def coef_(self) -> Floats:
        """The coefficient of each column, for the linear kernel."""
        if self.kernel_ is None or self.basis_ is not None:
            raise AttributeError('coef_ exists only for kernel="linear". See dual_coef_.')
        return self.weights_

    @property
    def dual_coef_(self) -> Floats:
        """The coefficient of each row of `basis_`, or of each training row if precomputed."""
        if self.kernel_ is not None and self.basis_ is None:
            raise AttributeError('kernel="linear" keeps no dual_coef_. See coef_.')
        return self.weights_

    def _project(self, X: Floats) -> Floats:
        if self.kernel_ is None or self.basis_ is None:
            return np.asarray(X @ self.weights_)
        return kernel_product(self.kernel_, X, self.basis_, self.weights_)

    @property
    def _precomputed(self) -> bool:
        return isinstance(self.kernel, str) and self.kernel == "precomputed"

    def _check_parameters(self) -> None:
        check_positive("C", self.C)
        check_positive("tol", self.tol)
        check_integer("max_iter", self.max_iter)
        if self.n_landmarks not in ("auto", None):
            check_integer('n_landmarks, unless it is "auto" or None,', self.n_landmarks, least=2)
            if self._precomputed:
                raise ValueError("n_landmarks cannot be used with a precomputed kernel.")

    def _machine(self, data: Rows, rows: Ints, ranks: Ints, weights: Floats) -> Machine:
        """Learn the kernel on `rows`, which have these `ranks` and `weights`, and merge them."""
        counted = weights > 0
        rows, ranks, weights = rows[counted], ranks[counted], weights[counted]
        distinct, mass = data.merge(rows, ranks, weights)
        if isinstance(self.kernel, str):
            # From the merged rows, "scale" is the same to the last digit in any order of rows.
            rows, ranks, weights = distinct, mass.argmax(axis=1), mass.sum(axis=1)
        kernel = None
        if not self._precomputed:
            kernel = resolve_kernel(self.kernel, self.gamma, data.X[rows], ranks, weights)
        return Machine(data, distinct, mass, kernel, self.n_landmarks, self.random_state)

    def _fits(self, machine: Machine, Cs: Sequence[float], n_classes: int) -> list[Fit]:
        rising = sorted(set(map(float, Cs)))
        fits = machine.fits(rising, self._coupling, n_classes, float(self.tol), self.max_iter)
        fit_of = dict(zip(rising, fits, strict=True))
        return [fit_of[float(C)] for C in Cs]

    def _store(self, machine: Machine, fit: Fit) -> None:
        basis, weights = machine.space.basis, fit.coefficients
        if self._precomputed:
            weights = np.zeros(self.n_features_in_)
            weights[machine.rows] = fit.coefficients
        elif basis is not None:
            basis, weights = basis[weights != 0], weights[weights != 0]
        self.kernel_, self.basis_ = machine.kernel, basis
        self.weights_: Floats = weights
        self.thresholds_, self.n_iter_ = fit.thresholds, fit.n_iter

    def _prepare_search(
        self, X: Floats, ranks: Ints, folds: list[Fold], n_paths: int
    ) -> tuple[Rows, Ints, list[Fold]]:
        used = np.unique(np.concatenate([rows for fold in folds for rows in fold]))
        if len(used) < len(X):  # drop the rows that are in no fold, and renumber the others
            folds = [(used.searchsorted(train), used.searchsorted(held)) for train, held in folds]
            X, ranks = X[np.ix_(used, used)] if self._precomputed else X[used], ranks[used]
        data = Rows(X, self._precomputed)
        if not self._precomputed and n_paths > 1 and len(X) <= MOST_EXACT_ROWS:
            data.share_distances()
        return data, ranks, folds

    def _predict_path(
        self, data: Rows, ranks: Ints, fold: Fold, weights: Floats | None, path: list[Candidate]
    ) -> list[Ints]:
        self._check_parameters()
        train, held = fold
        scale, ranks = list(self.classes), ranks[train]
        total = read_weights(weights, self.class_weight, ranks, scale).total
        machine = self._machine(data, train, ranks, check_weights(total, len(train)))
        fits = self._fits(machine, [candidate["C"] for candidate in path], len(scale))
        scores = machine.space.scores(held, np.column_stack([fit.coefficients for fit in fits]))
        return [fit.thresholds.searchsorted(each) for fit, each in zip(fits, scores.T, strict=True)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self._precomputed
        # scikit-learn's yardstick is three blobs that no straight line puts in order, and for a
        # precomputed kernel it takes the linear one.
        tags.classifier_tags.poor_score = self.kernel in ("linear", "precomputed")
        return tags


def _fit_together(
    models: Sequence[SupportVectorOrdinal], X: Any, y: Any, sample_weight: Any
) -> None:
    """Fit estimators that differ only in C."""
    for model in models:
        model._check_parameters()
        inputs, ranks, weights = model._check_weighted(X, y, sample_weight)
    first, costs = models[0], check_weights(weights.total, len(ranks))
    data = Rows(inputs, first._precomputed)
    machine = first._machine(data, np.arange(len(ranks)), ranks, costs)
    fits = first._fits(machine, [model.C for model in models], len(first.grades_))
    kept = inputs.copy()
    for model, fit in zip(models, fits, strict=True):
        model._store(machine, fit)
        model._plan_calibration(kept, ranks, weights, n_landmarks=machine.n_landmarks)
