import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.cluster import KMeans

from ordlab.methods.lvq.start import class_prototypes, first_omega


def test_kmeans_agrees_with_scikit_learn_on_separate_clusters():
    random = np.random.default_rng(0)
    rows = (np.repeat(30 * np.eye(4), 25, axis=0) + random.normal(size=(100, 4))).astype("f")
    found = class_prototypes(rows, 4, "kmeans", random)
    expected = KMeans(4, n_init=3, random_state=0).fit(rows).cluster_centers_
    assert_allclose(found[found.argmax(axis=0)], expected[expected.argmax(axis=0)], atol=1e-4)


def test_kmeans_gives_no_more_centres_than_distinct_rows():
    rows = np.repeat(np.eye(2, dtype="f"), 10, axis=0)
    found = class_prototypes(rows, 5, "kmeans", np.random.default_rng(0))
    assert sorted(found.tolist()) == [[0, 1], [1, 0]]


def test_subsets_share_out_the_rows():
    found = class_prototypes(np.eye(12, dtype="f"), 3, "subsets", np.random.default_rng(0))
    assert_allclose(np.sort(found, axis=0), [[0] * 12, [0] * 12, [1 / 4] * 12])


@pytest.mark.parametrize("init", ["kmeans", "subsets"])
def test_one_prototype_is_the_class_mean(init):
    rows = np.array([[0, 1], [2, 5], [7, 0]], dtype="f")
    assert_allclose(class_prototypes(rows, 1, init, np.random.default_rng(0)), [[3, 2]])


def test_the_full_metric_starts_euclidean_and_a_limited_one_along_the_grades():
    ranks = np.repeat([0, 1, 2], 200)
    X = np.random.default_rng(0).normal(size=(600, 4))
    X[:, 2] += 2 * (ranks - 1)
    assert_allclose(first_omega(X, ranks, 4), np.eye(4) / 2)
    assert_allclose(np.abs(first_omega(X, ranks, 1)), [[0, 0, 1, 0]], atol=0.1)
