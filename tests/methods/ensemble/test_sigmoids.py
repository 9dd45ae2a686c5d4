"""The calibration of the members' mean, against chances that are known."""

import numpy as np
import pytest
from scipy.special import expit

from ordlab.methods.ensemble.sigmoids import calibrate_mean


def forecasts(stretch, shift=0.0, n_rows=40_000):
    """P(y > k) whose log-odds are a stretched and shifted copy of the true ones, and the grades."""
    random = np.random.default_rng(0)
    log_odds = random.normal(size=(n_rows, 1)) + np.array([1, -1])
    ranks = (log_odds > random.logistic(size=(n_rows, 1))).sum(axis=1)
    return expit(stretch * log_odds + shift), ranks


@pytest.mark.parametrize(("stretch", "shift"), [(1, 0), (2, 0), (0.94, 0), (1.5, 0.6)])
def test_a_distortion_is_undone(stretch, shift):
    fitted = calibrate_mean(*forecasts(stretch, shift), None)
    assert fitted.slope == pytest.approx(1 / stretch, abs=0.03)
    np.testing.assert_allclose(fitted.offsets, -shift / stretch, atol=0.04)


def test_sharpening_is_bounded_since_folds_may_leak():
    assert calibrate_mean(*forecasts(0.3), None).slope == pytest.approx(1.1)


def test_a_certain_forecast_that_fails_does_not_decide_the_slope():
    exceedance, ranks = forecasts(1)
    exceedance[0], ranks[0] = 0, 2
    assert calibrate_mean(exceedance, ranks, None).slope == pytest.approx(1, abs=0.03)
