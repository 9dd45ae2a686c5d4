"""A Newton method for the dual (see `dual.py`), for when SMO is slow or there is no matrix.

It is the method of multipliers. Given the multipliers `centre`, each hinge loss of the primal
is rounded off, so that for a row on the side `sign` of a threshold its slope is

    alpha = clip(centre + stiffness * (sign + threshold - latent), lower, upper).

Newton's method minimises this piecewise quadratic over `beta` and the thresholds. Only rows
with an unclipped variable add curvature, so a step solves a system in those rows alone.
Then `alpha` becomes the new centre and the stiffness grows, until `alpha` is optimal.
"""

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.core.jit import compiled
from ordlab.methods.svm.dual import EXPLICIT, PENALISED, Dual, Solution
from ordlab.methods.svm.gram import Gram
from ordlab.methods.svm.smo import Optimality
from ordlab.methods.svm.steps import NEGLIGIBLE

# The width of a typical hinge's rounded corner, in margins.
FIRST_WIDTH = 2.0
LEAST_WIDTH = 1e-3

# Stiffer hinges need fewer centres but more steps for each, so the stiffness follows the steps.
FEW_STEPS, STIFFENING = 4, 2.5
MANY_STEPS, SOFTENING = 12, 5.0


@compiled()
def _response(pull: float, stiffness: float, lower: float, upper: float) -> tuple[float, bool]:
    """The variable for `pull = centre + stiffness * (threshold - latent)`, and if it is free."""
    value = min(max(lower + upper, pull - stiffness, lower), max(pull + stiffness, lower), upper)
    return value, (value > lower) & (value < upper) & (value != lower + upper)


@compiled()
def _responses(
    pull: Floats, stiffness: float, lower: Floats, upper: Floats
) -> tuple[Floats, Floats]:
    values, free = np.empty(len(pull)), np.empty(len(pull))
    for index in range(len(pull)):
        values[index], free[index] = _response(pull[index], stiffness, lower[index], upper[index])
    return values, free


@compiled(fastmath={"reassoc", "contract"})
def _slope_along(
    pull: Floats, rate: Floats, length: float, stiffness: float, lower: Floats, upper: Floats
) -> tuple[float, float]:
    """The losses' slope and curvature at `pull + length * rate`, times the stiffness."""
    slope, curvature = 0.0, 0.0
    for index in range(len(pull)):
        moved = pull[index] + length * rate[index]
        value, free = _response(moved, stiffness, lower[index], upper[index])
        slope += value * rate[index]
        curvature += free * rate[index] * rate[index]
    return slope, curvature


class _Newton:
    """The state of the method. SVOREX's order constraints follow the hinges as further terms."""

    def __init__(self, dual: Dual, gram: Gram, start: Solution) -> None:
        self.gram, self.shape, self.n_hinges = gram, start.alpha.shape, start.alpha.size
        self.beta, self.latent = start.beta.copy(), start.latent.copy()
        self.thresholds = start.thresholds.copy()
        # What the multipliers imply. At the optimum it equals `beta` and `latent`.
        self.dual_beta, self.dual_latent = start.beta, start.latent
        n_thresholds = len(start.thresholds)
        n_orders = n_thresholds - 1 if dual.coupling == EXPLICIT else 0
        identity = np.eye(n_thresholds)
        self.order = (identity[:-1] - identity[1:])[:n_orders]
        self.penalty = (identity - 1 / n_thresholds) * (dual.coupling == PENALISED)
        self.lower = np.append(dual.lower, np.zeros(n_orders))
        self.upper = np.append(dual.upper, np.full(n_orders, np.inf))
        self.centre = np.append(start.alpha, -np.cumsum(start.alpha.sum(axis=1))[:n_orders])
        ranges = dual.upper - dual.lower
        self.typical_range = float(ranges.sum() / np.count_nonzero(ranges))
        self.stiffness = self.typical_range / FIRST_WIDTH
        self.steps_here = 0
        self._respond()

    def step(self) -> None:
        beta_step, latent_step, shift = self._direction()
        rate = self._pull_of(latent_step, shift)
        linear = self.stiffness * (self.beta @ latent_step + self.thresholds @ self.penalty @ shift)
        quadratic = self.stiffness * (beta_step @ latent_step + shift @ self.penalty @ shift)
        descent = -float(linear + self.multipliers @ rate)
        length = self._line_search(rate, float(linear), float(quadratic), descent)
        self.beta += length * beta_step
        self.latent += length * latent_step
        self.thresholds += length * shift
        self.steps_here += 1
        self._respond()

    def adapt(self) -> None:
        """Move the centre once the inner problem's duality gap is small beside that move."""
        moved = self.multipliers - self.centre
        gap = (self.dual_beta - self.beta) @ (self.dual_latent - self.latent)
        if self.stiffness * gap <= 0.9 * (moved @ moved):
            self.centre = self.multipliers
            if self.steps_here <= FEW_STEPS:
                self.stiffness = min(STIFFENING * self.stiffness, self.typical_range / LEAST_WIDTH)
        elif self.steps_here >= MANY_STEPS:
            self.stiffness /= SOFTENING
        else:
            return
        self.steps_here = 0
        self._respond()

    def is_balanced(self) -> bool:
        """Whether `alpha` meets the constraints on the thresholds' sums."""
        return bool(np.abs(self.imbalance).max() <= NEGLIGIBLE * np.abs(self.alpha).max())

    def _pull_of(self, latent: Floats, thresholds: Floats) -> Floats:
        latent, thresholds = self.stiffness * latent, self.stiffness * thresholds
        return np.append(thresholds[:, None] - latent, self.order @ thresholds)

    def _respond(self) -> None:
        """Set the multipliers that the primal point implies, and the gradient they give."""
        self.pull = self.centre + self._pull_of(self.latent, self.thresholds)
        self.pull[self.n_hinges :] -= self.stiffness  # unlike a hinge, an order has no margin
        self.multipliers, self.free = _responses(self.pull, self.stiffness, self.lower, self.upper)
        self.alpha = self.multipliers[: self.n_hinges].reshape(self.shape)
        beta = self.alpha.sum(axis=0)
        self.dual_latent = self.dual_latent + self.gram.times(beta - self.dual_beta)
        self.dual_beta = beta
        orders = self.multipliers[self.n_hinges :] @ self.order
        self.imbalance = self.alpha.sum(axis=1) + orders + self.penalty @ self.thresholds

    def _direction(self) -> tuple[Floats, Floats, Floats]:
        """The Newton step in beta, the latent score and the thresholds."""
        free = self.free[: self.n_hinges].reshape(self.shape)
        rows = np.flatnonzero(free.any(axis=0))
        free = free[:, rows]
        per_row, per_threshold = free.sum(axis=0), free.sum(axis=1)
        shares = free / per_row
        residual = self.dual_latent - self.latent
        right = np.vstack([shares, residual[rows]]).T
        solved = self.gram.solve(rows, 1 / (self.stiffness * per_row), right)

        # With the rows eliminated, a system in the thresholds remains.
        binding = self.order[self.free[self.n_hinges :] > 0]
        curvature = np.diag(per_threshold) - shares @ free.T + binding.T @ binding
        # A threshold with no free variable has no curvature: let it move by about one width.
        damping = (np.abs(self.imbalance) / self.typical_range + 1e-6) * (per_threshold == 0)
        hessian = self.stiffness * (curvature + np.diag(damping))
        hessian += shares @ solved[:, :-1] + self.penalty
        shift = np.linalg.solve(hessian, shares @ solved[:, -1] - self.imbalance)

        correction = np.zeros(self.gram.n_rows)
        correction[rows] = solved[:, :-1] @ shift - solved[:, -1]
        beta_step = self.dual_beta - self.beta + correction
        return beta_step, residual + self.gram.times(correction), shift

    def _line_search(self, rate: Floats, linear: float, quadratic: float, descent: float) -> float:
        """The length at which the slope vanishes, by Newton's method within a bracket."""
        short, long, length = 0.0, np.inf, 1.0
        for _ in range(30):
            slope, curvature = _slope_along(
                self.pull, rate, length, self.stiffness, self.lower, self.upper
            )
            slope += linear + quadratic * length
            if descent <= 0 or abs(slope) <= 0.01 * descent:
                break
            short, long = (length, long) if slope < 0 else (short, length)
            curvature += quadratic
            length = length - slope / curvature if curvature > 0 else np.inf
            farthest = 4 * max(short, 1.0)
            if not short < length < min(long, farthest):
                length = min((short + long) / 2, farthest)
        return length


def run_newton(dual: Dual, gram: Gram, start: Solution, tol: float, max_iter: int) -> Solution:
    """Solve from `start`, whose `alpha` need not match its `beta`.

    If the steps run out, the result is the last primal point, and `alpha` is not feasible.
    """
    state = _Newton(dual, gram, start)
    for n_iter in range(start.n_iter + 1, max_iter + 1):
        state.step()
        if state.is_balanced():
            beta, latent = state.dual_beta, state.dual_latent
            check = Optimality(dual, state.alpha, latent)
            if check.violation <= tol:
                return Solution(state.alpha, beta, latent, check.thresholds, True, n_iter)
        state.adapt()
    return Solution(state.alpha, state.beta, state.latent, state.thresholds, False, max_iter)
