"""The compiled loops agree with their plain NumPy twins."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel

from ordlab.methods.svm.dual import IMPLICIT, build_dual
from ordlab.methods.svm.gram import DenseGram, FeatureGram
from ordlab.methods.svm.smo import Optimality
from ordlab.methods.svm.steps import _best_partner


@pytest.mark.parametrize("n_rows", [30, 1024, 1025, 5000])
def test_worst_violation_and_thresholds(n_rows):
    random = np.random.default_rng(n_rows)
    ranks, latent = random.integers(4, size=n_rows), 3 * random.normal(size=n_rows)
    signs = np.where(ranks > np.arange(3)[:, None], 1, -1)
    alpha = signs * random.choice([0, 0.4, 1], size=signs.shape)
    gradient = latent - signs
    least = np.where(alpha < np.maximum(signs, 0), gradient, np.inf).min(axis=1)
    greatest = np.where(alpha > np.minimum(signs, 0), gradient, -np.inf).max(axis=1)

    found = Optimality(build_dual(np.eye(4)[ranks], np.ones(3, int), IMPLICIT), alpha, latent)
    assert found.violation == pytest.approx((greatest - least).max())
    np.testing.assert_allclose(found.thresholds, (greatest + least) / 2)


def test_second_order_choice_of_a_partner():
    random = np.random.default_rng(0)
    gram, latent = rbf_kernel(random.normal(size=(200, 3))), random.normal(size=200)
    fall = random.choice([-1, 1, -np.inf], size=200)
    for first in range(20):
        least = latent[first] + 1
        gain = (latent + fall - least).clip(0) ** 2 / (2 - 2 * gram[first]).clip(1e-12)
        assert gain[_best_partner(gram, np.ones(200), latent, fall, first, least)] == gain.max()


@pytest.mark.parametrize("n_chosen", [3, 30])
def test_both_forms_of_the_kernel_matrix(n_chosen):
    random = np.random.default_rng(0)
    features = random.normal(size=(40, 5))
    features[0] = 0  # where the dense form puts its origin
    matrix, rows = features @ features.T, np.arange(1, n_chosen + 1)
    beta = random.normal(size=40) * (random.random(40) < 0.5)
    ridge, right = random.uniform(0.1, 1, n_chosen), random.normal(size=(n_chosen, 2))
    solution = np.linalg.solve(matrix[np.ix_(rows, rows)] + np.diag(ridge), right)
    for gram in (DenseGram(matrix.copy()), FeatureGram(features)):
        np.testing.assert_allclose(gram.times(beta), matrix @ beta)
        np.testing.assert_allclose(gram.solve(rows, ridge, right), solution)
