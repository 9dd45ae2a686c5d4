import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import Ridge
from sklearn.metrics import make_scorer, recall_score
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from support import NOT_THE_MODE, graded_data, sklearn_checks

from ordlab import SVORIM, DecomposedKernel, OrdinalSearchCV, ProportionalOdds, metrics
from ordlab.core.folds import make_folds
from ordlab.errors import DivergenceError

X, RANKS = graded_data()


class Fragile(RegressorMixin, BaseEstimator):
    """Ridge regression that diverges from `limit` rows on, and is better at lower limits."""

    def __init__(self, limit=1000):
        self.limit = limit

    def fit(self, X, y):
        if len(X) >= self.limit:
            raise DivergenceError(f"diverged at {self.limit}")
        self.ridge_ = Ridge(alpha=self.limit).fit(X, y)
        return self

    def predict(self, X):
        return self.ridge_.predict(X)


@sklearn_checks([(OrdinalSearchCV(Ridge(), {"alpha": [1, 10]}, cv=2), NOT_THE_MODE)])
def test_sklearn_checks(estimator, check):
    check(estimator)


def test_scores_are_the_cross_validated_mae():
    grid = {"n_neighbors": [1, 7, 60]}
    search = OrdinalSearchCV(KNeighborsClassifier(), grid, n_jobs=2).fit(X, RANKS * 10)
    folds = search._folds(RANKS, None)
    expected = [
        np.abs(cross_val_predict(KNeighborsClassifier(k), X, RANKS, cv=folds) - RANKS).mean()
        for k in grid["n_neighbors"]
    ]
    np.testing.assert_allclose(search.cv_results_["mae"], expected)
    assert search.best_params_ == {"n_neighbors": grid["n_neighbors"][np.argmin(expected)]}
    assert set(search.predict(X)) == {0, 10, 20, 30}


def test_points_that_diverge_in_a_fold_or_in_the_refit_are_skipped_and_recorded():
    search = OrdinalSearchCV(Fragile(), {"limit": [10, 110, 1000]}).fit(X, RANKS)
    assert search.cv_results_["mae"][1] < search.cv_results_["mae"][2]
    assert search.best_params_ == {"limit": 1000}
    assert search.cv_results_["error"] == ["diverged at 10", "diverged at 110", None]


def test_rows_of_weight_zero_do_not_sway_the_search():
    weights = (np.arange(len(X)) % 3 > 0).astype(float)
    search = OrdinalSearchCV(Ridge(), {"alpha": [1, 1000]})
    search.fit(np.where(weights[:, None], X, 99), RANKS, sample_weight=weights)
    with_spoilt_rows = search.cv_results_["mae"]
    assert search.fit(X, RANKS, sample_weight=weights).cv_results_["mae"] == with_spoilt_rows


def test_class_weights_name_labels_not_ranks():
    weights = {1: 50.0, 2: 0.1}
    expected = SVORIM(class_weight=weights).fit(X, RANKS + 1).predict(X)
    fixed = OrdinalSearchCV(SVORIM(class_weight=weights))
    searched = OrdinalSearchCV(SVORIM(), {"class_weight": [weights, weights]})
    for search in (fixed, searched):
        np.testing.assert_array_equal(search.fit(X, RANKS + 1).predict(X), expected)


def test_a_grid_without_a_working_point_says_why():
    with pytest.raises(ValueError, match=r"Every candidate.*diverged at 10"):
        OrdinalSearchCV(Fragile(), {"limit": [10, 20]}).fit(X, RANKS)


@given(st.lists(st.integers(0, 4), min_size=2, max_size=40), st.integers(2, 6))
def test_folds_spread_each_grade_evenly_and_never_train_on_one(ranks, n_folds):
    ranks = np.array(ranks)
    for train, held in make_folds(ranks, n_folds):
        assert sorted([*train, *held]) == list(range(len(ranks)))
        assert len(set(ranks[train])) > 1
        shares = np.bincount(ranks[held], minlength=5) - np.bincount(ranks, minlength=5) / n_folds
        assert (np.abs(shares) < 1).all()


def test_groups_stay_in_one_fold():
    groups = np.arange(len(RANKS)) // 7
    folds = make_folds(RANKS, 5, groups=groups)
    assert len(folds) == 5
    assert all(set(groups[train]).isdisjoint(groups[held]) for train, held in folds)


WORDS = np.array(["none", "low", "medium", "high"])
ALPHAS = {"alpha": [0.1, 30, 1000]}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("weights", [None, 0.5 + np.arange(len(X)) % 3], ids=["plain", "weighted"])
@pytest.mark.parametrize(
    "scoring",
    [
        *("neg_log_loss", "roc_auc_ovr", "accuracy", "f1_macro"),
        *(metrics.qwk_scorer, metrics.rps_scorer, metrics.mmae_scorer.with_labels(WORDS)),
        make_scorer(recall_score, labels=["high"], average="macro"),
    ],
    ids=str,
)
def test_scorers_and_splitters_give_what_grid_search_gives(scoring, weights):
    options = {"scoring": scoring, "cv": GroupKFold(3)}
    given = {"groups": np.arange(len(X)) // 7} | (
        {} if weights is None else {"sample_weight": weights}
    )
    ours, theirs = (
        kind(ProportionalOdds(order=WORDS), ALPHAS, **options).fit(X, WORDS[RANKS], **given)
        for kind in (OrdinalSearchCV, GridSearchCV)
    )
    for key in ("mean_test_score", "rank_test_score"):
        np.testing.assert_allclose(ours.cv_results_[key], theirs.cv_results_[key])
    assert (ours.best_index_, ours.best_params_) == (theirs.best_index_, theirs.best_params_)
    assert ours.best_score_ == pytest.approx(theirs.best_score_)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))


@pytest.mark.parametrize(("name", "sign"), [("mae", -1), ("max_mae", -1), ("qwk", 1), ("rps", -1)])
def test_a_metrics_name_scores_all_held_out_rows_together(name, sign):
    search = OrdinalSearchCV(SVORIM(), {"C": [0.1, 3]}, cv=KFold(7), scoring=name).fit(X, RANKS)
    method = "predict_proba" if name == "rps" else "predict"
    held = cross_val_predict(SVORIM(**search.best_params_), X, RANKS, cv=KFold(7), method=method)
    assert search.best_score_ == pytest.approx(sign * getattr(metrics, name)(RANKS, held))
    assert search.best_score_ == max(search.cv_results_["mean_test_score"])


def test_max_rows_thins_a_splitters_folds():
    search = OrdinalSearchCV(Fragile(), {"limit": [41, 1000]}, cv=KFold(3), max_rows=40)
    assert np.isfinite(search.fit(X, RANKS).cv_results_["mae"]).all()


def test_parameters_of_fit_are_cut_to_the_fold():
    weights, grid = 0.5 + np.arange(len(X)) % 3, {"ridge__alpha": [1, 1000]}
    search = OrdinalSearchCV(make_pipeline(Ridge()), grid)
    assert search.fit(X, RANKS, ridge__sample_weight=weights).cv_results_["error"] == [None, None]


def piped(last):
    return Pipeline([("scale", StandardScaler()), ("model", last)])


@pytest.mark.filterwarnings("ignore:The columns are in the order")
@pytest.mark.parametrize("key", ["order", "classes"])
@pytest.mark.parametrize(
    "build",
    [
        lambda scale: OrdinalSearchCV(SVORIM(**scale)),
        lambda scale: OrdinalSearchCV(piped(SVORIM(**scale))),
        lambda scale: OrdinalSearchCV(piped(SVORIM(**scale)), **scale),
        lambda scale: OrdinalSearchCV(piped(SVORIM(classes=range(4))), **scale),
        lambda scale: OrdinalSearchCV(piped(Ridge()), {"model": [SVORIM(**scale)]}),
        lambda scale: OrdinalSearchCV(OrdinalSearchCV(SVORIM(**scale), {"C": [1, 2]})),
        lambda scale: OrdinalSearchCV(SVORIM(kernel=DecomposedKernel(max_iter=1, **scale))),
        lambda scale: OrdinalSearchCV(VotingClassifier([("ours", SVORIM(**scale))])),
    ],
)
def test_a_scale_stated_anywhere_is_the_searchs_scale(build, key):
    search = build({key: WORDS}).fit(X, WORDS[RANKS])
    expected = build({key: range(4)}).fit(X, RANKS)
    np.testing.assert_array_equal(search.predict(X), WORDS[expected.predict(X)])
    assert search.classes_.tolist() == (sorted(WORDS) if key == "order" else WORDS.tolist())


def test_the_estimators_in_a_grid_are_left_as_they_are():
    model = SVORIM(order=WORDS)
    OrdinalSearchCV(piped(Ridge()), {"model": [model]}).fit(X, WORDS[RANKS])
    assert model.order is WORDS
    assert not hasattr(model, "classes_")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": WORDS[::-1]}, "two scales"),
        ({"scoring": "best"}, "scoring must be"),
        ({"scoring": metrics.mae}, "scoring must be"),
        ({"cv": "five"}, "cv, unless"),
        ({"cv": []}, "no split"),
    ],
)
def test_bad_parameters_are_named(options, message):
    search = OrdinalSearchCV(ProportionalOdds(order=WORDS), ALPHAS, **options)
    with pytest.raises(ValueError, match=message):
        search.fit(X, WORDS[RANKS])


def test_n_iter_tries_a_seeded_sample_of_the_grid_in_its_order():
    X, ranks = graded_data(n_rows=40)
    alphas = list(range(1, 13))

    def tried(**options):
        search = OrdinalSearchCV(Ridge(), {"alpha": alphas}, cv=2, **options).fit(X, ranks)
        return [candidate["alpha"] for candidate in search.cv_results_["params"]]

    sample = tried(n_iter=4)
    assert len(set(sample)) == 4
    assert sample == sorted(sample) == tried(n_iter=4) != tried(n_iter=4, random_state=1)
    assert tried(n_iter=50) == alphas
    with pytest.raises(ValueError, match="n_iter"):
        tried(n_iter=0)
