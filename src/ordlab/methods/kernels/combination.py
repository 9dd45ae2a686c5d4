"""The convex combination of kernels that is best aligned with a target."""

import numpy as np

from ordlab.core.arrays import Floats

# An interior-point solver leaves small residuals where the exact answer is zero.
LEAST_SHARE = 1e-5


def best_combination(gram: Floats, overlaps: Floats) -> Floats:
    """Weights that sum to one, by the quadratic programme of Cortes et al. (2012).

    It minimises v' gram v - 2 v' overlaps over v >= 0, where gram_ij = <Kc_i, Kc_j> and
    overlaps_i = <Kc_i, T>. If no kernel agrees with the target at all, the weights are equal.
    """
    if not (overlaps > 0).any():
        return np.full(len(overlaps), 1 / len(overlaps))
    # Wide kernels have tiny norms. Solving for kernels of norm one keeps the problem well scaled.
    norms = np.sqrt(np.diag(gram))
    used = norms > 0
    cosines = gram[np.ix_(used, used)] / np.outer(norms[used], norms[used])
    alignments = overlaps[used] / norms[used]
    shares = _solve(cosines, alignments / alignments.max())
    shares[shares < LEAST_SHARE * shares.max()] = 0
    weights = np.zeros(len(overlaps))
    weights[used] = shares / norms[used]
    return np.asarray(weights / weights.sum())


def _solve(quadratic: Floats, linear: Floats) -> Floats:
    # Importing cvxpy takes a second, and predicting has no need of it.
    import cvxpy
    from cvxpy.atoms.affine.wraps import psd_wrap
    from cvxpy.atoms.quad_form import quad_form

    # Rounding can leave similar kernels with a slightly negative eigenvalue.
    deficit = max(-np.linalg.eigvalsh(quadratic)[0], 0)
    convex = psd_wrap(quadratic + deficit * np.eye(len(linear)))
    shares = cvxpy.Variable(len(linear), nonneg=True)
    problem = cvxpy.Problem(cvxpy.Minimize(quad_form(shares, convex) - 2 * linear @ shares))
    problem.solve(solver="CLARABEL", tol_gap_abs=1e-10, tol_gap_rel=1e-10)
    if shares.value is None:
        raise ValueError(f"The kernels could not be combined: the solver says {problem.status}.")
    return np.array(shares.value)
