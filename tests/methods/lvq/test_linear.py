"""Our fixed-order linear algebra against LAPACK and the maths library."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from ordlab.methods.lvq import linear
from ordlab.methods.lvq.forces import weights_by_loss


@pytest.fixture(params=[(1, 1, 1), (5, 9, 5), (12, 12, 12), (8, 11, 3)], ids=str)
def matrix(request):
    n_rows, n_columns, rank = request.param
    random = np.random.default_rng(0)
    return random.normal(size=(n_rows, rank)) @ random.normal(size=(rank, n_columns))


def test_products_and_distances(matrix):
    assert_allclose(linear.product(matrix, matrix.T), matrix @ matrix.T)
    distances = linear.squared_distances(matrix, matrix[:2] + 1)
    assert_allclose(distances, cdist(matrix, matrix[:2] + 1, "sqeuclidean"))


def test_orthogonal_rows_are_the_singular_vectors(matrix):
    rows = linear.orthogonal_rows(matrix)
    lengths = linear.lengths(rows)
    assert_allclose(np.sort(lengths)[::-1], np.linalg.svdvals(matrix), atol=1e-10)
    assert_allclose(rows @ rows.T, np.diag(lengths**2), atol=1e-9)
    assert_allclose(rows.T @ rows, matrix.T @ matrix, atol=1e-10)


def test_the_basis_is_orthonormal_and_its_first_rows_span_the_matrix(matrix):
    basis = linear.orthonormal_basis(matrix, matrix.shape[1])
    assert_allclose(basis @ basis.T, np.eye(len(basis)), atol=1e-12)
    assert_allclose(matrix @ basis[len(matrix) :].T, 0, atol=1e-12)


@pytest.mark.parametrize("sigma", [1e-3, 0.5, 8.0])
def test_the_exponential(sigma):
    expected = np.exp(-(np.arange(100) ** 2) / (2 * sigma**2))
    assert_allclose(weights_by_loss(100, sigma), expected, rtol=1e-6, atol=1e-12)
