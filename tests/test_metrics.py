from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import config_context
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import BaggingClassifier
from sklearn.exceptions import UnsetMetadataPassedError
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import (
    accuracy_score,
    brier_score_loss,
    cohen_kappa_score,
    mean_absolute_error,
)
from sklearn.model_selection import GridSearchCV, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import graded_data

from ordlab import ProportionalOdds, metrics

LABELS = np.array([1, 2, 5, 40])
SCALE = ["low", "medium", "high"]
rank_pairs = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=30)


@given(rank_pairs)
def test_errors_count_steps_of_the_scale_not_label_values(pairs):
    truth, predicted = np.array(pairs).T
    arguments = {"y_true": LABELS[truth], "y_pred": LABELS[predicted], "labels": LABELS}
    per_grade = [np.abs(predicted[truth == rank] - rank).mean() for rank in set(truth)]
    assert metrics.mae(**arguments) == pytest.approx(mean_absolute_error(truth, predicted))
    assert metrics.accuracy(**arguments) == pytest.approx(accuracy_score(truth, predicted))
    assert metrics.mze(**arguments) == pytest.approx(1 - accuracy_score(truth, predicted))
    assert metrics.mmae(**arguments) == pytest.approx(np.mean(per_grade))


@given(rank_pairs)
def test_agreement_measures(pairs):
    truth, predicted = np.array([*pairs, (0, 1), (3, 2)]).T
    arguments = {"y_true": LABELS[truth], "y_pred": LABELS[predicted], "labels": LABELS}
    kappa = cohen_kappa_score(truth, predicted, labels=range(4), weights="quadratic")
    midranks = [pd.Series(ranks).rank() for ranks in (truth, predicted)]
    a, b = (np.sign(np.subtract.outer(ranks, ranks)) for ranks in (truth, predicted))
    assert metrics.qwk(**arguments) == pytest.approx(kappa)
    assert metrics.spearman(**arguments) == pytest.approx(np.corrcoef(*midranks)[0, 1])
    assert metrics.kendall(**arguments) == pytest.approx(
        (a * b).sum() / np.sqrt((a * a).sum() * (b * b).sum())
    )


def test_rps_is_the_sum_of_the_steps_brier_scores():
    random = np.random.default_rng(0)
    truth, proba = random.integers(4, size=50), random.dirichlet(np.ones(4), size=50)
    briers = [brier_score_loss(truth > k, proba[:, k + 1 :].sum(axis=1)) for k in range(3)]
    assert metrics.rps(LABELS[truth], proba) == pytest.approx(sum(briers))


def test_weights_act_as_repeated_rows():
    for metric in (metrics.mae, metrics.mze, metrics.mmae):
        weighted = metric([0, 0, 2], [2, 0, 1], sample_weight=[3, 1, 2])
        assert weighted == pytest.approx(metric([0, 0, 0, 0, 2, 2], [2, 2, 2, 0, 1, 1]))


def test_text_takes_its_order_from_a_categorical_or_warns():
    assert metrics.mae(pd.Categorical(["low"], SCALE, ordered=True), ["high"]) == 2
    with pytest.warns(UserWarning, match="high < low"):
        assert metrics.mae(["low"], ["high"]) == 1


def test_scorer_uses_the_estimators_scale_and_grades_that_training_lacked():
    X = np.zeros((3, 1))
    always_one = DummyClassifier(strategy="constant", constant=1).fit(X, [1, 2, 5])
    assert metrics.mae_scorer(always_one, X, [5, 5, 5]) == -2
    assert metrics.mae_scorer(always_one, X, [9, 9, 9]) == -3
    assert metrics.rps_scorer(always_one, X, [9, 9, 9]) == -3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: metrics.mae([1, 2], [1]), "2 rows"),
        (lambda: metrics.mae([], []), "one grade per row"),
        (lambda: metrics.mae([1, np.nan], [1, 1]), "missing"),
        (lambda: metrics.mze([1], ["1"]), "both be text"),
        (lambda: metrics.mae([1], [3], labels=[1, 2]), "3 is not on the scale"),
        (lambda: metrics.mae([1], [1], labels=[1, 1]), "each grade once"),
        (lambda: metrics.rps([1, 2], np.eye(3)[:2]), "labels="),
        (lambda: metrics.rps([1, 2], np.ones((2, 2))), "sum to one"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_both_meanings_of_mmae():
    truth, predicted = [0, 0, 0, 1, 2], [0, 0, 1, 1, 0]
    assert metrics.amae(truth, predicted) == metrics.mmae(truth, predicted) == pytest.approx(7 / 9)
    assert metrics.max_mae(truth, predicted) == 2


@pytest.mark.parametrize("name", ["qwk", "spearman", "kendall", "max_mae", "amae"])
@given(st.lists(st.tuples(*[st.integers(0, 3)] * 3), max_size=20))
def test_every_metric_counts_weights_as_repeated_rows(name, rows):
    truth, predicted, counts = np.array([*rows, (0, 1, 1)]).T
    metric = partial(getattr(metrics, name), labels=range(4))
    expected = metric(truth.repeat(counts), predicted.repeat(counts))
    found = metric(truth, predicted, sample_weight=counts / 7)
    assert found == pytest.approx(expected, nan_ok=True, abs=1e-9)


X, RANKS = graded_data(90, 3, 3, noise=0.8)
WORDS = np.array(SCALE)[RANKS]


def test_rps_reads_sorted_columns_if_told_and_else_says_so():
    model = ProportionalOdds(order=SCALE).fit(X, WORDS)
    expected = metrics.rps(RANKS, ProportionalOdds().fit(X, RANKS).predict_proba(X))
    probabilities = model.predict_proba(X)
    assert metrics.rps(WORDS, probabilities, labels=SCALE, columns=model.classes_) == expected
    with pytest.warns(UserWarning, match="columns=model.classes_"):
        metrics.rps(WORDS, probabilities, labels=SCALE)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scorer", [metrics.qwk_scorer, metrics.rps_scorer])
def test_a_scorer_takes_a_scale_or_warns_that_it_assumes_one(scorer):
    def scores(y, scorer):
        return cross_val_score(LogisticRegression(tol=1e-9), X, y, scoring=scorer, cv=3)

    expected = scores(RANKS, scorer)
    np.testing.assert_allclose(scores(WORDS, scorer.with_labels(SCALE)), expected, atol=1e-6)
    categorical = pd.Series(pd.Categorical(WORDS, SCALE, ordered=True))
    np.testing.assert_allclose(scores(categorical, scorer), expected, atol=1e-6)
    with pytest.warns(UserWarning, match="high < low < medium.*with_labels"):
        scores(WORDS, scorer)
    scores(WORDS, metrics.accuracy_scorer)  # which needs no order


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: make_pipeline(StandardScaler(), model),
        lambda model: GridSearchCV(make_pipeline(model), {"proportionalodds__alpha": [1]}),
        lambda model: BaggingClassifier(model, 2, random_state=0),
    ],
)
def test_a_scorer_finds_the_scale_inside_a_tool(wrap):
    model = wrap(ProportionalOdds(order=SCALE)).fit(X, WORDS)
    expected = -metrics.mae(WORDS, model.predict(X), labels=SCALE)
    assert metrics.mae_scorer(model, X, WORDS) == expected
    alphabetical = pd.Categorical(WORDS, ordered=True)
    assert metrics.mae_scorer(model, X, alphabetical) == expected


def test_weights_are_routed_to_a_scorer_that_asks_and_else_refused():
    weights, (train, test) = 1.0 + 9 * (RANKS == 1), np.split(np.arange(len(X)), 2)
    model = ProportionalOdds().fit(X[train], RANKS[train], weights[train])
    expected = metrics.qwk(RANKS[test], model.predict(X[test]), sample_weight=weights[test])
    with config_context(enable_metadata_routing=True):
        validate = partial(
            cross_validate,
            *(model.set_fit_request(sample_weight=True), X, RANKS),
            cv=[(train, test)],
            params={"sample_weight": weights},
        )
        asking = metrics.qwk_scorer.set_score_request(sample_weight=True)
        assert validate(scoring=asking)["test_score"] == [expected]
        assert validate(scoring={"qwk": asking})["test_qwk"] == [expected]
        with pytest.raises(UnsetMetadataPassedError, match="set_score_request"):
            validate(scoring=metrics.qwk_scorer)
    search = GridSearchCV(
        ProportionalOdds(), {}, scoring={"qwk": metrics.qwk_scorer}, refit=False, cv=[(train, test)]
    )
    assert search.fit(X, RANKS, sample_weight=weights).cv_results_["mean_test_qwk"] == [expected]
