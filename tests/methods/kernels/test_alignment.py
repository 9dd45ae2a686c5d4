import tracemalloc

import numpy as np
import pytest
from scipy.optimize import nnls
from scipy.spatial.distance import cdist
from support import graded_data

from ordlab.methods.kernels.alignment import (
    TILE_ROWS,
    alignment_and_gradient,
    centred_products,
    ideal_factor,
)
from ordlab.methods.kernels.ascent import ascend
from ordlab.methods.kernels.combination import best_combination

WIDTHS = np.array([0.7, 1.5, 3.0, 1.1])


def centred(matrix):
    centring = np.eye(len(matrix)) - 1 / len(matrix)
    return centring @ matrix @ centring


def gaussian(X, widths):
    return centred(np.expm1(-cdist(X / widths, X / widths, "sqeuclidean") / 2))


def ideal(labels):
    target = centred(np.where(labels[:, None] == labels, 1.0, -1.0))
    return target / np.linalg.norm(target)


def inner(A, B, surplus):
    return (A * B).sum() - surplus * np.diag(A) @ np.diag(B)


@pytest.mark.parametrize("n_rows", [7, TILE_ROWS, 2 * TILE_ROWS + 5])
@pytest.mark.parametrize("stretch", [0.01, 1, 1000])
@pytest.mark.parametrize("surplus", [0, 0.8])
def test_alignment_equals_the_plain_formula(n_rows, stretch, surplus):
    X, y = graded_data(n_rows)
    K = gaussian(X, stretch * WIDTHS)
    expected = inner(K, ideal(y), surplus) / np.sqrt(inner(K, K, surplus))
    value, _ = alignment_and_gradient(X + 1000, stretch * WIDTHS, ideal_factor(y), surplus)
    assert value == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("n_classes", [2, 5])
@pytest.mark.parametrize("surplus", [0, 0.8])
def test_gradient_equals_finite_differences(n_classes, surplus):
    X, y = graded_data(TILE_ROWS + 30, n_classes=n_classes)

    def evaluate(change):
        return alignment_and_gradient(X, WIDTHS * np.exp(change), ideal_factor(y), surplus)

    expected = [(evaluate(step)[0] - evaluate(-step)[0]) / 2e-5 for step in 1e-5 * np.eye(4)]
    np.testing.assert_allclose(evaluate(0)[1], expected, atol=1e-8)


def test_alignment_holds_less_than_one_square_array():
    X, y = graded_data(1500)
    tracemalloc.start()
    alignment_and_gradient(X, WIDTHS, ideal_factor(y))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 1500**2


@pytest.mark.parametrize("surplus", [0, 0.8])
def test_centred_products_equal_the_plain_formula(surplus):
    X, y = graded_data(TILE_ROWS + 30)
    widths, tasks = np.array([WIDTHS, WIDTHS[::-1], 50 * WIDTHS]), [y > 0, y]
    kernels = [gaussian(X, row) for row in widths]
    gram, overlaps = centred_products(X, widths, [ideal_factor(task) for task in tasks], surplus)
    np.testing.assert_allclose(gram, [[inner(A, B, surplus) for B in kernels] for A in kernels])
    expected = [[inner(K, ideal(task), surplus) for task in tasks] for K in kernels]
    np.testing.assert_allclose(overlaps, expected)


@pytest.mark.parametrize("seed", range(5))
def test_combination_equals_non_negative_least_squares(seed):
    X, y = graded_data(40, seed=seed)
    widths = np.exp(1.5 * np.random.default_rng(seed).normal(size=(6, 4)))
    kernels = np.column_stack([gaussian(X, row).ravel() for row in widths])
    expected = nnls(kernels, ideal(y).ravel())[0]
    weights = best_combination(kernels.T @ kernels, kernels.T @ ideal(y).ravel())
    np.testing.assert_allclose(weights, expected / expected.sum(), atol=1e-5)
    np.testing.assert_array_equal(weights == 0, expected == 0)


def test_equal_kernels_share_their_weight():
    np.testing.assert_allclose(best_combination(np.ones((2, 2)), np.ones(2)), [0.5, 0.5])


def test_ascent_finds_the_top_of_a_badly_scaled_hill():
    top, steepness = np.array([2.0, -1.0, 0.0]), np.array([1e3, 1e-3, 0.0])

    def hill(point):
        return -steepness @ (point - top) ** 2, -2 * steepness * (point - top)

    np.testing.assert_allclose(ascend(hill, np.array([0.0, 0.0, 5.0]), 80), [2, -1, 5], atol=1e-4)


def test_ascent_takes_back_a_step_that_made_things_worse():
    def hill(point):
        return -((point[0] - 0.02) ** 2), -2 * (point - 0.02)

    path = [ascend(hill, np.zeros(1), n_steps)[0] for n_steps in (1, 2, 3)]
    assert path == pytest.approx([0.1, 0, 0.05])
