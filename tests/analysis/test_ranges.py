import math
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.isotonic import isotonic_regression

from ordlab.analysis.decisions import Forecast, HeldOut
from ordlab.analysis.ranges import Ranges, conformity_scores, rows_needed
from ordlab.model import fit


def draw(n_rows, seed, n_grades=5, sharpened=1):
    """True grades, and a forecast that is too sure of itself if `sharpened` is above 1."""
    random = np.random.default_rng(seed)
    true = random.dirichlet(np.full(n_grades, 0.7), n_rows)
    ranks = (true.cumsum(axis=1)[:, :-1] < random.random((n_rows, 1))).sum(axis=1)
    claimed = true**sharpened / (true**sharpened).sum(axis=1, keepdims=True)
    return ranks, Forecast((claimed.cumsum(axis=1) < 0.5).sum(axis=1), claimed)


def learn(ranks, forecast, weights=None):
    return Ranges.learn(HeldOut(ranks, forecast.probabilities, weights), forecast.ranks)


def covered(ranges, ranks, forecast, coverage):
    lowest, highest = ranges.bounds(forecast, coverage)
    assert ((lowest <= forecast.ranks) & (forecast.ranks <= highest)).all()
    return (lowest <= ranks) & (ranks <= highest)


def test_conformity_scores_are_the_isotonic_fit_to_either_side():
    _, forecast = draw(40, 0, n_grades=7)
    for rank, row, scores in zip(*forecast, conformity_scores(forecast), strict=True):
        below = isotonic_regression(row[:rank]) if rank else []
        above = isotonic_regression(row[rank + 1 :], increasing=False) if rank < 6 else []
        np.testing.assert_allclose(scores, [*below, 1, *above])


@pytest.mark.parametrize("coverage", [0.6, 0.8, 0.9, 0.95])
def test_held_out_rows_are_covered_as_conformal_prediction_prescribes(coverage):
    ranks, forecast = draw(59, 1)
    n_covered = covered(learn(ranks, forecast), ranks, forecast, coverage).sum()
    assert n_covered == math.ceil(round(60 * coverage, 9))


@pytest.mark.parametrize("sharpened", [0.3, 1, 4])
def test_new_rows_are_covered_even_if_the_probabilities_are_wrong(sharpened):
    ranges = learn(*draw(20_000, 2, sharpened=sharpened))
    share = covered(ranges, *draw(20_000, 3, sharpened=sharpened), 0.9).mean()
    assert share == pytest.approx(0.9, abs=0.01)


def test_no_ranges_as_narrow_hold_more_probability():
    ranges = learn(*draw(500, 4, n_grades=4))
    _, forecast = draw(5, 5, n_grades=4)

    def totals(bounds):
        pairs = zip(forecast.probabilities, bounds, strict=True)
        mass = sum(row[low : high + 1].sum() for row, (low, high) in pairs)
        return sum(high - low for low, high in bounds), mass

    width, mass = totals(list(zip(*ranges.bounds(forecast, 0.8), strict=True)))
    choices = [list(product(range(rank + 1), range(rank, 4))) for rank in forecast.ranks]
    rivals = [totals(bounds) for bounds in product(*choices)]
    assert 0 < width < 15
    assert mass == pytest.approx(max(held for steps, held in rivals if steps <= width))


def test_the_share_of_the_weight_is_covered():
    def weighted(seed):
        ranks, forecast = draw(20_000, seed)
        return ranks, forecast, np.where(ranks == 0, 5.0, 1.0)

    *new, weights = weighted(7)
    is_covered = covered(learn(*weighted(6)), *new, 0.8)
    assert np.average(is_covered, weights=weights) == pytest.approx(0.8, abs=0.015)
    assert is_covered.mean() > 0.83


@pytest.mark.parametrize("n_rows", [0, 18])
def test_too_few_rows_give_the_whole_scale(n_rows):
    ranges = learn(*draw(n_rows, 8))
    assert rows_needed(0.95) == 19
    assert not ranges.can_promise(0.95)
    assert [set(bound) for bound in ranges.bounds(draw(9, 9)[1], 0.95)] == [{0}, {4}]


def test_groups_of_near_copies_count_once():
    random = np.random.default_rng(0)
    who, dose = np.repeat(np.arange(20), 20), random.normal(size=20)
    grades = np.digitize(3 * dose + random.normal(size=20), [-2, 0, 2])
    frame = pd.DataFrame({"who": who, "dose": random.normal(dose[who], 0.01), "y": grades[who]})
    model = fit(frame, "y", group="who", method="proportionalodds")
    with pytest.warns(UserWarning, match="takes 99 held-out rows, and training had 20,"):
        bounds = model.predict_range(frame, 0.99)
    assert (set(bounds["lowest"]), set(bounds["highest"])) == ({0}, {3})
    assert model.predict_range(frame, 0.8)["lowest"].max() > 0
