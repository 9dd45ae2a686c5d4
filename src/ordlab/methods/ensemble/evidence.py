"""Learning a Gaussian process's hyperparameters by maximising the marginal likelihood."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.cumulative_link import ordered_thresholds
from ordlab.methods.ensemble.covariance import Covariance
from ordlab.methods.ensemble.propagation import Sites, exact_posterior

# Standard deviations of the normal priors about the start. Columns share one scale and each
# departs from it, so that few rows give a nearly isotropic kernel.
SHARED_PRIOR, COLUMN_PRIOR, THRESHOLD_PRIOR = 1.5, 1.0, 1.0
FIRST_STEP, FIRST_THRESHOLD_STEP, LARGEST_STEP = 0.2, 0.03, 0.5


@dataclass
class Hyperparameters:
    kernel: Covariance
    noise: float
    thresholds: Floats

    @classmethod
    def unpack(cls, theta: Floats, n_columns: int, rough: bool) -> "Hyperparameters":
        """From the logarithms of the signal's and noise's deviations, of the shared scale and of
        the columns' own, then the first threshold and the logarithms of the grades' widths."""
        (signal, noise, shared), columns, free = np.split(theta, [3, 3 + n_columns])
        kernel = Covariance(rough, float(np.exp(2 * signal)), np.exp(shared + columns))
        return cls(kernel, float(np.exp(2 * noise)), ordered_thresholds(free))


def learn_hyperparameters(
    X: Floats,
    points: Ints,
    ranks: Ints,
    counts: Array,
    rough: bool,
    n_steps: int,
    weights: Floats | None = None,
) -> Hyperparameters:
    """Take `n_steps` of Rprop, each with one update of the sites.

    Row i is `X[points[i]]`, and `counts` says how common each grade is in the whole table.
    """
    n_columns, n_thresholds = X.shape[1], len(counts) - 1
    typical_distance = 2 * X.std(axis=0).sum() if rough else np.sqrt(X.var(axis=0).sum() / 1.5)
    quantiles = ndtri(np.cumsum(counts)[:-1] / counts.sum())
    start = np.r_[
        0,
        np.log(0.5),
        -np.log(typical_distance or 1),
        np.zeros(n_columns),
        quantiles[0],
        np.log(np.diff(quantiles)),
    ]
    sizes = [3, n_columns, n_thresholds]
    prior = np.repeat([SHARED_PRIOR, COLUMN_PRIOR, THRESHOLD_PRIOR], sizes)
    steps = np.repeat([FIRST_STEP, FIRST_STEP, FIRST_THRESHOLD_STEP], sizes)

    theta, last_signs = start.copy(), np.zeros(len(start))
    current = Hyperparameters.unpack(theta, n_columns, rough)
    sites = Sites(ranks, points, current.thresholds, current.noise, weights)
    for _ in range(n_steps):
        signs = np.sign(evidence_gradient(current, X, sites) - (theta - start) / prior**2)
        agreement = signs * last_signs
        steps = np.minimum(
            steps * np.select([agreement > 0, agreement < 0], [1.2, 0.5], 1), LARGEST_STEP
        )
        last_signs = np.where(agreement < 0, 0, signs)
        theta += last_signs * steps
        current = Hyperparameters.unpack(theta, n_columns, rough)
    return current


def evidence_gradient(current: Hyperparameters, X: Floats, sites: Sites) -> Floats:
    """Update the sites. Return the log-evidence's gradient, which is exact once they converge."""
    gram, decay = current.kernel.with_decay(X, X)
    posterior, inverse = exact_posterior(gram, sites)
    by_threshold, by_noise = sites.update(posterior, current.thresholds, current.noise)

    # As in regression, the gradient in the kernel is (a a' - inverse) / 2.
    weights = np.outer(posterior.coefficients, posterior.coefficients)
    weights -= inverse
    weights -= inverse.T
    np.fill_diagonal(weights, weights.diagonal() + inverse.diagonal())
    by_signal = np.vdot(weights, gram)
    weights *= decay
    by_column = current.kernel.scale_gradient(X, weights)
    by_width = np.cumsum(by_threshold[::-1])[::-1] * np.r_[1, np.diff(current.thresholds)]
    return np.asarray(
        np.r_[by_signal, 2 * current.noise * by_noise, by_column.sum(), by_column, by_width]
    )
