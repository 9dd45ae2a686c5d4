"""The scale and the probabilities, which every classifier takes from the base classes."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from support import graded_data

from ordlab.core.probability import exceedance_of, fit_sigmoids, grade_probabilities
from ordlab.methods.foreign import ForeignClassifier

SCALE = np.array(["low", "medium", "high"])
X, RANKS = graded_data(n_classes=3)


def test_an_ordered_categorical_gives_the_scale():
    y = pd.Series(pd.Categorical(SCALE[RANKS], SCALE, ordered=True))
    with pytest.warns(UserWarning, match=r"VotingClassifier.*order=\['low', 'medium', 'high'\]"):
        model = ForeignClassifier(Ridge()).fit(X, y)
    assert list(model.classes_) == list(SCALE)
    assert list(model.predict(X)) == list(
        SCALE[ForeignClassifier(Ridge()).fit(X, RANKS).predict(X)]
    )


def test_plain_text_warns_with_the_order_assumed():
    with pytest.warns(UserWarning, match="high < low < medium"):
        ForeignClassifier(Ridge()).fit(X, SCALE[RANKS])


def test_the_order_survives_reencoding_by_cross_val_predict():
    expected = cross_val_predict(ForeignClassifier(Ridge()), X, RANKS, method="predict_proba")
    model = ForeignClassifier(Ridge(), classes=SCALE)
    with pytest.warns(UserWarning, match="integer codes"):
        found = cross_val_predict(model, X, SCALE[RANKS], method="predict_proba")
    np.testing.assert_allclose(found, expected)


@pytest.mark.parametrize(
    ("y", "classes", "message"),
    [(np.ones(120), None, "one class"), (RANKS + 5, [5, 6], "7 is not on the scale")],
)
def test_bad_labels_are_named(y, classes, message):
    with pytest.raises(ValueError, match=message):
        ForeignClassifier(Ridge(), classes=classes).fit(X, y)


def test_sigmoids_recover_the_model_that_drew_the_grades():
    random = np.random.default_rng(0)
    scores = random.normal(size=(20_000, 1)) - [-1, 0, 1]
    offsets = np.array([0.3, 0, -0.4])
    ranks = (random.random((20_000, 1)) < expit(2 * scores + offsets)).sum(axis=1)
    slope, found = fit_sigmoids(scores, ranks, np.ones(20_000))
    assert slope == pytest.approx(2, abs=0.06)
    np.testing.assert_allclose(found, offsets, atol=0.06)


def test_calibration_is_held_out_so_memorising_noise_earns_no_confidence():
    noise = np.random.default_rng(1).permutation(RANKS)
    model = ForeignClassifier(KNeighborsRegressor(1)).fit(X, noise)
    assert (model.predict(X) == noise).all()
    assert model.predict_proba(X).max() < 0.5


def test_crossing_curves_still_give_probabilities():
    probabilities = grade_probabilities(np.array([[0.2, 0.7, 0.1]]))
    np.testing.assert_allclose(probabilities, [[0.3, 0.5, 0.1, 0.1]])
    np.testing.assert_allclose(exceedance_of(probabilities), [[0.7, 0.2, 0.1]])
