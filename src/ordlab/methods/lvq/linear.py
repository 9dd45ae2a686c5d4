"""Linear algebra in double precision that gives the same bits on every processor.

BLAS and LAPACK choose their order of summing by the processor, and training amplifies the least
difference in where it starts. Here the innermost loops run along independent sums, so they
vectorise as they stand.
"""

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.core.jit import compiled

exact = compiled(fastmath=False)

RIGHT_ANGLE = 1e-12  # the largest cosine that counts as one
MOST_SWEEPS = 40  # about ten are needed


def lengths(rows: Floats) -> Floats:
    return np.asarray(np.sqrt((rows * rows).sum(axis=1)))


def product(left: Floats, right: Floats) -> Floats:
    """`left @ right`."""
    result = np.zeros((len(left), right.shape[1]))
    _add_product(_doubles(left), _doubles(right), result)
    return result


def squared_distances(rows: Floats, others: Floats) -> Floats:
    """From each of `rows` to each of `others`."""
    result = np.zeros((len(rows), len(others)))
    _add_squares(_doubles(rows), _doubles(others.T), result)
    return result


def orthogonal_rows(matrix: Floats) -> Floats:
    """The right singular vectors times their singular values, as rows in no order."""
    rows = _doubles(matrix)
    _rotate_until_orthogonal(rows, np.empty(len(rows)))
    return rows


def orthonormal_basis(rows: Floats, count: int) -> Floats:
    """`count` orthonormal rows, of which the first `len(rows)` span `rows` (Householder's QR)."""
    normals, basis = _doubles(rows), np.eye(count, rows.shape[1])
    for index, normal in enumerate(normals):
        normal[:index] = 0
        normal[index] += np.copysign(np.sqrt(_dot(normal, normal)), normal[index])
        normal /= np.sqrt(_dot(normal, normal)) or 1.0
        _reflect(normals[index + 1 :], normal)
    for index in reversed(range(len(normals))):
        _reflect(basis[index:], normals[index])
    return basis


def _doubles(matrix: Floats) -> Floats:
    """A copy of the one kind that the loops are compiled for."""
    return np.array(matrix, np.float64, order="C")


@exact
def _add_product(left: Floats, right: Floats, result: Floats) -> None:
    for row in range(len(left)):
        for inner in range(len(right)):
            factor = left[row, inner]
            for column in range(right.shape[1]):
                result[row, column] += factor * right[inner, column]


@exact
def _add_squares(left: Floats, right: Floats, result: Floats) -> None:
    for row in range(len(left)):
        for inner in range(len(right)):
            value = left[row, inner]
            for column in range(right.shape[1]):
                gap = value - right[inner, column]
                result[row, column] += gap * gap


@exact
def _dot(first: Floats, second: Floats) -> float:
    """Four running sums, so that no addition waits for the last."""
    a = b = c = d = 0.0
    for block in range(len(first) // 4):
        a += first[4 * block] * second[4 * block]
        b += first[4 * block + 1] * second[4 * block + 1]
        c += first[4 * block + 2] * second[4 * block + 2]
        d += first[4 * block + 3] * second[4 * block + 3]
    for index in range(len(first) // 4 * 4, len(first)):
        a += first[index] * second[index]
    return (a + b) + (c + d)


@exact
def _reflect(rows: Floats, normal: Floats) -> None:
    for row in range(len(rows)):
        twice = 2 * _dot(rows[row], normal)
        for column in range(len(normal)):
            rows[row, column] -= twice * normal[column]


@exact
def _rotate_until_orthogonal(rows: Floats, squares: Floats) -> None:
    """One-sided Jacobi: turn each pair of rows to a right angle, sweep after sweep."""
    for _ in range(MOST_SWEEPS):
        for row in range(len(rows)):
            squares[row] = _dot(rows[row], rows[row])
        has_turned = False
        for first in range(len(rows)):
            for second in range(first):
                overlap = _dot(rows[first], rows[second])
                if not abs(overlap) > RIGHT_ANGLE * np.sqrt(abs(squares[first] * squares[second])):
                    continue
                has_turned = True
                slant = (squares[second] - squares[first]) / (2 * overlap)
                tangent = (1 if slant >= 0 else -1) / (abs(slant) + np.sqrt(1 + slant * slant))
                cosine = 1 / np.sqrt(1 + tangent * tangent)
                sine = cosine * tangent
                for column in range(rows.shape[1]):
                    a, b = rows[first, column], rows[second, column]
                    rows[first, column] = cosine * a - sine * b
                    rows[second, column] = sine * a + cosine * b
                squares[first] -= tangent * overlap
                squares[second] += tangent * overlap
        if not has_turned:
            return
