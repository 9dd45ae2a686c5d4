import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.preprocessing import KernelCenterer
from support import graded_data, sklearn_checks

from ordlab import DecomposedKernel
from ordlab.methods.kernels.batches import draw_batches

X, y = graded_data()


def alignment(gram, labels):
    ideal = np.where(labels[:, None] == labels, 1.0, -1.0)
    A, B = (KernelCenterer().fit_transform(matrix) for matrix in (gram, ideal))
    return (A * B).sum() / np.linalg.norm(A) / np.linalg.norm(B)


@sklearn_checks([DecomposedKernel(max_iter=2)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_each_step_finds_the_column_that_decides_it():
    ranks = np.where(X[:, 2] < -0.4, 0, np.where(X[:, 0] < 0, 1, 2))
    widths = DecomposedKernel().fit(X, ranks).widths_
    assert widths[0].argmin() == 2
    assert widths[0, 0] > 3 * widths[1, 0]
    assert widths[:, [1, 3]].min() > 2 * widths[2, [0, 2]].max()


@pytest.mark.parametrize("multiscale", [True, False])
def test_learning_raises_every_alignment_and_combining_beats_every_part(multiscale):
    kernel = DecomposedKernel(multiscale=multiscale).fit(X, y)
    parts = [kernel.with_learnt(kernel.widths_, weights)(X, X) for weights in np.eye(4)]
    expected = list(map(alignment, parts, [y > 0, y > 1, y > 2, y]))
    np.testing.assert_allclose(kernel.alignments_, expected)
    assert (kernel.alignments_ > DecomposedKernel(max_iter=0).fit(X, y).alignments_).all()
    assert alignment(kernel(X, X), y) >= max(alignment(part, y) for part in parts) - 1e-9
    assert kernel.weights_.sum() == pytest.approx(1)
    assert np.ptp(kernel.widths_, axis=1).all() == multiscale


@pytest.mark.parametrize("approximate", [True, False])
def test_the_stages_apart_equal_one_fit(approximate):
    X, y = graded_data(400)
    kernel = DecomposedKernel(approximate=approximate)
    widths = kernel.learn_widths(X, y)
    with pytest.raises(NotFittedError):
        kernel.freeze()
    weights = kernel.fit(X, y, widths=widths).weights_
    whole = DecomposedKernel(approximate=approximate).fit(X, y)
    np.testing.assert_array_equal(kernel.with_learnt(widths, weights)(X, X), whole(X, X))


def test_steps_with_one_side_absent_get_no_weight():
    padded = DecomposedKernel(classes=range(-1, 5)).fit(X, y)
    assert padded.widths_.shape == (6, 4)
    assert padded.weights_[[0, 4]].tolist() == [0, 0]
    np.testing.assert_allclose(padded(X, X), DecomposedKernel().fit(X, y)(X, X))


def test_an_ordered_categorical_sets_the_order():
    names = np.array(["low", "fair", "good", "top"])
    kernel = DecomposedKernel().fit(X, pd.Categorical(names[y], names, ordered=True))
    np.testing.assert_array_equal(kernel.widths_, DecomposedKernel().fit(X, y).widths_)


def test_units_and_row_order_do_not_matter():
    moved = DecomposedKernel().fit(1000 * X[::-1] + 5, y[::-1])
    np.testing.assert_allclose(moved.widths_, 1000 * DecomposedKernel().fit(X, y).widths_)


def test_a_narrow_start_stays_where_the_gradient_vanishes():
    wide_table, ranks = graded_data(30, n_columns=25)
    kernel = DecomposedKernel(multiscale=False, start=0.1).fit(wide_table, ranks)
    np.testing.assert_allclose(kernel.widths_, 0.1)


def test_constant_columns_give_a_constant_kernel():
    kernel = DecomposedKernel().fit(np.full_like(X, 0.1), y)
    np.testing.assert_allclose(kernel(X[:1], X[:1]), 1)
    assert not kernel.alignments_.any()


def test_mini_batches_estimate_the_whole_tables_alignment():
    X, y = graded_data(2000, n_classes=5, noise=1)
    widths = np.full((5, 4), 0.5)  # narrow, where an overweight diagonal would show most
    exact, batched = (DecomposedKernel(approximate=way).fit(X, y, widths) for way in (False, True))
    np.testing.assert_allclose(batched.alignments_, exact.alignments_, rtol=0.08)


def test_a_large_table_needs_no_square_matrix():
    X, y = graded_data(50_000, n_classes=2)
    tracemalloc.start()
    widths = DecomposedKernel(max_iter=4).learn_widths(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
    assert widths[:, :2].max() < widths[:, 2:].min()


def test_batches_are_disjoint_and_keep_a_rare_grade():
    ranks = np.r_[np.arange(100_000) % 3, [3] * 5]
    drawn = np.concatenate(draw_batches(ranks, 0))
    assert len(set(drawn)) == len(drawn) < 13_000
    assert (ranks[drawn] == 3).sum() == 5


@pytest.mark.parametrize(
    ("name", "value"), [("start", 0), ("max_iter", -1), ("approximate", "no"), ("multiscale", 2)]
)
def test_bad_parameters_are_named(name, value):
    with pytest.raises(ValueError, match=name):
        DecomposedKernel(**{name: value}).fit(X, y)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda kernel: kernel.fit(X, 0 * y), "one class"),
        (lambda kernel: kernel.fit(1e200 * X, y), "too large"),
        (lambda kernel: kernel.fit(X, y, widths=np.ones((3, 4))), "widths has shape"),
        (lambda kernel: kernel.fit(X, y, widths=np.zeros((4, 4))), "positive"),
        (lambda kernel: kernel.with_learnt(np.ones((2, 4)), [1, 1]), "sum to one"),
        (lambda kernel: kernel.fit(X, y)(X[:, :2], X), "2 features"),
    ],
)
def test_bad_input_is_named(action, message):
    with pytest.raises(ValueError, match=message):
        action(DecomposedKernel())
