"""In scikit-learn's tools, words under `order=` give what the numbers 0, 1, 2 give."""

import itertools
import warnings

import numpy as np
import pandas as pd
import pytest
from mapie.classification import CrossConformalClassifier, SplitConformalClassifier
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import each_classifier, graded_data

from ordlab import MSOKL, OrdinalSearchCV, ProportionalOdds
from ordlab.baseline import MedianGrade
from ordlab.metrics import mae_scorer, qwk_scorer, rps_scorer

pytestmark = [pytest.mark.usefixtures("small_ensemble"), pytest.mark.filterwarnings("error")]

WORDS = np.array(["low", "medium", "high"])
X, RANKS = graded_data(48, 3, 3, noise=0.6)


def by_rank(probabilities, scale):
    """Sorted columns, put in the order of the scale."""
    return probabilities[:, np.argsort(np.argsort(scale))]


def fitted(tool, y, scale):
    return by_rank(tool.fit(X, y).predict_proba(X), scale)


def scorers(model, y, scale):
    names = {"auc": "roc_auc_ovr", "log": "neg_log_loss", "qwk": qwk_scorer, "rps": rps_scorer}
    scores = cross_validate(model, X, y, scoring=names, cv=2, error_score="raise")
    return [scores[f"test_{name}"] for name in names]


def voting(model, y, scale):
    members = [("ours", model), ("theirs", LogisticRegression(tol=1e-9))]
    return fitted(VotingClassifier(members, voting="soft"), y, scale)


def bagging(model, y, scale):
    return fitted(BaggingClassifier(model, 2, random_state=0), y, scale)


def stacking(model, y, scale):
    return fitted(
        StackingClassifier([("ours", model)], LogisticRegression(tol=1e-9), cv=2), y, scale
    )


def calibrated(model, y, scale):
    return fitted(CalibratedClassifierCV(model, cv=2), y, scale)


def held_out(model, y, scale):
    return by_rank(cross_val_predict(model, X, y, cv=2, method="predict_proba"), scale)


def importance(model, y, scale):
    options = {"scoring": mae_scorer, "n_repeats": 1, "random_state": 0}
    return permutation_importance(model.fit(X, y), X, y, **options).importances


def conformal(model, y, scale):
    tool = SplitConformalClassifier(model, confidence_level=0.8, prefit=False)
    tool.fit(X[:28], y[:28]).conformalize(X[28:], y[28:])
    return by_rank(tool.predict_set(X)[1][:, :, 0], scale)


def search_over_pipeline(model, y, scale):
    return fitted(OrdinalSearchCV(make_pipeline(StandardScaler(), model)), y, scale)


def search(model, y, scale):
    return fitted(OrdinalSearchCV(model), y, scale)


TOOLS = [
    *(scorers, voting, bagging, stacking, calibrated, held_out, importance, conformal),
    *(search_over_pipeline, search),
]


def assert_same_as_numbers(tool, model, scale):
    found = tool(clone(model).set_params(order=scale), np.array(scale)[RANKS], scale)
    np.testing.assert_allclose(found, tool(clone(model), RANKS, range(3)), atol=1e-5)


@pytest.mark.slow
@each_classifier()
@pytest.mark.parametrize("tool", TOOLS)
def test_words_give_what_numbers_give(tool, model):
    assert_same_as_numbers(tool, model, WORDS.tolist())


def hard_voting(model, y, scale):
    predicted = VotingClassifier([("ours", model)]).fit(X, y).predict(X)
    return [list(scale).index(label) for label in predicted]


def grid_search_inside_voting(model, y, scale):
    tuned = GridSearchCV(model, {"alpha": [0.1, 500]}, scoring=mae_scorer, cv=2)
    return fitted(VotingClassifier([("ours", tuned)], voting="soft"), y, scale)


def cross_conformal(model, y, scale):
    tool = CrossConformalClassifier(model, confidence_level=0.8, cv=2, random_state=0)
    return by_rank(tool.fit_conformalize(X, y).predict_set(X)[1][:, :, 0], scale)


def calibrated_once(model, y, scale):
    return fitted(CalibratedClassifierCV(model, cv=2, ensemble=False), y, scale)


@pytest.mark.parametrize(
    "scale", [[3, 1, 2], [2, 0, 1], [2, 1, 0], [1, 2, 3], WORDS.tolist()], ids=str
)
@pytest.mark.parametrize(
    "tool", [*TOOLS, hard_voting, grid_search_inside_voting, cross_conformal, calibrated_once]
)
def test_numbers_in_any_order(tool, scale):
    assert_same_as_numbers(tool, ProportionalOdds(), scale)


@pytest.mark.parametrize("rare", range(3))
def test_a_bag_that_lacks_a_grade(rare):
    kept = (rare != RANKS) | (np.cumsum(rare == RANKS) == 1)
    bags = [
        BaggingClassifier(ProportionalOdds(order=scale), 8, random_state=0).fit(
            X[kept], np.array(scale)[RANKS[kept]]
        )
        for scale in (WORDS, [0, 1, 2])
    ]
    assert any(rare not in RANKS[kept][rows] for rows in bags[0].estimators_samples_)
    np.testing.assert_allclose(by_rank(bags[0].predict_proba(X), WORDS), bags[1].predict_proba(X))


SCALES = [
    *itertools.permutations("abcd"),
    *itertools.permutations(range(4)),
    *itertools.permutations(range(1, 5)),
]


def test_codes_of_any_part_of_the_rows_are_read_right_or_refused():
    warnings.filterwarnings("ignore", "y holds integer codes")
    rows, ranks = graded_data(24, 2, 4)
    read = 0
    for lacking in (None, *range(4)):
        kept = ranks != lacking
        expected = MedianGrade(classes=range(4)).fit(rows[kept], ranks[kept])
        for scale in SCALES:
            code_of_rank = np.argsort(np.argsort(scale))
            try:
                model = MedianGrade(order=scale).fit(rows[kept], code_of_rank[ranks[kept]])
            except ValueError as error:
                assert lacking is not None and "tool" in str(error)  # noqa: PT017, PT018
                continue
            read += 1
            found = np.zeros(4)
            found[model.classes_] = model.predict_proba(rows[:1])[0]  # as the tools place them
            np.testing.assert_allclose(found[code_of_rank], expected.predict_proba(rows[:1])[0])
            assert model.predict(rows[:1]) == code_of_rank[expected.predict(rows[:1])]
    assert read > 3 * len(SCALES)


def test_a_tool_that_never_saw_a_grade_is_stopped():
    model = ProportionalOdds(order=["low", "medium", "high", "extreme"])
    with pytest.raises(ValueError, match="no telling which"):
        VotingClassifier([("ours", model)]).fit(X, WORDS[RANKS])


def test_grades_that_could_be_codes_are_taken_as_grades_from_a_series():
    model, y = ProportionalOdds(order=[3, 1, 2]), 1 + (RANKS > 0)
    with pytest.raises(ValueError, match="pandas Series"):
        model.fit(X, y)
    assert model.fit(X, pd.Series(y)).classes_.tolist() == [1, 2, 3]


def test_ranks_are_not_silently_taken_for_codes():
    with pytest.warns(UserWarning, match="If they are ranks"):
        ProportionalOdds(order=WORDS).fit(X, RANKS)
    with pytest.raises(ValueError, match="not on the scale"):
        ProportionalOdds(order=WORDS).fit(X, pd.Series(RANKS))


def test_class_weights_name_the_grades_inside_a_tool_too():
    model = ProportionalOdds(order=WORDS, class_weight={"high": 9})
    found = VotingClassifier([("ours", model)]).fit(X, WORDS[RANKS]).predict(X)
    np.testing.assert_array_equal(found, model.fit(X, WORDS[RANKS]).predict(X))


def test_a_categorical_needs_no_warning_if_it_is_sorted_or_its_order_is_stated():
    ProportionalOdds().fit(X, pd.Categorical(RANKS, ordered=True))
    y = pd.Series(pd.Categorical(WORDS[RANKS], WORDS, ordered=True))
    model = ProportionalOdds(order=WORDS)
    assert VotingClassifier([("ours", model)]).fit(X, y).score(X, y) == model.fit(X, y).score(X, y)


def test_order_sorts_the_columns_and_classes_does_not():
    scale = [*WORDS.tolist(), "extreme"]
    ordered = ProportionalOdds(order=scale).fit(X, WORDS[RANKS])
    assert (ordered.classes_.tolist(), ordered.grades_.tolist()) == (sorted(scale), scale)
    categorical = pd.Categorical(WORDS[RANKS], scale, ordered=True)
    with pytest.warns(UserWarning, match="comes from the Categorical"):
        declared = ProportionalOdds().fit(X, categorical)
    for model in (ProportionalOdds(classes=scale).fit(X, WORDS[RANKS]), declared):
        assert model.classes_.tolist() == model.grades_.tolist() == scale
        with pytest.warns(UserWarning, match="order="):
            released = model.predict_proba(X)
        np.testing.assert_array_equal(released, by_rank(ordered.predict_proba(X), scale))
    with pytest.raises(ValueError, match="not with both"):
        ProportionalOdds(order=scale, classes=scale).fit(X, WORDS[RANKS])


@each_classifier()
def test_half_grades(model):
    halves = np.array([2.0, 2.5, 3.0])
    found = clone(model).set_params(order=halves).fit(X, halves[RANKS])
    expected = clone(model).fit(X, RANKS)
    np.testing.assert_array_equal(found.predict(X), halves[expected.predict(X)])
    assert found.score(X, halves[RANKS]) == expected.score(X, RANKS)


def test_half_grades_need_a_scale_and_work_in_the_search():
    y = 2 + RANKS / 2
    with pytest.raises(ValueError, match=r"order=\["):
        ProportionalOdds().fit(X, y)
    for scoring in (None, "accuracy", rps_scorer):
        model = MSOKL(max_iter=1, cv=2, order=[2, 2.5, 3], scoring=scoring)
        assert OrdinalSearchCV(model).fit(X, y).score(X, y) > 0.6
