"""Fitting a Gaussian process that thresholds cut into grades, and the member made of one."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.linalg import cholesky, inv, solve_triangular
from sklearn.utils import check_random_state

from ordlab.base import ThresholdClassifier
from ordlab.core.arrays import Floats, Ints
from ordlab.core.cumulative_link import on_whole_scale
from ordlab.core.weights import take
from ordlab.methods.ensemble.evidence import Hyperparameters, learn_hyperparameters
from ordlab.methods.ensemble.propagation import Sites, exact_posterior, low_rank_posterior
from ordlab.methods.kernels.interface import kernel_product

SWEEPS = 4
MOST_ROWS = 20_000
# Up to this many rows per landmark the exact posterior costs no more than the low-rank one.
EXACT_ROWS_PER_LANDMARK = 2.5


@dataclass(eq=False, repr=False, kw_only=True)
class OrdinalProcess(ThresholdClassifier):
    """The Gaussian process as a member of `AutoOrdinal`, which calibrates its latent mean.

    `GPOR` explains the parameters. With `counts_missed`, the unit of the scores includes the
    variance that the landmarks miss, which matters unless folds calibrate them.
    """

    rough: bool = False
    n_steps: int = 20
    kernel_rows: int = 400
    n_landmarks: int = 600
    counts_missed: bool = False
    classes: Any = None
    random_state: Any = 0
    class_weight: Any = None

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, independent: Floats | None = None
    ) -> Self:
        """Learn the kernel, then the posterior. `independent` is as in `Repeats`."""
        X, ranks, weights = self._check_weighted(X, y, sample_weight)
        process = fit_process(self, self.rough, self.n_steps, X, ranks, weights.total, independent)
        sites = process.sites
        # In units of the typical predictive deviation, the scores of different fits are comparable.
        variance = sites.cavity_variance + self.counts_missed * process.missed[sites.points]
        unit = np.sqrt(process.learnt.noise + np.average(variance, weights=sites.weights))
        self.kernel_, self.landmarks_ = process.learnt.kernel, process.landmarks
        self.coefficients_ = process.coefficients / unit
        self.thresholds_ = process.thresholds(len(self.grades_)) / unit
        self._plan_calibration(X.copy(), ranks, weights)
        return self

    def _project(self, X: Floats) -> Floats:
        return kernel_product(self.kernel_, X, self.landmarks_, self.coefficients_)


@dataclass
class Process:
    """A posterior whose mean at x is k(x, landmarks) @ coefficients."""

    learnt: Hyperparameters
    seen_ranks: Ints
    rows: Floats  # the distinct ones that the sites belong to
    sites: Sites
    landmarks: Floats
    coefficients: Floats
    missed: Floats  # at each of the rows, the variance that the landmarks cannot express

    def thresholds(self, n_grades: int) -> Floats:
        return on_whole_scale(self.learnt.thresholds, self.seen_ranks, n_grades)

    def explained(self) -> Floats:
        """The matrix A for which the variance at x is k(x, x) - k A k', with k as in the mean."""
        kernel = self.learnt.kernel
        if len(self.landmarks) == len(self.rows):
            lower = exact_posterior(kernel(self.rows, self.rows), self.sites)[1]
            return np.asarray(lower + np.tril(lower, -1).T)
        factor, features = _features(self.learnt, self.rows, self.landmarks)
        identity, weighted = np.eye(len(factor)), features * np.sqrt(self.sites.merged()[0])
        whitening = solve_triangular(factor, identity, lower=True)
        learnt_share = identity - inv(weighted @ weighted.T + identity)
        return np.asarray(whitening.T @ learnt_share @ whitening)


def fit_process(
    settings: Any,
    rough: bool,
    n_steps: int,
    X: Floats,
    ranks: Ints,
    weights: Floats | None,
    independent: Floats | None,
) -> Process:
    """`settings` is the estimator, whose `kernel_rows`, `n_landmarks` and `random_state` apply.

    The kernel is learnt with the weights in `independent`, if there are any.
    """
    if weights is not None:
        kept = weights > 0
        X, ranks, weights = X[kept], ranks[kept], weights[kept]
        independent = take(independent, kept)
    seen, grades = np.unique(ranks, return_inverse=True)
    counts = np.bincount(grades, weights)
    distinct, points = np.unique(X, axis=0, return_inverse=True)
    # Shuffled, so that the first few distinct rows are a random sample.
    order = check_random_state(settings.random_state).permutation(len(distinct))
    n_sampled, kernel_weights = settings.kernel_rows, weights
    if independent is not None and independent.any():
        # The marginal likelihood would explain a group's likeness by a short kernel and no noise.
        is_chosen = np.bincount(points.ravel(), independent) > 0
        order = order[np.argsort(~is_chosen[order], kind="stable")]
        n_sampled, kernel_weights = min(n_sampled, is_chosen.sum()), independent
    distinct, points = distinct[order][:MOST_ROWS], np.argsort(order)[points.ravel()]

    sample = distinct[:n_sampled]
    used = points < len(sample)
    if kernel_weights is not None:
        used &= kernel_weights > 0
    learnt = learn_hyperparameters(
        sample, points[used], grades[used], counts, rough, n_steps, take(kernel_weights, used)
    )
    used = points < len(distinct)
    sites = Sites(grades[used], points[used], learnt.thresholds, learnt.noise, take(weights, used))
    if len(distinct) <= EXACT_ROWS_PER_LANDMARK * settings.n_landmarks:
        landmarks, coefficients = distinct, _exact_mean(learnt, distinct, sites)
        missed: Floats = np.zeros(len(distinct))
    else:
        landmarks = distinct[: settings.n_landmarks].copy()
        coefficients, missed = _low_rank_mean(learnt, distinct, landmarks, sites)
    return Process(learnt, seen, distinct, sites, landmarks, coefficients, missed)


def _exact_mean(learnt: Hyperparameters, X: Floats, sites: Sites) -> Floats:
    gram = learnt.kernel(X, X)
    for _ in range(SWEEPS):
        posterior, _ = exact_posterior(gram, sites)
        sites.update(posterior, learnt.thresholds, learnt.noise)
    return posterior.coefficients


def _features(learnt: Hyperparameters, X: Floats, landmarks: Floats) -> tuple[Floats, Floats]:
    """The Cholesky factor of the landmarks' kernel, and the rows' features, one to a column."""
    kernel = learnt.kernel
    jitter = 1e-6 * kernel.variance * np.eye(len(landmarks))
    factor = cholesky(kernel(landmarks, landmarks) + jitter, lower=True)
    return factor, solve_triangular(factor, kernel(X, landmarks).T, lower=True, overwrite_b=True)


def _low_rank_mean(
    learnt: Hyperparameters, X: Floats, landmarks: Floats, sites: Sites
) -> tuple[Floats, Floats]:
    factor, features = _features(learnt, X, landmarks)
    # What the landmarks cannot express counts as noise.
    missed = np.maximum(learnt.kernel.variance - np.einsum("ij,ij->j", features, features), 0)
    for _ in range(SWEEPS):
        posterior = low_rank_posterior(features, sites)
        sites.update(posterior, learnt.thresholds, learnt.noise + missed[sites.points])
    return solve_triangular(factor, posterior.coefficients, lower=True, trans="T"), missed
