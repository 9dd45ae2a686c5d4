"""What users of SVORIM, SVOREX and REDSVM can rely on."""

import tracemalloc

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel
from support import NOT_THE_MODE, graded_data, sklearn_checks

from ordlab import REDSVM, SVOREX, SVORIM
from ordlab.methods.kernels import interface
from ordlab.methods.svm import machine

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")

METHODS = [SVORIM, SVOREX, REDSVM]


def margins(model, X):
    return model.project(X)[:, None] - model.thresholds_


@sklearn_checks(
    [
        (model, NOT_THE_MODE)
        for model in (SVORIM(), SVOREX(), REDSVM(), SVORIM(kernel="precomputed"))
    ]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("method", METHODS)
def test_prediction_counts_the_thresholds_below_the_score(method):
    X, ranks = graded_data()
    labels = np.array([1, 2, 5, 9])
    model = method().fit(X, labels[ranks])
    assert (np.diff(model.thresholds_) > 0).all()
    assert (model.predict(X) == labels[(margins(model, X) > 0).sum(axis=1)]).all()
    assert (model.predict(X) == labels[ranks]).mean() > 0.7


@pytest.mark.parametrize("method", METHODS)
def test_unseen_grades_are_never_predicted(method):
    X, ranks = graded_data(n_classes=3)
    y = np.array([1, 2, 4])[ranks]
    model = method(classes=range(6)).fit(X, y)
    assert model.thresholds_[[0, -1]].tolist() == [-np.inf, np.inf]
    assert model.thresholds_[2] == model.thresholds_[3]
    assert set(model.predict(X)) == {1, 2, 4}
    np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1)


def test_a_step_over_an_unseen_grade_costs_double():
    X, y = graded_data(n_classes=2, noise=1.0)
    spanning = SVORIM(C=1, classes=[0, 1, 2]).fit(X, 2 * y)
    np.testing.assert_allclose(spanning.project(X), SVORIM(C=2).fit(X, y).project(X))


@pytest.mark.parametrize("method", METHODS)
def test_rows_that_are_all_equal_give_the_middle_grade(method):
    model = method().fit(np.ones((7, 2)), [0, 0, 1, 1, 1, 2, 2])
    assert model.predict([[1, 1]]) == 1


@pytest.mark.parametrize("class_weight", [{10: 3.0, 40: 0.5}, [3, 1, 1, 0.5]])
def test_class_weights_are_sample_weights(class_weight):
    X, ranks = graded_data(noise=1.0)
    y = 10 * (ranks + 1)
    by_class = SVORIM(class_weight=class_weight).fit(X, y)
    by_row = SVORIM().fit(X, y, np.array([3, 1, 1, 0.5])[ranks])
    np.testing.assert_allclose(margins(by_class, X), margins(by_row, X))
    assert by_class.predict_proba(X).shape == (len(X), 4)


def test_balanced_weights_undo_the_grades_sizes():
    X, ranks = graded_data(noise=1.0)
    y = ranks.clip(1, 3) - 1
    balanced = SVORIM(class_weight="balanced").fit(X, y)
    by_row = SVORIM().fit(X, y, (len(y) / 3 / np.bincount(y))[y])
    np.testing.assert_allclose(margins(balanced, X), margins(by_row, X))


def test_precomputed_kernel_equals_the_named_one_and_is_left_unchanged():
    X, y = graded_data()
    X[:30] = X[30:60]
    gram = rbf_kernel(X, gamma=0.2)
    precomputed = SVORIM(kernel="precomputed", tol=1e-7).fit(gram, y)
    named = SVORIM(gamma=0.2, tol=1e-7).fit(X, y)
    np.testing.assert_allclose(precomputed.project(gram), named.project(X), atol=1e-4)
    np.testing.assert_array_equal(gram, rbf_kernel(X, gamma=0.2))


def test_an_indefinite_kernel_still_fits():
    X, y = graded_data()
    gram = np.tanh(0.05 * X @ X.T)
    assert np.linalg.eigvalsh(gram)[0] < -0.01
    assert SVORIM(C=100, kernel="precomputed").fit(gram, y).score(gram, y) > 0.7


@pytest.mark.parametrize("options", [{}, {"kernel": "linear"}, {"n_landmarks": 30}])
@pytest.mark.parametrize("method", METHODS)
def test_path_equals_cold_fits(method, options):
    X, y = graded_data(noise=0.8)
    template, Cs = method(tol=1e-7, **options), [30.0, 0.1, 1000.0, 1.0, 1.0]
    models = template.path(X, y, Cs)
    assert [model.C for model in models] == Cs
    assert not hasattr(template, "classes_")
    for model in models:
        np.testing.assert_allclose(model.project(X), clone(model).fit(X, y).project(X), atol=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_low_rank_error_is_near_the_exact_one(method):
    X, y = graded_data(4000, noise=0.6)
    errors = [
        np.abs(method(n_landmarks=size).fit(X[:800], y[:800]).predict(X[800:]) - y[800:]).mean()
        for size in (None, 100)
    ]
    assert errors[1] < 1.03 * errors[0]


def test_many_rows_switch_to_landmarks_and_form_no_square_matrix(monkeypatch):
    monkeypatch.setattr(machine, "AUTO_LANDMARKS", 40)
    X, y = graded_data(machine.MOST_EXACT_ROWS + 1)
    SVORIM(n_landmarks=10).fit(X[:50], y[:50])  # the compiler's memory is not the fit's
    tracemalloc.start()
    model = SVORIM().fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(model.basis_) == 40
    assert peak < len(X) ** 2  # an eighth of the matrix
    assert model.score(X, y) > 0.7


def test_a_matrix_too_large_for_memory_is_refused(monkeypatch):
    monkeypatch.setattr(interface, "memory_limit", lambda: 1e5)
    with pytest.raises(ValueError, match=r"120 x 120 would need.*n_landmarks"):
        SVORIM().fit(*graded_data())


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_running_out_of_iterations_warns(kernel):
    X, y = graded_data(200, noise=1.0)
    with pytest.warns(ConvergenceWarning, match="max_iter=2"):
        model = SVORIM(C=1000, kernel=kernel, max_iter=2).fit(X, y)
    assert np.isfinite(margins(model, X)).all()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"C": 0}, "C must"),
        ({"C": np.inf}, "C must"),
        ({"gamma": -1}, "gamma"),
        ({"kernel": "poly"}, "kernel must"),
        ({"tol": 0}, "tol"),
        ({"max_iter": 0}, "max_iter"),
        ({"n_landmarks": "many"}, "n_landmarks"),
        ({"n_landmarks": 5, "kernel": "precomputed"}, "n_landmarks"),
        ({"kernel": "precomputed"}, "square"),
        ({"class_weight": "even"}, "class_weight must"),
        ({"class_weight": [1, 2]}, "list of 4"),
        ({"class_weight": {7: 1}}, r"names \[7\]"),
        ({"class_weight": {0: -1}}, "non-negative"),
        ({"class_weight": [1, 0, 0, 0]}, "one class"),
    ],
)
def test_impossible_parameters_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        SVORIM(**options).fit(*graded_data())


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_impossible_data_is_named():
    X, y = graded_data(20)
    with pytest.raises(ValueError, match="symmetric"):
        SVORIM(kernel="precomputed").fit(np.triu(X @ X.T), y)
    with pytest.raises(ValueError, match="overflows"):
        SVORIM(kernel="linear").fit(1e200 * X, y)
    with pytest.raises(ValueError, match="overflowed"):
        SVORIM(C=1e300, kernel="linear").fit(X, np.arange(len(X)) % 4)
    with pytest.raises(ValueError, match="Cs must"):
        SVORIM().path(X, y, [])
