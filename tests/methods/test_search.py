import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from support import NOT_THE_MODE, graded_data, sklearn_checks

from ordlab import SVORIM, OrdinalSearchCV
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
    with pytest.raises(ValueError, match=r"Every point.*diverged at 10"):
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
