import tracemalloc

import cvxpy
import numpy as np
import pytest
from scipy.spatial.distance import cdist
from support import KEEPS_EVERY_GRADE, NOT_THE_MODE, graded_data, sklearn_checks

from ordlab import KDLOR, OrdinalSearchCV, kdlor

X, y = graded_data(90, noise=0.8)


@sklearn_checks(
    [(model, NOT_THE_MODE | KEEPS_EVERY_GRADE) for model in (KDLOR(), KDLOR(n_landmarks=20))]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("n_landmarks", [None, 25])
@pytest.mark.parametrize("block_rows", [7, 512])
def test_solution_equals_the_primal_problem_in_cvxpy(n_landmarks, block_rows, monkeypatch):
    monkeypatch.setattr(kdlor, "SCATTER_ROWS", block_rows)
    model = KDLOR(C=3, gamma=0.4, ridge=1e-3, n_landmarks=n_landmarks).fit(X, y)
    gram = np.exp(-0.4 * cdist(X, model.basis_, "sqeuclidean"))
    means = np.array([gram[y == rank].mean(axis=0) for rank in range(4)])
    deviations = (gram - means[y]) / np.sqrt(len(X))
    weights, margin = cvxpy.Variable(gram.shape[1]), cvxpy.Variable()
    scatter = cvxpy.sum_squares(deviations @ weights)
    penalty = 1e-3 * (deviations**2).sum() * cvxpy.sum_squares(weights)
    ordered = np.diff(means, axis=0) @ weights >= margin
    cvxpy.Problem(cvxpy.Minimize(scatter + penalty - 3 * margin), [ordered]).solve("CLARABEL")
    np.testing.assert_allclose(model.project(X), gram @ weights.value, atol=1e-5)
    midpoints = (means[1:] + means[:-1]) @ weights.value / 2
    np.testing.assert_allclose(model.thresholds_, midpoints, atol=1e-5)


def test_the_cost_changes_no_prediction_or_probability():
    small, large = (KDLOR(C).fit(X, y) for C in (0.01, 100))
    np.testing.assert_array_equal(small.predict(X), large.predict(X))
    np.testing.assert_allclose(small.predict_proba(X), large.predict_proba(X), atol=1e-6)


def test_the_shared_search_equals_separate_fits_and_survives_bad_points():
    search = OrdinalSearchCV(KDLOR(), {"gamma": [0.1, 1, -1], "ridge": [1e-6, 0.1, -1]}, n_jobs=2)
    results = search.fit(X, y).cv_results_
    folds = search._folds(y, None)
    for point, mae, error in zip(*map(results.get, ("params", "mae", "error")), strict=True):
        if min(point.values()) < 0:
            assert "must be a positive" in error
            continue
        errors = [
            KDLOR(**point).fit(X[train], y[train]).predict(X[held]) - y[held]
            for train, held in folds
        ]
        assert mae == pytest.approx(np.abs(np.concatenate(errors)).mean())


def test_absent_grades_are_never_predicted():
    labels = np.array([1, 2, 4, 5])[y]
    model = KDLOR(classes=range(7)).fit(X, labels)
    np.testing.assert_array_equal(model.predict(X), KDLOR().fit(X, labels).predict(X))
    assert model.predict_proba(X)[:, [0, 6]].max() == 0


def test_one_row_per_grade_is_fitted_exactly():
    np.testing.assert_array_equal(KDLOR().fit(X[:3], [0, 1, 2]).predict(X[:3]), [0, 1, 2])


def test_means_that_no_direction_orders_still_separate_the_ends():
    column = np.array([0, 0.2, 2, 2.2, 1.6, 1.8, 4, 4.2])[:, None]
    model = KDLOR(kernel="linear").fit(column, np.repeat(range(4), 2))
    np.testing.assert_array_equal(model.predict([[0], [4]]), [0, 3])


def test_a_large_table_needs_no_square_matrix():
    X, y = graded_data(8000)
    tracemalloc.start()
    model = KDLOR().fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 8000**2 / 10
    assert model.score(*graded_data(1000, seed=1)) > 0.7


@pytest.mark.parametrize("name", ["C", "ridge", "gamma", "kernel", "n_landmarks"])
def test_bad_parameters_are_named(name):
    with pytest.raises(ValueError, match=name):
        KDLOR(**{name: 0}).fit(X, y)
