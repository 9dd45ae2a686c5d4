"""Newton's method, which maximises every likelihood here: plain, partial, mixed and profiled."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from ordlab.core.arrays import Array, Floats
from ordlab.errors import InputError

MOST_ITERATIONS = 300
MOST_HALVINGS = 12
DAMPINGS = 10.0 ** np.arange(-15, 10)
ROUNDING = 1e-13
LEAST_EIGENVALUE = 1e-14  # beside the largest

# The least gain in log-likelihood that is worth another step, with weights that average 1.
FOR_ESTIMATES = 1e-12
FOR_TESTS = 1e-7  # where only the maximum's height matters


class NotConvergedError(InputError):
    pass


class Derivatives(NamedTuple):
    value: float
    gradient: Floats
    information: Floats  # the negative Hessian


class Objective(Protocol):
    def derivatives(self, parameters: Floats) -> Derivatives | None:
        """None where a row's own grade would have no positive probability."""

    @property
    def steepest(self) -> Floats:
        """The information that the rows would have if each lay on a threshold."""


class Maximum(NamedTuple):
    parameters: Floats
    value: float
    gradient: Floats  # which is zero, but for parameters that were held


def maximise(
    objective: Objective, start: Floats, free: Array | None = None, least_gain: float = FOR_TESTS
) -> Maximum:
    """The parameters that are not `free` are held at their start."""
    free = np.ones(len(start), dtype=bool) if free is None else free
    parameters, here = start, objective.derivatives(start)
    for _ in range(MOST_ITERATIONS):
        if here is None:
            break
        steps = _Steps(objective, here, free)
        if steps.gain <= least_gain:
            gradient = here.gradient - here.information @ steps.newton
            return Maximum(parameters + steps.newton, here.value + steps.gain / 2, gradient)
        parameters, here = steps.first_that_rises(parameters)
    raise NotConvergedError(
        "The model does not converge on this table. Look for extreme values or weights, and for "
        "columns that nearly repeat each other."
    )


class _Steps:
    """Newton's step from one point, and Levenberg's damped steps for when it fails.

    A row far on the wrong side of a threshold has a large gradient and no curvature, so Newton's
    direction is useless at any length. Damping adds the curvature that rows have on a threshold.
    """

    def __init__(self, objective: Objective, here: Derivatives, free: Array) -> None:
        self._objective, self._here, self._free = objective, here, free
        self.newton, is_singular = self._solve(here.information)
        self.gain = float(here.gradient @ self.newton)
        if is_singular:  # a direction without curvature may have been lost to rounding
            self.gain = max(self.gain, self._cautious_gain)

    def first_that_rises(self, parameters: Floats) -> tuple[Floats, Derivatives | None]:
        here = self._here
        for step in self._candidates():
            # A step that makes thresholds cross has the right direction, and is only too long.
            for _ in range(MOST_HALVINGS):
                if reached := self._objective.derivatives(parameters + step):
                    break
                step = step / 2
            needed = here.gradient @ step / 10 - ROUNDING * abs(here.value)
            if reached and reached.value - here.value >= needed:
                return parameters + step, reached
        return parameters, None

    def _candidates(self) -> Iterator[Floats]:
        if self._here.gradient @ self.newton >= self.gain:
            yield self.newton
        for damping in DAMPINGS:
            step = self._damped(damping)
            is_new = np.abs(step - self.newton).max() > np.abs(self.newton).max() / 10
            if damping >= 1 or (is_new and self._here.gradient @ step >= self._cautious_gain):
                yield step

    @cached_property
    def _cautious_gain(self) -> float:
        return float(self._here.gradient @ self._damped(1.0))

    def _damped(self, damping: float) -> Floats:
        return self._solve(self._here.information + damping * self._objective.steepest)[0]

    def _solve(self, information: Floats) -> tuple[Floats, bool]:
        inverse, is_singular = _invert(information[self._free][:, self._free])
        step = np.zeros(len(self._free))
        step[self._free] = inverse @ self._here.gradient[self._free]
        return step, is_singular


def inverse_of(information: Floats, free: Array) -> Floats:
    """The pseudo-inverse among the `free` parameters, with zeros for the others."""
    inverse = np.zeros_like(information)
    inverse[np.ix_(free, free)] = _invert(information[np.ix_(free, free)])[0]
    return inverse


def _invert(information: Floats) -> tuple[Floats, bool]:
    """Scaled to a unit diagonal first, so that no parameter is lost for being on another scale.

    Negative curvature, which the cauchit and mixed likelihoods have away from their maximum, counts
    as positive. That keeps each step uphill.
    """
    roots = np.sqrt(np.abs(information.diagonal()))
    roots[roots == 0] = 1.0
    values, vectors = np.linalg.eigh(information / roots / roots[:, None])
    sizes = np.abs(values)
    kept = sizes > LEAST_EIGENVALUE * sizes.max(initial=0)
    scaled = vectors[:, kept] / roots[:, None]
    return scaled / sizes[kept] @ scaled.T, not kept.all()
