"""The compiled steps of SMO on the dual (see `dual.py`), and its optimality conditions.

A step raises one variable and lowers another by the same amount. The objective's slope is
`latent + rise` for a rising variable and `latent + fall` for a falling one, where `rise` and
`fall` are 1, -1, or infinite if a bound is in the way. So one vector `latent = K beta` serves
all thresholds, and the loops over rows have no branches and use vector instructions.
"""

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.core.jit import compiled
from ordlab.methods.svm.dual import EXPLICIT, IMPLICIT, PENALISED, Dual

LEAST_CURVATURE = 1e-12

# Sums of variables below this share of the largest variable are rounding errors.
NEGLIGIBLE = 1e-9

# A threshold's turn ends after this many steps, or at this share of the worst violation.
STEPS_PER_TURN = 8
TURN_GOAL = 0.1


@compiled()
def _slopes(lower: float, upper: float, value: float) -> tuple[float, float]:
    rise = -1.0 if value < lower + upper else 1.0
    fall = 1.0 if value > lower + upper else -1.0
    return rise if value < upper else np.inf, fall if value > lower else -np.inf


@compiled()
def all_slopes(dual: Dual, alpha: Floats) -> tuple[Floats, Floats]:
    """The arrays `rise` and `fall`."""
    rise, fall = np.empty_like(alpha), np.empty_like(alpha)
    for k in range(len(alpha)):
        lower, upper = dual.lower[k], dual.upper[k]
        for row in range(len(lower)):
            rise[k, row], fall[k, row] = _slopes(lower[row], upper[row], alpha[k, row])
    return rise, fall


@compiled()
def _index_mask(length: int) -> int:
    mask = 1023
    while mask < length:
        mask = 2 * mask + 1
    return mask


@compiled()
def _key(value: float, index: int, mask: int) -> int:
    """An integer that sorts as `value` does, and has `index` in place of its last few bits.

    Compilers vectorise the maximum of integers, but not the position of a maximum.
    """
    bits = np.float64(value).view(np.int64)
    return int((bits ^ ((bits >> 63) & 0x7FFFFFFFFFFFFFFF)) & ~mask | index)


@compiled()
def _steepest(latent: Floats, slopes: Floats, sign: float) -> int:
    """The row with the greatest `sign * (latent + slopes)`."""
    mask = _index_mask(len(latent))
    best = _key(-np.inf, 0, mask)
    for row in range(len(latent)):
        best = max(best, _key(sign * (latent[row] + slopes[row]), row, mask))
    return best & mask


@compiled(fastmath={"contract"})
def _best_partner(
    gram: Floats, diagonal: Floats, latent: Floats, fall: Floats, first: int, least: float
) -> int:
    """The row whose step with `first` gains most (Fan, Chen and Lin, 2005)."""
    mask, best = _index_mask(len(latent)), 0
    values, own = gram[first], diagonal[first]
    for row in range(len(latent)):
        slope = max(latent[row] + fall[row] - least, 0.0)
        curvature = max(own + diagonal[row] - 2 * values[row], LEAST_CURVATURE)
        best = max(best, _key(slope * slope / curvature, row, mask))
    return best & mask


@compiled()
def _transfer_limits(coupling: int, sums: Floats, noise: float) -> Floats:
    """How far the sum of threshold k may rise while that of threshold l falls."""
    limits = np.empty((len(sums), len(sums)))
    multiplier = 0.0
    for falling in range(len(sums)):
        for rising in range(len(sums)):
            limit = np.inf
            if coupling == IMPLICIT and rising != falling:
                limit = 0.0
            elif coupling == EXPLICIT and rising < falling:
                # The multipliers between the two thresholds shrink, and must stay non-negative.
                limit = min(limits[rising, falling - 1], multiplier)
            limits[rising, falling] = limit if limit > noise else 0.0
        multiplier -= sums[falling]
    return limits


@compiled()
def worst_pair(
    coupling: int, latent: Floats, rise: Floats, fall: Floats, sums: Floats, noise: float
) -> tuple[float, tuple[int, int], tuple[int, int], float, Floats]:
    """The largest violation of the KKT conditions, and the thresholds that they imply.

    Returns the violation, the (threshold, row) to raise and to lower, how far the coupling lets
    these move, and the middle of each threshold's interval.
    """
    n_thresholds = len(sums)
    limits = _transfer_limits(coupling, sums, noise)
    penalty = 1.0 if coupling == PENALISED else 0.0
    risers, fallers = np.empty(n_thresholds, np.int64), np.empty(n_thresholds, np.int64)
    least, greatest = np.empty(n_thresholds), np.empty(n_thresholds)
    thresholds = np.empty(n_thresholds)
    for k in range(n_thresholds):
        up, down = _steepest(latent, rise[k], -1.0), _steepest(latent, fall[k], 1.0)
        risers[k], fallers[k] = up, down
        least[k] = latent[up] + rise[k, up] + penalty * sums[k]
        greatest[k] = latent[down] + fall[k, down] + penalty * sums[k]

    violation, rising, falling = -np.inf, 0, 0
    for k in range(n_thresholds):
        floor, ceiling = -np.inf, np.inf
        for other in range(n_thresholds):
            if limits[other, k] > 0:
                ceiling = min(ceiling, least[other])
            if limits[k, other] > 0:
                floor = max(floor, greatest[other])
                if greatest[other] - least[k] > violation:
                    violation, rising, falling = greatest[other] - least[k], k, other
        floor = ceiling if floor == -np.inf else floor
        ceiling = floor if ceiling == np.inf else ceiling
        thresholds[k] = (floor + ceiling) / 2 - penalty * sums[k]
    riser, faller = (rising, risers[rising]), (falling, fallers[falling])
    return violation, riser, faller, limits[rising, falling], thresholds


@compiled(fastmath={"contract"})
def run_steps(
    dual: Dual,
    gram: Floats,
    alpha: Floats,
    latent: Floats,
    sums: Floats,
    noise: float,
    tol: float,
    max_steps: int,
) -> int:
    """Improve `alpha`, `latent` and `sums` in place, and return the number of steps taken."""
    rise, fall = all_slopes(dual, alpha)
    lower, upper = dual.lower, dual.upper
    diagonal = np.empty(len(gram))
    for row in range(len(gram)):
        diagonal[row] = gram[row, row]

    def move(riser: tuple[int, int], faller: tuple[int, int], slope: float, limit: float) -> None:
        first, second = gram[riser[1]], gram[faller[1]]
        curvature = first[riser[1]] + second[faller[1]] - 2 * first[faller[1]]
        curvature += 2.0 * (dual.coupling == PENALISED and riser[0] != faller[0])
        top = upper[riser] + (lower[riser] if rise[riser] < 0 else 0.0)
        bottom = lower[faller] + (upper[faller] if fall[faller] > 0 else 0.0)
        headroom, legroom = top - alpha[riser], alpha[faller] - bottom
        amount = min(slope / max(curvature, LEAST_CURVATURE), limit, headroom, legroom)
        reach = amount * (1 + 1e-12)  # a variable that is stopped must land exactly
        alpha[riser] = top if headroom <= reach else alpha[riser] + amount
        alpha[faller] = bottom if legroom <= reach else alpha[faller] - amount
        for moved in (riser, faller):
            rise[moved], fall[moved] = _slopes(lower[moved], upper[moved], alpha[moved])
        sums[riser[0]] += amount
        sums[faller[0]] -= amount
        for row in range(len(latent)):
            latent[row] += amount * (first[row] - second[row])

    n_taken = 0
    while n_taken < max_steps:
        violation, riser, faller, limit, _ = worst_pair(
            dual.coupling, latent, rise, fall, sums, noise
        )
        if not violation > tol:
            break
        move(riser, faller, violation, limit)  # the only step that may join two thresholds
        n_taken += len(sums)
        for k in range(len(sums)):
            for _ in range(STEPS_PER_TURN):
                up = _steepest(latent, rise[k], -1.0)
                least = latent[up] + rise[k, up]
                down = _best_partner(gram, diagonal, latent, fall[k], up, least)
                slope = latent[down] + fall[k, down] - least
                n_taken += 1
                if not slope > TURN_GOAL * violation:
                    break
                move((k, up), (k, down), slope, np.inf)
    return n_taken
