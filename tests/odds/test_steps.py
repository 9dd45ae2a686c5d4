"""Brant's test, against his formulas on statsmodels' logistic regressions."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from odds_tables import analysed, trial, warned
from scipy import stats


def test_agrees_with_brants_formulas():
    frame = trial(2000, cuts=[-1.5, 0, 1.5])
    X = pd.get_dummies(frame[["age", "noise", "arm"]], drop_first=True, dtype=float)
    X = sm.add_constant(X[["age", "arm_b", "arm_c", "noise"]]).to_numpy()
    fits = [sm.Logit(frame["grade"] > grade, X).fit(disp=False) for grade in (1, 2, 3)]

    def block(low, high):
        if low > high:
            return block(high, low).T
        shared = fits[high].predict() * (1 - fits[low].predict())
        inverses = [fits[step].cov_params().to_numpy() for step in (low, high)]
        return (inverses[0] @ (X.T * shared) @ X @ inverses[1])[1:, 1:]

    covariance = np.block([[block(low, high) for high in range(3)] for low in range(3)])
    slopes = np.concatenate([fit.params[1:] for fit in fits])

    def brant(terms):
        contrasts = np.kron([[1, -1, 0], [1, 0, -1]], np.eye(4)[terms])
        gaps = contrasts @ slopes
        statistic = gaps @ np.linalg.solve(contrasts @ covariance @ contrasts.T, gaps)
        return statistic, len(gaps), stats.chi2.sf(statistic, len(gaps))

    found = analysed(frame)
    expected = [brant([0]), brant([1, 2]), brant([3])]
    assert_allclose(found.assumption[["chi_square", "df", "p"]], expected, rtol=1e-6)
    assert_allclose(found.overall_assumption, brant([0, 1, 2, 3]), rtol=1e-6)
    assert_allclose(found.ratios_by_step["odds_ratio"], np.exp(slopes), rtol=1e-7)
    bounds = np.exp(np.vstack([fit.conf_int()[1:] for fit in fits]))
    assert_allclose(found.ratios_by_step[["low", "high"]], bounds, rtol=1e-7)


def test_a_column_that_drives_to_both_ends_fails():
    frame = trial(800)
    at_an_end = frame["grade"].isin([1, 4])
    frame["polarised"] = np.random.default_rng(1).random(800) < np.where(at_an_end, 0.7, 0.3)
    found = analysed(frame)
    assert found.assumption.query("verdict == 'fails'")["column"].tolist() == ["polarised"]
    assert "'polarised'" in warned(found)["not proportional"]
    first, _, last = found.ratios_by_step.query("column == 'polarised'").itertuples()
    assert first.high < 1 < last.low


def test_copies_within_a_group_add_no_evidence():
    frame = trial(600).assign(patient=range(600))
    once, thrice = (analysed(pd.concat([frame] * n), group="patient") for n in (1, 3))
    assert_allclose(thrice.assumption["p"], once.assumption["p"], rtol=1e-6)
    independent = analysed(frame, drop=["patient"]).assumption
    assert_allclose(once.assumption["chi_square"], independent["chi_square"], rtol=0.25)


def test_steps_without_a_ratio_are_left_out_of_the_test():
    frame = trial()
    frame.loc[(frame["arm"] == "c") & (frame["grade"] == 4), "grade"] = 3
    frame.loc[frame.index[frame["arm"] == "b"][:2], "grade"] = 5
    found = analysed(frame)
    assert found.ratios_by_step["above"].unique().tolist() == ["1", "2", "3"]
    assert found.assumption["df"].tolist() == [2, 3, 2]
    assert found.ratios_by_step.query("note == 'separation'")["level"].tolist() == ["c"]


def test_a_level_with_a_few_cases_is_not_tested():
    frame = trial()
    frame["rare"] = frame.groupby("grade").cumcount().lt(4) & frame["grade"].isin([1, 4])
    assert analysed(frame).assumption["verdict"].tolist()[-1] == "not tested"


@pytest.mark.parametrize("n_clinics", [2, 4])
def test_too_few_groups_give_no_test(n_clinics):
    found = analysed(trial(n_clinics=n_clinics), group="clinic")
    assert set(found.assumption["verdict"]) == {"not tested"}
