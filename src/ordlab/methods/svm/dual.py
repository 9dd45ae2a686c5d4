"""The dual problem that SVORIM, SVOREX and REDSVM share.

The variable `alpha[k, i]` ties row i to threshold k. It is positive for a row that belongs above
the threshold and negative for one that belongs below. With `beta` the sum of a row's variables
and `S` the sum of a threshold's, all three methods minimise

    beta' K beta / 2 - sum |alpha|,  subject to  lower <= alpha <= upper  and  sum(S) = 0.

They differ in which rows meet which thresholds, and in how the thresholds are coupled.

A merged row can have weight on both sides of a threshold. Its variable then stands for the sum
of a positive and a negative one, each as large as it can be, so that `|alpha|` becomes a term
that rises with slope one up to `peak = lower + upper` and then falls. For a row on one side
only, the peak is a bound and this is the plain problem.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ordlab.core.arrays import Floats, Ints

IMPLICIT = 0  # SVORIM: every S is zero
EXPLICIT = 1  # SVOREX: -cumsum(S), the multipliers of the order constraints, are non-negative
PENALISED = 2  # REDSVM: |S|^2 / 2 joins the objective


class Dual(NamedTuple):
    """The bounds of the variables, each of shape (thresholds, rows)."""

    lower: Floats
    upper: Floats
    coupling: int

    def scaled(self, C: float) -> "Dual":
        return Dual(C * self.lower, C * self.upper, self.coupling)

    def reward(self, alpha: Floats) -> float:
        """The term `sum |alpha|` of the objective."""
        return float(np.minimum(alpha - 2 * self.lower, 2 * self.upper - alpha).sum())


@dataclass
class Solution:
    """Dual variables, the latent score `K beta` of the training rows, and the thresholds."""

    alpha: Floats
    beta: Floats
    latent: Floats
    thresholds: Floats
    converged: bool = False
    n_iter: int = 0


def build_dual(mass: Floats, multiplicity: Ints, coupling: int) -> Dual:
    """The problem for C = 1.

    `mass[i, k]` is the weight with which row i has grade k. Only grades with some mass have a
    column, so a threshold may stand for several of the scale's: `multiplicity` multiplies its
    costs.
    """
    if coupling == EXPLICIT:
        below, above = mass[:, :-1], mass[:, 1:]
    else:
        below = np.cumsum(mass[:, :-1], axis=1)
        above = np.cumsum(mass[:, :0:-1], axis=1)[:, ::-1]
    return Dual((-below * multiplicity).T.copy(), (above * multiplicity).T.copy(), coupling)
