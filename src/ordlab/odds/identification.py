"""What the data cannot determine: collinear columns, and margins that grow without bound."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from ordlab.core.arrays import Array, Floats

# A column is collinear if the columns before it leave less than this share of its squared length.
LEAST_NEW_SHARE = 1e-11
NEGLIGIBLE = 1e-6


def independent_columns(matrix: Floats) -> Array:
    """Which columns are no combination of those before them."""
    return eliminate(matrix)[0]


def null_space(matrix: Floats) -> Floats:
    """Orthonormal columns that span the directions which `matrix` takes to zero."""
    return np.linalg.qr(eliminate(matrix)[1])[0]


def eliminate(matrix: Floats) -> tuple[Array, Floats]:
    """Which columns are independent, and for each other one a combination with them that is 0."""
    # This is Gram-Schmidt from left to right, on the columns' products with each other.
    # Rows of equal length: one extreme row would make all its columns look alike.
    rows = _unit_rows(matrix)
    products = rows.T @ rows
    lengths = np.sqrt(np.diag(products))
    lengths[lengths == 0] = 1.0
    products /= np.outer(lengths, lengths)
    combinations = np.eye(len(products))
    independent = np.zeros(len(products), dtype=bool)
    for column in range(len(products)):
        if products[column, column] > LEAST_NEW_SHARE:
            independent[column] = True
            later = slice(column + 1, None)
            shares = products[column, later] / products[column, column]
            products[later, later] -= np.outer(products[later, column], shares)
            combinations[:, later] -= np.outer(combinations[:, column], shares)
    combinations[np.abs(combinations) < NEGLIGIBLE] = 0
    return independent, (combinations / lengths[:, None])[:, ~independent]


def unbounded_margins(matrix: Floats, parameters: Floats, wide: Array) -> Array:
    """The margins that some direction raises for ever while it lowers none.

    `parameters` is where Newton's method stopped. Only the margins that are `wide` there can be
    unbounded, and only along directions that leave the narrow ones as they are.
    """
    unbounded = np.zeros(len(matrix), dtype=bool)
    if not wide.any() or not (flat := null_space(matrix[~wide])).size:
        return unbounded
    slopes = matrix[wide] @ flat
    sizes = np.abs(matrix[wide]) @ np.abs(flat)
    slopes[np.abs(slopes) <= NEGLIGIBLE * np.maximum(sizes, NEGLIGIBLE)] = 0
    moves = slopes.any(axis=1)
    # The way that Newton's method went usually proves it, and spares the linear programme.
    if (slopes[moves] @ (parameters @ flat) > 1).all():
        unbounded[wide] = moves
    else:
        unbounded[wide] = _can_rise(_unit_rows(slopes))
    return unbounded


def _can_rise(slopes: Floats) -> Array:
    """Maximise the sum of min(slopes @ direction, 1), where none of them may be negative."""
    distinct, positions = np.unique(slopes, axis=0, return_inverse=True)
    n_margins, n_directions = distinct.shape
    solution = linprog(
        np.r_[np.zeros(n_directions), -np.ones(n_margins)],
        A_ub=sparse.hstack([sparse.csr_array(-distinct), sparse.eye_array(n_margins)]),
        b_ub=np.zeros(n_margins),
        bounds=[(None, None)] * n_directions + [(0, 1)] * n_margins,
    )
    return np.asarray(solution.x[n_directions:][positions.ravel()] > 0.5)


def _unit_rows(matrix: Floats) -> Floats:
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    return np.asarray(matrix / np.where(lengths > 0, lengths, 1.0))
