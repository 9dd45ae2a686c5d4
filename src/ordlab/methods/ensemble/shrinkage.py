"""Calibration for an ensemble without folds: shrinkage towards the grades' frequencies."""

from collections.abc import Callable

import numpy as np
from scipy.special import erfcx

from ordlab.core.arrays import Floats, Ints
from ordlab.core.folds import Split, held_out
from ordlab.core.probability import exceeds
from ordlab.core.weights import weigh


def frequencies(ranks: Ints, weights: Floats | None, n_grades: int) -> Floats:
    """P(y > k), whatever the inputs."""
    return np.asarray(np.average(exceeds(ranks, n_grades), axis=0, weights=weights))


def reliable_share(
    predict: Callable[[Split], Floats], splits: list[Split], ranks: Ints, n_grades: int
) -> float:
    """How much of a forecast's departure from the frequencies comes true, from 0 to 1.

    `predict` gives P(y > k) for a split's held-out rows. The share is the slope of the outcomes on
    those forecasts. At that slope the ranked probability score is least, and is what the
    probabilities promise.
    """
    if not splits:
        return 1.0
    forecasts, outcomes = [], []
    for split in splits:
        usual = frequencies(ranks[split.train], split.train_weights, n_grades)
        forecasts.append(predict(split) - usual)
        outcomes.append(exceeds(ranks[split.held], n_grades) - usual)
    return _slope(np.vstack(forecasts), np.vstack(outcomes), held_out(splits)[1])


def _slope(forecasts: Floats, outcomes: Floats, weights: Floats | None) -> float:
    squares = weigh((forecasts**2).sum(axis=1), weights)
    products = weigh((forecasts * outcomes).sum(axis=1), weights)
    if np.count_nonzero(squares) < 2:
        return 1.0
    slope = products.sum() / squares.sum()
    error = max(np.linalg.norm(products - slope * squares) / squares.sum(), 1e-6)
    if slope + error >= 1:  # the one-standard-error rule: nothing shows them to be overconfident
        return 1.0
    # The posterior mean of a slope that cannot be negative, so that chance erases no signal.
    mean = slope + error * np.sqrt(2 / np.pi) / erfcx(-slope / error / np.sqrt(2))
    return float(np.clip(mean, 0, 1))
