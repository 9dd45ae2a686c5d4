"""The batch solver, against the online rule and the paper's cost."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from support import graded_data

from ordlab import GMLVQ, OGMLVQ
from ordlab.methods.lvq.batch import Cost
from ordlab.methods.lvq.forces import Rule
from ordlab.methods.lvq.training import Online

RULES = [
    Rule(generalized=True),
    Rule(True, True, l_min=0, radius=1.5, sigma=2.0),
    Rule(True, True, l_min=1, radius=0.0, sigma=1.0, sigma_prime=0.7),
]


def problem(rule):
    X, ranks = graded_data(40, 3, 5)
    random = np.random.default_rng(1)
    prototypes, omega = random.normal(size=(10, 3)), random.normal(size=(2, 3))
    labels, starts = np.repeat(np.arange(5), 2), np.arange(0, 11, 2)
    cost = Cost(X.astype(np.float32), ranks, np.full(40, 1 / 40), labels, starts, rule)
    return cost, prototypes, omega / np.linalg.norm(omega)


def gmlvq_cost(X, ranks, prototypes, labels, omega):
    squared = cdist(X @ omega.T, prototypes @ omega.T, "sqeuclidean")
    own = np.where(labels == ranks[:, None], squared, np.inf).min(axis=1)
    other = np.where(labels != ranks[:, None], squared, np.inf).min(axis=1)
    return np.mean((own - other) / (own + other))


@pytest.mark.parametrize("rule", RULES)
def test_the_gradient_is_the_mean_of_the_online_steps(rule):
    cost, prototypes, omega = problem(rule)
    rate, moves = 1e-4, []
    for row in range(len(cost.X)):
        online = Online(cost.X, cost.ranks, prototypes, cost.starts, omega, rule)
        online.train([np.array([row])], [[rate, rate]])
        moved, turned = online.state()
        moves.append(np.vstack([moved - prototypes, turned - omega]) / rate)
    per_unit = cost.pack(np.ones_like(prototypes), np.ones_like(omega))
    gradient = cost(cost.pack(prototypes, omega))[1] * per_unit
    assert np.abs(gradient).max() > 0.05
    assert_allclose(gradient, -np.mean(moves, axis=0).ravel(), atol=2e-3)


def test_the_value_is_the_papers_cost():
    cost, prototypes, omega = problem(RULES[0])
    expected = gmlvq_cost(cost.X, cost.ranks, prototypes, cost.prototype_ranks, omega)
    assert cost(cost.pack(prototypes, omega))[0] == pytest.approx(expected, abs=1e-5)


def test_the_ordinal_cost_does_not_jump_when_a_prototype_crosses_the_radius():
    X, labels = np.zeros((1, 1), np.float32), np.arange(2)
    cost = Cost(X, labels[:1], np.ones(1), labels, np.arange(3), RULES[1])
    near, inside, outside = (
        cost(cost.pack(np.array([[1.0], [place]]), np.eye(1)))[0] for place in (1, 1.499, 1.501)
    )
    assert near > 0.3
    assert 0 < inside < 0.002
    assert outside == 0


def test_it_ends_at_a_lower_cost_than_the_online_rule():
    X, ranks = graded_data(300)
    online, batch = (
        gmlvq_cost(X, ranks, model.prototypes_, model.prototype_ranks_, model.omega_)
        for solver in ("online", "lbfgs")
        for model in [GMLVQ(solver=solver, epochs=60, random_state=0).fit(X, ranks)]
    )
    assert batch < online


@pytest.mark.parametrize("learner", [GMLVQ, OGMLVQ])
def test_it_learns_the_metric_and_records_each_iteration(learner):
    X, ranks = graded_data(600, 8)
    model = learner(solver="lbfgs", epochs=12, record_error=True, random_state=0)
    model.fit(X[:300], ranks[:300])
    assert model.lambda_.diagonal()[:2].sum() > 0.8
    assert model.score(X[300:], ranks[300:]) > 0.7
    assert 1 < len(model.training_mae_) <= 12
    assert model.training_mae_[-1] == np.abs(model.predict(X[:300]) - ranks[:300]).mean()


def test_it_starts_along_the_direction_in_which_the_grades_rise():
    X = np.random.default_rng(0).normal(size=(500, 20))
    ranks = np.digitize(X[:, 3] - X[:, 7], [-1, 0, 1])
    model = GMLVQ(solver="lbfgs", epochs=1, random_state=0).fit(X, ranks)
    assert model.lambda_[[3, 7], [3, 7]].sum() > 0.8
    assert model.lambda_[3, 7] < -0.4


@pytest.mark.parametrize("learner", [GMLVQ, OGMLVQ])
def test_a_weight_is_a_repeated_row(learner):
    X, ranks = graded_data(60)
    counts = np.arange(60) % 3
    model = learner(1, solver="lbfgs", epochs=4, random_state=0)
    weighted = model.fit(X, ranks, sample_weight=counts).lambda_
    assert_allclose(
        weighted, model.fit(X.repeat(counts, 0), ranks.repeat(counts)).lambda_, atol=1e-3
    )


def test_an_unknown_solver_is_named():
    with pytest.raises(ValueError, match="solver"):
        GMLVQ(solver="adam").fit(*graded_data())
