"""A fitted model without its rows: from terms to the probability of each grade."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import expit, logit

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.odds.estimates import Estimates
from ordlab.odds.fitting import LEAST_OVERLAP
from ordlab.odds.identification import null_space
from ordlab.odds.links import LINKS

# The trapezoid rule over a random intercept: how far it reaches, and its step, in standard
# deviations and in the link's units. For a smooth integrand its error falls exponentially.
REACH, STEP, LINK_STEP = 5.5, 0.7, 0.5


@dataclass(frozen=True)
class Equation:
    """Its methods take the matrix of all the design's terms, the omitted ones too."""

    link: str
    parameters: Floats
    covariance: Floats
    places: Ints  # as the design has them
    kept: Array  # which of all terms have a coefficient
    random_sd: float
    undetermined: Floats  # directions of the parameters that separation leaves open
    unseen: Floats  # directions of the constant and the terms in which no row differed
    unsound: Ints  # the parameters that have no standard error
    critical: float  # standard errors to each side of a confidence interval

    @classmethod
    def of(cls, estimates: Estimates) -> Self:
        design, fit = estimates.design, estimates.fit
        kept = np.array([term not in design.omitted for term in design.all_terms])
        # A plain column that is collinear is just left out. But an empty cell of an interaction,
        # or a level without rows, is something that the model knows nothing about.
        unseen = np.zeros((len(kept) + 1, 0))
        is_ignored = np.array(
            [bool(design.omitted.get(at)) and design.is_plain(at.label) for at in design.all_terms]
        )
        if not (kept | is_ignored).all():
            basis = null_space(
                np.column_stack([np.ones(len(design.X)), design.matrix * ~is_ignored])
            )
            unseen = basis * np.r_[True, ~is_ignored][:, None]
        return cls(
            design.link.name,
            fit.parameters,
            estimates.covariance,
            design.places,
            kept,
            fit.random_sd,
            fit.undetermined,
            unseen,
            np.flatnonzero(estimates.determined & np.isnan(estimates.errors)),
            float(estimates.sampling.margin_of_error(np.ones(1))[0]),
        )

    def ends(self, matrix: Floats) -> Floats:
        """Each threshold minus each row's score."""
        loadings = self.parameters[self.places]
        coefficients = np.zeros((len(self.kept), len(loadings)))
        coefficients[self.kept] = loadings[:, :-1].T
        return np.asarray(loadings[:, -1] - matrix @ coefficients)

    def is_known(self, matrix: Floats, constant: float = 1.0) -> Array:
        """For each row and threshold, whether the data determine its end.

        With a `constant` of 0, the rows are differences between two cases.
        """
        constants = np.full((len(matrix), 1), constant)
        overlaps = np.linalg.norm(np.hstack([constants, matrix]) @ self.unseen, axis=1)
        lines = np.hstack([-matrix[:, self.kept], constants])
        by_threshold = [np.linalg.norm(lines @ self.undetermined[at], axis=1) for at in self.places]
        return np.asarray(overlaps[:, None] + np.transpose(by_threshold) < LEAST_OVERLAP)

    def cumulative(self, matrix: Floats) -> tuple[Floats, Floats, Floats]:
        """P(grade <= k), and its derivatives by the end and by the random intercept's deviation.

        With a random intercept these are averages over the population of groups.
        """
        link, ends = LINKS[self.link], self.ends(matrix)
        if not self.random_sd:
            return link.cdf(ends), link.density(ends), np.zeros_like(ends)
        below, density, by_sd = np.zeros((3, *ends.shape))
        for node, weight in zip(*self._nodes, strict=True):
            at_node = weight * link.density(ends - self.random_sd * node)
            below += weight * link.cdf(ends - self.random_sd * node)
            density += at_node
            by_sd -= node * at_node
        return below, density, by_sd

    def gradients(self, sums: Floats, by_sd: Floats, threshold: int) -> Floats:
        """By the parameters, given density times (the terms, 1) and the slope by the deviation."""
        gradients = np.zeros((len(sums), len(self.parameters)))
        gradients[:, self.places[threshold, :-1]] = -sums[:, :-1][:, self.kept]
        gradients[:, self.places[threshold, -1]] = sums[:, -1]
        if self.random_sd:
            gradients[:, -1] = by_sd
        return gradients

    def errors(self, gradients: Floats) -> Floats:
        """By the delta method."""
        return np.asarray(np.sqrt(((gradients @ self.covariance) * gradients).sum(axis=-1).clip(0)))

    def share_limits(self, shares: Floats, errors: Floats) -> tuple[Floats, Floats]:
        """Symmetric in the log-odds, so that they stay between 0 and 1."""
        inside = np.where(shares < 0, np.nan, shares.clip(1e-15, 1 - 1e-15))
        margins = self.critical * errors / (inside * (1 - inside))
        return expit(logit(inside) - margins), expit(logit(inside) + margins)

    @cached_property
    def _nodes(self) -> tuple[Floats, Floats]:
        n_steps = int(np.ceil(REACH / min(STEP, LINK_STEP / self.random_sd)))
        nodes = np.linspace(-REACH, REACH, 2 * n_steps + 1)
        weights = np.exp(-(nodes**2) / 2)
        return nodes, weights / weights.sum()
