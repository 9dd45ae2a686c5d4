"""Sequential minimal optimisation of the dual (see `dual.py`), one block of rows at a time.

A block's kernel values fit in the processor's cache, and the other rows' scores are updated
once for each row that moved, however often and at however many thresholds it did.
"""

import numpy as np

from ordlab.core.arrays import Floats, Ints
from ordlab.methods.svm.dual import Dual, Solution
from ordlab.methods.svm.gram import DenseGram, submatrix
from ordlab.methods.svm.steps import NEGLIGIBLE, all_slopes, run_steps, worst_pair

BLOCK_ROWS = 384
STEPS_PER_ROW = 6

# The fixed cost of a step, as a number of rows.
STEP_OVERHEAD = 100

# A block is left once its violation is this share of the whole problem's.
BLOCK_GOAL = 0.1

# SMO gives way after the work of about this many Newton steps.
PATIENCE = 10


class Optimality:
    """How far `alpha` is from the optimum, and the thresholds that go with it."""

    def __init__(self, dual: Dual, alpha: Floats, latent: Floats) -> None:
        self.latent, self.sums = latent, alpha.sum(axis=1)
        self.noise = NEGLIGIBLE * float(max(alpha.max(), -alpha.min()))
        self.rise, self.fall = all_slopes(dual, alpha)
        self.violation, riser, faller, _, self.thresholds = worst_pair(
            dual.coupling, latent, self.rise, self.fall, self.sums, self.noise
        )
        self.worst_rows = [riser[1], faller[1]]

    def most_violating_rows(self, count: int) -> Ints:
        """The `count` rows whose score is furthest too low, and as many that are too high."""
        thresholds = self.thresholds[:, None]
        too_low = (thresholds - self.rise).max(axis=0) - self.latent
        too_high = (self.fall - thresholds).max(axis=0) + self.latent
        # Among ties, the worst pair makes progress certain.
        return np.concatenate([_top(too_low, count), _top(too_high, count), self.worst_rows])

    def n_free_rows(self) -> int:
        return int(np.count_nonzero((self.rise == self.fall).any(axis=0)))


def run_smo(dual: Dual, gram: DenseGram, start: Solution, tol: float) -> Solution:
    """One round: go on until the optimum, or until Newton's method would have been faster.

    Work is counted in array entries, not seconds, so that results are repeatable.
    """
    alpha, latent, work = start.alpha.copy(), start.latent.copy(), 0.0
    last_chosen = np.zeros(gram.n_rows)
    state = Optimality(dual, alpha, latent)
    while state.violation > tol and work < _budget(alpha, state.n_free_rows()):
        if gram.n_rows <= 2 * BLOCK_ROWS:
            most = STEPS_PER_ROW * (gram.n_rows + STEP_OVERHEAD)
            taken = run_steps(dual, gram.matrix, alpha, latent, state.sums, state.noise, tol, most)
            work += (taken + 1) * (gram.n_rows + STEP_OVERHEAD)
        else:
            # Half a block is new. The rest were chosen most recently, which stops the blocks
            # from undoing each other's work and makes SMO several times faster.
            last_chosen[state.most_violating_rows(BLOCK_ROWS // 4)] = work + 1
            rows = np.sort(_top(last_chosen, BLOCK_ROWS))
            work += _improve_block(dual, gram, rows, alpha, state, tol)
        state = Optimality(dual, alpha, latent)
    converged = state.violation <= tol
    return Solution(alpha, alpha.sum(axis=0), latent, state.thresholds, converged, start.n_iter + 1)


def _improve_block(
    dual: Dual, gram: DenseGram, rows: Ints, alpha: Floats, state: Optimality, tol: float
) -> float:
    """Update `alpha` and `state.latent` in place, and return the work done."""
    lower, upper, block = (each.take(rows, axis=1) for each in (dual.lower, dual.upper, alpha))
    taken = run_steps(
        Dual(lower, upper, dual.coupling),
        submatrix(gram.matrix, rows, rows),
        block,
        state.latent[rows],
        state.sums,
        state.noise,
        max(tol / 2, BLOCK_GOAL * state.violation),
        STEPS_PER_ROW * BLOCK_ROWS,
    )
    change = np.zeros(gram.n_rows)
    change[rows] = (block - alpha[:, rows]).sum(axis=0)
    alpha[:, rows] = block
    state.latent += gram.times(change)
    return float(taken * (BLOCK_ROWS + STEP_OVERHEAD) + BLOCK_ROWS * gram.n_rows + 10 * alpha.size)


def _budget(alpha: Floats, n_free: int) -> float:
    """Enough to place most variables, plus the work of several Newton steps."""
    newton_step = 3e5 + 20 * alpha.size + n_free * (n_free**2 / 70 + 5 * n_free + alpha.shape[1])
    return float(PATIENCE * (newton_step + alpha.shape[1] ** 2))


def _top(values: Floats, count: int) -> Ints:
    return np.argpartition(values, -count)[-count:]
