"""Calibration for an ensemble with folds: sigmoids for its members' scores, and for their mean."""

from scipy.special import logit

from ordlab.base import Calibration
from ordlab.core.arrays import Floats, Ints
from ordlab.core.checks import check_weights
from ordlab.core.probability import fit_sigmoids

# With this many rows, a calibration is halfway between its prior and the held-out fit.
PRIOR_ROWS = 200

LEAST_CHANCE = 1e-4  # or one held-out error at a probability of zero would decide the slope

# Undeclared near-copies make held-out rows look easy, and would ask for any amount of sharpening.
MOST_SHARPENING = 0.1


def calibrate_scores(
    scores: Floats, ranks: Ints, weights: Floats | None, prior_slope: float
) -> Calibration:
    weights = check_weights(weights, len(ranks))
    slope, offsets = fit_sigmoids(scores, ranks, weights)
    n_cases = float(weights.sum())
    data_weight = n_cases / (n_cases + PRIOR_ROWS)
    return Calibration(
        None, slope**data_weight * prior_slope ** (1 - data_weight), data_weight * offsets
    )


def calibrate_mean(exceedance: Floats, ranks: Ints, weights: Floats | None) -> Calibration:
    """Sigmoids for the log-odds of held-out P(y > k).

    A mean of calibrated members is too cautious as a rule, and too bold on a small, noisy table.
    """
    log_odds = logit(exceedance.clip(LEAST_CHANCE, 1 - LEAST_CHANCE))
    fitted = calibrate_scores(log_odds, ranks, weights, prior_slope=1.0)
    share = MOST_SHARPENING / max(fitted.slope - 1, MOST_SHARPENING)
    return Calibration(None, 1 + share * (fitted.slope - 1), share * fitted.offsets)
