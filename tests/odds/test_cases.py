"""Made-up files on which a simpler analysis goes wrong. The right values are those of R's clm."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from odds_tables import by_term, warned

from ordlab.odds.analyse import analyse
from ordlab.odds.table import regression_table
from ordlab.options.table import TableOptions
from ordlab.report.user.odds_findings import model_findings

HARM = {"target": "outcome", "order": ["dead", "severe", "moderate", "well"], "weight": "n"}


def analysis_of(name, target="y", **options):
    given = TableOptions(target=target, **options)
    return analyse(*regression_table(Path(__file__).parent / f"cases/{name}.csv", given), given)


def result_of(name, **options):
    return analysis_of(name, **options).result


def test_harm_in_a_rare_grade_fails_the_assumption_and_is_shown():
    analysis = analysis_of("harm-hidden", **HARM)
    test = analysis.result.assumption.iloc[0]
    assert (test["verdict"], test["lr_df"]) == ("fails", 2)
    assert test["lr_chi_square"] == pytest.approx(48.0, abs=0.05)
    assert test["lr_p"] == pytest.approx(3.7e-11, rel=0.02)
    assert 'partial=["arm"]' in warned(analysis.result)["not proportional"]
    assert_allclose(analysis.probabilities.query("grade == 'dead'")["estimate"], [4 / 300, 0.1])
    finding = model_findings(analysis)[1]
    assert finding.status != "higher"
    assert "'dead' goes from 1.3% to 10%" in finding.evidence


def test_the_partial_model_of_two_arms_has_the_observed_odds_ratios():
    found = result_of("harm-hidden", partial=["arm"], **HARM)
    expected = [270 / 30 / (296 / 4), 220 / 80 / (180 / 120), 125 / 175 / (80 / 220)]
    assert_allclose(found.ratios["odds_ratio"], expected, rtol=1e-6)
    assert found.observed.loc["arm", "drug"].tolist() == [30, 50, 95, 125]
    assert not found.warnings


def test_the_verdict_is_the_same_for_any_reference():
    found = [analysis_of("rare-reference", weight="n", reference={"site": at}) for at in "abc"]
    tests = [each.result.assumption.iloc[0] for each in found]
    assert [test["verdict"] for test in tests] == ["fails"] * 3
    assert_allclose([test["lr_p"] for test in tests], tests[0]["lr_p"], rtol=1e-4)
    assert not any("No clear" in finding.statement for finding in model_findings(found[0]))


@pytest.mark.parametrize("options", [{}, {"formula": "age + I(age**2)"}])
def test_a_square_moves_with_its_column(options):
    found = result_of("square", **options)
    assert_allclose(
        found.effects.xs("age").loc[[20, 52, 83], "3"], [0.457, 0.201, 0.642], atol=1e-3
    )
    assert ('formula="age + I(age**2)"' in warned(found).get("derived", "")) == (not options)


@pytest.mark.parametrize("options", [{}, {"formula": "drug * female"}])
def test_a_product_moves_with_its_columns(options):
    found = result_of("interaction", weight="n", **options)
    assert_allclose(found.effects.xs("drug")["3"], [0.200, 0.425], atol=1e-3)
    change = found.margins.query("column == 'drug' and grade == '3'")["estimate"]
    assert_allclose(change, 0.225, atol=1e-3)


def test_an_effect_in_one_sex():
    analysis = analysis_of("effect-in-one-sex", "relief", formula="arm*sex + age")
    arm = analysis.result.contrasts.query("column == 'arm'")
    assert arm["within"].tolist() == ["sex = f", "sex = m"]
    assert_allclose(arm["odds_ratio"], [12.9729, 1.1198], rtol=1e-4)
    statements = [finding.statement for finding in model_findings(analysis)]
    assert "The odds ratio of arm depends on sex." in statements


def test_percentages():
    ratios = by_term(result_of("percent", per={"pct": 10}).ratios)
    assert ratios["odds_ratio"]["pct"] == pytest.approx(1.9635, abs=1e-4)


def test_a_rare_indicator():
    found = result_of("rare-indicator")
    assert by_term(found.ratios)["cases"]["exposed"] == 3
    assert "'exposed' = '1' (3)" in warned(found)["rare levels"]


def test_the_order_of_levels():
    found = result_of("level-order", target="healing")
    assert found.observed.xs("visit").index.tolist() == ["Week 4", "Week 12", "Week 24"]
    assert set(found.ratios["reference"]) == {"Week 12"}


def test_fifteen_patients():
    assert 'group="patient_id"' in warned(result_of("fifteen-patients"))["subjects"]
    arm = by_term(result_of("fifteen-patients", group="patient_id").ratios).loc["armb"]
    assert np.round([arm["low"], arm["high"]], 2).tolist() == [0.21, 4.06]
