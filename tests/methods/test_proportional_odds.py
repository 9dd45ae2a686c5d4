import cvxpy as cp
import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from support import NOT_THE_MODE, graded_data, sklearn_checks

from ordlab import ProportionalOdds


@sklearn_checks([(ProportionalOdds(), NOT_THE_MODE)])
def test_sklearn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("alpha", [0.0, 3.0])
def test_solves_the_likelihood_stated_in_cvxpy(alpha):
    X, y = graded_data(80, noise=1.0)
    X = X * [1, 30, 0.1, 1] + 5
    coef, cuts = cp.Variable(4), cp.Variable(3)
    loss = alpha * cp.sum_squares(coef) / 2
    for grade in range(4):
        latent = X[y == grade] @ coef
        if grade > 0:
            loss += cp.sum(cp.logistic(cuts[grade - 1] - latent))
        if grade < 3:
            loss += cp.sum(cp.logistic(latent - cuts[grade]))
        if 0 < grade < 3:
            loss -= np.sum(y == grade) * cp.log(1 - cp.exp(cuts[grade - 1] - cuts[grade]))
    optimum = cp.Problem(cp.Minimize(loss)).solve()

    model = ProportionalOdds(alpha).fit(X, y)
    likelihoods = model.predict_proba(X)[np.arange(80), y]
    reached = alpha * model.coef_ @ model.coef_ / 2 - np.log(likelihoods).sum()
    assert reached == pytest.approx(optimum, rel=1e-6)
    np.testing.assert_allclose(model.coef_, coef.value, atol=2e-3)


def test_two_grades_give_logistic_regression():
    X, y = graded_data(n_classes=2, noise=1.0)
    weights = np.random.default_rng(0).uniform(0, 3, len(y))
    ours = ProportionalOdds(2.0).fit(X, y, sample_weight=weights)
    theirs = LogisticRegression(C=0.5, tol=1e-10).fit(X, y, sample_weight=weights)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-5)


def test_thresholds_cut_the_projection_into_the_predictions():
    X, y = graded_data()
    model = ProportionalOdds().fit(X, y)
    np.testing.assert_array_equal(
        np.searchsorted(model.thresholds_, model.project(X)), model.predict(X)
    )


def test_warns_when_it_runs_out_of_iterations():
    with pytest.warns(ConvergenceWarning, match="max_iter=2"):
        ProportionalOdds(max_iter=2).fit(*graded_data())
