import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import DRAWS_ROWS, KEEPS_EVERY_GRADE, NOT_THE_MODE, graded_data, sklearn_checks

from ordlab import GMLVQ, MLVQ, OGMLVQ, OMLVQ, OrdinalSearchCV
from ordlab.catalogue.entries import default_config, recipe_for
from ordlab.catalogue.recipes import build_search
from ordlab.errors import DivergenceError
from ordlab.methods.lvq import base

LEARNERS = [MLVQ, GMLVQ, OMLVQ, OGMLVQ]
each_learner = pytest.mark.parametrize("learner", LEARNERS)
each_ordinal_learner = pytest.mark.parametrize("learner", [OMLVQ, OGMLVQ])
X, y = graded_data(200)


@sklearn_checks(
    [(learner(epochs=10), NOT_THE_MODE | DRAWS_ROWS) for learner in (MLVQ, GMLVQ, OMLVQ)]
    + [(OGMLVQ(epochs=10), NOT_THE_MODE | DRAWS_ROWS | KEEPS_EVERY_GRADE)]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@each_learner
@pytest.mark.parametrize("n_classes", [2, 3, 10])
def test_defaults_learn_the_grades(learner, n_classes):
    rows, ranks = graded_data(900, 6, n_classes, noise=0.1)
    model = learner(random_state=0).fit(rows[:600], ranks[:600])
    error = np.abs(model.predict(rows[600:]) - ranks[600:]).mean()
    assert error < np.abs(np.median(ranks) - ranks).mean() / 3


@pytest.mark.parametrize("learner", [GMLVQ, OGMLVQ])
def test_the_metric_finds_the_direction_that_matters(learner):
    leading = learner(random_state=0).fit(X, y).omega_[0]
    assert_allclose(leading / np.linalg.norm(leading), [0.707, 0.707, 0, 0], atol=0.15)


@each_learner
@pytest.mark.parametrize("n_components", [None, 2])
def test_predict_and_transform_follow_lambda(learner, n_components, monkeypatch):
    monkeypatch.setattr(base, "CHUNK_CELLS", 100)
    model = learner(n_components=n_components, random_state=0).fit(X, 10 * y)
    offsets = X[:, None] - model.prototypes_
    squared = np.einsum("npi,ij,npj->np", offsets, model.lambda_, offsets)
    assert_array_equal(model.predict(X), model.prototype_labels_[squared.argmin(axis=1)])
    images = model.transform(X)[:, None] - model.transform(model.prototypes_)
    assert_allclose((images**2).sum(axis=2), squared, atol=1e-10)
    eigenvalues = np.linalg.eigvalsh(model.lambda_)[::-1][:n_components]
    assert_allclose(model.omega_ @ model.omega_.T, np.diag(eigenvalues), atol=1e-10)
    assert eigenvalues.sum() == pytest.approx(1)


@each_learner
def test_recording_the_error_does_not_change_the_fit(learner):
    plain = learner(epochs=7, random_state=0).fit(X, y)
    recorded = learner(epochs=7, random_state=0, record_error=True).fit(X, y)
    assert_array_equal(recorded.prototypes_, plain.prototypes_)
    assert_array_equal(recorded.omega_, plain.omega_)
    assert plain.training_mae_ is None
    assert recorded.training_mae_.shape == (7,)
    assert recorded.training_mae_[-1] == np.abs(plain.predict(X) - y).mean()


def test_annealing_follows_equation_12(monkeypatch):
    rates = []
    monkeypatch.setattr(base.Online, "train", lambda *arguments: rates.extend(arguments[-1]))
    GMLVQ(prototype_rate=0.6, metric_rate=0.06, epochs=3, annealing=0.5).fit(X, y)
    assert_allclose(rates, [(0.6, 0.06), (0.4, 0.04), (0.2, 0.02)])


@each_learner
def test_a_common_unit_and_origin_do_not_matter(learner):
    plain = learner(epochs=2, random_state=0).fit(X, y)
    moved = learner(epochs=2, random_state=0).fit(1e-30 * (X + 1e6), y)
    assert_allclose(moved.prototypes_ / 1e-30 - 1e6, plain.prototypes_, atol=1e-3)


@each_learner
@pytest.mark.parametrize("init", ["kmeans", "subsets"])
def test_rare_and_absent_grades(learner, init):
    ranks = np.array([1, 2, 4, 4])[y]
    ranks[0] = 5
    model = learner([1, 2, 3, 4, 5, 6, 7], init=init, classes=range(7), random_state=0)
    model.fit(X, ranks)
    assert np.bincount(model.prototype_ranks_).tolist() == [0, 2, 3, 0, 5, 1]
    probabilities = model.predict_proba(X)
    assert_allclose(probabilities.sum(axis=1), 1)
    assert_array_equal(probabilities[:, [0, 6]], 0)


def test_probabilities_are_calibrated_on_new_rows():
    rows, ranks = graded_data(3000, noise=0.7)
    model = OGMLVQ(random_state=0).fit(rows[:1000], ranks[:1000])
    upper = model.predict_proba(rows[1000:])[:, 2:].sum(axis=1)
    for part in np.array_split(np.argsort(upper), 5):
        assert upper[part].mean() == pytest.approx((ranks[1000:][part] >= 2).mean(), abs=0.07)


@each_ordinal_learner
@pytest.mark.parametrize(("n_classes", "expected"), [(3, 0), (6, 0), (7, 1)])
def test_l_min_follows_the_number_of_grades(learner, n_classes, expected):
    assert learner(epochs=1).fit(*graded_data(n_classes=n_classes)).l_min_ == expected


@each_ordinal_learner
@pytest.mark.parametrize("l_min", [0, 2, 3, 10**30])
def test_any_l_min_runs(learner, l_min):
    model = learner(l_min=l_min, random_state=0).fit(X, y)
    assert model.l_min_ == l_min
    assert np.isfinite(model.predict_proba(X)).all()


@pytest.mark.parametrize("record_error", [False, True])
def test_divergence_is_reported(record_error):
    with pytest.raises(DivergenceError, match="Lower prototype_rate"):
        MLVQ(prototype_rate=1e4, record_error=record_error, random_state=0).fit(X, y)


def test_a_search_skips_and_records_a_diverging_point():
    search = OrdinalSearchCV(MLVQ(random_state=0), {"prototype_rate": [1e4, 0.01]}).fit(X, y)
    assert search.best_params_ == {"prototype_rate": 0.01}
    assert "diverged" in search.cv_results_["error"][0]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("prototypes_per_class", 0),
        ("prototypes_per_class", 1.5),
        ("prototypes_per_class", [1, 2]),
        ("prototypes_per_class", [1, 2, 0, 1]),
        ("prototypes_per_class", [1, [2], 1, 1]),
        ("n_components", 0),
        ("n_components", 5),
        ("prototype_rate", 0),
        ("metric_rate", np.nan),
        ("epochs", 0),
        ("annealing", -1),
        ("init", "random"),
        ("record_error", "yes"),
        ("l_min", -1),
        ("radius", "median"),
        ("radius", 0),
        ("sigma", 0),
        ("sigma_prime", -1),
    ],
)
def test_an_impossible_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        OGMLVQ(**{name: value}).fit(X, y)


@pytest.mark.parametrize(
    ("rows", "labels", "cause"),
    [
        (X * np.nan, y, "NaN"),
        (X * np.inf, y, "infinity"),
        (X * 1e200, y, "too large"),
        (X, y * 0, "one class"),
    ],
)
def test_bad_data_is_named(rows, labels, cause):
    with pytest.raises(ValueError, match=cause):
        OGMLVQ().fit(rows, labels)


@each_learner
def test_constant_rows_fit(learner):
    model = learner(epochs=2).fit(np.full((8, 3), 5.0), [0, 1] * 4)
    assert_allclose(model.prototypes_, 5)


@each_learner
def test_in_a_pipeline_under_grid_search(learner):
    pipeline = make_pipeline(StandardScaler(), learner(random_state=0))
    grid = {f"{learner.__name__.lower()}__prototypes_per_class": [1, 2]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(X * [1, 10, 1e3, 1], y)
    (count,) = search.best_params_.values()
    scaled = StandardScaler().fit_transform(X)
    alone = learner(count, random_state=0).fit(scaled, y)
    assert_array_equal(search.predict(X * [1, 10, 1e3, 1]), alone.predict(scaled))


@pytest.mark.parametrize("name", ["mlvq", "gmlvq", "omlvq", "ogmlvq"])
@pytest.mark.parametrize("n_rows", [100, 100_000])
def test_every_point_of_the_catalogue_runs(name, n_rows):
    search = build_search(recipe_for(default_config()["methods"][name], n_rows), 4, seed=0)
    search.set_params(cv=2, estimator__epochs=2).fit(X, y)
    assert np.isfinite(search.cv_results_["mae"]).all()
