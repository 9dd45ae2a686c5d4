"""A fitted model gives the same probabilities whoever reads it, and whenever."""

import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import each_classifier, graded_data, small_classifiers

from ordlab import MSOKL, OGMLVQ, SVORIM, OrdinalBoosting, OrdinalSearchCV, base

X, Y = graded_data(60, 3, 3, noise=0.6)
GROUPS = np.arange(len(Y)) // 4
CALIBRATING = [name for name, model in small_classifiers().items() if hasattr(model, "calibration")]


def holds_the_rows(model):
    return X.tobytes() in pickle.dumps(model)


@pytest.fixture
def calibrations(monkeypatch):
    """The groups of each calibration that has been fitted."""
    calls, fit = [], base.held_out_scores

    def counting(*arguments):
        calls.append(arguments[-1])
        return fit(*arguments)

    monkeypatch.setattr(base, "held_out_scores", counting)
    return calls


def test_threads_share_one_calibration(calibrations):
    model, start = OGMLVQ().fit(X, Y), threading.Barrier(4)

    def read(_):
        start.wait()
        return model.predict_proba(X)

    with ThreadPoolExecutor(4) as threads:
        first, *others = threads.map(read, range(4))
    assert len(calibrations) == 1
    assert all((first == other).all() for other in others)


@pytest.mark.parametrize(
    "model",
    [
        OGMLVQ(epochs=5),
        OGMLVQ(epochs=5, random_state=np.random.RandomState(0)),
        OrdinalBoosting(5, random_state=None),
        OrdinalSearchCV(make_pipeline(StandardScaler(), RandomForestRegressor(3))),
    ],
)
def test_loads_of_an_unseeded_pickle_agree(model):
    stored = pickle.dumps(clone(model).fit(X, Y))
    np.testing.assert_array_equal(*(pickle.loads(stored).predict_proba(X) for _ in range(2)))


def test_changing_the_input_or_a_parameter_after_fit_changes_nothing():
    gram, given = rbf_kernel(X), rbf_kernel(X)
    model = SVORIM(kernel="precomputed").fit(given, Y).set_params(C=1e-3)
    given[:] = 0
    expected = SVORIM(kernel="precomputed").fit(gram, Y).predict_proba(gram)
    np.testing.assert_array_equal(model.predict_proba(gram), expected)


@each_classifier(CALIBRATING)
def test_calibrating_within_fit_keeps_no_rows_and_gives_the_same(model):
    lazy, eager = clone(model).fit(X, Y), clone(model).set_params(calibration="fit").fit(X, Y)
    stored = pickle.dumps(eager)
    assert holds_the_rows(lazy)
    assert not holds_the_rows(eager) or type(model).__name__ == "KDLOR"  # they are its basis
    np.testing.assert_array_equal(eager.predict_proba(X), lazy.predict_proba(X))
    assert pickle.dumps(eager) == stored


@pytest.mark.parametrize("estimator", [Ridge(), make_pipeline(StandardScaler(), SVORIM())])
def test_a_search_calibrates_what_is_inside_it(estimator, calibrations):
    search = OrdinalSearchCV(estimator, calibration="fit").fit(X, Y)
    assert len(calibrations) == 1
    assert not holds_the_rows(search)


@pytest.mark.parametrize("model", [SVORIM(), MSOKL(max_iter=1)])
@pytest.mark.parametrize(("calibration", "within_fit"), [("lazy", 0), ("fit", 1)])
def test_a_search_pays_only_for_the_calibration_that_it_uses(
    model, calibration, within_fit, calibrations
):
    estimator = clone(model).set_params(calibration=calibration)
    search = OrdinalSearchCV(estimator, {"C": [1, 9], "class_weight": [None]}).fit(X, Y, GROUPS)
    assert len(calibrations) == within_fit
    search.predict_proba(X)
    np.testing.assert_array_equal(calibrations, [GROUPS])


def test_groups_that_come_too_late_are_not_passed_over_in_silence():
    with pytest.warns(UserWarning, match="calibrated already"):
        SVORIM(calibration="fit").fit(X, Y).calibrate(GROUPS)


def test_a_bad_choice_is_named():
    with pytest.raises(ValueError, match="calibration must be"):
        SVORIM(calibration=True).fit(X, Y)
