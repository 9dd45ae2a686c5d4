"""A wide table, trained within the span of its rows, against training in all of its columns."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import graded_data

from ordlab import GMLVQ, MLVQ, OGMLVQ, OMLVQ
from ordlab.methods.lvq import span

MODELS = [
    *(learner(epochs=5, random_state=0) for learner in (MLVQ, GMLVQ, OMLVQ, OGMLVQ)),
    OGMLVQ(epochs=5, n_components=3, random_state=0),
    GMLVQ(epochs=3, solver="lbfgs", random_state=0),
]


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_the_model_is_that_of_all_columns(model, monkeypatch):
    X, ranks = graded_data(20, 50)
    model.fit(X, ranks)
    prototypes, omega = model.prototypes_, model.omega_
    monkeypatch.setattr(span.Span, "of", lambda *_: None)
    model.fit(X, ranks)
    assert omega.shape == model.omega_.shape
    assert_allclose(prototypes, model.prototypes_, atol=1e-4)
    assert_allclose(omega.T @ omega, model.lambda_, atol=1e-5)
    assert_allclose(omega @ omega.T, model.omega_ @ model.omega_.T, atol=1e-5)


def test_leaving_out_the_other_directions_changes_no_grade(monkeypatch):
    X, ranks = graded_data(220, 50)
    model = OGMLVQ(epochs=20, random_state=0)
    predicted = model.fit(X[:20], ranks[:20]).predict(X[20:])
    monkeypatch.setattr(span, "MOST_COLUMNS_WITH_REST", 49)
    assert_array_equal(model.fit(X[:20], ranks[:20]).predict(X[20:]), predicted)
    assert model.omega_.shape == (20, 50)
    assert np.trace(model.lambda_) == pytest.approx(1)
