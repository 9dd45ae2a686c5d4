import numpy as np
import pytest
from support import NOT_THE_MODE, graded_data, sklearn_checks

from ordlab import AutoOrdinal, OrdinalForest, ProportionalOdds, auto
from ordlab.core.progress import listening
from ordlab.methods.ensemble import members, process


@sklearn_checks([(AutoOrdinal("quick", cv=2), NOT_THE_MODE)])
def test_sklearn_checks(estimator, check, monkeypatch):
    monkeypatch.setitem(members.EFFORTS, "quick", 0.1)  # the checks fit a hundred times
    check(estimator)


def error(model, X, y):
    return np.abs(model.predict(X) - y).mean()


def rings(n_rows, seed):
    X = np.random.default_rng(seed).normal(size=(n_rows, 3))
    return X, np.digitize(np.hypot(X[:, 0], X[:, 1]), [0.8, 1.2, 1.7])


@pytest.mark.slow
def test_weights_follow_the_shape_of_the_problem():
    linear = AutoOrdinal("quick", cv=4).fit(*graded_data(250))
    curved = AutoOrdinal("quick", cv=4).fit(*rings(250, 0))
    assert sum(curved.member_weights_.values()) == pytest.approx(1)
    assert (
        curved.member_weights_["proportional_odds"]
        < 0.02
        < 0.2
        < linear.member_weights_["proportional_odds"]
    )
    for rival in (ProportionalOdds(), OrdinalForest(50)):
        assert error(curved, *rings(1000, 1)) < error(rival.fit(*rings(250, 0)), *rings(1000, 1))


@pytest.mark.slow
@pytest.mark.parametrize("effort", ["quick", "normal", "thorough"])
def test_every_effort_learns_a_curved_scale(effort):
    model = AutoOrdinal(effort).fit(*rings(120, 0))
    linear = ProportionalOdds().fit(*rings(120, 0))
    assert error(model, *rings(1000, 1)) < 0.25 * error(linear, *rings(1000, 1))


def test_thorough_keeps_members_that_normal_cannot_afford():
    X = graded_data(3000)[0]
    normal, thorough = (
        members.affordable_candidates("normal", X),
        members.affordable_candidates("thorough", X),
    )
    assert thorough.keys() - normal.keys() == {"hard_svorim"}


@pytest.mark.slow
def test_a_hard_margin_joins_only_where_the_grades_follow_a_rule():
    X = np.random.default_rng(0).integers(1, 6, size=(900, 4))
    y = np.sign(X[:, 0] * X[:, 1] - X[:, 2] * X[:, 3])  # which way a balance tips
    exact = AutoOrdinal().fit(X[:400], y[:400])
    assert max(exact.member_weights_, key=exact.member_weights_.get) == "hard_svorim"
    assert error(exact, X[400:], y[400:]) < 0.02
    noisy = np.where(np.arange(900) % 4, y, np.roll(y, 1))
    assert "hard_svorim" not in AutoOrdinal().fit(X[:150], noisy[:150]).member_weights_


@pytest.mark.slow
def test_the_booster_finds_steps_among_many_columns():
    X = np.random.default_rng(0).normal(size=(1400, 12))
    y = (X[:, 0] > 0.3).astype(int) + ((X[:, 1] > -0.5) & (X[:, 2] < 0.7))
    model = AutoOrdinal().fit(X[:400], y[:400])
    assert max(model.member_weights_, key=model.member_weights_.get) == "boosting"
    assert error(model, X[400:], y[400:]) < 0.03


@pytest.mark.slow
def test_undeclared_near_copies_do_not_hand_the_ensemble_to_the_booster():
    random = np.random.default_rng(5)
    X = random.normal(size=(50, 6))
    y = np.digitize(X[:, 0] + random.normal(size=50), [-0.45, 0.45])
    copies = np.repeat(X, 3, axis=0) + 0.05 * random.normal(size=(150, 6))
    assert AutoOrdinal().fit(copies, np.repeat(y, 3)).member_weights_["boosting"] < 0.5


def test_no_member_sees_the_grades_that_it_predicts():
    X, y = graded_data(150, n_columns=10)[0], np.arange(150) % 2
    held_out = AutoOrdinal("quick", cv=3).fit(X, y).pop_held_out()[:, 0]
    assert np.mean((held_out - y) ** 2) > 0.24  # a coin scores 0.25


def test_the_booster_holds_out_the_cases_that_the_other_members_do():
    """A count puts one row on both sides of several folds."""
    X, y = np.repeat([[0.0], [1.0]], 2, axis=0), np.array([0, 1, 0, 1])
    model = AutoOrdinal().fit(X, y, sample_weight=[160, 40, 40, 160])
    for member in model.members_.values():
        chances = member.exceedance(model.warp_(X[::2], member.warp))
        np.testing.assert_allclose(chances[:, 0], [0.2, 0.8], atol=0.06)
    assert "boosting" in model.members_


def test_quick_has_folds_only_when_they_are_asked_for():
    X, y = graded_data(60)
    model = AutoOrdinal("quick", cv=2).fit(X, y)
    assert len(set(model.member_weights_.values())) > 1
    model.set_params(cv=5).fit(X, y)
    assert list(model.member_weights_.values()) == [1 / 3] * 3
    assert model.pop_held_out() is None


@pytest.mark.parametrize("cv", [5, 2])
def test_progress_counts_up_to_its_total(cv):
    heard = []
    with listening(lambda *event: heard.append(event)):
        AutoOrdinal("quick", cv=cv, n_jobs=2).fit(*graded_data(40))
    total = 3 * 3 if cv == 5 else 7 * 3
    assert sorted(heard[:-1]) == [(done, total) for done in range(total + 1)]


@pytest.mark.parametrize("effort", ["quick", "normal"])
def test_is_not_confident_about_noise(effort):
    X, _ = graded_data(150, n_columns=10)
    model = AutoOrdinal(effort).fit(X, np.arange(150) % 2)
    chances = model.predict_proba(graded_data(300, n_columns=10, seed=1)[0])
    assert np.abs(chances - 0.5).mean() < 0.08


def test_each_fold_learns_its_kernels_without_its_held_out_groups(monkeypatch):
    groups = np.repeat(np.arange(12), 5)
    X, y = graded_data(60)
    X[:, 3] = groups
    seen, learn = [], process.learn_hyperparameters

    def spy(rows, *arguments):
        seen.append((len(rows), len(np.unique(rows[:, 3]))))
        return learn(rows, *arguments)

    monkeypatch.setattr(process, "learn_hyperparameters", spy)
    AutoOrdinal("quick", cv=3).fit(X, y, groups=groups)
    assert seen == 2 * [(40, 8), (40, 8), (40, 8), (60, 12)]


@pytest.mark.slow
def test_threads_units_and_chunks_change_nothing(monkeypatch):
    X, y = graded_data(60)
    expected = AutoOrdinal("quick", cv=3).fit(X, y).predict_proba(X)
    monkeypatch.setattr(auto, "CHUNK_ROWS", 25)
    rescaled = X * [1024, 1 / 1024, 1, 8]
    model = AutoOrdinal("quick", cv=3, n_jobs=2).fit(rescaled, y)
    np.testing.assert_allclose(model.predict_proba(rescaled), expected, atol=1e-9)


def test_groups_of_the_wrong_length_are_refused():
    with pytest.raises(ValueError, match="groups has 2 entries"):
        AutoOrdinal().fit(*graded_data(), groups=[0, 1])
