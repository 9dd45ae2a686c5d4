"""Weights for the members of an ensemble, from their out-of-fold errors."""

import numpy as np
from scipy.optimize import nnls

from ordlab.core.arrays import Floats
from ordlab.core.weights import total_weight

# Shrinkage towards equal weights, in units of one row's error. It matters only on small tables.
SHRINKAGE = 15.0
NEGLIGIBLE = 1e-3  # a member of less weight is not worth storing
LITTLE_NOISE = 0.2  # a share of the error that the grades' frequencies alone would make


def choose_weights(errors: Floats, row_weights: Floats | None = None) -> Floats:
    """The convex weights with the least ranked probability score, shrunk towards equal weights.

    `errors` has the shape (members, rows, K - 1): P(y > k) less the indicator of y > k.
    """
    n_members, n_rows, _ = errors.shape
    if n_rows == 0:
        return np.full(n_members, 1 / n_members)
    if row_weights is not None:
        errors = errors * np.sqrt(row_weights)[:, None]
    flat = errors.reshape(n_members, -1)
    products = flat @ flat.T
    row_error = max(products.diagonal().min() / total_weight(row_weights, n_rows), 1e-9)
    # On the simplex, |w|^2 differs from the squared distance to equal weights by a constant.
    quadratic = products / row_error + SHRINKAGE * np.eye(n_members)
    # The v >= 0 that minimises v'Qv + (sum(v) - 1)^2 is a multiple of the best w.
    root = np.linalg.cholesky(quadratic / quadratic.diagonal().min()).T
    solution = nnls(np.vstack([root, np.ones(n_members)]), np.r_[np.zeros(n_members), 1])[0]
    solution[solution < NEGLIGIBLE * solution.sum()] = 0
    return np.asarray(solution / solution.sum())


def is_noisy(errors: Floats, targets: Floats, row_weights: Floats | None) -> bool:
    """Whether every member is far from the held-out indicators of y > k, or none were held out."""
    if len(targets) == 0:
        return True
    spread = targets - np.average(targets, axis=0, weights=row_weights)
    scores = np.average((np.array([spread, *errors]) ** 2).sum(axis=2), axis=1, weights=row_weights)
    return bool(scores[1:].min() >= LITTLE_NOISE * scores[0])
