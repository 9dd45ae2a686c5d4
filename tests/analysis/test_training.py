import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score
from support import graded_data

from ordlab import SVORIM, AutoOrdinal, OrdinalSearchCV, ProportionalOdds, metrics
from ordlab.analysis import training
from ordlab.analysis.decisions import Loss
from ordlab.analysis.training import Rows, train_for
from ordlab.baseline import MedianGrade
from ordlab.methods.trees.forest import OrdinalForest

COSTS = np.array([[0, 1, 2], [4, 0, 1], [20, 10, 0]], dtype=float)


def search_of(estimator, grid=None, **options):
    return OrdinalSearchCV(estimator, grid, classes=[0, 1, 2], **options)


@pytest.mark.parametrize(
    "estimator",
    [OrdinalForest(20), SVORIM(C=100.0, gamma=2.0), AutoOrdinal("quick", cv=2)],
    ids=lambda estimator: type(estimator).__name__,
)
def test_held_out_rows_are_judged_without_their_group(estimator):
    """Each person has a random grade and four like visits, so only a leak can predict it."""
    random, people = np.random.default_rng(0), np.repeat(np.arange(45), 4)
    X = random.normal(size=(45, 4))[people] + 0.01 * random.normal(size=(180, 4))
    ranks = people % 3

    def accuracy(groups):
        search = search_of(estimator)
        _, held_out = train_for(Loss(), search, Rows(X, ranks, groups), hold_out=True)
        assert search.best_estimator_.pop_held_out() is None
        assert held_out.ranks.tolist() == ranks.tolist()
        return np.mean(held_out.probabilities.argmax(axis=1) == ranks)

    assert accuracy(people) < 0.55
    assert accuracy(None) > 0.7


def test_a_large_table_is_held_out_in_one_fold(monkeypatch):
    monkeypatch.setattr(training, "ENOUGH_HELD_ROWS", 90)
    monkeypatch.setattr(training, "MOST_TRAINING_ROWS", 50)
    rows = Rows(*graded_data(n_rows=300, n_classes=3))
    _, held_out = train_for(Loss(), search_of(MedianGrade()), rows, hold_out=True)
    np.testing.assert_allclose(held_out.probabilities, np.full((100, 3), 1 / 3), atol=0.02)


@pytest.mark.parametrize("estimator", [ProportionalOdds(), SVORIM(kernel="linear")])
@pytest.mark.parametrize("metric", ["cost", "mmae"])
def test_the_search_scores_the_loss(estimator, metric):
    """By the rule's grades if the method has probabilities of its own, and else by its grades."""
    X, ranks = graded_data(n_rows=150, n_classes=3, noise=1.0)
    ranks[:40], weights = 0, np.linspace(0.5, 1.5, 150)
    train, held = np.arange(0, 150, 2), np.arange(1, 150, 2)
    is_svm = isinstance(estimator, SVORIM)
    search = search_of(estimator, {"C" if is_svm else "alpha": [1.0, 1.0]}, cv=[(train, held)])
    loss = Loss(metric, COSTS if metric == "cost" else None)
    rule, _ = train_for(loss, search, Rows(X, ranks, weights=weights))
    model = estimator.fit(X[train], ranks[train], sample_weight=weights[train])
    predicted = model.predict(X[held]) if is_svm else rule.decide(model.predict_proba(X[held]))
    assert -search.best_score_ == pytest.approx(loss.score(ranks[held], predicted, weights[held]))


def test_the_rule_for_kappa_knows_its_own_held_out_kappa():
    rows = Rows(*graded_data(n_rows=300, n_classes=3, noise=1.5))
    rule, held_out = train_for(Loss("qwk"), search_of(ProportionalOdds()), rows)
    predicted = rule.decide(held_out.probabilities)
    reached = cohen_kappa_score(held_out.ranks, predicted, weights="quadratic")
    assert rule.kappa == pytest.approx(reached, abs=0.01)


def test_a_table_of_few_kinds_of_row_keeps_its_probabilities():
    counts = np.array([[50, 8, 2], [10, 40, 10], [2, 8, 50]])
    kinds, ranks = (np.repeat(axis.ravel(), counts.ravel()) for axis in np.indices(counts.shape))
    search = search_of(SVORIM())
    rule, _ = train_for(Loss("mze"), search, Rows(np.eye(3)[kinds], ranks))
    forecast = rule.forecast(search, np.eye(3))
    np.testing.assert_allclose(forecast.probabilities, counts / 60, atol=0.1)


@pytest.mark.parametrize("estimator", [ProportionalOdds(), SVORIM(kernel="linear")])
@pytest.mark.parametrize("metric", ["accuracy", "amae", "max_mae", "spearman", "kendall", "rps"])
def test_the_search_scores_any_other_metric_too(estimator, metric):
    X, ranks = graded_data(n_rows=150, n_classes=3, noise=1.0)
    ranks[:40], train, held = 0, np.arange(0, 150, 2), np.arange(1, 150, 2)
    is_svm = isinstance(estimator, SVORIM)
    search = search_of(estimator, {"C" if is_svm else "alpha": [1.0, 1.0]}, cv=[(train, held)])
    train_for(Loss(metric), search, Rows(X, ranks))
    model = estimator.fit(X[train], ranks[train])
    output, probabilities = model.predict(X[held]), model.predict_proba(X[held])
    if metric == "rps":
        output = probabilities
    elif metric == "accuracy" and not is_svm:
        output = probabilities.argmax(axis=1)
    elif metric in ("amae", "max_mae") and not is_svm:
        balanced = (probabilities / np.bincount(ranks)).cumsum(axis=1)
        output = (balanced < balanced[:, -1:] / 2).sum(axis=1)
    assert abs(search.best_score_) == pytest.approx(getattr(metrics, metric)(ranks[held], output))
