"""UOKL, MSOKL and KernelOGMLVQ, which learn a kernel of their own."""

import numpy as np
import pytest
from sklearn.base import clone
from support import DRAWS_ROWS, KEEPS_EVERY_GRADE, NOT_THE_MODE, graded_data, sklearn_checks

from ordlab import MSOKL, OGMLVQ, SVORIM, UOKL, DecomposedKernel, KernelOGMLVQ, OrdinalSearchCV
from ordlab.catalogue.entries import default_config, recipe_for
from ordlab.catalogue.recipes import build_search

X, y = graded_data(90)
each_learner = pytest.mark.parametrize("learner", [UOKL, MSOKL, KernelOGMLVQ])


@sklearn_checks(
    [
        MSOKL(C=10, max_iter=2),
        (
            KernelOGMLVQ("strict", max_iter=2, n_components=8),
            NOT_THE_MODE | DRAWS_ROWS | KEEPS_EVERY_GRADE,
        ),
    ]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("learner", [UOKL, MSOKL])
def test_it_is_svorim_searched_on_the_learnt_kernel(learner):
    model = learner(rescale=False).fit(X, y)
    kernel = DecomposedKernel(multiscale=learner is MSOKL).fit(X, y).freeze()
    search = OrdinalSearchCV(SVORIM(kernel=kernel), {"C": np.logspace(-3, 3, 7)}).fit(X, y)
    assert search.best_params_["C"] == pytest.approx(model.C_)
    np.testing.assert_allclose(model.project(X), search.best_estimator_.project(X))
    np.testing.assert_array_equal(model.predict(X), search.predict(X))


@each_learner
def test_a_learnt_kernel_gives_the_result_of_a_plain_fit(learner):
    labels = np.array([1, 2, 5, 9])[y]
    plain = learner().fit(X, labels)
    kernel = learner().make_kernel().fit(X, labels)
    stored = learner().make_kernel().with_learnt(kernel.widths_.tolist(), kernel.weights_.tolist())
    given = learner().fit(X, labels, learnt_kernel=stored)
    np.testing.assert_array_equal(given.predict(X), plain.predict(X))
    np.testing.assert_array_equal(given.predict_proba(X), plain.predict_proba(X))


@each_learner
def test_calibration_relearns_the_kernel_but_does_not_search_again(learner, monkeypatch):
    model = learner().fit(X, y)
    learnt_on, fit = [], DecomposedKernel.fit

    def recording_fit(kernel, rows, ranks):
        learnt_on.append(len(rows))
        return fit(kernel, rows, ranks)

    monkeypatch.setattr(DecomposedKernel, "fit", recording_fit)
    monkeypatch.delattr(OrdinalSearchCV, "_score_candidates")
    model.calibrate()
    assert learnt_on == [60, 60, 60]


@each_learner
def test_absent_grades_a_single_row_and_groups(learner):
    labels = np.r_[y[:-1] + 1, 6]
    model = learner(classes=range(8)).fit(X, labels, groups=np.arange(len(X)) // 2)
    assert np.abs(model.predict(X) - labels).mean() < 0.4
    assert model.predict_proba(X)[:, [0, 7]].max() == 0
    assert model.kernel_.widths_.shape == (8, 4)


@each_learner
def test_constant_columns_give_one_prediction(learner):
    assert len(set(learner().fit(0 * X, y).predict(0 * X))) == 1


def test_multiscale_widths_see_through_noise_columns():
    train, test = graded_data(150, n_columns=20), graded_data(500, n_columns=20, seed=1)
    assert MSOKL().fit(*train).score(*test) > UOKL().fit(*train).score(*test)


@pytest.mark.slow
def test_the_feature_map_lets_prototypes_follow_rings():
    rows, _ = graded_data(700, n_columns=2)
    rings = np.digitize(np.linalg.norm(rows, axis=1), [0.9, 1.5])
    mapped, plain = (
        model.fit(rows[:300], rings[:300]).score(rows[300:], rings[300:])
        for model in (KernelOGMLVQ(), OGMLVQ(random_state=0))
    )
    assert mapped > 0.85 > plain


def test_rescaling_rescues_a_kernel_that_is_nearly_constant():
    wide = UOKL(start=3000, max_iter=0)
    assert clone(wide).set_params(rescale=False).fit(X, y).score(X, y) < 0.6
    assert wide.fit(X, y).score(X, y) > 0.75
    assert wide.scale_ == 1e6


def test_the_low_rank_path_is_near_the_exact_one():
    train, test = graded_data(500), graded_data(2000, seed=1)
    exact = MSOKL(C=1).fit(*train)
    rough = MSOKL(C=1, approximate=True, n_landmarks=60).fit(*train)
    assert len(rough.basis_) <= 60
    assert rough.score(*test) == pytest.approx(exact.score(*test), abs=0.02)


@pytest.mark.parametrize("n_rows", [100, 100_000])
def test_methods_that_share_a_cached_kernel_would_learn_the_same(n_rows):
    methods = default_config()["methods"]

    def kernel_of(name):
        return build_search(recipe_for(methods[name], n_rows), 4, 7).estimator.make_kernel()

    sources = {
        name: entry["kernel_from"] for name, entry in methods.items() if "kernel_from" in entry
    }
    assert sources["kernelogmlvq"] == "msokl"
    for name, source in sources.items():
        assert kernel_of(name).get_params() == kernel_of(source).get_params()


@pytest.mark.parametrize(
    ("learner", "name"),
    [
        *[(MSOKL, name) for name in ("C", "rescale", "start", "n_landmarks", "cv")],
        *[(KernelOGMLVQ, name) for name in ("preset", "n_components", "max_iter")],
    ],
)
def test_bad_parameters_are_named(learner, name):
    with pytest.raises(ValueError, match=name):
        learner(**{name: -1}).fit(X, y)


def test_a_learnt_kernel_must_be_fitted_and_match_the_data():
    with pytest.raises(ValueError, match="must be a fitted DecomposedKernel"):
        MSOKL().fit(X, y, learnt_kernel=DecomposedKernel())
    with pytest.raises(ValueError, match=r"\(4, 2\), but the data have \(4, 4\)"):
        MSOKL().fit(X, y, learnt_kernel=DecomposedKernel().fit(X[:, :2], y))
