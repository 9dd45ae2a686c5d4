"""The kernel matrix of the training rows: stored whole, or as a product of features."""

import numpy as np
from scipy.linalg.lapack import dposv

from ordlab.core.arrays import Floats, Ints
from ordlab.core.jit import compiled


@compiled()
def submatrix(matrix: Floats, rows: Ints, columns: Ints) -> Floats:
    """`matrix[np.ix_(rows, columns)]`, several times faster."""
    block = np.empty((len(rows), len(columns)))
    for row in range(len(rows)):
        source, target = matrix[rows[row]], block[row]
        for column in range(len(columns)):
            target[column] = source[np.uint64(columns[column])]
    return block


@compiled(fastmath={"contract"})
def _combine_rows(matrix: Floats, factors: Floats) -> Floats:
    """`factors @ matrix`, reading only the rows whose factor is not zero."""
    total = np.zeros(matrix.shape[1])
    for row in range(len(factors)):
        values, factor = matrix[row], factors[row]
        if factor != 0:
            for column in range(len(total)):
                total[column] += factor * values[column]
    return total


def solve_definite(matrix: Floats, ridge: Floats | float, right: Floats) -> Floats:
    """Solve (matrix + diag(ridge)) x = right, overwriting the symmetric `matrix`."""
    if not len(matrix):
        return right
    matrix.flat[:: len(matrix) + 1] += ridge
    # The transpose is the same matrix in the column order that LAPACK takes without a copy.
    _, solution, failure = dposv(matrix.T, right, lower=True, overwrite_a=True)
    if failure:
        raise np.linalg.LinAlgError("The kernel is badly scaled. Standardise X, or lower C.")
    return np.asarray(solution)


@compiled()
def _move_origin(matrix: Floats, anchor: Floats) -> None:
    for row in range(len(anchor)):
        values, shift = matrix[row], anchor[0] - anchor[row]
        for column in range(len(anchor)):
            values[column] += shift - anchor[column]


class DenseGram:
    """A whole kernel matrix, which this object takes over and changes.

    The origin of the feature space moves to the first row. That only shifts the thresholds,
    and makes a conditionally positive definite kernel, such as the perceptron, definite.
    """

    def __init__(self, matrix: Floats) -> None:
        self.matrix, self.anchor = matrix, matrix[0].copy()
        _move_origin(matrix, self.anchor)
        self.n_rows = len(matrix)

    def times(self, beta: Floats) -> Floats:
        return _combine_rows(self.matrix, beta)

    def solve(self, rows: Ints, ridge: Floats, right: Floats) -> Floats:
        """Solve (K[rows, rows] + diag(ridge)) x = right."""
        return solve_definite(submatrix(self.matrix, rows, rows), ridge, right)


class FeatureGram:
    """The matrix `features @ features.T`, which is never formed."""

    def __init__(self, features: Floats) -> None:
        self.features = features
        self.n_rows, self.rank = features.shape

    def times(self, beta: Floats) -> Floats:
        return self.features @ _combine_rows(self.features, beta)

    def solve(self, rows: Ints, ridge: Floats, right: Floats) -> Floats:
        """Solve (K[rows, rows] + diag(ridge)) x = right, in the smaller of the two spaces."""
        features = self.features[rows]
        if len(rows) <= self.rank:
            return solve_definite(features @ features.T, ridge, right)
        scale = 1 / np.sqrt(ridge)[:, None]
        features *= scale
        right = right * scale
        weights = solve_definite(features.T @ features, 1.0, features.T @ right)  # Woodbury
        return np.asarray((right - features @ weights) * scale)


Gram = DenseGram | FeatureGram
