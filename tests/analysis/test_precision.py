import numpy as np
import pytest
from scipy import stats

from ordlab.analysis.precision import effective_size, standard_error

VALUES = np.random.default_rng(0).normal(size=12)
GROUPS = np.repeat(np.arange(12) * 3, 5)


def test_copies_within_a_group_add_nothing():
    assert standard_error(VALUES, None, None) == pytest.approx(stats.sem(VALUES))
    assert standard_error(VALUES.repeat(5), None, GROUPS) == pytest.approx(stats.sem(VALUES))
    assert effective_size(60, None, GROUPS) == 12


def test_one_group_has_no_standard_error():
    assert np.isnan(standard_error(VALUES, None, np.full(12, 7)))
