import numpy as np
import pytest
from scipy.special import ndtr
from support import graded_data, sklearn_checks

from ordlab import GPOR


@sklearn_checks([GPOR(max_iter=3)])
def test_sklearn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kernel", ["smooth", "rough"])
def test_the_posterior_matches_importance_sampling_from_the_prior(kernel):
    X, y = np.arange(6.0)[:, None], np.array([0, 1, 0, 1, 2, 2])
    new = np.array([[0.5], [2.5], [7.0]])
    model = GPOR(kernel).fit(X, y)
    places = model._warp(np.vstack([X, new]), model._strength)
    random = np.random.default_rng(0)
    draws = random.multivariate_normal(np.zeros(9), model._covariance(places, places), 400_000)
    edges = np.r_[-np.inf, model.thresholds_, np.inf]
    chances = np.diff(ndtr((edges - draws[:, :, None]) / model.noise_))
    weights = chances[:, np.arange(6), y].prod(axis=1)
    mean = np.average(draws[:, 6:], axis=0, weights=weights)
    deviation = np.sqrt(np.average((draws[:, 6:] - mean) ** 2, axis=0, weights=weights))
    np.testing.assert_allclose(model.project(new, return_std=True), [mean, deviation], atol=0.02)
    expected = np.average(chances[:, 6:], axis=0, weights=weights)
    np.testing.assert_allclose(model.predict_proba(new), expected, atol=0.02)


def test_landmarks_give_nearly_the_exact_posterior():
    X, y = graded_data(500, n_columns=2, noise=0.8)
    exact, sparse = (GPOR(n_landmarks=n).fit(X[:400], y[:400]) for n in (400, 150))
    assert len(sparse._landmarks) == 150
    mean, deviation = exact.project(X[400:], return_std=True)
    sparse_mean, sparse_deviation = sparse.project(X[400:], return_std=True)
    np.testing.assert_allclose(sparse_mean, mean, atol=0.05)
    np.testing.assert_allclose(sparse_deviation, deviation, rtol=0.1)


def test_column_scales_single_out_the_columns_that_decide():
    scales = GPOR().fit(*graded_data(200, n_columns=6)).column_scales_
    assert scales[:2].min() > scales[2:].max()
