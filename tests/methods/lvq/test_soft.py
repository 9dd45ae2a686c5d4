import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import softmax
from support import NOT_THE_MODE, graded_data, sklearn_checks

from ordlab import OGMLVQ, ProportionalOdds, SoftOLVQ
from ordlab.methods.lvq import soft
from ordlab.methods.lvq.likelihood import Problem


@sklearn_checks([(SoftOLVQ(1, alpha=1.0, max_iter=10), NOT_THE_MODE)])
def test_sklearn_checks(estimator, check):
    check(estimator)


@pytest.fixture
def problem():
    X, ranks = graded_data(90, n_classes=3)
    weights = np.random.default_rng(0).uniform(0.5, 2, 90)
    return Problem.of(X, 2 * ranks, weights, 5, per_grade=2, n_directions=2, seed=0)


@pytest.fixture
def mixture(problem):
    start = problem.start.flat()
    return problem.start.with_values(start + np.random.default_rng(1).normal(0, 0.2, len(start)))


def test_the_loss_is_the_log_loss_of_every_step(problem, mixture):
    metric = np.diag(np.exp(mixture.log_scales) ** 2) + mixture.directions.T @ mixture.directions
    expected = 0
    for row, rank, weight in zip(problem.X, problem.ranks, problem.weights, strict=True):
        distances = [(row - each) @ metric @ (row - each) for each in mixture.prototypes]
        shares = softmax(mixture.biases - distances)
        for step in range(4):
            above = shares[problem.prototype_ranks > step].sum()
            expected -= weight * np.log(above if rank > step else 1 - above)
    assert problem.loss(mixture)[0] == pytest.approx(expected / np.sqrt(4))


def test_the_gradient_matches_finite_differences(problem, mixture):
    numeric = approx_fprime(mixture.flat(), lambda x: problem.loss(mixture.with_values(x))[0], 1e-7)
    np.testing.assert_allclose(problem.loss(mixture)[1], numeric, rtol=1e-3, atol=1e-3)


def test_a_weaker_penalty_fits_the_training_rows_better(problem):
    losses = [problem.loss(each)[0] for each in problem.path([100, 3, 0.1], 30)]
    assert losses == sorted(losses, reverse=True)


def error(model, X, y):
    return np.abs(model.predict(X) - y).mean()


@pytest.mark.slow
def test_the_search_adds_prototypes_where_one_cannot_do():
    X = np.random.default_rng(0).uniform(-1, 1, size=(1600, 3))
    y = np.digitize(np.abs(X[:, 0]) + np.abs(X[:, 1]), [0.7, 1.2])
    model = SoftOLVQ().fit(X[:600], y[:600])
    assert model.prototypes_per_class_ > 1
    assert error(model, X[600:], y[600:]) < 0.1
    assert model.lambda_[2, 2] < 0.1 * model.lambda_[0, 0]


def test_a_wide_table_is_overfitted_far_less_than_by_a_full_metric():
    X, y = graded_data(1100, n_columns=60)
    ours, full_metric = (
        error(model.fit(X[:100], y[:100]), X[100:], y[100:])
        for model in (SoftOLVQ(), OGMLVQ(random_state=0))
    )
    assert ours < 0.75 * full_metric


def test_prototypes_are_in_the_units_of_the_rows_and_the_metric_is_that_of_transform():
    X, y = graded_data(200)
    plain = SoftOLVQ(2, alpha=6.0).fit(X, y)
    scaled = SoftOLVQ(2, alpha=6.0).fit(X * [1024, 1, 1, 1], y)
    np.testing.assert_allclose(scaled.prototypes_, plain.prototypes_ * [1024, 1, 1, 1])
    places, anchors = plain.transform(X), plain.transform(plain.prototypes_)
    logits = plain._mixture.biases - ((places[:, None] - anchors) ** 2).sum(axis=2)
    by_grade = softmax(logits, axis=1) @ (plain.prototype_labels_[:, None] == np.arange(4))
    np.testing.assert_allclose(plain.predict_proba(X), by_grade, atol=1e-6)
    np.testing.assert_array_equal(plain.apply(X), logits.argmax(axis=1))


def test_a_table_that_was_searched_in_a_sample_keeps_a_grade_that_the_sample_lacks(monkeypatch):
    monkeypatch.setattr(soft, "SEARCH_ROWS", 100)
    X, y = graded_data(2000)
    whole = SoftOLVQ().fit(X[:1000], y[:1000])
    assert whole.n_iter_ == 60
    assert error(whole, X[1000:], y[1000:]) < 1.1 * error(
        ProportionalOdds().fit(X[:1000], y[:1000]), X[1000:], y[1000:]
    )
    y[0] = 4
    assert 4 in SoftOLVQ().fit(X, y).prototype_labels_
