"""The probabilities of AutoOrdinal("quick") keep their promise."""

import numpy as np
import pandas as pd
import pytest

from ordlab import AutoOrdinal
from ordlab.core.folds import Split
from ordlab.methods.ensemble.shrinkage import reliable_share
from ordlab.model import fit


def table(n_rows, signal, seed, n_columns=6):
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_rows, n_columns))
    return X, np.digitize(signal * X[:, 0] + random.normal(size=n_rows), [-0.45, 0.45])


def overconfidence(chances, y):
    """The ranked probability score, over the one that these P(y > k) expect."""
    return ((chances - (y[:, None] > [0, 1])) ** 2).sum() / (chances * (1 - chances)).sum()


@pytest.mark.parametrize(("stretch", "expected"), [(0.5, 1), (2, 0.5), (-1, 0)])
def test_the_share_undoes_an_exaggeration(stretch, expected):
    random = np.random.default_rng(0)
    departures = random.uniform(-0.25, 0.25, 20_000)
    ranks = (random.random(20_000) < 0.5 + departures).astype(int)
    first, second = np.arange(20_000).reshape(2, -1)

    def predict(split):
        return 0.5 + stretch * departures[split.held, None]

    share = reliable_share(predict, [Split(first, second), Split(second, first)], ranks, 2)
    assert share == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("signal", [0, 0.3])
@pytest.mark.parametrize(
    ("n_rows", "scale"), [(60, None), (150, 1), (150, 1000)], ids=["few", "weights", "survey"]
)
def test_weak_signals_are_not_overstated(signal, n_rows, scale):
    ratios = []
    for seed in range(600 // n_rows):
        weights = scale and scale * np.random.default_rng(seed).lognormal(sigma=0.7, size=n_rows)
        model = AutoOrdinal("quick").fit(*table(n_rows, signal, seed), sample_weight=weights)
        new, y = table(2000, signal, 10 + seed)
        ratios.append(overconfidence(model.predict_exceedance(new), y))
    assert 0.92 < np.mean(ratios) < 1.1  # the frequencies of 60 rows alone give 1.03


@pytest.mark.slow
def test_a_weak_signal_among_many_categories_is_not_overstated():
    X, y = table(6200, 0.4, 0)
    levels = np.random.default_rng(1).choice(list("abcdefgh"), size=(len(y), 5))
    frame = pd.DataFrame(X).add_prefix("x").join(pd.DataFrame(levels).add_prefix("c")).assign(y=y)
    probabilities = fit(frame[:1200], "y", effort="quick").predict_proba(frame[1200:]).to_numpy()
    chances = 1 - probabilities.cumsum(axis=1)[:, :-1]
    assert overconfidence(chances, y[1200:]) == pytest.approx(1, abs=0.03)


def test_a_strong_signal_is_not_shrunk():
    model = AutoOrdinal("quick").fit(*table(150, 5, 0))
    new = table(100, 5, 1)[0]
    members = [each.exceedance(model.warp_(new, each.warp)) for each in model.members_.values()]
    np.testing.assert_allclose(model.predict_exceedance(new), np.mean(members, axis=0))
