"""Expectation propagation for a Gaussian process whose noisy value is cut into grades.

Each row's likelihood is replaced by a Gaussian *site*. A row's *cavity* is the posterior
without its own site. The model is that of Chu and Ghahramani's Gaussian process ordinal
regression; here all sites move at once, and equal rows share one latent value.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, lapack, solve_triangular
from scipy.special import log_ndtr

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.weights import weigh

DAMPING = 0.75
TINY = 1e-8
FAR = 1e4  # stands for the infinite outer edges of the scale


@dataclass
class Posterior:
    """The coefficients of the mean in the kernel, and the moments at the distinct rows."""

    coefficients: Floats
    mean: Floats
    variance: Floats


class Sites:
    """The sites of rows with these `ranks`. `points` numbers the distinct row that each equals.

    A row's weight is the number of equal sites that it stands for.
    """

    def __init__(
        self,
        ranks: Ints,
        points: Ints,
        thresholds: Floats,
        noise: float,
        weights: Floats | None = None,
    ) -> None:
        self.ranks = ranks
        self.points = points
        self.weights = weights
        edges = np.r_[thresholds[0] - 1, thresholds, thresholds[-1] + 1]
        self.precision = 1 / (noise + np.diff(edges) ** 2 / 12)[ranks]
        self.shift = self.precision * (edges[ranks] + edges[ranks + 1]) / 2
        self.cavity_variance = np.zeros(len(ranks))

    def merged(self) -> tuple[Array, Array]:
        """The precision, and precision times mean, of the sites at each distinct row."""
        precision, shift = weigh(self.precision, self.weights), weigh(self.shift, self.weights)
        return np.bincount(self.points, precision), np.bincount(self.points, shift)

    def update(
        self, posterior: Posterior, thresholds: Floats, noise: float | Floats
    ) -> tuple[Array, float]:
        """Match the sites' moments. Return the log-evidence's gradient in thresholds and noise."""
        marginal_precision = 1 / posterior.variance[self.points]
        # A cavity lacks one site, or as much of one as the row has.
        own = None if self.weights is None else np.minimum(self.weights, 1)
        variance = 1 / np.maximum(marginal_precision - weigh(self.precision, own), TINY)
        mean = variance * (
            posterior.mean[self.points] * marginal_precision - weigh(self.shift, own)
        )
        spread = np.sqrt(variance + noise)
        edges = np.r_[-FAR, thresholds, FAR]
        low, high = (edges[self.ranks] - mean) / spread, (edges[self.ranks + 1] - mean) / spread
        at_low, at_high = _edge_densities(low, high) / spread

        # The derivatives of each row's log-probability in its cavity's mean.
        slope = at_low - at_high
        stretch = (high * at_high - low * at_low) / spread
        curvature = np.clip(slope**2 + stretch, TINY, 1 / spread**2)
        precision = curvature / (1 - variance * curvature)
        shift = slope * (1 + variance * precision) + mean * precision
        self.precision += DAMPING * (precision - self.precision)
        self.shift += DAMPING * (shift - self.shift)
        self.cavity_variance = variance

        n_grades = len(thresholds) + 1
        from_below = np.bincount(self.ranks, weigh(at_high, self.weights), n_grades)[:-1]
        from_above = np.bincount(self.ranks, weigh(at_low, self.weights), n_grades)[1:]
        return from_below - from_above, -float(weigh(stretch, self.weights).sum()) / 2


def _edge_densities(low: Floats, high: Floats) -> Floats:
    """The density at both edges of a standard normal that is cut to [low, high]."""
    # Mirrored into the lower tail, where the mass between the edges does not cancel.
    log_upper = log_ndtr(np.minimum(high, -low))
    log_mass = log_upper + np.log(-np.expm1(log_ndtr(np.minimum(low, -high)) - log_upper))
    return np.asarray(np.exp(-np.square([low, high]) / 2 - log_mass) / np.sqrt(2 * np.pi))


def exact_posterior(gram: Floats, sites: Sites) -> tuple[Posterior, Floats]:
    """The posterior, and the lower triangle of the inverse of `gram` plus the sites' variances."""
    precision, shift = sites.merged()
    noisy = gram.copy()
    np.fill_diagonal(noisy, gram.diagonal() * (1 + TINY) + 1 / precision)
    factor = cholesky(noisy.T, lower=True, overwrite_a=True, check_finite=False)
    coefficients = lapack.dpotrs(factor, shift / precision, lower=True)[0]
    inverse = lapack.dpotri(factor, lower=True, overwrite_c=True)[0]
    variance = (1 - inverse.diagonal() / precision) / precision
    # Rounding may spoil the variance where a site is nearly flat.
    variance = np.clip(variance, TINY, gram.diagonal())
    return Posterior(coefficients, gram @ coefficients, variance), inverse


def low_rank_posterior(features: Floats, sites: Sites) -> Posterior:
    """The posterior under the kernel `features.T @ features`, with coefficients of the features."""
    precision, shift = sites.merged()
    weighted = features * np.sqrt(precision)
    factor = cholesky(weighted @ weighted.T + np.eye(len(features)), lower=True)
    whitened = solve_triangular(factor, features, lower=True, check_finite=False)
    coefficients = solve_triangular(factor, whitened @ shift, lower=True, trans="T")
    variance = np.maximum(np.einsum("ij,ij->j", whitened, whitened), TINY**2)
    return Posterior(coefficients, coefficients @ features, variance)
