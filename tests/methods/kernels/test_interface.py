import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone
from support import graded_data

from ordlab import KDLOR, REDSVM, SVOREX, SVORIM, DecomposedKernel
from ordlab.methods.kernels.interface import (
    LearntKernel,
    check_square_memory,
    kernel_product,
    resolve_kernel,
)
from ordlab.methods.kernels.nystroem import nystroem_map

X, y = graded_data(60, n_columns=2)
LEARNT = LearntKernel(np.array([[1.0, 2.0], [9.0, 9.0], [0.5, 3.0]]), np.array([0.25, 0, 0.75]))
FORMULAS = [
    ("rbf", lambda A, B: np.exp(-0.3 * cdist(A, B, "sqeuclidean"))),
    ("linear", lambda A, B: A @ B.T),
    ("perceptron", lambda A, B: -cdist(A, B)),
    (
        LEARNT,
        lambda A, B: sum(
            weight * np.exp(-cdist(A / widths, B / widths, "sqeuclidean") / 2)
            for widths, weight in zip(LEARNT.widths, LEARNT.weights, strict=True)
        ),
    ),
]


@pytest.mark.parametrize(("name", "formula"), FORMULAS)
def test_kernels_equal_their_formulas_far_from_the_origin(name, formula):
    kernel, A, B = resolve_kernel(name, 0.3, X, y), X[:20] + 1e6, X[20:] + 1e6
    np.testing.assert_allclose(kernel(A, B), formula(A, B), rtol=1e-6)
    np.testing.assert_allclose(kernel.diagonal(A), np.diag(formula(A, A)))


@pytest.mark.parametrize(("name", "formula"), FORMULAS)
def test_feature_map_keeps_the_distances_between_landmarks(name, formula):
    features = nystroem_map(resolve_kernel(name, 0.3, X, y), X, len(X))(X)
    gram = formula(X, X)
    expected = np.diag(gram) + np.diag(gram)[:, None] - 2 * gram
    np.testing.assert_allclose(cdist(features, features, "sqeuclidean"), expected, atol=1e-6)


def test_feature_map_of_limited_rank_keeps_the_main_axes():
    full, cut = (nystroem_map(LEARNT, X, len(X), rank=rank)(X) for rank in (None, 5))
    np.testing.assert_allclose(cut.var(axis=0), np.sort(full.var(axis=0))[:-6:-1])


def test_product_over_many_blocks_equals_the_whole_product():
    A, _ = graded_data(4000, n_columns=2)
    B, coefficients = graded_data(600, n_columns=2, seed=1)
    expected = FORMULAS[-1][1](A, B) @ coefficients
    np.testing.assert_allclose(kernel_product(LEARNT, A, B, coefficients), expected)


def test_scale_is_one_over_the_summed_variance_and_counts_weights_as_repeats():
    expected = 1 / np.repeat(X, y, axis=0).var(axis=0).sum()
    assert resolve_kernel("rbf", "scale", X, y, y.astype(float)).gamma == pytest.approx(expected)


@pytest.mark.parametrize("method", [SVORIM, SVOREX, REDSVM, KDLOR])
def test_each_method_learns_a_decomposed_kernel_or_uses_a_frozen_one(method):
    unfitted, labels = DecomposedKernel(), np.array([1, 2, 5, 9])[y]
    learning = method(kernel=unfitted).fit(X, labels)
    frozen = clone(method(kernel=DecomposedKernel().fit(X, labels).freeze()))
    np.testing.assert_allclose(frozen.fit(X, labels).project(X), learning.project(X))
    np.testing.assert_array_equal(
        frozen.fit(X[:30], y[:30]).kernel_.widths, learning.kernel_.widths
    )
    assert learning.score(X, labels) > 0.7
    assert not hasattr(unfitted, "widths_")


@pytest.mark.parametrize(
    ("kernel", "gamma", "message"),
    [("poly", 1, "kernel must be"), (len, 1, "kernel must be"), ("rbf", "auto", "gamma")],
)
def test_bad_kernels_are_refused(kernel, gamma, message):
    with pytest.raises(ValueError, match=message):
        resolve_kernel(kernel, gamma, X, y)


def test_a_kernel_learnt_on_other_columns_is_refused():
    with pytest.raises(ValueError, match="learnt on 2 columns, but X has 1"):
        LEARNT(X[:, :1], X[:, :1])


def test_matrices_beyond_memory_are_refused_with_their_size_and_a_remedy():
    with pytest.raises(ValueError, match=r"800,000\.0 GB.*Do less"):
        check_square_memory(10**7, 1, "Do less.")
