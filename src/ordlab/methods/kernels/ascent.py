"""Gradient ascent by iRprop+ (Igel and Huesken 2003), which looks only at signs."""

from collections.abc import Callable

import numpy as np

from ordlab.core.arrays import Floats

FIRST_STEP, LARGEST_STEP = 0.1, 1.0
GROWTH, SHRINKAGE = 1.2, 0.5

# The sign of a smaller derivative may be rounding noise, which would get a full step.
LEAST_DERIVATIVE = 1e-9


def ascend(
    objective: Callable[[Floats], tuple[float, Floats]], start: Floats, n_steps: int
) -> Floats:
    """The point reached in `n_steps` steps. `objective` returns a value and its gradient."""
    point = start.copy()
    steps = np.full_like(point, FIRST_STEP)
    move, last_signs, last_value = np.zeros_like(point), np.zeros_like(point), -np.inf
    for _ in range(n_steps):
        value, gradient = objective(point)
        signs = np.sign(gradient) * (np.abs(gradient) > LEAST_DERIVATIVE)
        overshot = signs * last_signs < 0
        steps[signs * last_signs > 0] *= GROWTH
        steps[overshot] *= SHRINKAGE
        np.minimum(steps, LARGEST_STEP, out=steps)
        # A coordinate that overshot is taken back if the value fell, and otherwise stays.
        move = np.where(overshot, -move * (value < last_value), signs * steps)
        point += move
        last_signs, last_value = np.where(overshot, 0.0, signs), value
    return point
