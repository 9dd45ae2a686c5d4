"""Solving the dual for rising values of C, each from the solution before."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.methods.svm.dual import Dual, Solution
from ordlab.methods.svm.gram import DenseGram, Gram
from ordlab.methods.svm.newton import run_newton
from ordlab.methods.svm.smo import Optimality, run_smo


def solve_path(
    unit: Dual, gram: Gram, Cs: Sequence[float], tol: float, max_iter: int
) -> Iterator[Solution]:
    """Solve `unit`, the problem for C = 1, for each of `Cs`, which must rise.

    On a kernel matrix SMO has one round to finish, and then Newton's method takes over.
    """
    zeros = np.zeros(gram.n_rows)
    solution = Solution(np.zeros_like(unit.lower), zeros, zeros, np.zeros(len(unit.lower)))
    for last_C, C in zip([Cs[0], *Cs], Cs, strict=False):
        dual = unit.scaled(C)
        if (
            solution.converged
            and Optimality(dual, solution.alpha, solution.latent).violation <= tol
        ):
            yield replace(solution, n_iter=1)  # no variable was held back by the smaller C
            continue
        alpha, ratio = _warm_start(solution, unit.scaled(last_C), dual, C / last_C)
        if isinstance(gram, DenseGram):
            start = Solution(alpha, ratio * solution.beta, ratio * solution.latent, zeros)
            solution = _solve_dense(dual, gram, start, tol, max_iter)
        else:
            start = replace(solution, alpha=alpha, n_iter=0)
            solution = run_newton(dual, gram, start, tol, max_iter)
        yield solution


def _warm_start(last: Solution, old: Dual, new: Dual, ratio: float) -> tuple[Floats, float]:
    """The last variables, times the ratio of the two C if that lowers the objective."""
    growing_costs = (ratio**2 - 1) * (last.beta @ last.latent) / 2
    if ratio * old.reward(last.alpha) - new.reward(last.alpha) <= growing_costs:
        return last.alpha, 1.0
    alpha = np.clip(ratio * last.alpha, new.lower, new.upper)
    # Rounding must not move a variable off its bound or its peak.
    for before, after in (
        (old.lower, new.lower),
        (old.upper, new.upper),
        (old.lower + old.upper, new.lower + new.upper),
    ):
        np.copyto(alpha, after, where=last.alpha == before)
    return alpha, ratio


def _solve_dense(
    dual: Dual, gram: DenseGram, start: Solution, tol: float, max_iter: int
) -> Solution:
    solution = run_smo(dual, gram, start, tol)
    if solution.converged:
        return solution
    try:
        return run_newton(dual, gram, solution, tol, max_iter)
    except np.linalg.LinAlgError:  # an indefinite kernel, which only SMO can cope with
        while not solution.converged and solution.n_iter < max_iter:
            solution = run_smo(dual, gram, solution, tol)
        return solution
