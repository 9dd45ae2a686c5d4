"""The maximum of the likelihood or, under separation, its limit.

A row's *margins* are how far its score lies from each end of its grade's interval. Where the data
let some margins grow without bound (separation), no maximum exists. Leaving those ends out gives
exactly the limit that the other parameters tend to.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.odds.identification import independent_columns, null_space, unbounded_margins
from ordlab.odds.likelihood import Likelihood
from ordlab.odds.links import Interval
from ordlab.odds.newton import FOR_ESTIMATES, Objective, inverse_of, maximise

LEAST_OVERLAP = 1e-5  # with the null space, for a parameter to count as undetermined

# Newton's method leaves far less probability than either beyond an unbounded margin.
SMALL_TAIL = 0.007
TINY_TAIL = 1e-8


@dataclass(frozen=True)
class Fit:
    """`likelihood` has the bounded margins only.

    The parameters that are not `free` are held at 0, which is arbitrary: only values for which
    `determines` is true are identified.
    """

    likelihood: Likelihood
    parameters: Floats
    log_likelihood: float
    free: Array
    undetermined: Floats  # columns that span the directions in which the likelihood is flat
    separated_rows: Array

    @property
    def objective(self) -> Objective:
        return self.likelihood

    @property
    def random_sd(self) -> float:
        return 0.0

    @cached_property
    def inverse_information(self) -> Floats:
        curvatures = (self.likelihood.weights * part for part in self._interval[3:])
        return inverse_of(self.likelihood.chain_twice(*curvatures), self.free)

    @cached_property
    def influences(self) -> Floats:
        """How far each row moves each parameter, to first order."""
        return np.asarray(self.likelihood.scores(self.parameters) @ self.inverse_information)

    def influences_of_leaving_out(self, clusters: Ints) -> Floats:
        """As `influences`, against the information of the other clusters alone."""
        likelihood, ones = self.likelihood, np.ones(len(clusters))
        upper, lower = likelihood.by_row(ones, 0 * ones), likelihood.by_row(0 * ones, ones)
        curvatures = [likelihood.weights * part for part in self._interval[3:]]
        of_upper, of_lower, cross = (part[:, None] for part in curvatures)
        with_upper, with_lower = of_upper * upper + cross * lower, of_lower * lower + cross * upper
        information, found = likelihood.chain_twice(*curvatures), likelihood.scores(self.parameters)
        for rows in np.split(np.argsort(clusters), np.cumsum(np.bincount(clusters))[:-1]):
            own = upper[rows].T @ with_upper[rows] + lower[rows].T @ with_lower[rows]
            found[rows] = found[rows] @ inverse_of(information - own, self.free)
        return found

    def information_by_row(self, parameter: int) -> Floats:
        """Each row's part of what is known of a parameter."""
        direction = self.inverse_information[parameter, : self.likelihood.n_parameters]
        upper, lower = self.likelihood.ends(direction, absent=0.0)
        at = self._interval
        parts = at.upper_curvature * upper**2 + at.lower_curvature * lower**2
        return np.abs(self.likelihood.weights * (parts + 2 * at.cross_curvature * upper * lower))

    def determines(self, combinations: Floats) -> Array:
        """Whether the data identify each entry of `combinations @ parameters`."""
        overlap = np.linalg.norm(combinations @ self.undetermined, axis=1)
        return np.asarray(overlap < LEAST_OVERLAP)

    @cached_property
    def determined(self) -> Array:
        return self.determines(np.eye(len(self.free)))

    @cached_property
    def _interval(self) -> Interval:
        return self.likelihood.interval(self.parameters[: self.likelihood.n_parameters])


def fit(likelihood: Likelihood) -> Fit:
    """The likelihood's matrices have no collinear columns."""
    least_gain = FOR_ESTIMATES * likelihood.weights.mean()
    parameters, value, _ = maximise(likelihood, likelihood.start(), least_gain=least_gain)
    upper, lower = likelihood.ends(parameters)
    tails = np.exp([likelihood.link.log_survival(upper), likelihood.link.log_cdf(lower)])
    has_end = np.array([likelihood.has_upper, likelihood.has_lower])
    is_pinned = tails * likelihood.weights > TINY_TAIL * likelihood.weights.mean()
    free: Array = np.ones(len(parameters), dtype=bool)
    flat: Floats = np.zeros((len(parameters), 0))
    # A term that has a coefficient for each threshold may have no row beside one of them.
    if is_pinned[has_end].all() and likelihood.Z.shape[1] == 1:
        return Fit(likelihood, parameters, value, free, flat, np.zeros(len(upper), dtype=bool))

    margins = _margins_matrix(likelihood)
    unbounded = np.zeros_like(has_end)
    unbounded[has_end] = unbounded_margins(margins, parameters, tails[has_end] < SMALL_TAIL)
    bounded = margins[~unbounded[has_end]]
    if unbounded.any() or likelihood.Z.shape[1] > 1:
        free, flat = independent_columns(bounded), null_space(bounded)
        # Slide back along the flat directions, which changes none of the bounded margins.
        parameters -= flat @ np.linalg.lstsq(flat[~free], parameters[~free])[0]
        has_upper, has_lower = has_end & ~unbounded
        likelihood = replace(likelihood, has_upper=has_upper, has_lower=has_lower)
        parameters, value, _ = maximise(likelihood, parameters * free, free, least_gain)
    return Fit(likelihood, parameters, value, free, flat, unbounded[0] | unbounded[1])


def _margins_matrix(likelihood: Likelihood) -> Floats:
    """Times the parameters, it gives the upper margins and then the lower ones."""
    ones = np.ones(len(likelihood.ranks))
    upper, lower = likelihood.by_row(ones, 0 * ones), likelihood.by_row(0 * ones, -ones)
    return np.vstack([upper[likelihood.has_upper], lower[likelihood.has_lower]])
