"""A weight counts as that many repeats of its row, in every classifier."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import each_classifier, graded_data

from ordlab import (
    KDLOR,
    MSOKL,
    OGMLVQ,
    SVORIM,
    AutoOrdinal,
    DecomposedKernel,
    OrdinalBoosting,
    OrdinalForest,
    OrdinalSearchCV,
)
from ordlab.core.weights import repeated_rows
from ordlab.methods.ensemble.process import OrdinalProcess

pytestmark = pytest.mark.usefixtures("small_ensemble")

X, Y = graded_data(60, 3, 3, noise=0.8)
NEW = graded_data(200, 3, seed=1)[0]
COUNTS = np.random.default_rng(0).integers(0, 3, len(Y)) + 3 * (Y == 2) * (X[:, 2] > 0)
REPEATED = np.repeat(np.arange(len(Y)), COUNTS)


def probabilities(model, rows=slice(None), **options):
    return clone(model).fit(X[rows], Y[rows], **options).predict_proba(NEW)


def assert_weights_repeat_rows(model, tolerance=2e-3):
    weighted = probabilities(model, sample_weight=COUNTS)
    np.testing.assert_allclose(weighted, probabilities(model, REPEATED), atol=tolerance)
    assert np.abs(weighted - probabilities(model, COUNTS > 0)).max() > 20 * tolerance


@each_classifier(
    [
        *("SVORIM", "SVOREX", "REDSVM", "KDLOR", "UOKL", "MSOKL", "ProportionalOdds"),
        *("MedianGrade", "OrdinalSearchCV"),
        # These draw, but with one seed they draw alike.
        *("MLVQ", "GMLVQ", "OMLVQ", "OGMLVQ", "KernelOGMLVQ", "OrdinalForest"),
        "CumulativeBoosting",
    ]
)
def test_a_weight_equals_repeated_rows(model):
    assert_weights_repeat_rows(model)


@pytest.mark.parametrize(
    "model",
    [
        MSOKL(max_iter=4),
        SVORIM(kernel=DecomposedKernel(max_iter=4)),
        SVORIM(kernel=DecomposedKernel(max_iter=4, approximate=True)),
        KDLOR(n_landmarks=15),
        OrdinalForest(4, max_features=1.0),
        OrdinalProcess(n_steps=5),
        OrdinalProcess(n_steps=5, n_landmarks=8),
        OrdinalSearchCV(make_pipeline(StandardScaler(), Ridge()), {"ridge__alpha": [20, 90]}),
    ],
    ids=lambda model: " ".join(repr(model).split()),
)
def test_weights_reach_every_part(model):
    assert_weights_repeat_rows(model)


@pytest.mark.slow
@each_classifier(["OrdinalBoosting", "WeightedLogitBoost", "AutoOrdinal"])
def test_a_weight_equals_repeated_rows_in_expectation(model):
    seeds = range(4 if isinstance(model, AutoOrdinal) else 25)

    def mean(*arguments, **options):
        seeded = [clone(model).set_params(random_state=seed) for seed in seeds]
        return np.mean([probabilities(each, *arguments, **options) for each in seeded], axis=0)

    repeated = mean(REPEATED)
    miss, effect = (
        np.abs(other - repeated).mean() for other in (mean(sample_weight=COUNTS), mean(COUNTS > 0))
    )
    assert miss < effect / 2


def test_fractional_weights_are_visited_in_proportion():
    weights, random = np.array([0.2, 1.5, 0.3, 4.25]), np.random.default_rng(0)
    visits = [np.bincount(repeated_rows(weights, 100, random), minlength=4) for _ in range(2000)]
    np.testing.assert_allclose(np.mean(visits, axis=0), weights, atol=0.03)
    assert len(repeated_rows(weights * 1e9, 100, random)) in (99, 100, 101)


@each_classifier()
def test_a_row_of_weight_zero_is_absent(model):
    spoilt = np.where(COUNTS[:, None] > 0, X, 50.0)
    found = clone(model).fit(spoilt, Y, sample_weight=COUNTS > 0).predict_proba(NEW)
    np.testing.assert_allclose(found, probabilities(model, COUNTS > 0), atol=1e-6)


@each_classifier()
def test_class_weights_are_weights_of_their_rows(model):
    words = np.array(["low", "medium", "high"])
    by_grade = clone(model).set_params(order=words, class_weight={"low": 0.5, "high": 6})
    by_row = clone(model).fit(X, Y, sample_weight=np.array([0.5, 1, 6])[Y])
    np.testing.assert_array_equal(by_grade.fit(X, words[Y]).predict_ranks(NEW), by_row.predict(NEW))
    if not isinstance(model, KDLOR):  # which cuts midway between the means, whatever they weigh
        assert by_row.predict(NEW).mean() > clone(model).fit(X, Y).predict(NEW).mean()


@pytest.mark.parametrize("model", [OGMLVQ(random_state=0), OrdinalBoosting(20), KDLOR()])
def test_weights_that_sum_to_one_are_not_taken_for_a_single_row(model):
    shares = (COUNTS + 0.3) / (COUNTS + 0.3).sum()
    # A power of two rounds nothing, so the draws are the same.
    found, expected = (probabilities(model, sample_weight=shares * factor) for factor in (1, 32))
    np.testing.assert_allclose(found, expected, atol=1e-6)
    assert found.max(axis=1).mean() > 0.55


DOSE, RELIEF = np.repeat([[0.0], [1], [2]], 3, axis=0), np.tile([1, 2, 3], 3)
CASES = np.array([[164, 30, 6], [54, 92, 54], [6, 30, 164]])  # which a cumulative logit can fit


@pytest.mark.parametrize("model", [AutoOrdinal("quick"), SVORIM(), KDLOR()])
def test_a_frequency_table_gives_its_frequencies(model):
    model.fit(DOSE, RELIEF, sample_weight=CASES.ravel())
    np.testing.assert_allclose(model.predict_proba([[0], [1], [2]]), CASES / 200, atol=0.04)


def test_a_frequency_table_that_is_written_out_gets_advice_that_works():
    rows, y = DOSE.repeat(CASES.ravel(), axis=0), RELIEF.repeat(CASES.ravel())
    with pytest.warns(UserWarning, match="only 3 distinct rows"):
        SVORIM().fit(rows, y).predict_proba(rows)
    model = SVORIM().fit(rows, y).calibrate(groups=range(len(rows)))
    np.testing.assert_allclose(model.predict_proba([[0], [1], [2]]), CASES / 200, atol=0.04)


@pytest.mark.parametrize(
    ("model", "grid"), [(SVORIM(tol=1e-7), {"C": [0.1, 9]}), (KDLOR(), {"ridge": [1e-6, 1]})]
)
def test_shortcuts_along_the_grid_are_weighted(model, grid):
    weights, folds = COUNTS + 0.5, [(np.arange(40), np.arange(40, 60))]
    model = clone(model).set_params(class_weight="balanced")
    search = OrdinalSearchCV(model, grid, cv=folds).fit(X, Y, sample_weight=weights)
    for point, mae in zip(ParameterGrid(grid), search.cv_results_["mae"], strict=True):
        plain = clone(model).set_params(**point).fit(X[:40], Y[:40], sample_weight=weights[:40])
        errors = np.abs(plain.predict(X[40:]) - Y[40:])
        assert mae == pytest.approx(np.average(errors, weights=weights[40:]))


@pytest.mark.parametrize("weights", [COUNTS + 0.5, np.array([1, 1, 9])[Y], 1000 + COUNTS])
def test_a_stressed_row_is_never_tested_on_itself(weights):
    noise = np.random.default_rng(5).normal(size=X.shape)
    search = OrdinalSearchCV(OrdinalForest(5), {"max_features": [0.5, 1.0]})
    assert min(search.fit(noise, Y, sample_weight=weights).cv_results_["mae"]) > 0.3


@pytest.mark.parametrize(
    ("options", "class_weight", "message"),
    [
        ({"sample_weight": -COUNTS}, None, "non-negative"),
        ({"sample_weight": Y == 1}, None, "only one class"),
        ({}, {7: 2}, "class_weight names .7."),
        ({}, "even", "balanced"),
    ],
)
def test_bad_weights_are_named(options, class_weight, message):
    with pytest.raises(ValueError, match=message):
        OGMLVQ(class_weight=class_weight).fit(X, Y, **options)


WITH_GROUPS = [
    *("AutoOrdinal", "CumulativeBoosting", "KernelOGMLVQ", "MSOKL"),
    *("OrdinalSearchCV", "SoftOLVQ", "UOKL"),
]


@each_classifier(WITH_GROUPS)
def test_weights_in_the_place_of_groups_warn_once(model):
    with pytest.warns(UserWarning, match="groups holds fractions.*sample_weight=") as caught:
        clone(model).fit(X, Y, COUNTS + 0.5)
    assert len(caught) == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", [int, float, str])
def test_groups_of_whole_numbers_or_text_do_not_warn(kind):
    OrdinalSearchCV(SVORIM(), {"C": [1, 2]}, cv=2).fit(X, Y, (np.arange(60) % 6).astype(kind))
