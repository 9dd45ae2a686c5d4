import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold
from support import NOT_THE_MODE, graded_data, sklearn_checks

from ordlab import CumulativeBoosting, ProportionalOdds
from ordlab.core.folds import Split
from ordlab.core.probability import exceeds
from ordlab.methods.trees import cumulative, symmetric
from ordlab.methods.trees.arrays import SymmetricTrees
from ordlab.methods.trees.binning import Bins
from ordlab.methods.trees.symmetric import Booster, Settings
from ordlab.model import load, save

X, Y = graded_data(150, noise=0.8)
NEW, NEW_Y = graded_data(2000, noise=0.8, seed=1)


@sklearn_checks([(CumulativeBoosting(10, learning_rate=0.4, max_depth=3, cv=2), NOT_THE_MODE)])
def test_sklearn_checks(estimator, check):
    check(estimator)


def rps(exceedance, y):
    return ((exceedance - exceeds(y, exceedance.shape[1] + 1)) ** 2).sum(axis=1).mean()


def plain_leaves(X, residuals, weights, searched, cuts, settings, random):
    """One tree's leaf for each row: every cut is tried on the raw values, without histograms."""
    leaves, usable = np.zeros(len(X), int), [c for c in range(X.shape[1]) if len(cuts[c])]
    weights = weights * searched
    variance = np.average((residuals**2).sum(axis=1), weights=weights)

    def score(divided):
        members = (divided == np.unique(divided)[:, None]) * weights
        gains = ((members @ residuals) ** 2).sum(axis=1) / (members.sum(axis=1) + 1)
        return np.sqrt(gains.sum() / variance) + settings.noise * random.standard_normal()

    for _ in range(settings.depth):
        offers = []
        for draw in range(min(settings.n_columns, len(usable))):
            other = draw + int(random.random() * (len(usable) - draw))
            usable[draw], usable[other] = usable[other], usable[draw]
            column = usable[draw]
            divided = max((2 * leaves + (X[:, column] > cut) for cut in cuts[column]), key=score)
            offers.append((score(divided), divided))
        leaves = max(offers, key=lambda offer: offer[0])[1]
    return leaves


def plain_step(descent, curvature):
    """Minimises the loss's expansion + sum((step - shift)^2) + shift^2 / 2, as a linear system."""
    distances = np.c_[np.eye(len(descent)), -np.ones(len(descent))]
    hessian = np.diag(np.r_[curvature, 1]) + 2 * distances.T @ distances
    return np.linalg.solve(hessian, np.r_[descent, 0])[:-1].clip(-5, 5)


@pytest.mark.parametrize(("n_blocks", "scale"), [(1, 1), (3, 1), (1, 1000)])
def test_the_compiled_booster_agrees_with_plain_numpy(n_blocks, scale, monkeypatch):
    monkeypatch.setattr(symmetric, "SEARCH_ROWS", 120 // n_blocks)
    rows = np.c_[X, X[:, 0] > 1, np.ones(150)]
    weights = scale * np.random.default_rng(0).uniform(0.2, 3, 150)
    bins, settings = Bins.learn(rows, weights, 8), Settings(0.9, 3, 3, 1.0)
    train, held = np.arange(120), np.arange(120, 150)
    booster = Booster(bins, Y, 4, Split(train, held, weights[train], weights[held]), settings, 7)
    losses = booster.grow(6)

    random, targets = np.random.default_rng(7), exceeds(Y, 4)
    blocks = np.split(random.permutation(120) if n_blocks > 1 else train, n_blocks)
    cuts, mass = [each[np.isfinite(each)] for each in bins.cuts], weights * (np.arange(150) < 120)
    scores = np.tile(logit((mass @ targets + 0.5) / (mass.sum() + 1)), (150, 1))
    for tree, loss in enumerate(losses):
        chances, searched = expit(scores), np.isin(np.arange(150), blocks[tree % n_blocks])
        leaves = plain_leaves(rows, targets - chances, weights, searched, cuts, settings, random)
        for leaf in np.unique(leaves):
            inside = mass * (leaves == leaf)
            step = plain_step(inside @ (targets - chances), inside @ (chances * (1 - chances)))
            scores[leaves == leaf] += 0.9 * step
        expected = weights[held] @ (np.logaddexp(0, scores) - targets * scores)[held].sum(axis=1)
        assert loss == pytest.approx(expected)
    trees = SymmetricTrees(*map(np.array, zip(*booster.grown, strict=True)))
    many = np.tile(np.arange(150), 7)  # which are predicted in several blocks
    np.testing.assert_allclose(trees.total(rows[many]) + booster.intercepts, scores[many])


def test_bins_hold_equal_weights_and_are_not_spent_on_one_value():
    values = np.arange(1000.0)
    columns = np.c_[values, np.maximum(values, 899), values % 3, np.zeros(1000)]
    bins = Bins.learn(columns, np.ones(1000), 10)
    np.testing.assert_array_equal(np.bincount(bins.codes[0]), 100)
    np.testing.assert_array_equal(np.bincount(bins.codes[1]), [900, 20, 20, 20, 20, 20])
    np.testing.assert_array_equal(bins.cuts[2, :2], [0.5, 1.5])
    np.testing.assert_array_equal(bins.sizes, [10, 6, 3, 1])
    assert Bins.learn(columns, np.where(values < 250, 3.0, 1), 2).cuts[0, 0] == 249.5


@pytest.mark.parametrize("values", [[1, 1 + 2**-23], [-1e300, 1e300], [0, 1e-40]])
def test_prediction_cuts_where_training_did(values):
    rows, y = np.repeat(values, 10)[:, None], np.repeat([0, 1], 10)
    np.testing.assert_array_equal(CumulativeBoosting(20).fit(rows, y).predict(rows), y)


def test_it_learns_odds_that_are_not_proportional():
    truth = np.array([[0.1, 0.8, 0.1], [0.45, 0.1, 0.45]])
    rows, y, counts = np.repeat([[0], [1]], 3, axis=0), [0, 1, 2] * 2, (1000 * truth).ravel()
    boosted, linear = (
        model.fit(rows, y, sample_weight=counts).predict_proba([[0], [1]])
        for model in (CumulativeBoosting(100), ProportionalOdds())
    )
    assert np.abs(boosted - truth).max() < 0.01 < 0.3 < np.abs(linear - truth).max()


def test_it_keeps_the_round_with_the_least_held_out_loss():
    model = CumulativeBoosting(n_iter_no_change=25).fit(X, Y)
    losses, held_out = model.validation_loss_, model.pop_held_out()
    assert model.n_estimators_ == losses.argmin() + 1
    assert 25 <= len(losses) - model.n_estimators_ < 35
    assert len(model.trees_.columns) == 5 * model.n_estimators_
    loss = sum(log_loss(exceeds(Y, 4)[:, k], held_out[:, k]) for k in range(3))
    assert loss == pytest.approx(losses.min(), rel=0.01)  # sorting the curves moves it a little
    assert model.pop_held_out() is None
    unstopped = CumulativeBoosting(cv=None).fit(X, Y)
    assert (unstopped.n_estimators_, unstopped.pop_held_out()) == (1000, None)
    stopped, overfitted = (rps(each.predict_exceedance(NEW), NEW_Y) for each in (model, unstopped))
    assert stopped < 0.9 * overfitted


def test_held_out_probabilities_do_not_depend_on_their_own_grades():
    folds, changed = list(KFold(3).split(X)), np.r_[3 - Y[:50], Y[50:]]
    first, second = (CumulativeBoosting(1, cv=folds).fit(X, y).pop_held_out() for y in (Y, changed))
    np.testing.assert_array_equal(first[:50], second[:50])
    assert np.abs(first[50:] - second[50:]).max() > 0.01


def test_groups_keep_near_copies_from_passing_for_signal():
    random, groups = np.random.default_rng(0), np.repeat(np.arange(60), 4)
    rows = random.normal(size=(60, 4))[groups] + 0.01 * random.normal(size=(240, 4))
    y = (np.arange(60) % 4)[groups]  # pure noise, on which the best RPS is 0.625
    grouped, leaky = (CumulativeBoosting(100).fit(rows, y, each) for each in (groups, None))
    assert rps(leaky.pop_held_out(), y) < 0.3 < 0.6 < rps(grouped.pop_held_out(), y)
    unrelated = random.permutation(NEW_Y)
    assert rps(grouped.predict_exceedance(NEW), unrelated) < 0.65
    assert rps(leaky.predict_exceedance(NEW), unrelated) > 0.7


def test_one_group_leaves_nothing_to_stop_on():
    model = CumulativeBoosting().fit(X, Y, groups=np.zeros(150))
    assert (model.n_estimators_, len(model.validation_loss_)) == (100, 0)
    assert model.pop_held_out() is None


@pytest.mark.parametrize(
    ("cv", "groups", "n_held"), [(5, None, 60), (KFold(5), None, 150), (5, np.arange(150) % 9, 150)]
)
def test_a_large_table_fits_fewer_folds(cv, groups, n_held, monkeypatch):
    monkeypatch.setattr(cumulative, "ENOUGH_HELD_ROWS", 50)
    held_out = CumulativeBoosting(3, cv=cv).fit(X, Y, groups).pop_held_out()
    assert np.isfinite(held_out).all(axis=1).sum() == n_held


def test_the_seed_decides_the_result_and_the_threads_do_not():
    first, threaded, reseeded = (
        CumulativeBoosting(30, **options).fit(X, Y).predict_proba(NEW)
        for options in ({}, {"n_jobs": 3}, {"random_state": 1})
    )
    np.testing.assert_array_equal(first, threaded)
    assert np.abs(first - reseeded).max() > 0.01


def test_a_model_file_predicts_the_same(tmp_path):
    model = CumulativeBoosting(10, order=range(-1, 5)).fit(X, list(Y))
    save(model, tmp_path / "model.ordlab")
    loaded = load(tmp_path / "model.ordlab")
    np.testing.assert_array_equal(loaded.predict_proba(NEW), model.predict_proba(NEW))


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        *(("columns", lambda each: each + 4), ("columns", lambda each: each - 4)),
        *(("cuts", lambda each: each[1:]), ("values", lambda each: each[:, 1:])),
    ],
)
def test_damaged_trees_raise(name, damage):
    model = CumulativeBoosting(2).fit(X, Y)
    setattr(model.trees_, name, damage(getattr(model.trees_, name)))
    with pytest.raises(ValueError, match="damaged"):
        model.predict(X)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("n_estimators", 0), ("learning_rate", 1.5), ("max_depth", 13), ("max_features", 2)),
        *(("max_bins", 1), ("max_bins", 257), ("split_noise", -1), ("cv", 1)),
        ("n_iter_no_change", 0),
    ],
)
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        CumulativeBoosting(**{name: value}).fit(X, Y)
