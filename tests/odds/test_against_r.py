"""Agreement with R's `ordinal` and `survey`, whose values `r/make.R` stored."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from odds_tables import analysed

FOLDER = Path(__file__).parent / "r"
TRIAL, VISITS, POLL, VALUES = (
    pd.read_csv(FOLDER / f"{name}.csv") for name in ("trial", "visits", "poll", "values")
)


def agrees(ours, model, figure):
    """To four digits."""
    theirs = VALUES["value"][(VALUES["model"] == model) & (VALUES["figure"] == figure)]
    assert_allclose(np.ravel(ours), theirs, rtol=1e-4, atol=1e-6, strict=True)


def fit_agrees(found, model):
    agrees(found.ratios["coefficient"], model, "coefficient")
    agrees(found.ratios["standard_error"], model, "standard_error")
    agrees(found.thresholds["threshold"], model, "threshold")
    agrees(found.log_likelihood, model, "log_likelihood")


@cache
def with_interaction():
    return analysed(TRIAL, formula="arm * sex + age", intervals="profile")


@pytest.mark.parametrize("link", ["logit", "probit", "cloglog", "loglog", "cauchit"])
def test_each_link(link):
    found = analysed(TRIAL, formula="arm * sex + age", link=link)
    fit_agrees(found, link)
    assert ("odds_ratio" in found.ratios) == (link == "logit")


def test_terms_are_tested_without_the_interactions_that_contain_them():
    tests = with_interaction().term_tests
    assert tests["term"].tolist() == ["arm", "sex", "age", "arm:sex"]
    assert tests["df"].tolist() == [2, 1, 1, 2]
    agrees(tests["chi_square"], "logit", "term_tests")


def test_profile_intervals():
    agrees(np.log(with_interaction().ratios[["low", "high"]]), "logit", "profile")


def test_crude_ratios():
    crude = with_interaction().ratios["crude_odds_ratio"]
    agrees(np.log(crude[[0, 1, 2, 4, 5, 3]]), "logit", "crude")


def test_ratios_within_a_level():
    men = with_interaction().contrasts.query("column == 'arm' and within == 'sex = m'")
    agrees(men[["coefficient", "standard_error"]].T, "logit", "among_men")


def test_average_marginal_effects():
    margins = with_interaction().margins
    arm, age = margins.query("level == 'b'"), margins.query("column == 'age'")
    agrees(arm["estimate"], "arm", "margin")
    agrees(arm["standard_error"], "arm", "margin_error")
    agrees(age["estimate"], "age", "margin")
    agrees(age["standard_error"], "age", "margin_error")


@pytest.mark.parametrize(("link", "model"), [("logit", "additive"), ("probit", "additive probit")])
def test_the_assumption_as_nominal_test_has_it(link, model):
    tests = analysed(TRIAL, link=link).assumption
    agrees(tests["lr_chi_square"], model, "nominal_test")
    assert tests["lr_df"].tolist() == [4, 2, 2]


def test_a_partial_model():
    found = analysed(TRIAL, partial=["arm"])
    agrees(found.ratios["coefficient"], "partial", "coefficient")
    agrees(found.ratios["standard_error"], "partial", "standard_error")
    agrees(found.log_likelihood, "partial", "log_likelihood")


@pytest.mark.parametrize(
    ("model", "formula"),
    [
        ("square", "arm * (age + I(age**2))"),
        ("log", "sex + log(age)"),
        ("poly", "poly(age, 3)"),
        ("bs", "sex + bs(age, df=5)"),
        ("cr", "sex * cr(age, knots=[40, 60])"),
    ],
)
def test_curves_and_their_predictions(model, formula):
    found = analysed(TRIAL, formula=formula)
    agrees(found.log_likelihood, model, "log_likelihood")
    predicted = found.predict_proba(TRIAL[:3], interval=True)
    agrees(predicted[["estimate", "low", "high"]].T, model, "predicted")
    assert_allclose(found.predict_proba(TRIAL[:3]).to_numpy().ravel(), predicted["estimate"])


@pytest.mark.parametrize("link", ["logit", "probit", "cloglog", "loglog"])
def test_random_intercepts(link):
    found = analysed(VISITS, formula="arm * week", random="patient", link=link)
    fit_agrees(found, f"mixed {link}")
    agrees(found.random_sd, f"mixed {link}", "random_sd")
    if link == "logit":
        agrees(found.term_tests["chi_square"].iloc[-1], "mixed logit", "interaction")


@pytest.mark.parametrize(
    ("model", "design"),
    [
        ("weights", {}),
        ("strata", {"strata": "stratum"}),
        ("clusters", {"strata": "stratum", "group": "cluster"}),
    ],
)
def test_surveys(model, design):
    found = analysed(POLL, columns=["arm", "age"], weight="w", **design)
    agrees(found.ratios["coefficient"], model, "coefficient")
    agrees(found.ratios["standard_error"], model, "standard_error")
    agrees(float(found.method[-1].split()[-4]), model, "df")
    arm = found.margins.query("column == 'arm'")
    agrees(arm["estimate"], model, "margin")
    agrees(arm["standard_error"], model, "margin_error")
