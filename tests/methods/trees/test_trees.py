import numpy as np
import pytest
from scipy.special import expit, logit, softmax
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.tree import DecisionTreeRegressor
from support import DRAWS_ROWS, NOT_THE_MODE, graded_data, sklearn_checks

from ordlab import OrdinalBoosting, OrdinalForest, WeightedLogitBoost
from ordlab.methods.trees.arrays import Trees

# One binary column leaves a tree a single possible split, so the oracles need no tree learner.
SIDE = np.repeat([0, 1], 8)
GRADES = np.array([0, 0, 0, 0, 1, 1, 2, 3, 0, 1, 2, 2, 2, 3, 3, 3])
EXACT = {"learning_rate": 0.5, "subsample": 1.0}


def newton_step(descent, curvature):
    return 0.5 * (np.bincount(SIDE, descent) / (np.bincount(SIDE, curvature) + 1))[SIDE]


@sklearn_checks(
    [
        OrdinalForest(5),
        (OrdinalBoosting(12, learning_rate=0.4), NOT_THE_MODE | DRAWS_ROWS),
        (WeightedLogitBoost(4), NOT_THE_MODE | DRAWS_ROWS),
    ]
)
def test_sklearn_checks(estimator, check):
    check(estimator)


def test_exported_trees_predict_as_scikit_learn_does_even_on_their_cuts():
    X, y = graded_data()
    learners = [DecisionTreeRegressor(max_depth=depth).fit(X, y) for depth in (1, 4, 20)]
    learners.append(DecisionTreeRegressor().fit(X, np.ones(len(X))))  # a lone leaf
    trees = Trees.export((each.tree_, each.tree_.value[:, :, 0]) for each in learners)
    rows = np.vstack([graded_data(seed=1)[0], np.tile(trees.cuts[:, None], 4)])
    expected = sum(each.predict(rows) for each in learners)
    np.testing.assert_allclose(trees.total(rows)[:, 0], expected, atol=1e-5)


@pytest.mark.parametrize(("child", "error"), [(0, ValueError), (10**6, IndexError)])
def test_damaged_trees_raise(child, error):
    X, y = graded_data()
    model = OrdinalForest(2).fit(X, y)
    model.trees_.children[0] = child
    with pytest.raises(error):
        model.predict(X)


def test_forest_is_extra_trees_on_the_indicators():
    (X, y), (rows, _) = graded_data(), graded_data(seed=1)
    oracle = ExtraTreesRegressor(21, max_features=0.6, random_state=3)
    expected = oracle.fit(X, y[:, None] > [0, 1, 2]).predict(rows)
    model = OrdinalForest(21, n_jobs=2, random_state=3).fit(X, y)
    np.testing.assert_allclose(1 - model.predict_proba(rows).cumsum(1)[:, :3], expected, atol=1e-6)
    np.testing.assert_array_equal(model.predict(rows), (expected > 0.5).sum(axis=1))


def test_boosting_takes_newton_steps_on_the_loss_over_all_thresholds():
    targets = GRADES[:, None] > [0, 1, 2]
    score, cuts = np.zeros(16), -logit(targets.mean(axis=0))
    for _ in range(5):
        chances = expit(score[:, None] - cuts)
        residuals, curvatures = targets - chances, chances * (1 - chances)
        score += newton_step(residuals.sum(axis=1), curvatures.sum(axis=1))
        cuts -= residuals.sum(axis=0) / (curvatures.sum(axis=0) + 1) / 2
    model = OrdinalBoosting(5, **EXACT).fit(SIDE[:, None], GRADES)
    np.testing.assert_allclose(model.project(SIDE[:, None]), score, atol=1e-6)
    np.testing.assert_allclose(model.thresholds_, cuts, atol=1e-6)


def test_logitboost_takes_newton_steps_on_the_cost_weighted_loss():
    def loss(scores):
        margins = scores - scores[np.arange(16), GRADES][:, None]
        return np.log1p((np.abs(GRADES[:, None] - np.arange(4)) * np.exp(margins)).sum(axis=1))

    scores, delta = np.zeros((16, 4)), 1e-4
    for _ in range(5):
        steps = []
        for nudge in delta * np.eye(4):
            up, here, down = loss(scores + nudge), loss(scores), loss(scores - nudge)
            steps.append(newton_step((down - up) / (2 * delta), (up - 2 * here + down) / delta**2))
        scores += np.transpose(steps)
    model = WeightedLogitBoost(5, **EXACT).fit(SIDE[:, None], GRADES)
    np.testing.assert_allclose(model.predict_proba(SIDE[:, None]), softmax(scores, 1), atol=1e-5)
