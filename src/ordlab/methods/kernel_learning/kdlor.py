"""Kernel discriminant learning for ordinal regression (Sun et al. 2010)."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.linalg.blas import dsyrk
from scipy.optimize import nnls

from ordlab.base import ThresholdClassifier
from ordlab.core.arrays import Floats, Ints
from ordlab.core.checks import check_integer, check_positive
from ordlab.core.cumulative_link import (
    on_whole_scale,
)
from ordlab.core.folds import Fold
from ordlab.core.renamed import stored_as
from ordlab.core.weights import read_weights, take, total_weight, weigh
from ordlab.errors import DivergenceError
from ordlab.methods.kernels.interface import (
    Kernel,
    check_square_memory,
    kernel_product,
    resolve_kernel,
)
from ordlab.methods.kernels.nystroem import draw_landmarks
from ordlab.methods.tuning.candidates import CANDIDATE_ERRORS, Candidate
from ordlab.methods.tuning.path import PathSearch

MOST_EXACT_ROWS = 2000
LANDMARKS = 1000
SCATTER_ROWS = 512  # rows whose kernel values are held at once

# A margin below this share of the largest distance between means is no margin.
LEAST_MARGIN = 1e-8


@dataclass(eq=False, repr=False)
class KDLOR(PathSearch, ThresholdClassifier):
    """Kernel discriminant learning for ordinal regression.

    Finds the direction in the kernel's feature space that minimises the within-grade scatter while
    the grades' means keep their order. The thresholds lie midway between adjacent means.

    Parameters
    ----------
    C : float, default=1.0
        The weight of the margin between adjacent means. It scales the projection and
        the thresholds alike, so it changes no prediction and is not worth tuning.
    kernel : {"rbf", "linear", "perceptron"} or DecomposedKernel, default="rbf"
    gamma : float or "scale", default="scale"
        The "rbf" kernel is exp(-gamma d^2). "scale" is one over the sum of the variances.
    ridge : float, default=1e-6
        Added to the diagonal of the within-grade scatter, as a share of its trace.
    n_landmarks : int, "auto" or None, default="auto"
        Use a low-rank approximation from this many rows, with no n x n matrix. None is exact.
        "auto" is exact up to 2,000 rows, and above that takes 1,000 landmarks.
    classes : array-like, optional
        Like `order`, but the columns of `predict_proba` run from the lowest grade to the highest.
    random_state : int, RandomState or None, default=0
        Seeds the choice of landmarks.
    order : array-like, optional
        The whole scale, lowest grade first. `classes_` and the columns of `predict_proba` are
        then sorted, as scikit-learn's tools assume, and `grades_` holds the scale.
    class_weight : "balanced", dict or list, optional
        Multiplies the weights of each grade's rows. A dict is keyed by label, a list by rank.
    calibration : {"lazy", "fit"}, default="lazy"
        When to calibrate the probabilities: on first use, or within `fit`, which then keeps no
        copy of the training rows. The probabilities are the same either way.

    Attributes
    ----------
    kernel_ : callable
    basis_ : ndarray
        The training rows, or the landmarks.
    dual_coef_ : ndarray
        The projection of x is `kernel_(x, basis_) @ dual_coef_`.
    means_ : ndarray
        The mean projection of each grade that training saw.
    thresholds_ : ndarray of shape (n_classes - 1,)
        A threshold is infinite if no training row lies on one side of it.

    Examples
    --------
    >>> from ordlab import KDLOR
    >>> X, y = [[row / 10] for row in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> KDLOR().fit(X, y).predict([[0.2], [1.5], [2.8]])
    array([1, 2, 5])
    """

    C: float = 1.0
    _: KW_ONLY
    kernel: Any = "rbf"
    gamma: float | str = "scale"
    ridge: float = 1e-06
    n_landmarks: int | str | None = "auto"
    classes: Any = None
    random_state: Any = 0
    order: Any = None
    class_weight: Any = None
    calibration: str = "lazy"

    dual_coef_ = stored_as("weights_", "The coefficient of each row of `basis_`.")
    _path_parameters = ("C", "ridge")  # their values share the means and the scatter matrix
    _parallel_folds = False

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn the projection and its thresholds."""
        X, ranks, weights = self._check_weighted(X, y, sample_weight)
        self._solve(self._summarise(*weights.present(X, ranks)), len(self.grades_))
        self._plan_calibration(X.copy(), ranks, weights)
        return self

    def _project(self, X: Floats) -> Floats:
        return kernel_product(self.kernel_, X, self.basis_, self.dual_coef_)

    def _step_scores(self, X: Floats) -> Floats:
        # The projection's own scale differs from fold to fold, which would upset calibration.
        span = np.ptp(self.means_) or 1.0
        return super()._step_scores(X) / span

    def _summarise(self, X: Floats, ranks: Ints, weights: Floats | None) -> "Moments":
        count: Any = self.n_landmarks
        if count == "auto":
            count = None if len(X) <= MOST_EXACT_ROWS else LANDMARKS
        if count is None:
            self.basis_ = X.copy()
        else:
            check_integer('n_landmarks, unless it is "auto" or None,', count)
            self.basis_ = draw_landmarks(X, count, self.random_state)
        check_square_memory(len(self.basis_), 2, f"Set n_landmarks={LANDMARKS}.")
        self.kernel_ = resolve_kernel(self.kernel, self.gamma, X, ranks, weights)
        moments = _moments(self.kernel_, X, ranks, self.basis_, weights)
        if count is None and weights is not None:
            moments.repeats = weights
        return moments

    def _solve(self, moments: "Moments", n_classes: int) -> None:
        check_positive("C", self.C)
        check_positive("ridge", self.ridge)
        self.dual_coef_ = self.C * _direction(moments, self.ridge)
        self.means_ = moments.means @ self.dual_coef_
        midpoints = np.sort(self.means_[:-1] + self.means_[1:]) / 2
        self.thresholds_ = on_whole_scale(midpoints, moments.ranks, n_classes)

    def _predict_path(
        self, data: Floats, ranks: Ints, fold: Fold, weights: Floats | None, path: list[Candidate]
    ) -> list[Ints | Exception]:
        train, held = fold
        given = read_weights(weights, self.class_weight, ranks[train], list(self.classes))
        moments = self._summarise(*given.present(data[train], ranks[train]))
        results: dict[int, Ints | Exception] = {}
        solutions = {}
        for index, candidate in enumerate(path):
            self.C, self.ridge = candidate["C"], candidate["ridge"]
            try:
                self._solve(moments, len(self.classes))
                solutions[index] = self.dual_coef_, self.thresholds_
            except CANDIDATE_ERRORS as error:
                results[index] = error
        if solutions:
            directions = np.column_stack([direction for direction, _ in solutions.values()])
            latents = kernel_product(self.kernel_, data[held], self.basis_, directions)
            for latent, (index, (_, thresholds)) in zip(latents.T, solutions.items(), strict=True):
                results[index] = np.searchsorted(thresholds, latent)
        return [results[index] for index in range(len(path))]


@dataclass
class Moments:
    """The grade means and within-grade scatter of the kernel values at the landmarks."""

    ranks: Ints
    means: Floats
    scatter: Floats  # only the upper triangle is filled
    repeats: Floats | None = None  # how many equal landmarks each one stands for


def _moments(
    kernel: Kernel, X: Floats, ranks: Ints, landmarks: Floats, weights: Floats | None = None
) -> Moments:
    seen = np.unique(ranks)
    means = np.zeros((len(seen), len(landmarks)))
    scatter = np.zeros((len(landmarks), len(landmarks)), order="F")
    total = total_weight(weights, len(X))
    for mean, rank in zip(means, seen, strict=True):
        rows, done = np.flatnonzero(ranks == rank), 0.0
        for start in range(0, len(rows), SCATTER_ROWS):
            block = rows[start : start + SCATTER_ROWS]
            values, block_weights = kernel(X[block], landmarks), take(weights, block)
            block_mean = np.average(values, axis=0, weights=block_weights)
            values -= block_mean
            values = weigh(values, None if block_weights is None else np.sqrt(block_weights))
            # Chan's update: one more row carries the scatter between this block and the earlier.
            size = total_weight(block_weights, len(block))
            shift, share = block_mean - mean, size / (done + size)
            values = np.vstack([values, np.sqrt(done * share) * shift])
            scatter = dsyrk(1 / total, values.T, beta=1.0, c=scatter, overwrite_c=True)
            mean += share * shift
            done += size
    if not np.isfinite(np.trace(scatter)):
        raise ValueError("X is too large for its kernel to be computed. Standardise it.")
    return Moments(seen, means, scatter)


def _direction(moments: Moments, ridge: float) -> Floats:
    """Minimise b'Hb - rho subject to b'(m_(k+1) - m_k) >= rho, where H is scatter plus ridge.

    With the differences between means as the columns of D, the dual minimises a'D'H^-1 Da over
    weights a that sum to one, and b = H^-1 Da / 2.
    """
    if moments.repeats is not None:
        # Equal landmarks share a coefficient, which weakens the ridge as scaling one of them does.
        roots = np.sqrt(moments.repeats)
        scatter = moments.scatter * np.outer(roots, roots)
        return roots * _direction(Moments(moments.ranks, moments.means * roots, scatter), ridge)
    differences = np.diff(moments.means, axis=0).T
    # The second term matters only if the grades have no scatter, as with one row each.
    size = max(np.trace(moments.scatter), 1e-12 * np.vdot(differences, differences))
    if size == 0:
        return np.zeros(len(differences))
    H = moments.scatter.copy(order="F")
    H[np.diag_indices_from(H)] += ridge * size
    try:
        root = cholesky(H, overwrite_a=True, check_finite=False)
    except np.linalg.LinAlgError:
        raise DivergenceError(f"ridge={ridge} is too small for this kernel. Raise it.") from None
    whitened = solve_triangular(root, differences, trans="T", check_finite=False)
    return np.asarray(solve_triangular(root, _shortest_mix(whitened) / 2, check_finite=False))


def _shortest_mix(vectors: Floats) -> Floats:
    """The shortest convex combination of the columns."""
    longest = np.linalg.norm(vectors, axis=0).max() or 1.0
    # Least squares that also pulls the weights' sum towards one has the same minimiser, scaled.
    design = np.vstack([vectors / longest, np.ones(vectors.shape[1])])
    weights = nnls(design, np.r_[np.zeros(len(vectors)), 1.0], maxiter=100 * len(design.T))[0]
    shortest = vectors @ weights / weights.sum()
    if np.linalg.norm(shortest) > LEAST_MARGIN * longest:
        return np.asarray(shortest)
    # No direction orders all the means, and the optimum is zero. Order at least the two ends.
    return np.asarray(vectors.mean(axis=1))
