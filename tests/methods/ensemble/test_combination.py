import cvxpy as cp
import numpy as np
import pytest
from scipy.stats import norm, rankdata, zscore

from ordlab.methods.ensemble.weights import SHRINKAGE, choose_weights
from ordlab.methods.rank_normal import Warp


def member_errors(n_rows):
    random = np.random.default_rng(0)
    shared, own = random.normal(size=(n_rows, 3)), random.normal(size=(4, n_rows, 3))
    return 0.1 * (np.reshape([1, 1, 1.05, 1.25], (4, 1, 1)) * shared + 0.4 * own)


@pytest.mark.parametrize("n_rows", [10, 3000])
def test_weights_solve_the_problem_stated_in_cvxpy(n_rows):
    errors = member_errors(n_rows).reshape(4, -1)
    row_error = (errors**2).sum(axis=1).min() / n_rows
    w = cp.Variable(4, nonneg=True)
    loss = cp.sum_squares(w @ errors) / row_error + SHRINKAGE * cp.sum_squares(w - 1 / 4)
    cp.Problem(cp.Minimize(loss), [cp.sum(w) == 1]).solve()
    np.testing.assert_allclose(choose_weights(member_errors(n_rows)), w.value, atol=1e-3)


def test_it_takes_many_rows_to_drop_a_weak_member():
    assert choose_weights(member_errors(5))[3] > 0.05
    assert choose_weights(member_errors(3000))[3] == 0


@pytest.mark.parametrize("n_rows", [0, 5])
def test_without_evidence_the_weights_are_equal(n_rows):
    np.testing.assert_allclose(choose_weights(np.zeros((4, n_rows, 3))), 0.25)


def test_the_rank_normal_transform_runs_from_standard_scores_to_normal_scores():
    X = np.random.default_rng(0).lognormal(size=(100, 3)).round(1)
    transform = Warp.learn(X)
    np.testing.assert_allclose(transform(X, 0.0), zscore(X))
    np.testing.assert_allclose(transform(X, 1.0), norm.ppf((rankdata(X, axis=0) - 0.5) / 100))
