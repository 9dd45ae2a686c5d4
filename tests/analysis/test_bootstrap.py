import numpy as np
import pytest
from scipy import stats

from ordlab import metrics
from ordlab.analysis.bootstrap import Resamples, confusion_metrics, interval, share_interval


@pytest.mark.parametrize("seed", range(6))
def test_metrics_of_a_weighted_confusion_matrix_are_those_of_the_repeated_rows(seed):
    random = np.random.default_rng(seed)
    truth = random.choice([0, 1, 3, 4], 40)
    predicted = (truth + random.integers(-1, 2, 40)).clip(0, 4) * (seed > 0)  # or always 0
    counts, costs = random.integers(1, 4, 40), random.random((5, 5))
    shares = Resamples(40, counts.astype(float), None, 0).confusions(truth, predicted, 5)
    rows = np.repeat(truth, counts), np.repeat(predicted, counts)
    for name, values in confusion_metrics(shares, costs).items():
        is_cost = name == "cost"
        right = costs[rows].mean() if is_cost else getattr(metrics, name)(*rows, labels=range(5))
        assert values[0] == pytest.approx(right, nan_ok=True, abs=1e-12), name


@pytest.mark.parametrize(("n_units", "size"), [(300, 1), (9000, 1), (100, 6)])
def test_intervals_are_as_wide_as_the_number_of_independent_units_says(n_units, size):
    values = np.random.default_rng(0).normal(size=n_units)
    groups = np.repeat(np.arange(n_units), size)
    draws = Resamples(len(groups), None, groups if size > 1 else None, 0)
    mean, low, high = interval(draws.mean(values[groups]))
    assert mean == pytest.approx(values.mean())
    assert high - low == pytest.approx(2 * 1.96 * stats.sem(values), rel=0.1)


def test_the_interval_of_few_rows_is_as_wide_as_students():
    values = stats.norm.ppf(np.linspace(0.05, 0.95, 12))
    _, low, high = interval(Resamples(12, None, None, 0).mean(values), size=12)
    assert high - low == pytest.approx(
        np.ptp(stats.ttest_1samp(values, 0).confidence_interval()), 0.07
    )


@pytest.mark.parametrize("n_hits", [0, 85, 100])
def test_the_interval_of_a_share_is_clopper_and_pearsons(n_hits):
    shares = Resamples(100, None, None, 0).mean(np.arange(100) < n_hits)
    exact = stats.binomtest(n_hits, 100).proportion_ci()
    assert share_interval(shares, 100) == pytest.approx((n_hits / 100, *exact), abs=0.01)
