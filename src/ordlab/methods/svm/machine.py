"""From weighted, graded rows and a kernel to scores and thresholds, for any number of C."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from ordlab.core.arrays import Floats, Ints
from ordlab.core.cumulative_link import on_whole_scale
from ordlab.errors import DivergenceError
from ordlab.methods.kernels.interface import NamedKernel, check_square_memory, kernel_product
from ordlab.methods.kernels.nystroem import nystroem_map
from ordlab.methods.svm.dual import build_dual
from ordlab.methods.svm.gram import DenseGram, FeatureGram
from ordlab.methods.svm.path import solve_path
from ordlab.methods.svm.rows import AnyKernel, Rows

MOST_EXACT_ROWS = 6000
AUTO_LANDMARKS = 1000
LEAST_AUTO_LANDMARKS = 100

# Very long tables get fewer landmarks, to keep the features within 800 MB.
MOST_FEATURE_ENTRIES = 10**8


def landmarks_for(n_landmarks: Any, n_distinct_rows: int) -> int | None:
    """Resolve the parameter `n_landmarks`. None means the exact kernel."""
    if n_landmarks != "auto":
        return None if n_landmarks is None else int(n_landmarks)
    if n_distinct_rows <= MOST_EXACT_ROWS:
        return None
    affordable = MOST_FEATURE_ENTRIES // n_distinct_rows
    return min(AUTO_LANDMARKS, max(affordable, LEAST_AUTO_LANDMARKS))


class ExactSpace:
    """The kernel's own feature space: a score is a sum over the training rows."""

    def __init__(self, data: Rows, rows: Ints, kernel: AnyKernel) -> None:
        remedy = "Set n_landmarks for a low-rank fit." if kernel else "Use fewer rows."
        check_square_memory(len(rows), 2, remedy)  # Newton's method may copy the whole matrix
        self.data, self.rows, self.kernel = data, rows, kernel
        self.gram = DenseGram(data.kernel_values(kernel, rows, rows))
        _check_finite(self.gram.matrix.diagonal())
        self.basis = None if kernel is None else data.X[rows]

    def expand(self, beta: Floats) -> tuple[Floats, float]:
        """The coefficients of the basis, and by how much their score exceeds the solver's."""
        return beta, float(self.gram.anchor @ beta)

    def scores(self, rows: Ints, coefficients: Floats) -> Floats:
        return self.data.kernel_values(self.kernel, rows, self.rows) @ coefficients


class LowRankSpace:
    """Nystroem features: a score is a sum over the landmarks."""

    def __init__(self, data: Rows, rows: Ints, kernel: Any, size: int, random_state: Any) -> None:
        size = min(size, len(rows))
        # The features and one copy of them, counted in squares, and the eigenvectors' share.
        check_square_memory(size, 2 * len(rows) // size + 2, "Use fewer landmarks or rows.")
        self.data, self.kernel = data, kernel
        self.map = nystroem_map(kernel, data.X[rows], size, random_state)
        self.gram = FeatureGram(self.map(data.X[rows]))
        self.basis = self.map.landmarks

    def expand(self, beta: Floats) -> tuple[Floats, float]:
        direction = beta @ self.gram.features
        return self.map.projection @ direction, float(self.map.offset @ direction)

    def scores(self, rows: Ints, coefficients: Floats) -> Floats:
        return kernel_product(self.kernel, self.data.X[rows], self.basis, coefficients)


class LinearSpace:
    """The linear kernel's features are the columns, which is exact at any number of rows."""

    def __init__(self, data: Rows, rows: Ints) -> None:
        self.data, self.mean = data, data.X[rows].mean(axis=0)
        self.gram = FeatureGram(data.X[rows] - self.mean)
        _check_finite(np.einsum("ij,ij->i", self.gram.features, self.gram.features))
        self.basis = None

    def expand(self, beta: Floats) -> tuple[Floats, float]:
        direction = beta @ self.gram.features
        return direction, float(self.mean @ direction)

    def scores(self, rows: Ints, coefficients: Floats) -> Floats:
        return self.data.X[rows] @ coefficients


def _check_finite(lengths: Floats) -> None:
    if not np.isfinite(lengths).all():
        raise ValueError("The kernel overflows on values as large as these. Standardise X.")


@dataclass
class Fit:
    """The result for one C."""

    coefficients: Floats
    thresholds: Floats
    n_iter: int


class Machine:
    """One training set under one kernel. `mass[i, k]` is the weight of `rows[i]` in grade k."""

    def __init__(
        self,
        data: Rows,
        rows: Ints,
        mass: Floats,
        kernel: AnyKernel,
        n_landmarks: Any,
        random_state: Any,
    ) -> None:
        self.kernel, self.rows, self.mass = kernel, rows, mass
        self.n_landmarks = None if kernel is None else landmarks_for(n_landmarks, len(rows))
        self.space: ExactSpace | LowRankSpace | LinearSpace
        if isinstance(kernel, NamedKernel) and kernel.name == "linear":
            self.space = LinearSpace(data, rows)
        elif self.n_landmarks is None:
            self.space = ExactSpace(data, rows, kernel)
        else:
            self.space = LowRankSpace(data, rows, kernel, self.n_landmarks, random_state)

    def fits(
        self, Cs: Sequence[float], coupling: int, n_classes: int, tol: float, max_iter: int
    ) -> Iterator[Fit]:
        """Fit each of the rising `Cs`."""
        grades = np.flatnonzero(self.mass.any(axis=0))
        dual = build_dual(self.mass[:, grades], np.diff(grades), coupling)
        solutions = solve_path(dual, self.space.gram, Cs, tol, max_iter)
        for C, solution in zip(Cs, solutions, strict=True):
            if not np.isfinite(solution.latent).all():
                raise DivergenceError(f"The solver overflowed at C={C}. Lower C or the weights.")
            if not solution.converged:
                warnings.warn(
                    f"The solver did not reach tol={tol} in max_iter={max_iter} iterations at "
                    f"C={C}. Standardise X, lower C, or raise max_iter.",
                    ConvergenceWarning,
                    stacklevel=2,
                )
            coefficients, shift = self.space.expand(solution.beta)
            # The optimum is ordered, but a solution may miss that by the tolerance.
            thresholds = on_whole_scale(np.sort(solution.thresholds) + shift, grades, n_classes)
            yield Fit(coefficients, thresholds, solution.n_iter)
