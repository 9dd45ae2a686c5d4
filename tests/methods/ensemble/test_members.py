"""What `AutoOrdinal` and the general-purpose methods must all cope with."""

import numpy as np
import pytest
from sklearn.base import clone
from support import graded_data

from ordlab import (
    GPOR,
    AutoOrdinal,
    CumulativeBoosting,
    OrdinalBoosting,
    OrdinalForest,
    ProportionalOdds,
    SoftOLVQ,
    WeightedLogitBoost,
)
from ordlab.methods.ensemble.process import OrdinalProcess

METHODS = [
    ProportionalOdds(),
    OrdinalForest(20),
    OrdinalBoosting(40),
    CumulativeBoosting(60),
    WeightedLogitBoost(),
    OrdinalProcess(),
    GPOR(),
    SoftOLVQ(),
    AutoOrdinal("quick"),
    AutoOrdinal("quick", cv=3),
]
each_method = pytest.mark.parametrize("method", METHODS, ids=lambda method: type(method).__name__)
pytestmark = pytest.mark.filterwarnings("error")


@each_method
def test_learns_a_scale_that_training_covers_in_part(method):
    grades = np.array([1, 2, 4, 5])
    (X, y), (rows, truth) = graded_data(), graded_data(seed=1)
    model = clone(method).set_params(classes=range(7)).fit(X, grades[y])
    probabilities = model.predict_proba(rows)
    assert probabilities.min() >= 0
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert probabilities[:, [0, 6]].max() < 1e-6
    assert np.abs(model.predict(rows) - grades[truth]).mean() < 0.5


@pytest.mark.slow
@each_method
@pytest.mark.parametrize("y", [[0, 1], [0, 1, 2], [0, 0, 0, 0, 1], [0, 1, 1, 1, 1, 1, 2]])
@pytest.mark.parametrize("spacing", [0.0, 1.0])
def test_tiny_tables_and_constant_columns(method, y, spacing):
    X = spacing * np.arange(len(y))[:, None]
    probabilities = clone(method).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    expected_grade = probabilities @ np.arange(max(y) + 1)
    assert expected_grade[-1] >= expected_grade[0] - 1e-3


@pytest.mark.parametrize(
    ("method", "name", "value"),
    [
        (ProportionalOdds, "alpha", -1),
        (ProportionalOdds, "max_iter", 0),
        (OrdinalForest, "n_estimators", 0),
        (OrdinalForest, "max_features", 2),
        (OrdinalForest, "min_samples_leaf", 0),
        (OrdinalBoosting, "learning_rate", 0),
        (OrdinalBoosting, "subsample", 1.5),
        (WeightedLogitBoost, "max_depth", 0),
        (WeightedLogitBoost, "n_estimators", 2.5),
        (AutoOrdinal, "effort", "huge"),
        (AutoOrdinal, "cv", 1),
        (GPOR, "kernel", "rbf"),
        (GPOR, "n_landmarks", 0),
        (SoftOLVQ, "alpha", 0),
        (SoftOLVQ, "prototypes_per_class", 0),
        (SoftOLVQ, "n_directions", 0),
    ],
)
def test_a_bad_parameter_is_named(method, name, value):
    with pytest.raises(ValueError, match=name):
        method(**{name: value}).fit(*graded_data())
