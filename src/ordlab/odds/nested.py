"""Comparing a model with smaller or larger ones, by their likelihoods."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.odds.design import Design
from ordlab.odds.estimates import Estimates
from ordlab.odds.mixed import MixedFit
from ordlab.odds.newton import Derivatives, Objective, maximise
from ordlab.odds.variance import Sampling, Test

# Rows times squared parameters, summed over the terms: about a minute of refitting.
MOST_WORK = 2e10
WORK_OF_QUADRATURE = 15
LEAST_STARTING_SD = 0.3  # at zero the gradient vanishes, even where that is no maximum
BARRIER_WEIGHTS = (0.05, 0.001)


class Peak(NamedTuple):
    """A design's maximum likelihood, without the standard errors that a test does not need."""

    design: Design
    parameters: Floats
    value: float

    @classmethod
    def of(cls, estimates: Estimates) -> "Peak":
        return cls(estimates.design, estimates.fit.parameters, estimates.fit.log_likelihood)


class Ratio(NamedTuple):
    """Twice the difference of two log-likelihoods. Under robust errors it has design effects."""

    chi_square: float
    df: int
    sampling: Sampling
    design_effects: Floats | None

    def test(self, correction: float = 1.0) -> Test:
        return self.sampling.likelihood_ratio(
            self.chi_square / correction, self.df, self.design_effects
        )


def can_refit(design: Design) -> bool:
    """Whether there is time to fit a model for each term."""
    work = len(design.X) * design.likelihood.n_parameters**2 * len(design.positions)
    return work * (1 if design.sample.subjects is None else WORK_OF_QUADRATURE) <= MOST_WORK


def refit(design: Design, near: Estimates, guards: Floats | None = None) -> Peak:
    """The maximum of a design like that of `near`, at which `guards @ parameters` is positive."""
    objective: Objective = design.likelihood
    start = carried_over(Peak.of(near), design)
    upper, lower = design.likelihood.ends(start)
    if (upper <= lower).any():
        start = design.likelihood.start()
    if isinstance(near.fit, MixedFit):
        objective = replace(near.fit.mixed, conditional=design.likelihood)
        start = np.append(start, max(near.fit.random_sd, LEAST_STARTING_SD))
    if guards is None or not len(guards):
        return Peak(design, *maximise(objective, start)[:2])
    guards = np.pad(guards, [(0, 0), (0, len(start) - guards.shape[1])])
    guards = guards[guards @ start > 0]
    for weight in BARRIER_WEIGHTS:
        start, value, _ = maximise(_Guarded(objective, guards, weight), start)
    return Peak(design, start, value - weight * np.log(np.abs(guards @ start)).sum())


def carried_over(peak: Peak, design: Design) -> Floats:
    """The peak's coefficients and thresholds as parameters of another design. New terms have 0."""
    known = dict(
        zip([*peak.design.terms, None], peak.parameters[peak.design.places].T, strict=True)
    )
    parameters = np.zeros(design.likelihood.n_parameters)
    for term, places in zip([*design.terms, None], design.places.T, strict=True):
        parameters[places] = known.get(term, 0.0)
    return parameters


def compare(smaller: Peak, larger: Peak) -> Ratio:
    sampling, effects = smaller.design.sample.sampling, None
    if sampling.clusters is not None:
        kept = smaller.design.likelihood.scores(smaller.parameters)
        every = larger.design.likelihood.scores(carried_over(smaller, larger.design))
        effects = sampling.design_effects(kept, every)
    df = len(larger.parameters) - len(smaller.parameters)
    return Ratio(2 * (larger.value - smaller.value), df, sampling, effects)


@dataclass(frozen=True)
class _Guarded:
    """An objective with a logarithmic barrier, which keeps `guards @ parameters` positive."""

    objective: Objective
    guards: Floats
    weight: float

    @property
    def steepest(self) -> Floats:
        return self.objective.steepest

    def derivatives(self, parameters: Floats) -> Derivatives | None:
        room = self.guards @ parameters
        if (room <= 0).any() or not (inner := self.objective.derivatives(parameters)):
            return None
        slopes = self.guards / room[:, None]
        return Derivatives(
            inner.value + self.weight * np.log(room).sum(),
            inner.gradient + self.weight * slopes.sum(axis=0),
            inner.information + self.weight * slopes.T @ slopes,
        )
