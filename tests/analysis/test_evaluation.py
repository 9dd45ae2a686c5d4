import numpy as np
import pandas as pd
import pytest

from ordlab import metrics
from ordlab.analysis.decisions import Forecast
from ordlab.analysis.evaluation import Scorer
from ordlab.data.dataset import Dataset


def calibrated(seed, n_rows):
    """Sharp probabilities, and grades that are drawn from them."""
    random = np.random.default_rng(seed)
    probabilities = random.dirichlet([0.3, 0.02, 0.02], n_rows)
    ranks = (random.random((n_rows, 1)) > probabilities.cumsum(axis=1)[:, :-1]).sum(axis=1)
    data = Dataset(pd.DataFrame(index=range(n_rows)), ranks, list("abc"), "y")
    forecast = Forecast(probabilities.argmax(axis=1), probabilities)
    return Scorer(data, forecast, None, seed), ranks, probabilities


def test_calibration_sets_what_happened_against_what_was_promised():
    scorer, ranks, probabilities = calibrated(0, 50)
    promised = sum(
        probabilities[row, grade] * metrics.rps([grade], probabilities[[row]], labels=range(3))
        for row in range(50)
        for grade in range(3)
    )
    assert scorer.calibration()["mean"].to_dict() == pytest.approx(
        {
            "shift": (ranks - probabilities @ range(3)).mean(),
            "overconfidence": metrics.rps(ranks, probabilities, labels=range(3)) - promised / 50,
        }
    )


def test_calibrated_probabilities_are_rarely_faulted_though_surprises_are_rare():
    intervals = pd.concat(calibrated(seed, 60)[0].calibration() for seed in range(100))
    assert (intervals["low"] * intervals["high"] > 0).mean() <= 0.05


def test_calibrated_probabilities_lie_on_the_diagonal():
    bands = calibrated(0, 5000)[0].reliability()
    assert bands.groupby("above")["rows"].sum().tolist() == [5000, 5000]
    assert bands["forecast"].between(bands["low"], bands["high"]).mean() >= 0.8


def test_copies_within_a_group_make_calibration_no_more_certain():
    scorer, ranks, probabilities = calibrated(0, 20)
    groups = np.arange(20).repeat(10)
    data = Dataset(pd.DataFrame(index=range(200)), ranks[groups], list("abc"), "y", groups=groups)
    forecast = Forecast(probabilities.argmax(axis=1)[groups], probabilities[groups])
    copied = Scorer(data, forecast, None, 0).calibration()
    np.testing.assert_allclose(copied, scorer.calibration(), atol=0.03)
