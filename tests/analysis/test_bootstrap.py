import numpy as np
import pytest
from scipy import stats

from ordlab import metrics
from ordlab.analysis.bootstrap import Resamples, confusion_metrics, interval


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
