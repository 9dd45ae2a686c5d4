from itertools import product

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score
from support import graded_data

from ordlab import SVORIM, metrics
from ordlab.analysis.decisions import LEAST_KAPPA, HeldOut, Loss, Rule

# Four kinds of row, and how many of each have each grade.
COUNTS = np.array([[60, 9, 1], [40, 21, 4], [19, 17, 9], [5, 12, 8]])
KINDS, RANKS = (np.repeat(axis.ravel(), COUNTS.ravel()) for axis in np.indices(COUNTS.shape))
PROBABILITIES = COUNTS / COUNTS.sum(axis=1, keepdims=True)
COSTS = np.array([[0, 1, 3], [2, 0, 1], [30, 12, 0]], dtype=float)

ERRORS = {
    "mae": lambda predicted: np.abs(RANKS - predicted).mean(),
    "mze": lambda predicted: (predicted != RANKS).mean(),
    "mmae": lambda predicted: np.mean([np.abs(predicted[k == RANKS] - k).mean() for k in range(3)]),
    "qwk": lambda predicted: -cohen_kappa_score(RANKS, predicted, weights="quadratic"),
    "cost": lambda predicted: COSTS[RANKS, predicted].mean(),
}


def tuned(metric, ranks=RANKS, probabilities=PROBABILITIES[KINDS], weights=None):
    loss = Loss(metric, COSTS if metric == "cost" else None)
    return Rule.learn(loss, ranks, 3, weights).tuned(HeldOut(ranks, probabilities, weights))


@pytest.mark.parametrize("metric", ERRORS)
def test_no_other_grading_has_a_lower_loss(metric):
    rule = tuned(metric)
    predicted = rule.decide(PROBABILITIES)[KINDS]
    least = min(ERRORS[metric](np.array(grades)[KINDS]) for grades in product(range(3), repeat=4))
    assert ERRORS[metric](predicted) == pytest.approx(least)
    assert rule.loss.score(RANKS, predicted) == pytest.approx(abs(least))


@pytest.mark.parametrize("metric", ERRORS)
def test_weights_count_as_repeated_rows(metric):
    kinds, ranks = (axis.ravel() for axis in np.indices(COUNTS.shape))
    weighted, repeated = tuned(metric, ranks, PROBABILITIES[kinds], COUNTS.ravel()), tuned(metric)
    assert weighted.kappa == pytest.approx(repeated.kappa)
    np.testing.assert_allclose(weighted.shares, repeated.shares)
    score = weighted.loss.score(ranks, kinds % 3, COUNTS.ravel())
    assert score == pytest.approx(repeated.loss.score(RANKS, KINDS % 3))


@pytest.mark.parametrize("metric", [*ERRORS, "accuracy", "amae", "max_mae", "spearman", "kendall"])
def test_each_rows_influence_is_the_slope_of_the_score_in_its_weight(metric):
    random, loss = np.random.default_rng(0), tuned(metric).loss
    truth, weights = random.integers(3, size=30), random.uniform(0.2, 3, 30)
    predicted = np.where(random.random(30) < 0.5, truth, random.integers(3, size=30))
    score = loss.score(truth, predicted, weights)
    nudged = [loss.score(truth, predicted, weights * (1 + 1e-6 * row)) for row in np.eye(30)]
    slopes = (np.array(nudged) - score) / 1e-6
    np.testing.assert_allclose(
        loss.by_row(truth, predicted, weights), score + 30 * slopes, atol=1e-4
    )


@pytest.mark.parametrize("metric", ["mmae", "qwk"])
def test_a_grade_that_training_lacked_is_not_predicted(metric):
    rule = Rule(Loss(metric), np.array([0.5, 0.5, 0.0]), kappa=LEAST_KAPPA)
    assert rule.decide(np.array([[0.1, 0.89, 0.01]])).tolist() == [1]


def test_kappa_is_not_divided_by_when_there_is_no_signal():
    assert tuned("qwk", probabilities=np.full((len(RANKS), 3), 1 / 3)).kappa == LEAST_KAPPA


def test_a_method_keeps_its_own_rule_for_the_absolute_error_alone():
    X, ranks = graded_data(noise=1.5)
    model = SVORIM().fit(X, ranks)
    own, likeliest = (
        Rule.learn(Loss(name), ranks, 4).forecast(model, X) for name in ("mae", "mze")
    )
    np.testing.assert_array_equal(own.ranks, model.predict(X))
    np.testing.assert_array_equal(likeliest.ranks, model.predict_proba(X).argmax(axis=1))
    assert metrics.mze(own.ranks, likeliest.ranks) > 0
