"""The search's shortcut predicts what plain fits would."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import ParameterGrid
from support import graded_data

from ordlab import REDSVM, SVOREX, SVORIM, DecomposedKernel, OrdinalSearchCV
from ordlab.core.folds import fold_inputs, make_folds


def assert_equals_plain_fits(model, X, ranks, grid, n_jobs=None):
    model = model.set_params(classes=np.arange(ranks.max() + 1), tol=1e-7)
    subset = np.arange(10, len(X))
    folds = [(subset[train], subset[held]) for train, held in make_folds(ranks[subset], 3)]
    points = list(ParameterGrid(grid))
    outcomes = model.cross_predict_grid(X, ranks, points, folds, n_jobs)
    for point, outcome in zip(points, outcomes, strict=True):
        for fold, predicted in zip(folds, outcome, strict=True):
            X_train, X_held = fold_inputs(model, X, fold)
            plain = clone(model).set_params(**point).fit(X_train, ranks[fold[0]])
            np.testing.assert_array_equal(predicted, plain.predict(X_held))


@pytest.mark.parametrize("n_jobs", [None, 2])
@pytest.mark.parametrize("method", [SVORIM, SVOREX, REDSVM])
def test_any_parameter_may_vary(method, n_jobs):
    X, ranks = graded_data(noise=0.6)
    X[20:30] = X[30:40]
    ranks[-1] = 4  # one fold lacks the top grade
    grid = [
        {"C": [20.0, 1.5], "kernel": ["rbf"], "gamma": [0.1, "scale"]},
        {"kernel": ["linear", "perceptron"], "class_weight": ["balanced"]},
        {"n_landmarks": [20], "C": [2.0]},
    ]
    assert_equals_plain_fits(method(), X, ranks, grid, n_jobs)


def test_precomputed_kernel():
    X, ranks = graded_data(noise=0.6)
    assert_equals_plain_fits(SVORIM(kernel="precomputed"), rbf_kernel(X), ranks, {"C": [1.5, 20]})


def test_learnt_kernel_is_relearnt_in_each_fold():
    X, ranks = graded_data(70, noise=0.6)
    assert_equals_plain_fits(SVORIM(kernel=DecomposedKernel()), X, ranks, {"C": [1.5, 20]})


def test_bad_points_are_recorded_and_the_rest_go_on():
    grid = {"C": [-1, 1], "gamma": [0.1, "wide"]}
    search = OrdinalSearchCV(SVORIM(), grid).fit(*graded_data())
    assert search.best_params_ == {"C": 1, "gamma": 0.1}
    assert [error and error[0] for error in search.cv_results_["error"]] == ["C", "C", None, "g"]
