"""Separation and collinear columns are named, and leave the other ratios right."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from odds_tables import analysed, by_term, trial, warned
from scipy.optimize import approx_fprime, linprog

from ordlab.odds import fitting
from ordlab.odds.likelihood import Likelihood

FIGURES = ["odds_ratio", "low", "high", "p"]


def test_a_level_with_only_the_top_grade():
    frame = trial()
    sure = frame.index[frame["grade"] == 4][:12]
    frame.loc[sure, "arm"] = "d"
    found, expected = analysed(frame), analysed(frame.drop(sure))
    ratios = by_term(found.ratios)
    assert ratios.loc["armd", [*FIGURES, "coefficient"]].isna().all()
    assert ratios["note"]["armd"] == "separation"
    assert_allclose(ratios.drop("armd")[FIGURES], expected.ratios[FIGURES], rtol=1e-7)
    assert_allclose(found.thresholds["low"], expected.thresholds["low"], rtol=1e-7)
    assert found.log_likelihood == pytest.approx(expected.log_likelihood)
    assert_allclose(found.effects.xs("arm"), expected.effects.xs("arm"), rtol=1e-6)
    assert "every row with 'arm' = 'd' has grade '4'" in warned(found)["separation"]


def test_a_separated_reference():
    frame = trial()
    frame.loc[frame["arm"] == "a", "grade"] = 1
    found, expected = analysed(frame), analysed(frame[frame["arm"] != "a"])
    assert found.ratios["odds_ratio"].isna().tolist() == [False, True, True, False]
    assert found.thresholds["threshold"].isna().all()
    assert "another reference level" in warned(found)["separation"]
    assert "arm" not in found.effects.index.unique("column")
    others = by_term(analysed(frame, reference={"arm": "b"}).ratios).drop("arma")
    assert_allclose(others[FIGURES], expected.ratios[FIGURES], rtol=1e-7)


def test_a_level_with_only_a_middle_grade_has_a_ratio():
    frame = trial()
    frame.loc[frame["arm"] == "c", "grade"] = 2
    assert analysed(frame).ratios["odds_ratio"].notna().all()


def test_arms_that_overlap_in_one_grade_only():
    frame = trial()
    frame["late"] = np.where(frame["grade"] == 2, frame.index % 2, frame["grade"] > 2)
    found = analysed(frame)
    assert found.ratios["odds_ratio"].isna().tolist() == [False] * 4 + [True]
    assert "'late' separates lower grades" in warned(found)["separation"]


def test_a_column_that_fixes_the_grade_takes_the_blame_alone():
    frame = trial()
    found = analysed(frame.assign(score=frame["grade"] + np.linspace(0, 0.999, 400)))
    assert found.ratios[FIGURES].isna().all(axis=None)
    assert found.effects.empty
    assert warned(found)["separation"].startswith("Separation: 'score' separates lower grades")
    assert "'age'" not in warned(found)["separation"]


def test_columns_that_separate_only_together():
    frame = trial()[["age", "noise"]]
    frame["grade"] = np.digitize(frame["age"] + 12 * frame["noise"], [40, 60])
    assert "together, 'age', 'noise'" in warned(analysed(frame))["separation"]


@pytest.mark.parametrize("seed", range(60))
def test_finite_coefficients_are_those_that_no_separating_direction_moves(seed):
    random = np.random.default_rng(seed)
    X = np.column_stack([random.integers(0, 2, (12, 2)), random.integers(-2, 3, 12)]).astype(float)
    ranks = np.unique(
        np.digitize(X @ [2, 1, 1] + random.logistic(size=12), [0.5, 2.5]), True, True
    )[2]
    # No row may lose by the direction: its score stays between the thresholds around its grade.
    steps = np.eye(ranks.max())
    losses = [np.r_[x, -steps[rank]] for x, rank in zip(X, ranks, strict=True) if rank < len(steps)]
    losses += [np.r_[-x, steps[rank - 1]] for x, rank in zip(X, ranks, strict=True) if rank]
    moves = [
        any(
            linprog(sign * axis, losses, np.zeros(len(losses)), bounds=(-1, 1)).fun < -1e-7
            for sign in (1, -1)
        )
        for axis in np.eye(3 + len(steps))
    ]
    assert (~fitting.fit(Likelihood.of(X, ranks, np.ones(12))).determined).tolist() == moves


def test_weights_that_differ_a_millionfold_reach_the_maximum():
    for seed in range(60):
        random = np.random.default_rng(seed)
        X = np.column_stack([random.integers(0, 2, (20, 3)), np.exp(2 * random.normal(size=20))])
        ranks, weights = np.arange(20) % 3, np.exp(4 * random.normal(size=20))
        fit = fitting.fit(Likelihood.of(X, ranks, weights))
        slopes = approx_fprime(
            fit.parameters, lambda at, fit=fit: fit.likelihood.derivatives(at).value, 1e-9
        )
        assert np.abs(slopes).max() < 1e-4 * weights.sum()


def test_one_wild_row_against_many():
    X, ranks = np.array([[0.0], [0], [1], [1], [5000]]), np.array([0, 1, 0, 1, 0])
    fit = fitting.fit(Likelihood.of(X, ranks, np.array([8e5, 2e5, 2e5, 8e5, 1])))
    # It pulls with all of its 5000, as if so many cases had been moved between the grades.
    assert fit.parameters[0] == pytest.approx(np.log(795_001 / 204_999 * 795_001 / 204_999), 1e-4)


def test_counts_that_all_but_separate_give_no_huge_ratio():
    counts = pd.DataFrame({"arm": list("aabb"), "grade": [1, 2, 1, 2], "n": [900, 1, 2, 800]})
    line = analysed(counts, weight="n").ratios.iloc[0]
    assert np.isnan(line["odds_ratio"])
    assert line["coefficient"] == pytest.approx(np.log(900 * 800 / 2))


def test_a_sum_of_columns_is_left_out():
    frame = trial()
    found = analysed(frame.assign(total=frame["age"] / 7 - 3 * frame["noise"] + 2))
    assert_allclose(found.ratios[FIGURES][:4], analysed(frame).ratios[FIGURES], rtol=1e-7)
    assert found.ratios["note"].tolist() == [""] * 4 + ["collinear"]
    assert "'total' follows from 'age', 'noise'." in warned(found)["collinear"]
    assert found.aic == pytest.approx(analysed(frame).aic)


def test_a_category_within_another():
    frame = trial()
    found = analysed(frame.assign(active=np.where(frame["arm"] == "a", "no", "yes")))
    assert "'active' = 'yes' follows from 'arm'" in warned(found)["collinear"]


def test_a_rounded_copy_gives_no_huge_ratio():
    frame = trial()
    found = analysed(frame.assign(months=(frame["age"] * 12.0007).round(2)))
    ratios = by_term(found.ratios)
    assert ratios["odds_ratio"][["age", "months"]].isna().all()
    assert ratios["odds_ratio"]["armb"] == pytest.approx(
        analysed(frame).ratios["odds_ratio"][1], 0.05
    )
    assert "'age', 'months' is not stated" in warned(found)["imprecise"]


def test_variance_inflation():
    frame = trial()[["age", "noise", "grade"]]
    frame["twin"] = frame["age"] + 2 * frame.pop("noise")
    factor = 1 / (1 - frame.corr()["age"]["twin"] ** 2)
    assert f"'age' {factor:.0f}, 'twin' {factor:.0f}" in warned(analysed(frame))["nearly collinear"]


def test_one_row_of_codes_does_not_make_columns_collinear():
    codes = pd.DataFrame([{"age": 1e9, "arm": "a", "noise": 1e9, "grade": 4}])
    found = analysed(pd.concat([trial(), codes]))
    assert found.ratios["odds_ratio"].notna().all()
