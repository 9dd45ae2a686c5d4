"""L-BFGS on the cost of GMLVQ and OGMLVQ (eqs. 14 and 15), with all rows at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from ordlab.core.arrays import Floats, Ints
from ordlab.core.jit import compiled
from ordlab.methods.lvq.forces import NEGLIGIBLE, Rule, ordinal_pairs

# Sums may be reordered, since this solver's results depend on the processor anyway, through BLAS.
fast = compiled(fastmath={"reassoc", "contract", "arcp", "nsz"})

# The solver's first step has a length of one, which in plain units would undo the whole start.
PROTOTYPE_UNIT, OMEGA_UNIT = 0.6, 0.2


@dataclass
class Cost:
    """The mean of mu over the rows, as a function of the prototypes and Omega in one vector.

    Eq. 15 jumps when a prototype crosses a row's radius, which would mislead a line search. So
    each of its terms is counted from its value on the radius, which leaves the paper's gradient.
    """

    X: Floats
    ranks: Ints
    shares: Floats  # of the rows, summing to one
    prototype_ranks: Ints
    starts: Ints
    rule: Rule

    def pack(self, prototypes: Floats, omega: Floats) -> Floats:
        return np.vstack([prototypes / PROTOTYPE_UNIT, omega / OMEGA_UNIT], dtype=float).ravel()

    def unpack(self, theta: Floats) -> tuple[Floats, Floats]:
        stacked = theta.astype(np.float32).reshape(-1, self.X.shape[1])
        n_prototypes = len(self.prototype_ranks)
        return PROTOTYPE_UNIT * stacked[:n_prototypes], OMEGA_UNIT * stacked[n_prototypes:]

    def __call__(self, theta: Floats) -> tuple[float, Floats]:
        """The cost and its gradient."""
        prototypes, omega = self.unpack(theta)
        rows, anchors = self.X @ omega.T, prototypes @ omega.T
        if self.rule.ordinal:
            squared = rows @ (-2 * anchors.T)
            squared += np.einsum("ij,ij->i", rows, rows)[:, None] + (anchors**2).sum(axis=1)
            squared = np.maximum(squared, 0) / np.vdot(omega, omega)  # as at a trace of one
            terms, ratios, at_radius = ordinal_pairs(
                squared, self.ranks, self.shares, self.prototype_ranks, self.starts, self.rule
            )
        else:
            terms = nearest_pairs(anchors @ rows.T, anchors, self.ranks, self.starts)
            ratios, at_radius = np.ones(len(terms), np.float32), 0.0
        value, by_row, by_anchor = pair_cost(rows, anchors, terms, ratios, self.shares)
        by_omega = by_row.T @ self.X + by_anchor.T @ prototypes
        gradient = [PROTOTYPE_UNIT * by_anchor @ omega, OMEGA_UNIT * by_omega]
        return value - at_radius, np.vstack(gradient, dtype=float).ravel()


def descend(
    cost: Cost,
    prototypes: Floats,
    omega: Floats,
    iterations: int,
    after_each: Callable[[Floats, Floats], None] | None,
) -> tuple[Floats, Floats]:
    """The prototypes and Omega after at most so many iterations."""
    result = minimize(
        cost,
        cost.pack(prototypes, omega),
        jac=True,
        method="L-BFGS-B",
        callback=None if after_each is None else lambda theta: after_each(*cost.unpack(theta)),
        options={"maxiter": iterations, "ftol": 1e-7},
    )
    return cost.unpack(result.x)


@fast
def nearest_pairs(products: Floats, anchors: Floats, ranks: Ints, starts: Ints) -> Ints:
    """Each row's nearest prototype of its own grade and of any other, from their products."""
    n_rows = len(ranks)
    least_own, least_other = (
        np.full(n_rows, np.float32(np.inf)),
        np.full(n_rows, np.float32(np.inf)),
    )
    own, other = np.zeros(n_rows, np.int32), np.zeros(n_rows, np.int32)
    for grade in range(len(starts) - 1):
        for index in range(starts[grade], starts[grade + 1]):
            half_length = np.float32((anchors[index] ** 2).sum() / 2)
            for row in range(n_rows):  # innermost and without branches, so that it vectorises
                gap = half_length - products[index, row]
                is_own = (ranks[row] == grade) & (gap < least_own[row])
                is_other = (ranks[row] != grade) & (gap < least_other[row])
                least_own[row] = gap if is_own else least_own[row]
                own[row] = index if is_own else own[row]
                least_other[row] = gap if is_other else least_other[row]
                other[row] = index if is_other else other[row]
    terms = np.empty((n_rows, 3), np.int64)
    for row in range(n_rows):
        terms[row, 0], terms[row, 1], terms[row, 2] = row, own[row], other[row]
    return terms


@fast
def pair_cost(
    rows: Floats, anchors: Floats, terms: Ints, ratios: Floats, shares: Floats
) -> tuple[float, Floats, Floats]:
    """The cost, and its gradients in the images of the rows and of the prototypes."""
    value, by_row, by_anchor = 0.0, np.zeros_like(rows), np.zeros_like(anchors)
    for term in range(len(terms)):
        row, pull, push = terms[term, 0], terms[term, 1], terms[term, 2]
        correct = incorrect = np.float32(0)
        for axis in range(rows.shape[1]):
            correct += (rows[row, axis] - anchors[pull, axis]) ** 2
            incorrect += (rows[row, axis] - anchors[push, axis]) ** 2
        total = correct + ratios[term] * incorrect
        if total < NEGLIGIBLE:
            continue
        value += shares[row] * (2 * correct / total - 1)  # eq. 14
        shared = np.float32(4 * shares[row] * ratios[term] / total**2)
        for axis in range(rows.shape[1]):
            towards = shared * incorrect * (rows[row, axis] - anchors[pull, axis])
            away = shared * correct * (rows[row, axis] - anchors[push, axis])
            by_row[row, axis] += towards - away
            by_anchor[pull, axis] -= towards
            by_anchor[push, axis] += away
    return value, by_row, by_anchor
