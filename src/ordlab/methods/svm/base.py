"""What the three support vector estimators share: fitting, the path over C, and the search."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.utils import Tags

from ordlab.base import ScoringClassifier
from ordlab.core.arrays import Floats, Ints
from ordlab.core.checks import check_integer, check_positive, check_weights
from ordlab.core.folds import Fold
from ordlab.methods.kernels.interface import kernel_product, resolve_kernel
from ordlab.methods.search import POINT_FAULTS, Outcome, Point
from ordlab.methods.svm.machine import MOST_EXACT_ROWS, Fit, Machine
from ordlab.methods.svm.rows import Rows


class SupportVectorOrdinal(ScoringClassifier):
    """Base class. A subclass says how its thresholds are coupled (see `dual.py`)."""

    _coupling: ClassVar[int]

    def __init__(
        self,
        C: float = 1.0,
        *,
        kernel: Any = "rbf",
        gamma: float | str = "scale",
        class_weight: Any = None,
        n_landmarks: int | str | None = "auto",
        tol: float = 1e-3,
        max_iter: int = 1000,
        classes: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.class_weight = class_weight
        self.n_landmarks = n_landmarks
        self.tol = tol
        self.max_iter = max_iter
        self.classes = classes
        self.random_state = random_state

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

    def project(self, X: Any) -> Floats:
        """The latent score of each row. Its grade is the number of `thresholds_` below it."""
        return self._project(self._check_rows(X))

    def _project(self, X: Floats) -> Floats:
        if self.kernel_ is None or self.basis_ is None:
            return np.asarray(X @ self.weights_)
        return kernel_product(self.kernel_, X, self.basis_, self.weights_)

    def _step_scores(self, X: Floats) -> Floats:
        return np.asarray(self._project(X)[:, None] - self.thresholds_)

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

    def _grade_weights(self, scale: list[Any], ranks: Ints, weights: Floats) -> Floats:
        """`class_weight` as one number for each grade of the scale."""
        given = self.class_weight
        if given is None:
            return np.ones(len(scale))
        if isinstance(given, str) and given == "balanced":
            totals = np.bincount(ranks, weights, len(scale))
            share = totals.sum() / np.count_nonzero(totals)
            return np.asarray(share / np.where(totals > 0, totals, share))
        if isinstance(given, Mapping):
            if unknown := [label for label in given if label not in scale]:
                raise ValueError(f"class_weight names {unknown}, which the scale {scale} lacks.")
            given = [given.get(label, 1.0) for label in scale]
        if np.shape(given) != (len(scale),):
            raise ValueError(
                f'class_weight must be "balanced", a dict or a list of {len(scale)} numbers, '
                f"got {given!r}."
            )
        for weight in given:
            check_positive("Each class_weight", weight, or_zero=True)
        return np.array(given, dtype=float)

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

    def _keep(self, machine: Machine, fit: Fit) -> None:
        basis, weights = machine.space.basis, fit.coefficients
        if self._precomputed:
            weights = np.zeros(self.n_features_in_)
            weights[machine.rows] = fit.coefficients
        elif basis is not None:
            basis, weights = basis[weights != 0], weights[weights != 0]
        self.kernel_, self.basis_, self.weights_ = machine.kernel, basis, weights
        self.thresholds_, self.n_iter_ = fit.thresholds, fit.n_iter

    def cross_predict_grid(
        self, X: Floats, ranks: Ints, points: list[Point], folds: list[Fold], n_jobs: int | None
    ) -> list[Outcome]:
        """The search's shortcut: points that differ only in C share a matrix and a path."""
        Cs = [point.get("C", self.C) for point in points]
        paths, outcomes = _sort_into_paths(points, Cs)
        X, ranks, folds = _used_part(X, ranks, folds, self._precomputed)
        data = Rows(X, self._precomputed)
        if not self._precomputed and len(paths) > 1 and len(X) <= MOST_EXACT_ROWS:
            data.share_distances()

        def predict(path: list[int], fold: Fold) -> Outcome:
            model = clone(self).set_params(**clone(points[path[0]], safe=False))
            outcome: Outcome = model._predict_fold(data, ranks, fold, [Cs[index] for index in path])
            return outcome

        jobs = (delayed(predict)(path, fold) for path in paths for fold in folds)
        results = iter(Parallel(n_jobs, prefer="threads")(jobs))
        for path in paths:
            by_fold = [next(results) for _ in folds]
            errors = [result for result in by_fold if isinstance(result, Exception)]
            for position, index in enumerate(path):
                outcomes[index] = errors[0] if errors else [each[position] for each in by_fold]
        return [outcomes[index] for index in range(len(points))]

    def _predict_fold(self, data: Rows, ranks: Ints, fold: Fold, Cs: list[float]) -> Outcome:
        """The held-out rows' ranks for each of `Cs`."""
        train, held = fold
        scale, ranks = list(self.classes), ranks[train]
        try:
            self._check_parameters()
            weights = self._grade_weights(scale, ranks, np.ones(len(train)))[ranks]
            _check_two_grades(ranks, weights)
            machine = self._machine(data, train, ranks, weights)
            fits = self._fits(machine, Cs, len(scale))
        except POINT_FAULTS as error:
            return error
        scores = machine.space.scores(held, np.column_stack([fit.coefficients for fit in fits]))
        return [fit.thresholds.searchsorted(each) for fit, each in zip(fits, scores.T, strict=True)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self._precomputed
        return tags


def _check_two_grades(ranks: Ints, weights: Floats) -> None:
    if len(np.unique(ranks[weights > 0])) < 2:
        raise ValueError("The weights leave only one class; at least two grades are needed.")


def _fit_together(
    models: Sequence[SupportVectorOrdinal], X: Any, y: Any, sample_weight: Any
) -> None:
    """Fit estimators that differ only in C."""
    for model in models:
        model._check_parameters()
        inputs, ranks = model._check_training(X, y)
    first, scale = models[0], models[0].classes_.tolist()
    weights = check_weights(sample_weight, len(ranks))
    grade_weights = first._grade_weights(scale, ranks, weights)
    costs = weights * grade_weights[ranks]
    _check_two_grades(ranks, costs)
    data = Rows(inputs, first._precomputed)
    machine = first._machine(data, np.arange(len(ranks)), ranks, costs)
    fits = first._fits(machine, [model.C for model in models], len(scale))
    for model, fit in zip(models, fits, strict=True):
        model._keep(machine, fit)
        # The grades' weights shape the score, but its probabilities are those of the real rows.
        model._defer_calibration(
            inputs, ranks, weights, class_weight=grade_weights, n_landmarks=machine.n_landmarks
        )


def _sort_into_paths(
    points: list[Point], Cs: list[Any]
) -> tuple[list[list[int]], dict[int, Outcome]]:
    """The numbers of the points that differ only in C, and the errors of those with a bad C."""
    paths: dict[tuple[Any, ...], list[int]] = {}
    errors: dict[int, Outcome] = {}
    for index, point in enumerate(points):
        try:
            check_positive("C", Cs[index])
        except ValueError as error:
            errors[index] = error
            continue
        # A grid hands the same objects to all its points, and they need not be hashable.
        key = tuple((name, id(value)) for name, value in point.items() if name != "C")
        paths.setdefault(key, []).append(index)
    return list(paths.values()), errors


def _used_part(
    X: Floats, ranks: Ints, folds: list[Fold], precomputed: bool
) -> tuple[Floats, Ints, list[Fold]]:
    """Drop the rows that are in no fold, and number the others anew."""
    used = np.unique(np.concatenate([rows for fold in folds for rows in fold]))
    if len(used) == len(X):
        return X, ranks, folds
    folds = [(used.searchsorted(train), used.searchsorted(held)) for train, held in folds]
    return X[np.ix_(used, used)] if precomputed else X[used], ranks[used], folds
