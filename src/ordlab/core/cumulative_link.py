"""Models that cut a latent score into grades: their thresholds, and the logit likelihood.

A row's *margins* are how far its score lies above the threshold below its grade, and below the
threshold above it. A grade's *width* is the distance between those two. Under the logit link,

    P(grade) = sigmoid(lower margin) sigmoid(upper margin) (1 - exp(-width)).

Unlike a difference of two sigmoids, this product loses no digits to cancellation.
"""

import numpy as np
from scipy.special import expit, log_expit

from ordlab.core.arrays import Array, Floats, Ints


def margin_log_likelihood(margins: Floats) -> Floats:
    return np.asarray(log_expit(margins))


def margin_gradient(margins: Floats) -> Floats:
    return np.asarray(expit(-margins))


def width_log_likelihood(widths: Floats) -> Floats:
    return np.log(-np.expm1(-widths))


def width_gradient(widths: Floats, weights: Array | float = 1.0) -> Floats:
    return np.asarray(weights * np.exp(-widths) / -np.expm1(-widths))


def ordered_thresholds(free: Floats) -> Floats:
    """Thresholds from the first one and the logarithms of the widths, which keeps them in order."""
    return np.cumsum(np.r_[free[0], np.exp(free[1:])])


def on_whole_scale(thresholds: Floats, seen: Ints, n_classes: int) -> Floats:
    """All K - 1 thresholds, given those between the ranks that were `seen` in training.

    A grade that was not seen gets a width of zero, or at an end of the scale an infinite threshold.
    """
    n_seen_below = np.searchsorted(seen, np.arange(n_classes - 1), side="right")
    return np.asarray(np.r_[-np.inf, thresholds, np.inf][n_seen_below])
