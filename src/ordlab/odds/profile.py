"""Profile-likelihood confidence intervals."""

import numpy as np
from scipy.special import ndtri

from ordlab.core.arrays import Floats
from ordlab.odds.fitting import Fit
from ordlab.odds.newton import NotConvergedError, maximise
from ordlab.odds.variance import LEVEL

CRITICAL = ndtri(1 - LEVEL / 2)
TOLERANCE = 1e-3  # of the last step, in standard errors. What is left is about its square
MOST_STEPS = 60


def profile_interval(fit: Fit, parameter: int) -> tuple[float, float]:
    return profile_limit(fit, parameter, -1), profile_limit(fit, parameter, 1)


def profile_limit(fit: Fit, parameter: int, side: int) -> float:
    """Where the likelihood, maximised over the rest, has fallen by half of chi-square's 95% point.

    The root of twice that fall is nearly linear in the distance from the estimate, so Newton's
    method finds it in a few steps. NaN if the likelihood never falls so far.
    """
    free = fit.free.copy()
    free[parameter] = False
    path, error = _path(fit, parameter)
    point, distance, target = fit.parameters, 0.0, CRITICAL * error
    inside, outside = 0.0, np.inf
    for _ in range(MOST_STEPS):
        start = point + side * (target - distance) * path
        try:
            point, value, gradient = maximise(fit.objective, start, free)
        except NotConvergedError:  # the start made thresholds cross, so go there in smaller steps
            target = (distance + target) / 2
            continue
        distance, root = target, np.sqrt(max(2 * (fit.log_likelihood - value), 1e-12))
        inside, outside = (distance, outside) if root < CRITICAL else (inside, distance)
        slope = max(-side * gradient[parameter] / root, 1e-12)
        target = min(distance + (CRITICAL - root) / slope, 3 * distance)
        if abs(target - distance) < TOLERANCE * error:
            return float(fit.parameters[parameter] + side * target)
        if not inside < target < outside:
            target = (inside + outside) / 2
    return np.nan


def _path(fit: Fit, parameter: int) -> tuple[Floats, float]:
    """How the others follow the parameter, to first order, and its standard error."""
    covariances = fit.inverse_information[parameter]
    if not fit.free[parameter]:  # a standard deviation of zero
        return np.eye(len(covariances))[parameter], 0.1
    return covariances / covariances[parameter], float(np.sqrt(covariances[parameter]))
