"""Sampled candidates and racing over folds."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold, KFold
from support import graded_data

from ordlab import MLVQ, SVORIM, OrdinalSearchCV
from ordlab.methods.tuning.sampling import candidates_of

X, RANKS = graded_data(150, 12, noise=0.6)
ALPHAS = {"alpha": {"log_uniform": [0.1, 1000]}}


def test_ranges_and_lists_are_covered_evenly():
    grid = {
        "a": {"uniform": [-1, 3]},
        "b": {"log_uniform": [0.001, 10]},
        "c": ["x", "x", "y", None],
    }
    drawn = candidates_of(grid, 200, 0)
    a, b, c = ([candidate[name] for candidate in drawn] for name in "abc")
    assert stats.kstest(a, stats.uniform(-1, 4).cdf).statistic < 0.01
    assert stats.kstest(b, stats.loguniform(0.001, 10).cdf).statistic < 0.01
    assert (c.count("x"), c.count("y"), c.count(None)) == (100, 50, 50)
    assert abs(stats.spearmanr(a, b).statistic) < 0.2
    assert drawn == candidates_of(grid, 200, 0) != candidates_of(grid, 200, 1)


def test_a_narrow_range_is_not_rounded_away():
    drawn = candidates_of({"a": {"uniform": [0.9999, 1]}}, 10, 0)
    assert len({candidate["a"] for candidate in drawn}) == 10


def test_a_range_can_be_a_multiple_of_another_parameter():
    grid = {"a": {"uniform": [0.1, 0.5], "times": "b"}, "b": stats.loguniform(1e-6, 1e6)}
    ratios = [each["a"] / each["b"] for each in candidates_of(grid, 40, 0)]
    assert_allclose([min(ratios), max(ratios)], [0.105, 0.495], atol=0.006)


def test_a_list_of_grids_shares_the_draws():
    drawn = candidates_of([{"a": stats.randint(1, 4)}, {"b": [7]}], 20, 0)
    assert {each.get("a") for each in drawn[:10]} == {1, 2, 3}
    assert drawn[10:] == [{"b": 7}] * 10


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        ({"uniform": [1, 2]}, {"n_iter": None}, "needs n_iter"),
        ({"log_uniform": [0, 2]}, {}, "values of alpha"),
        ({"uniform": [2, 1]}, {}, "values of alpha"),
        ({"normal": [0, 1]}, {}, "values of alpha"),
        ({"uniform": [1, 2], "times": "alpha"}, {}, "times 'alpha'"),
        ([1, 2], {"race": True}, "race must be"),
    ],
)
def test_a_wrong_search_is_refused(values, options, message):
    with pytest.raises(ValueError, match=message):
        OrdinalSearchCV(Ridge(), {"alpha": values}, **{"n_iter": 3} | options).fit(X, RANKS)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_the_race_is_successive_halving_by_hand(n_jobs):
    random = np.random.default_rng(0)
    weights, groups = random.uniform(0.2, 3, len(X)), random.integers(30, size=len(X))
    search = OrdinalSearchCV(Ridge(), ALPHAS, cv=GroupKFold(4), n_iter=16, race=2, n_jobs=n_jobs)
    results = search.fit(X, RANKS, groups, weights).cv_results_

    field, errors, mass, n_folds = list(range(16)), np.zeros(16), np.zeros(16), np.zeros(16)
    for size, (train, held) in zip([16, 8, 4, 3], search.cv.split(X, RANKS, groups), strict=True):
        field = sorted(field, key=lambda index: (errors[index], index))[:size]
        for index in field:
            model = Ridge(**results["params"][index]).fit(X[train], RANKS[train], weights[train])
            predicted = model.predict(X[held]).round().clip(0, 3)
            errors[index] += (np.abs(predicted - RANKS[held]) * weights[held]).sum()
            mass[index] += weights[held].sum()
            n_folds[index] += 1
    assert_array_equal(results["n_folds"], n_folds)
    assert_allclose(results["mae"], errors / mass)
    assert search.best_index_ == min(field, key=lambda index: (errors[index], index))
    assert (np.diff(n_folds[np.argsort(results["rank_test_score"])]) <= 0).all()


@pytest.mark.parametrize("scoring", ["mae", "neg_mean_squared_error"])
def test_finalists_score_as_in_a_full_search(scoring):
    grid = {"C": [0.01, 0.1, 1, 10], "gamma": [0.01, 0.1]}
    full, raced = (
        OrdinalSearchCV(SVORIM(tol=1e-6), grid, cv=KFold(3), scoring=scoring, race=race)
        .fit(X, RANKS)
        .cv_results_
        for race in (None, 2)
    )
    finalists = np.equal(raced["n_folds"], 3)
    assert finalists.sum() == 3
    assert_allclose(*(np.array(each["mean_test_score"])[finalists] for each in (full, raced)))


def test_a_candidate_that_diverges_leaves_the_race():
    grid = {"prototype_rate": [1e4, 0.01]}
    search = OrdinalSearchCV(MLVQ(epochs=5, random_state=0), grid, race=2).fit(X, RANKS)
    assert search.best_params_ == {"prototype_rate": 0.01}
    assert search.cv_results_["n_folds"] == [0, 5]
    with pytest.raises(ValueError, match="Every candidate"):
        search.set_params(param_grid={"prototype_rate": [1e4, 1e5]}).fit(X, RANKS)
