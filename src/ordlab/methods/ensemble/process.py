"""Gaussian process ordinal regression, the kernel member of `AutoOrdinal` that needs no grid."""

from typing import Any, Self

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from sklearn.utils import check_random_state

from ordlab.base import ScoringClassifier
from ordlab.core.arrays import Floats, Ints
from ordlab.core.weights import take
from ordlab.methods.ensemble.evidence import Hyperparameters, learn_hyperparameters
from ordlab.methods.ensemble.propagation import Sites, exact_posterior, low_rank_posterior
from ordlab.methods.kernels.interface import kernel_product
from ordlab.methods.proportional_odds import on_whole_scale

SWEEPS = 4
MOST_ROWS = 20_000
# Up to this many rows per landmark the exact posterior costs no more than the low-rank one.
EXACT_ROWS_PER_LANDMARK = 2.5


class OrdinalProcess(ScoringClassifier):
    """A Gaussian process, with one learnt scale per column, that thresholds cut into grades.

    The kernel, rough or smooth (see `Covariance`), is learnt in `n_steps` steps on at most
    `kernel_rows` distinct rows. The posterior uses up to 20,000, through `n_landmarks` of them
    if they are many.
    """

    def __init__(
        self,
        *,
        rough: bool = False,
        n_steps: int = 20,
        kernel_rows: int = 400,
        n_landmarks: int = 600,
        classes: Any = None,
        random_state: Any = 0,
        class_weight: Any = None,
    ) -> None:
        self.rough = rough
        self.n_steps = n_steps
        self.kernel_rows = kernel_rows
        self.n_landmarks = n_landmarks
        self.classes = classes
        self.random_state = random_state
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn the kernel, then the posterior."""
        X, ranks, weights = self._check_weighted(X, y, sample_weight)
        self._learn(*weights.present(X, ranks))
        self._plan_calibration(X.copy(), ranks, weights)
        return self

    def _learn(self, X: Floats, ranks: Ints, weights: Floats | None) -> None:
        seen, grades = np.unique(ranks, return_inverse=True)
        counts = np.bincount(grades, weights)
        distinct, points = np.unique(X, axis=0, return_inverse=True)
        # Shuffled, so that the first few distinct rows are a random sample.
        order = check_random_state(self.random_state).permutation(len(distinct))
        distinct, points = distinct[order], np.argsort(order)[points.ravel()]

        used = points < self.kernel_rows
        learnt = learn_hyperparameters(
            distinct[: self.kernel_rows],
            points[used],
            grades[used],
            counts,
            self.rough,
            self.n_steps,
            take(weights, used),
        )
        used = points < MOST_ROWS
        sites = Sites(
            grades[used], points[used], learnt.thresholds, learnt.noise, take(weights, used)
        )
        if len(distinct) <= EXACT_ROWS_PER_LANDMARK * self.n_landmarks:
            self.landmarks_ = distinct
            coefficients = _exact_mean(learnt, distinct, sites)
        else:
            self.landmarks_ = distinct[: self.n_landmarks].copy()
            coefficients = _low_rank_mean(learnt, distinct[:MOST_ROWS], self.landmarks_, sites)

        # In units of the typical predictive deviation, the scores of different fits compare.
        unit = np.sqrt(learnt.noise + np.average(sites.cavity_variance, weights=sites.weights))
        self.kernel_ = learnt.kernel
        self.coefficients_ = coefficients / unit
        self.thresholds_ = on_whole_scale(learnt.thresholds / unit, seen, len(self.grades_))

    def _step_scores(self, X: Floats) -> Floats:
        latent = kernel_product(self.kernel_, X, self.landmarks_, self.coefficients_)
        return latent[:, None] - self.thresholds_


def _exact_mean(learnt: Hyperparameters, X: Floats, sites: Sites) -> Floats:
    gram = learnt.kernel(X, X)
    for _ in range(SWEEPS):
        posterior, _ = exact_posterior(gram, sites)
        sites.update(posterior, learnt.thresholds, learnt.noise)
    return posterior.coefficients


def _low_rank_mean(learnt: Hyperparameters, X: Floats, landmarks: Floats, sites: Sites) -> Floats:
    kernel = learnt.kernel
    jitter = 1e-6 * kernel.variance * np.eye(len(landmarks))
    factor = cholesky(kernel(landmarks, landmarks) + jitter, lower=True)
    features = solve_triangular(factor, kernel(X, landmarks).T, lower=True, overwrite_b=True)
    # What the landmarks cannot express counts as noise.
    missed = np.maximum(kernel.variance - np.einsum("ij,ij->j", features, features), 0)
    for _ in range(SWEEPS):
        posterior = low_rank_posterior(features, sites)
        sites.update(posterior, learnt.thresholds, learnt.noise + missed[sites.points])
    return np.asarray(solve_triangular(factor, posterior.coefficients, lower=True, trans="T"))
