import cvxpy as cp
import numpy as np
import pytest

from ordlab.analysis.complexity import complexity_measures


def test_measures_worked_by_hand():
    X = np.array([[0, 1, 2, 4.5, 4, 7, 8, 9], [3] * 8]).T
    (measures,) = complexity_measures(X, np.repeat([0, 1], 4), 2)
    assert measures["F1"] == pytest.approx((7 - 1.875) ** 2 / (2.796875 + 3.5))
    assert measures["F3"] == 6 / 8  # all but 4 and 4.5
    assert measures["N1"] == 4 / 8  # the chain crosses over at 2, 4, 4.5 and 7


def test_linear_error_agrees_with_cvxpy():
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 3))
    ranks = np.digitize(X[:, 0] + random.normal(size=300), [-0.5, 0.5])
    unit = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    for step, measures in enumerate(complexity_measures(X, ranks, 3)):
        labels, slopes = np.where(ranks > step, 1, -1), cp.Variable(3)
        outputs = unit @ slopes + cp.Variable()
        hinge = cp.sum(cp.pos(1 - cp.multiply(labels, outputs)))
        cp.Problem(cp.Minimize(cp.sum_squares(slopes) / 2 + 0.05 * hinge)).solve()
        assert measures["L1"] == pytest.approx(np.abs(outputs.value - labels).mean(), abs=1e-3)


def test_equal_rows_are_neighbours():
    X = np.array([[0.0], [0], [5], [5], [5]])
    (measures,) = complexity_measures(X, np.array([0, 0, 1, 1, 1]), 2)
    assert (measures["F1"], measures["F3"], measures["N1"]) == (np.inf, 1, 2 / 5)


def test_a_task_with_an_empty_side_has_no_measures():
    measures = complexity_measures(np.arange(4.0)[:, None], np.array([0, 0, 1, 1]), 3)
    assert np.isnan(list(measures[1].values())).all()
