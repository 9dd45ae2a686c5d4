import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn.gaussian_process.kernels import Matern
from support import graded_data

from ordlab.methods.ensemble.covariance import Covariance
from ordlab.methods.ensemble.evidence import Hyperparameters, evidence_gradient
from ordlab.methods.ensemble.process import OrdinalProcess
from ordlab.methods.ensemble.propagation import Sites, exact_posterior, low_rank_posterior

X = np.array([[0.0, 0.3], [1.0, -0.5], [0.4, 1.2]])
POINTS, RANKS = np.array([0, 1, 2, 2]), np.array([0, 2, 1, 2])
THETA = np.array([0.1, -0.4, -0.2, 0.3, -0.1, -0.5, 0.2])
both_kernels = pytest.mark.parametrize("rough", [False, True])


def settled(rough):
    model = Hyperparameters.unpack(THETA, 2, rough)
    sites = Sites(RANKS, POINTS, model.thresholds, model.noise)
    for _ in range(40):
        gradient = evidence_gradient(model, X, sites)
    return model, sites, gradient


def noisy_covariance(model):
    return model.kernel(X[POINTS], X[POINTS]) + model.noise * np.eye(4)


def test_kernels_follow_their_definitions():
    A, B, scales = graded_data(9)[0], graded_data(7, seed=1)[0], np.array([0.5, 1, 2, 0.1])
    smooth = 2 * Matern(np.sqrt(3) / scales, nu=1.5)(A, B)
    rough = 2 * np.exp(-cdist(A * scales, B * scales, "cityblock"))
    np.testing.assert_allclose(Covariance(False, 2.0, scales)(A, B), smooth)
    np.testing.assert_allclose(Covariance(True, 2.0, scales)(A, B), rough)


@both_kernels
def test_posterior_matches_rejection_sampling(rough):
    model, sites, _ = settled(rough)
    gram, random = model.kernel(X, X), np.random.default_rng(0)
    latent = random.multivariate_normal(np.zeros(3), gram, 1_000_000)
    noisy = latent[:, POINTS] + np.sqrt(model.noise) * random.normal(size=(len(latent), 4))
    kept = latent[(np.searchsorted(model.thresholds, noisy) == RANKS).all(axis=1)]
    posterior, _ = exact_posterior(gram, sites)
    np.testing.assert_allclose(posterior.mean, kept.mean(axis=0), atol=0.02)
    np.testing.assert_allclose(posterior.variance, kept.var(axis=0), atol=0.02)


@both_kernels
def test_gradient_matches_finite_differences_of_the_true_evidence(rough):
    def log_evidence(theta):
        model = Hyperparameters.unpack(theta, 2, rough)
        edges = np.r_[-30, model.thresholds, 30]
        normal = multivariate_normal(cov=noisy_covariance(model), seed=0)
        return np.log(normal.cdf(edges[RANKS + 1], lower_limit=edges[RANKS]))

    nudges = 0.05 * np.eye(len(THETA))
    expected = [(log_evidence(THETA + each) - log_evidence(THETA - each)) / 0.1 for each in nudges]
    np.testing.assert_allclose(settled(rough)[2], expected, atol=0.02)


def test_low_rank_posterior_is_exact_at_full_rank():
    model, sites, _ = settled(rough=False)
    gram = model.kernel(X, X)
    exact = exact_posterior(gram, sites)[0]
    low_rank = low_rank_posterior(np.linalg.cholesky(gram).T, sites)
    np.testing.assert_allclose(low_rank.mean, exact.mean, atol=1e-6)
    np.testing.assert_allclose(low_rank.variance, exact.variance, atol=1e-6)


@both_kernels
def test_finds_the_columns_that_matter_and_loses_little_to_landmarks(rough):
    (rows, y), (new_rows, truth) = graded_data(300), graded_data(500, seed=1)
    exact = OrdinalProcess(rough=rough, kernel_rows=150).fit(rows, y)
    sparse = OrdinalProcess(rough=rough, kernel_rows=150, n_landmarks=80).fit(rows, y)
    assert exact.kernel_.scales[:2].min() > 2 * exact.kernel_.scales[2:].max()
    assert (len(exact.landmarks_), len(sparse.landmarks_)) == (300, 80)
    errors = [np.abs(model.predict(new_rows) - truth).mean() for model in (exact, sparse)]
    assert errors[1] < errors[0] + 0.04 < 0.3
