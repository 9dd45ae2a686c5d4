"""The solvers reach the optimum that independent solvers find."""

import numpy as np
import pytest
from methods.svm.oracles import best_dual_value, primal_value
from scipy.spatial.distance import cdist
from sklearn.svm import SVC
from support import graded_data

from ordlab import REDSVM, SVOREX, SVORIM
from ordlab.methods.svm import path, rows, smo
from ordlab.methods.svm.dual import build_dual
from ordlab.methods.svm.gram import DenseGram

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")

METHODS = [SVORIM, SVOREX, REDSVM]
GRAMS = {
    "rbf": lambda X: np.exp(-0.3 * cdist(X, X, "sqeuclidean")),
    "linear": lambda X: X @ X.T,
    "perceptron": lambda X: -cdist(X, X),
}


@pytest.fixture(params=["smo", "smo in blocks", "newton"])
def solver(request, monkeypatch):
    """Leave all the work on a kernel matrix to one of the two methods."""
    budget = 0.0 if request.param == "newton" else 1e10
    monkeypatch.setattr(smo, "_budget", lambda *_: budget)
    if request.param == "smo in blocks":
        monkeypatch.setattr(smo, "BLOCK_ROWS", 20)
        monkeypatch.setattr(rows, "TILE_ROWS", 16)


def rare_middle_grade():
    """Noisy rows with one thin grade, whose thresholds SVOREX must keep from crossing."""
    X, ranks = graded_data(60, 3, 3, noise=1.5)
    ranks[ranks == 2] = 3
    ranks[:2] = 2
    X[50:] = X[40:50]
    return X, ranks


@pytest.mark.usefixtures("solver")
@pytest.mark.parametrize("C", [0.05, 30.0])
@pytest.mark.parametrize("kernel", GRAMS)
@pytest.mark.parametrize("method", METHODS)
def test_weighted_fit_closes_the_gap_to_cvxpy(method, kernel, C):
    X, ranks = rare_middle_grade()
    weights = np.random.default_rng(0).uniform(0.2, 2, len(X))
    model = method(C, kernel=kernel, gamma=0.3, tol=1e-7).fit(X, ranks, weights)
    best = best_dual_value(method, GRAMS[kernel](X), ranks, C * weights)
    assert primal_value(model, X, ranks, C * weights) == pytest.approx(best, rel=1e-5)


@pytest.mark.usefixtures("solver")
@pytest.mark.parametrize("method", METHODS)
def test_dual_objective_along_a_path_equals_cvxpy(method):
    X, ranks = graded_data(50, 3, 5, noise=1.0)
    gram, Cs = GRAMS["rbf"](X), [0.01, 0.3, 10.0, 1000.0]
    dual = build_dual(np.eye(5)[ranks], np.ones(4, int), method._coupling)
    solutions = path.solve_path(dual, DenseGram(gram.copy()), Cs, 1e-5, 1000)
    for C, solution in zip(Cs, solutions, strict=True):
        sums = solution.alpha.sum(axis=1) * (method is REDSVM)
        norm = solution.beta @ gram @ solution.beta + sums @ sums
        best = best_dual_value(method, gram, ranks, np.full(len(X), C))
        assert np.abs(solution.alpha).sum() - norm / 2 == pytest.approx(best, rel=1e-6)


def test_order_constraint_binds_on_a_thin_grade():
    thresholds = SVOREX(tol=1e-7).fit(*rare_middle_grade()).thresholds_
    assert thresholds[1] == pytest.approx(thresholds[2], abs=1e-6)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize("method", METHODS)
def test_two_classes_give_the_ordinary_svm(method, kernel):
    X, y = graded_data(100, n_classes=2, noise=1.0)
    options = {"C": 3.0, "kernel": kernel, "gamma": 0.2, "tol": 1e-7, "class_weight": {1: 2.0}}
    model = method(**options).fit(X, y)
    expected = SVC(**options).fit(X, y).decision_function(X)
    np.testing.assert_allclose(model.project(X) - model.thresholds_[0], expected, atol=1e-3)


def test_redsvm_is_an_ordinary_svm_on_extended_examples():
    X, ranks = graded_data(60, noise=1.0)
    rows, steps = np.divmod(np.arange(3 * len(X)), 3)
    extended = -cdist(X[rows], X[rows]) + (steps[:, None] == steps)
    binary = SVC(kernel="precomputed", tol=1e-7).fit(extended, ranks[rows] > steps)
    model = REDSVM(tol=1e-7).fit(X, ranks)
    scores = model.project(X)[rows] - model.thresholds_[steps]
    np.testing.assert_allclose(scores, binary.decision_function(extended), atol=1e-3)


@pytest.mark.parametrize("kernel", ["rbf", "perceptron"])
@pytest.mark.parametrize("method", METHODS)
def test_every_row_as_a_landmark_is_exact(method, kernel):
    X, ranks = rare_middle_grade()
    model = method(kernel=kernel, gamma=0.3, n_landmarks=len(X), tol=1e-7).fit(X, ranks)
    best = best_dual_value(method, GRAMS[kernel](X), ranks, np.ones(len(X)))
    assert primal_value(model, X, ranks, np.ones(len(X))) == pytest.approx(best, rel=1e-5)


@pytest.mark.parametrize("method", METHODS)
def test_unscaled_columns_still_reach_the_optimum(method):
    X, ranks = graded_data(80, 10, 5, noise=1.0)
    model = method(kernel="linear", tol=1e-6).fit(30 * X, ranks)
    best = best_dual_value(method, GRAMS["linear"](30 * X), ranks, np.ones(len(X)))
    assert primal_value(model, 30 * X, ranks, np.ones(len(X))) == pytest.approx(best, rel=1e-4)
