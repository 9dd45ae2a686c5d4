"""Probabilities on an ordered scale, and their calibration.

An *exceedance* matrix has K-1 columns, P(y > k) for k = 0..K-2.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ordlab.core.arrays import Floats, Ints


def grade_probabilities(exceedance: Floats) -> Floats:
    """P(y = k) from P(y > k). Sorting repairs curves that cross, and never adds to their error."""
    falling = np.sort(np.clip(exceedance, 0, 1), axis=1)[:, ::-1]
    padded = np.pad(falling, ((0, 0), (1, 1)), constant_values=((0, 0), (1, 0)))
    return np.asarray(padded[:, :-1] - padded[:, 1:])


def exceedance_of(probabilities: Floats) -> Floats:
    return np.cumsum(probabilities[:, :0:-1], axis=1)[:, ::-1]


def median_rank(exceedance: Floats) -> Ints:
    """The median grade, which has the least expected absolute error."""
    return np.asarray((exceedance > 0.5).sum(axis=1))


def exceeds(ranks: Ints, n_classes: int) -> Floats:
    """The K-1 indicators of y > k."""
    return (ranks[:, None] > np.arange(n_classes - 1)).astype(float)


def fit_sigmoids(scores: Floats, ranks: Ints, weights: Floats) -> tuple[float, Floats]:
    """Fit P(y > k) = sigmoid(slope * scores[:, k] + offsets[k]) to held-out scores.

    One slope serves all thresholds, so that a rare grade borrows strength from the others.
    Infinite scores, which mark a grade that training did not see, are ignored.
    """
    n_thresholds = scores.shape[1]
    known = np.isfinite(scores)
    mass = weights[:, None] * known
    scores = np.where(known, scores, 0.0)
    total = mass.sum()
    spread = np.sqrt((mass * scores**2).sum() / total) if total else 0.0
    spread = float(spread) if spread > 1e-12 else 1.0
    scores = scores / spread
    # As in Platt scaling, smoothed targets keep the slope finite on separable scores.
    smoothing = 1 / (total + 2)
    targets = exceeds(ranks, n_thresholds + 1) * (1 - 2 * smoothing) + smoothing
    offset_penalty = 0.25  # a normal prior with a standard deviation of 2

    def loss(theta: Floats) -> tuple[float, Floats]:
        slope, offsets = theta[0], theta[1:]
        logits = slope * scores + offsets
        value = (mass * (np.logaddexp(0, logits) - targets * logits)).sum()
        residual = mass * (expit(logits) - targets)
        gradient = np.r_[(residual * scores).sum(), residual.sum(0) + offset_penalty * offsets]
        return value + offset_penalty * (offsets @ offsets) / 2, gradient

    bounds = [(1e-6, None)] + [(None, None)] * n_thresholds
    theta = minimize(loss, np.r_[1.0, np.zeros(n_thresholds)], jac=True, bounds=bounds).x
    return float(theta[0] / spread), theta[1:]
