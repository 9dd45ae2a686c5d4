"""The rows that a machine learns from: which are equal, and the kernel values between them."""

import numpy as np

from ordlab.core.arrays import Floats, Ints
from ordlab.methods.kernels.interface import (
    Kernel,
    LearntKernel,
    NamedKernel,
    check_square_memory,
    row_blocks,
    squared_distances,
)
from ordlab.methods.svm.gram import submatrix

TILE_ROWS = 280

# None stands for a precomputed kernel.
AnyKernel = NamedKernel | LearntKernel | None


class Rows:
    """The input X, whose rows are addressed by number so that folds can share it."""

    def __init__(self, X: Floats, precomputed: bool) -> None:
        self.X = X
        self.identities: Ints
        if precomputed:
            _check_gram(X)
            self.identities = _first_at_no_distance(X)
        else:
            self.identities = np.unique(X, axis=0, return_inverse=True)[1].ravel()
        self._squared: Floats | None = None

    def share_distances(self) -> None:
        """Compute all distances now, for the many kernel matrices that are to come."""
        check_square_memory(len(self.X), 1, "Search on fewer rows.")
        self._squared = squared_distances(self.X, self.X)

    def merge(self, rows: Ints, ranks: Ints, weights: Floats) -> tuple[Ints, Floats]:
        """One of each set of equal `rows`, and the set's weight in each grade.

        This is exact, as equal rows have equal scores and only their summed loss counts.
        """
        _, first, group = np.unique(self.identities[rows], return_index=True, return_inverse=True)
        mass = np.zeros((len(first), ranks.max() + 1))
        np.add.at(mass, (group, ranks), weights)
        return rows[first], mass

    def kernel_values(self, kernel: AnyKernel, rows: Ints, columns: Ints) -> Floats:
        """A new matrix of k(row, column), for any kernel but the linear one."""
        if kernel is None:
            return submatrix(self.X, rows, columns)
        if isinstance(kernel, NamedKernel) and self._squared is not None:
            squared = submatrix(self._squared, rows, columns)
            return kernel.of_squared_distances(squared, overwrite=True)
        if columns is rows:
            return _symmetric_values(kernel, self.X[rows])
        return kernel(self.X[rows], self.X[columns])


def _symmetric_values(kernel: Kernel, X: Floats) -> Floats:
    """`kernel(X, X)` from half the entries, in tiles that stay in the processor's cache."""
    gram = np.empty((len(X), len(X)))
    tiles = [slice(start, start + TILE_ROWS) for start in range(0, len(X), TILE_ROWS)]
    for position, rows in enumerate(tiles):
        left = X[rows]
        gram[rows, rows] = kernel(left, left)
        for columns in tiles[:position]:
            values = kernel(left, X[columns])
            gram[rows, columns], gram[columns, rows] = values, values.T
    return gram


def _check_gram(gram: Floats) -> None:
    if gram.shape[0] != gram.shape[1]:
        raise ValueError(f"A precomputed kernel must be a square matrix, got shape {gram.shape}.")
    probe = np.cos(np.arange(len(gram)))
    if np.abs(gram @ probe - probe @ gram).max() > 1e-5 * len(gram) * max(gram.max(), -gram.min()):
        raise ValueError("A precomputed kernel must be a symmetric matrix.")


def _first_at_no_distance(gram: Floats) -> Ints:
    """For each row, the first that is the same point of the feature space, up to rounding."""
    diagonal = gram.diagonal().copy()
    first = np.empty(len(gram), dtype=np.int64)
    for rows in row_blocks(*gram.shape):
        lengths = diagonal[rows, None] + diagonal
        first[rows] = np.argmax(np.abs(lengths - 2 * gram[rows]) <= 1e-14 * np.abs(lengths), axis=1)
    return first
