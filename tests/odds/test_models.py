"""Partial and mixed models, robust tests, and options that do not combine."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from odds_tables import analysed, trial, warned
from scipy import stats
from scipy.optimize import approx_fprime

from ordlab.errors import InputError
from ordlab.odds import fitting
from ordlab.odds.likelihood import Likelihood
from ordlab.odds.links import LINKS
from ordlab.odds.mixed import MixedLikelihood
from ordlab.odds.variance import Sampling

DISTRIBUTIONS = {
    "logit": stats.logistic,
    "probit": stats.norm,
    "cloglog": stats.gumbel_l,
    "loglog": stats.gumbel_r,
    "cauchit": stats.cauchy,
}


@pytest.mark.parametrize("link", DISTRIBUTIONS)
def test_the_compiled_likelihood_is_the_integral_and_has_its_gradient(link):
    X, ranks = np.random.default_rng(0).normal(size=(24, 1)), np.arange(24) % 3
    groups, parameters = np.arange(24) // 4, np.array([0.4, -0.6, 0.7, 0.8])
    given = Likelihood.of(X, ranks, np.ones(24), LINKS[link])
    grid = np.linspace(-7, 7, 1401)
    scores, ends = 0.4 * X + 0.8 * grid, np.array([[-np.inf], [-0.6], [0.7], [np.inf]])
    cdf = DISTRIBUTIONS[link].cdf
    by_group = (cdf(ends[ranks + 1] - scores) - cdf(ends[ranks] - scores)).reshape(6, 4, -1).prod(1)
    expected = np.log(np.trapezoid(by_group * stats.norm.pdf(grid), grid)).sum()
    value = MixedLikelihood(given, groups, 60).derivatives(parameters).value
    assert value == pytest.approx(expected, abs=1e-4)
    coarse = MixedLikelihood(given, groups, 3)  # where the nodes' own motion matters most
    slopes = approx_fprime(parameters, lambda at: coarse.derivatives(at).value)
    assert_allclose(coarse.derivatives(parameters).gradient, slopes, atol=1e-4)


def test_a_variance_of_zero_is_said_to_be_so():
    frame = trial(200).sort_values("grade").assign(site=np.arange(200) % 10)
    found = analysed(frame, random="site")
    assert found.random_sd == 0
    assert "estimated at zero" in warned(found)["zero variance"]
    assert_allclose(found.ratios["p"], analysed(frame, drop=["site"]).ratios["p"], rtol=1e-4)


def test_groups_that_fix_the_grade_do_not_converge():
    frame = trial(120).assign(site=np.arange(120) // 4, grade=np.arange(120) // 4 % 3)
    with pytest.raises(InputError, match="does not converge"):
        analysed(frame, random="site")


def test_the_intraclass_correlation_and_the_populations_probabilities():
    frame = trial(600, n_clinics=60)
    found = analysed(frame, random="clinic", columns=["age"])
    variance = found.random_sd**2
    correlation = found.random_intercept["estimate"][1]
    assert correlation == pytest.approx(variance / (variance + np.pi**2 / 3))
    end = found.thresholds["threshold"][0] - found.ratios["coefficient"][0] * frame["age"][0]
    lowest = stats.norm(0, found.random_sd).expect(lambda shift: stats.logistic.cdf(end - shift))
    assert found.predict_proba(frame[:1]).iloc[0, 0] == pytest.approx(lowest, abs=1e-6)


def test_counts_in_a_mixed_model_are_the_rows_written_out():
    frame = trial(300, n_clinics=30)[["arm", "clinic", "grade"]]
    counts = frame.value_counts().rename("n").reset_index()
    found = analysed(counts, random="clinic", weight="n", weight_kind="counts")
    assert_allclose(found.ratios["p"], analysed(frame, random="clinic").ratios["p"], rtol=1e-4)


def test_thresholds_that_cross_are_warned_of():
    random = np.random.default_rng(0)
    x = random.normal(size=400)
    middle = random.random(400) < np.where(x < 0, -0.5 * x, 0)
    frame = pd.DataFrame({"x": x, "grade": np.where(middle, 2, random.choice([1, 3], 400))})
    assert "grade '2' a negative" in warned(analysed(frame, partial=["x"]))["negative probability"]


def test_copies_within_a_group_add_no_evidence_against_the_assumption():
    frame = trial(300).assign(patient=range(300))
    once, thrice = (analysed(pd.concat([frame] * n), group="patient") for n in (1, 3))
    assert_allclose(thrice.assumption["lr_p"], once.assumption["lr_p"], rtol=1e-4)


def test_the_cautious_covariance_is_close_to_the_jackknifes():
    frame = trial(600, n_clinics=10)
    X, ranks = frame[["noise", "clinic"]].to_numpy(), frame["grade"].to_numpy() - 1
    clinics = frame["clinic"].to_numpy()

    def fit_to(rows):
        return fitting.fit(Likelihood.of(X[rows], ranks[rows], np.ones(rows.sum())))

    fit = fit_to(clinics >= 0)
    shifts = np.array([fit_to(clinics != at).parameters - fit.parameters for at in range(10)])
    found = Sampling(np.ones(600), clinics).cautious_covariance(fit)
    assert_allclose(found.diagonal(), (shifts**2).sum(axis=0), rtol=0.15)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"formula": "age", "columns": ["age"]}, "already names"),
        ({"random": "clinic", "group": "arm"}, "different estimates"),
        ({"random": "clinic", "weight": "age", "weight_kind": "sampling"}, "cannot take sampling"),
        ({"random": "noise"}, "several rows"),
        ({"strata": "clinic"}, "needs sampling weights"),
        ({"strata": "noise", "weight": "age", "weight_kind": "sampling"}, "single row"),
        ({"group": "clinic", "intervals": "profile"}, "true likelihood"),
        ({"partial": ["agee"]}, "'age'"),
        ({"partial": ["age"], "merge": [1, 2, 3]}, "frees nothing"),
    ],
)
def test_options_that_do_not_combine_give_the_reason(options, reason):
    with pytest.raises(InputError, match=reason):
        analysed(trial(100, n_clinics=10), **options)
