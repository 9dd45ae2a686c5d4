"""Ratios, thresholds and errors against statsmodels, and against the same rows in another form."""

import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from odds_tables import analysed, by_term, trial, warned
from scipy import stats
from statsmodels.miscmodels.ordinal_model import OrderedModel

from ordlab.errors import InputError
from ordlab.odds import odds_ratios

FIGURES = ["odds_ratio", "low", "high", "p"]


def matrix(frame):
    arms = {f"arm{arm}": frame["arm"] == arm for arm in "bc"}
    return pd.DataFrame({"age": frame["age"], **arms, "noise": frame["noise"]}).astype(float)


def oracle(frame, **options):
    model = OrderedModel(frame["grade"], matrix(frame), distr="logit")
    return model.fit(method="newton", disp=False, **options)


def assert_same(found, expected, rtol=1e-7):
    assert_allclose(found.ratios[FIGURES], expected.ratios[FIGURES], rtol=rtol)


def test_agrees_with_statsmodels():
    frame = trial()
    found, expected = analysed(frame), oracle(frame)
    assert list(by_term(found.ratios).index) == ["age", "armb", "armc", "noise"]
    assert_allclose(found.ratios["odds_ratio"], np.exp(expected.params[:4]), rtol=1e-5)
    assert_allclose(found.ratios[["low", "high"]], np.exp(expected.conf_int()[:4]), rtol=1e-5)
    assert_allclose(found.ratios["p"], expected.pvalues[:4], rtol=1e-4)
    thresholds = expected.model.transform_threshold_params(expected.params)[1:-1]
    assert_allclose(found.thresholds["threshold"], thresholds, rtol=1e-5)
    assert found.thresholds["standard_error"][0] == pytest.approx(expected.bse.iloc[4], rel=1e-5)
    figures = [found.log_likelihood, found.null_log_likelihood, found.aic]
    assert_allclose(figures, [expected.llf, expected.llnull, expected.aic], rtol=1e-8)
    joint = expected.wald_test(np.eye(7)[1:3], scalar=True)
    assert found.tests["p"][1] == pytest.approx(joint.pvalue, rel=1e-3)
    assert (found.rows_used, found.warnings) == (400, [])


def test_two_grades_are_logistic_regression():
    frame = trial(cuts=[0])
    found = analysed(frame)
    expected = sm.Logit(frame["grade"] - 1, sm.add_constant(matrix(frame))).fit(disp=False)
    assert_allclose(found.ratios["coefficient"], expected.params[1:], rtol=1e-7)
    assert_allclose(found.ratios["standard_error"], expected.bse[1:], rtol=1e-7)
    assert found.ratios_by_step.empty


def test_clustered_errors_agree_with_statsmodels():
    frame = trial(n_clinics=40)
    found = analysed(frame, group="clinic")
    settings = {"groups": frame["clinic"], "use_correction": False}
    errors = oracle(frame, cov_type="cluster", cov_kwds=settings).bse[:4] * np.sqrt(40 / 39)
    assert_allclose(found.ratios["standard_error"], errors, rtol=1e-5)
    margins = np.log(found.ratios["high"] / found.ratios["odds_ratio"])
    assert_allclose(margins, errors * stats.t(39).ppf(0.975), rtol=1e-5)
    assert found.groups == 40


@pytest.mark.parametrize("options", [{"drop": ["clinic"]}, {"group": "clinic"}])
def test_counts_give_what_their_rows_give(options):
    frame = trial(200, n_clinics=40).assign(n=np.random.default_rng(1).integers(0, 4, 200))
    found = analysed(frame, weight="n", weight_kind="counts", **options)
    expected = analysed(frame.loc[frame.index.repeat(frame["n"])].drop(columns="n"), **options)
    assert_same(found, expected)
    assert (found.cases, found.aic) == pytest.approx((expected.cases, expected.aic))
    assert_allclose(found.assumption["p"], expected.assumption["p"], rtol=1e-6)
    pd.testing.assert_frame_equal(found.effects, expected.effects)


def test_sampling_weights_are_one_case_each_whatever_their_scale():
    frame = trial(300).assign(w=np.random.default_rng(1).integers(1, 5, 300))
    found = analysed(frame.assign(w=frame["w"] * 1500), weight="w", weight_kind="sampling")
    # A row of weight w is w copies that were drawn together.
    copies = frame.loc[frame.index.repeat(frame["w"])]
    settings = {"groups": copies.index.to_numpy(), "use_correction": False}
    expected = oracle(copies, cov_type="cluster", cov_kwds=settings)
    assert_allclose(found.ratios["coefficient"], expected.params[:4], rtol=1e-5)
    errors = expected.bse[:4] * np.sqrt(300 / 299)
    assert_allclose(found.ratios["standard_error"], errors, rtol=1e-5)
    assert np.isnan(found.aic)
    assert found.cases == 300


def test_a_surveys_weights_are_not_taken_for_counts_unnoticed():
    frame = trial(300).assign(w=np.random.default_rng(1).integers(900, 4000, 300))
    with pytest.warns(UserWarning, match="taken as sampling weights|not proportional") as caught:
        assert odds_ratios(frame, "grade", weight="w").cases == len(frame)
    assert 'give weight_kind="counts"' in str(caught[0].message)
    fractions = frame.assign(w=frame["w"] / 7)
    assert_same(
        analysed(fractions, weight="w"), analysed(frame, weight="w", weight_kind="sampling")
    )
    counts = frame.groupby(["arm", "grade"]).size().reset_index(name="n")
    with warnings.catch_warnings(action="error"):
        odds_ratios(counts, "grade", weight="n")


def test_reference_and_step():
    frame = trial()
    usual = by_term(analysed(frame).ratios)["odds_ratio"]
    found = by_term(analysed(frame, reference={"ARM": "C"}, per={"age": 10}).ratios)
    expected = [usual["age"] ** 10, 1 / usual["armc"], usual["armb"] / usual["armc"]]
    assert_allclose(found["odds_ratio"][["age", "arma", "armb"]], expected)
    assert found["reference"]["arma"] == "c"


def test_the_first_level_is_the_reference():
    frame = trial()
    codes = frame.assign(arm=frame["arm"].map({"a": 2, "b": 10, "c": 11}))
    assert analysed(codes, categorical=["arm"]).ratios["level"].tolist() == ["", "10", "11", ""]
    arms = pd.Categorical(frame["arm"], ["z", "c", "b", "a"], ordered=True)
    assert analysed(frame.assign(arm=arms)).ratios["level"].tolist() == ["", "b", "a", ""]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reference": {"arms": "a"}}, "no input 'arms' for reference=. Did you mean 'arm'"),
        ({"reference": {"arm": "d"}}, "The levels are 'a', 'b', 'c'"),
        ({"reference": {"age": 50}}, "categorical="),
        ({"per": {"arm": 2}}, "holds categories"),
        ({"per": {"age": 0}}, "above 0"),
        ({"per": {"age": np.nan}}, "above 0"),
    ],
)
def test_wrong_options(options, message):
    with pytest.raises(InputError, match=message):
        analysed(trial(), **options)


@pytest.mark.parametrize(("factor", "shift"), [(1e9, 0), (1e-9, 0), (1, 1e9)])
def test_units_do_not_matter(factor, shift):
    frame = trial()
    other = frame.assign(noise=frame["noise"] * factor + shift)
    assert_same(analysed(other, per={"noise": factor}), analysed(frame), rtol=1e-5)


def test_a_ratio_beyond_floats_is_blank():
    frame = trial()
    line = by_term(analysed(frame.assign(age=frame["age"] * 1e-9)).ratios).loc["age"]
    assert np.isnan(line["odds_ratio"])
    assert "per=" in line["note"]
    assert line["p"] == pytest.approx(analysed(frame).ratios["p"][0])


def test_an_extreme_row_that_fits_changes_nothing():
    frame = trial()
    extreme = pd.DataFrame([{"age": 99999999, "arm": "a", "noise": 0, "grade": 4}])
    assert_same(analysed(pd.concat([frame, extreme])), analysed(frame), rtol=1e-5)


def test_an_extreme_row_that_does_not_fit_is_named():
    extreme = pd.DataFrame([{"age": 9999, "arm": "a", "noise": 0, "grade": 2}])
    assert (
        "'age' (9,999, where" in warned(analysed(pd.concat([trial(), extreme])))["extreme values"]
    )


def test_rows_with_gaps_are_left_out_and_said_so():
    frame = trial()
    gaps = (frame["grade"] == 4) & (frame.index % 2 == 0)
    found = analysed(frame.assign(age=frame["age"].mask(gaps)))
    assert_same(found, analysed(frame[~gaps]))
    assert (found.rows_used, found.rows_left_out) == ((~gaps).sum(), gaps.sum())
    assert f"left out for missing values ('age' {gaps.sum()})" in found.method[0]
    assert "those have higher grades" in warned(found)["gaps"]
    assert not any("imputed" in note for note in found.notes)


def test_what_gaps_take_away_is_named():
    frame = trial()
    found = analysed(
        frame.assign(age=frame["age"].mask(frame["arm"].eq("c") | frame["grade"].eq(2)))
    )
    assert found.grades == ["1", "3", "4"]
    assert "'arm' = 'c'" in warned(found)["constant"]
    halves = frame.assign(age=frame["age"][:200], noise=frame["noise"][200:])
    with pytest.raises(InputError, match=r"Only 0 rows.*'age' \(200\), 'noise' \(200\)"):
        analysed(halves)


def test_effects_are_mean_predicted_probabilities():
    frame = trial()
    effects, expected = analysed(frame).effects, oracle(frame)
    assert effects.xs("arm").index.tolist() == ["a", "b", "c"]
    for (column, value), shares in effects.iterrows():
        predicted = expected.predict(matrix(frame.assign(**{column: value})))
        assert_allclose(shares, predicted.mean(), atol=2e-5)


def test_few_clusters_are_named_and_one_gives_no_interval():
    frame = trial(600, n_clinics=40)
    frame = frame.assign(one=frame["clinic"].eq(0) * 1, four=frame["clinic"].between(1, 4) * 1)
    found = analysed(frame, group="clinic")
    assert by_term(found.ratios)["low"].isna().to_dict() == {
        **dict.fromkeys(["age", "armb", "armc", "noise", "four"], False),
        "one": True,
    }
    assert "no confidence interval for 'one'" in warned(found)["few groups"]
    assert "estimate for 'four'" in warned(found)["few groups"]
    assert "only 8 groups" in warned(analysed(trial(n_clinics=8), group="clinic"))["few groups"]


def test_rare_levels_and_few_cases_are_warned_of():
    frame = trial(40)
    frame.loc[frame["arm"] == "a", "arm"] = "b"
    frame.loc[frame.index[frame["grade"] == 2][:3], "arm"] = "a"
    with pytest.warns(UserWarning, match="few cases|is a lot|rare") as caught:
        texts = warned(odds_ratios(frame, "grade"))
    assert "'arm' = 'a' (3)" in texts["rare levels"]
    assert 'steadier reference, give reference={"arm": "b"}' in texts["rare levels"]
    assert "4 odds ratios from 40 cases" in texts["few cases"]
    assert texts["few cases"] in [str(warning.message) for warning in caught]
