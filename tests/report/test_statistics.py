import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from ordlab.report import statistics


def test_without_overlap_the_corrected_test_is_the_plain_one():
    values = np.random.default_rng(0).normal(0.3, 1, 12)
    plain, ours = stats.ttest_1samp(values, 0), statistics.corrected_t_test(values, 0)
    assert ours.p == pytest.approx(plain.pvalue)
    assert ours.mean + ours.margin == pytest.approx(plain.confidence_interval().high)


def test_overlap_widens_the_interval_by_nadeau_and_bengios_factor():
    values = np.random.default_rng(0).normal(0.3, 1, 30)
    plain, corrected = (statistics.corrected_t_test(values, share) for share in (0, 1 / 3))
    assert corrected.margin / plain.margin == pytest.approx(np.sqrt(1 + 30 / 3))


@pytest.mark.parametrize(
    ("values", "p"),
    [([0.3 - 0.2 - 0.1, 0], 1), ([0.1, 0.1], 0), ([0.1], np.nan), ([1, np.nan], np.nan)],
)
def test_t_test_without_a_spread(values, p):
    np.testing.assert_equal(statistics.corrected_t_test(values, 0.3).p, p)


@given(
    st.lists(st.integers(-3, 3), min_size=2, max_size=8).filter(lambda d: np.count_nonzero(d) > 1)
)
def test_wilcoxon_agrees_with_enumerating_all_signs(differences):
    nonzero = np.array([d for d in differences if d], dtype=float)
    ranks = stats.rankdata(np.abs(nonzero))
    sums = np.indices([2] * len(ranks)).reshape(len(ranks), -1).T @ ranks
    seen, centre = ranks[nonzero > 0].sum(), ranks.sum() / 2
    expected = np.mean(np.abs(sums - centre) >= abs(seen - centre))
    assert statistics.wilcoxon(np.array(differences) / 10 + 0.3, 0.3) == pytest.approx(expected)


def test_wilcoxon_agrees_with_scipy_and_is_one_for_equal_errors():
    first, second = np.random.default_rng(0).random((2, 20))
    assert statistics.wilcoxon(first, second) == pytest.approx(stats.wilcoxon(first, second).pvalue)
    assert statistics.wilcoxon(first, first) == 1


def test_holm_steps_down_and_does_not_count_missing_tests():
    adjusted = statistics.holm([0.04, np.nan, 0.01, 0.03, 0.9])
    np.testing.assert_allclose(adjusted, [0.09, np.nan, 0.04, 0.09, 0.9])


def test_friedman_agrees_with_scipy_under_ties():
    errors = np.random.default_rng(0).integers(0, 4, (10, 5)).astype(float)
    expected = stats.friedmanchisquare(*errors.T)
    assert statistics.friedman(statistics.rank_rows(errors)) == pytest.approx(tuple(expected))


def test_a_failure_ranks_last_and_rounding_makes_no_winner():
    ranks = statistics.rank_rows(np.array([[np.nan, 0.1 + 0.2, 0.3, 9.0]]))
    np.testing.assert_array_equal(ranks, [[4, 1.5, 1.5, 3]])


def test_critical_difference_of_demsars_example():
    assert statistics.critical_difference(4, 14) == pytest.approx(1.25, abs=0.005)


def test_cliques_are_the_longest_runs():
    assert statistics.cliques(np.array([1, 1.5, 2, 2.8, 5]), 1) == [(0, 2), (2, 3)]


@given(st.integers(6, 12), st.integers(0, 1000))
def test_the_typical_ratios_interval_is_where_scipys_wilcoxon_turns_significant(n, seed):
    first, second = np.random.default_rng(seed).uniform(0.1, 2, (2, n))
    typical, low, high = statistics.typical_ratio(first, second)
    factors = [low * (1 - 1e-9), low * (1 + 1e-9), high * (1 - 1e-9), high * (1 + 1e-9)]
    rejected = [stats.wilcoxon(first, factor * second).pvalue < 0.05 for factor in factors]
    assert rejected == [True, False, False, True]
    assert stats.wilcoxon(first, typical * (1 + 1e-9) * second).pvalue > 0.9


def test_fewer_pairs_than_the_fewest_cannot_be_significant():
    gaps = np.arange(1.0, statistics.FEWEST_PAIRS + 1)
    assert stats.wilcoxon(gaps).pvalue < 0.05 < stats.wilcoxon(gaps[1:]).pvalue
    assert np.isnan(statistics.typical_ratio(gaps[1:], gaps[1:] + 1)).all()


@pytest.mark.parametrize(
    ("effects", "expected"),
    [
        ([0.0, -0.9, 0.0], (1, 0.0)),
        ([-0.05, -0.05, 1.0], (2, -0.05)),
        ([-0.2, -0.3, -0.25], None),
        ([0.01, -0.01, 0.02], None),
        ([-0.9], None),
    ],
)
def test_which_effect_dominates_a_mean(effects, expected):
    assert statistics.influential_effect(np.array(effects)) == expected
