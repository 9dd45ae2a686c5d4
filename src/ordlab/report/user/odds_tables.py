"""The tables of `ordlab odds`, as its page and its terminal output show them."""

from math import isnan
from typing import Any

import pandas as pd

from ordlab.messages import option
from ordlab.odds.effects import value_text
from ordlab.odds.margins import grade_scores
from ordlab.odds.result import Analysis
from ordlab.report.engine.items import Cell, Number, Row, Table
from ordlab.report.engine.wording import listing
from ordlab.report.user.odds_lines import (
    REFERENCE,
    comparison_text,
    estimate_text,
    interval_text,
    label,
    line_style,
    lines_by_column,
    reference_position,
    unit_text,
    with_interval,
)

LONGEST_OPEN_TABLE = 60

CRUDE = "Crude (95% CI)"


def main_path(analysis: Analysis) -> str:
    return "odds-ratios" if analysis.is_logit else "coefficients"


def _p(p: float) -> Cell:
    return "<0.001" if p < 0.001 else Number(p)


def _cases(cases: float) -> Number:
    return Number(cases, style=",.0f")


def _test(test: Any, group: str = "", prefix: str = "") -> Row:
    chi_square, df, p = (getattr(test, prefix + name) for name in ("chi_square", "df", "p"))
    cells = {"Chi-square": Number(chi_square, style=".2f"), "df": _cases(df), "p": _p(p)}
    return {(group, name) if group else name: cell for name, cell in cells.items()}


def _figures(analysis: Analysis, line: Any) -> Row:
    return {
        analysis.noun.capitalize(): Number(line.estimate, style=line_style(line)),
        "95% CI": interval_text(line) or line.note,
        "p": _p(line.p),
    }


def _threshold(line: Any) -> Row:
    return {"Threshold": f"above {line.above}"} if line.above else {}


def _crude(analysis: Analysis, line: Any) -> Row:
    text = with_interval(line.crude, line.crude_low, line.crude_high)
    return {CRUDE: text} if analysis.is_adjusted else {}


def ratios_table(analysis: Analysis) -> Table:
    result, rows = analysis.result, []
    joint = result.tests.set_index("column")["p"].dropna()
    for column, lines in lines_by_column(analysis.ratios):
        name: Row = {"Column": label(analysis, column)}
        own = [
            name
            | {"Level or unit": unit_text(line), **_threshold(line), "Cases": _cases(line.cases)}
            | _figures(analysis, line)
            | _crude(analysis, line)
            for line in lines
        ]
        if reference := lines[0].reference:
            row: Row = {
                "Level or unit": reference,
                "Cases": _cases(analysis.levels[column][reference]),
                analysis.noun.capitalize(): _cases(int(analysis.is_logit)),
                "95% CI": REFERENCE,
                "p": Number(),
            }
            own.insert(reference_position(analysis, lines), name | row)
            if len({line.level for line in lines}) > 1 and column in joint:
                own[0]["p, all levels"] = _p(joint[column])
        rows += own
    if any("p, all levels" in row for row in rows):  # it is adjusted, so it goes before the crude
        for row in rows:
            row.setdefault("p, all levels", Number())
            if CRUDE in row:
                row[CRUDE] = row.pop(CRUDE)
    scale = f"a higher grade of {result.target} ({' < '.join(result.grades)})"
    caption = [f"Odds of {scale}" if analysis.is_logit else f"Positive coefficients mean {scale}"]
    caption[0] += ", each adjusted for all other columns." if analysis.is_adjusted else "."
    if analysis.is_adjusted:
        caption.append("Crude ones are from the same rows, without the other columns.")
    caption += [*overlap_note(analysis), *result.method, *rescaling_note(analysis)]
    return Table(main_path(analysis), f"{analysis.noun.capitalize()}s", " ".join(caption), rows)


def overlap_note(analysis: Analysis) -> list[str]:
    if analysis.contrasts.empty:
        return []
    return [
        f"The terms of {listing(analysis.contrasts['column'].unique())} cannot be read one by one: "
        "each holds where the others are 0, or at their reference."
    ]


def rescaling_note(analysis: Analysis) -> list[str]:
    if not analysis.rescaled:
        return []
    steps = listing(f"{name} per {step:,.15g}" for name, step in analysis.rescaled.items())
    return [f"For legibility this shows {steps}. The CSV is per unit; {option('per')} sets both."]


def contrasts_table(analysis: Analysis) -> Table:
    rows: list[Row] = [
        {"Column": label(analysis, line.column), "Comparison": comparison_text(line)}
        | ({"Where": line.within} if line.within else {})
        | _threshold(line)
        | _figures(analysis, line)
        for line in analysis.contrasts.itertuples()
    ]
    caption = (
        "Each column moves with all its terms. On a curve, percentiles are compared with the "
        "median. A number in an interaction is held at its quartiles, or at each of a few "
        "values. These confidence intervals are Wald's."
    )
    title = f"{analysis.noun.capitalize()}s within levels and along curves"
    return Table("contrasts", title, caption, rows, len(rows) > LONGEST_OPEN_TABLE)


def term_tests_table(analysis: Analysis) -> Table:
    tests = analysis.result.term_tests
    rows: list[Row] = [{"Term": label(analysis, at.term)} | _test(at) for at in tests.itertuples()]
    kind = "Likelihood-ratio" if analysis.tests_by_likelihood else "Wald"
    caption = (
        f"{kind} tests of dropping each term. The interactions that contain it are left out of "
        "both models, so that no reference level matters (type II)."
    )
    return Table("term-tests", "Tests of the terms", caption, rows, analysis.contrasts.empty)


def random_intercept_table(analysis: Analysis) -> Table:
    rows: list[Row] = [
        {"Figure": line.figure, "Estimate": Number(line.estimate), "95% CI": interval_text(line)}
        for line in analysis.result.random_intercept.dropna(subset="estimate").itertuples()
    ]
    caption = (
        "The intraclass correlation is the groups' share of the latent variance that the columns "
        "leave unexplained. The confidence intervals are from the profile likelihood."
    )
    return Table("random-intercept", f"The random intercept of {analysis.subject}", caption, rows)


def thresholds_table(analysis: Analysis) -> Table:
    rows: list[Row] = [
        {
            "Between": f"{line.below} | {line.above}",
            "Threshold": Number(line.threshold, remark="separation" * isnan(line.threshold)),
            "Standard error": Number(line.standard_error),
            "95% CI": "" if isnan(line.low) else f"{line.low:.3f} to {line.high:.3f}",
        }
        for line in analysis.result.thresholds.itertuples()
    ]
    scale = "log-odds" if analysis.is_logit else analysis.result.link
    caption = (
        f"The {scale} of the lower grade or below, where every number is 0 and every category at "
        "its reference. They have the sign that R's polr and clm and Stata's ologit give them."
    )
    return Table("thresholds", "Thresholds", caption, rows, folded=True)


def fit_table(analysis: Analysis) -> Table:
    result = analysis.result
    likelihood = "Pseudo-log-likelihood" if isnan(result.aic) else "Log-likelihood"
    figures = {
        "Rows used": _cases(result.rows_used),
        "Rows left out for missing values": _cases(result.rows_left_out),
        **({"Cases": _cases(result.cases)} if result.cases != result.rows_used else {}),
        **({"Groups": _cases(result.groups)} if result.groups else {}),
        likelihood: Number(result.log_likelihood),
        f"{likelihood} without columns": Number(result.null_log_likelihood),
        "McFadden's pseudo R²": Number(1 - result.log_likelihood / result.null_log_likelihood),
        "AIC": Number(result.aic, remark="none with sampling weights" * isnan(result.aic)),
    }
    caption = "Of two models of the same rows, the one with the lower AIC is to be preferred."
    if analysis.subject:
        caption += " The model without columns has no random intercept either."
    rows: list[Row] = [{"Figure": name, "Value": value} for name, value in figures.items()]
    return Table("fit", "The fit", caption, rows, folded=True)


def assumption_table(analysis: Analysis, folded: bool) -> Table:
    result, brant = analysis.result, "Brant's test"
    has_brant = result.assumption["p"].notna().any()
    rows: list[Row] = [
        {"Column": label(analysis, line.column)}
        | _test(line, "Against the partial model", "lr_")
        | (_test(line, brant) if has_brant else {})
        | {"Adjusted p": _p(line.adjusted_p), "Verdict": line.verdict}
        for line in result.assumption.itertuples()
    ]
    if len(rows) > 1 and not isnan(result.overall_assumption.p):
        rows.append({"Column": "(all columns together)"} | _test(result.overall_assumption, brant))
    caption = (
        f"A small p says that the {analysis.noun} differs between thresholds. The verdict rests on "
        "the likelihood-ratio test against the partial model, whose adjusted p allows for sparse "
        "cells and for the number of columns."
    )
    if analysis.is_robust:
        caption += " The test has Rao and Scott's correction for weights and clusters."
    if has_brant:
        caption += (
            " Brant's test passes over thresholds with few cases, so it can miss what happens in "
            "a rare grade."
        )
    return Table("assumption", "The test of each column", caption, rows, folded)


def steps_table(analysis: Analysis, folded: bool) -> Table:
    rows: dict[tuple[str, str], Row] = {
        (line.column, line.level): {
            "Column": label(analysis, line.column),
            "Level or unit": unit_text(line),
            "All thresholds": "freed" if line.above else estimate_text(line),
        }
        for line in analysis.ratios.itertuples()
    }
    for line in analysis.ratios_by_step.itertuples():
        rows[line.column, line.level]["Odds of a grade above", line.above] = estimate_text(line)
    caption = (
        "Each threshold has a logistic regression of its own, with the same columns and rows. The "
        "brackets hold 95% confidence intervals."
    )
    caption = " ".join([caption, *rescaling_note(analysis)])
    folded = folded or len(rows) > LONGEST_OPEN_TABLE
    return Table("odds-ratios-by-step", "Ratios by threshold", caption, list(rows.values()), folded)


def observed_table(analysis: Analysis) -> Table:
    observed, weights = analysis.result.observed, analysis.observed_weights
    shares = weights.div(weights.sum(axis=1), axis=0).fillna(0).to_numpy()
    rows: list[Row] = [
        {"Column": label(analysis, column), "Level": level, "Cases": _cases(counts.sum())}
        | {
            ("Grade", grade): Number(count, style=",.0f", remark=f"({share:.0%})")
            for (grade, count), share in zip(counts.items(), own, strict=True)
        }
        for ((column, level), counts), own in zip(observed.iterrows(), shares, strict=True)
    ]
    caption = "The cases of each grade, in the rows that the model uses."
    if isnan(analysis.result.aic):
        caption += " The percentages are weighted, and the counts are not."
    return Table("observed", "Observed grades by level", caption, rows, folded=True)


def probabilities_table(analysis: Analysis, failed: list[str]) -> Table:
    rows: list[Row] = [
        {
            "Column": label(analysis, column),
            "Value": value_text(value),
            **{("Probability of grade", grade): Number(share) for grade, share in shares.items()},
        }
        for (column, value), shares in analysis.result.effects.iterrows()
    ]
    caption = "The mean probabilities of every column." + _off(failed)
    return Table("probabilities", "The probabilities", caption, rows, folded=True)


def intervals_table(analysis: Analysis, failed: list[str]) -> Table:
    result = analysis.result
    keys = ["column", "value", "within"]
    rows = [
        {"Column": label(analysis, column), "Value": value_text(value)}
        | ({"Where": within} if within else {})
        | cells
        for (column, value, within), cells in _by_grade(
            result.probabilities, result.expected_grade, keys, "Probability of grade"
        ).items()
    ]
    caption = f"The brackets hold 95% confidence intervals. {_scores(analysis)}{_off(failed)}"
    title = "The probabilities and the expected grade, with confidence intervals"
    return Table("probability-intervals", title, caption, rows, folded=True)


def margins_table(analysis: Analysis, failed: list[str]) -> Table:
    result, figures = analysis.result, ["estimate", "low", "high"]
    changes, expected = result.margins.copy(), result.expected_margins.copy()
    is_binary = {name: list(levels) == ["0", "1"] for name, levels in analysis.levels.items()}
    per = {name: step for name, step in analysis.per.items() if not is_binary[name]}
    for table in (changes, expected):
        table[figures] = table[figures].mul(table["column"].map(per).fillna(1), axis=0)
    rows: list[Row] = []
    by_term = _by_grade(changes, expected, ["column", "level"], "Probability of grade")
    for (column, level), cells in by_term.items():
        slope = f"per {per.get(column, 1):,.15g} {analysis.units.get(column, '')}".rstrip()
        change = level or ("1" if is_binary[column] else slope)
        rows.append({"Column": label(analysis, column), "Level or unit": change} | cells)
    caption = (
        "The mean change from the reference level, or for a number the mean slope, with its 95% "
        f"confidence interval. The CSV has slopes per 1. {_scores(analysis)}{_off(failed)}"
    )
    return Table("margins", "Average marginal effects", caption, rows, folded=True)


def _by_grade(
    shares: pd.DataFrame, expected: pd.DataFrame, keys: list[str], heading: str
) -> dict[tuple[Any, ...], Row]:
    rows: dict[tuple[Any, ...], Row] = {}
    for line in (*shares.itertuples(), *expected.itertuples()):
        header = (heading, line.grade) if hasattr(line, "grade") else "Expected grade"
        rows.setdefault(tuple(getattr(line, key) for key in keys), {})[header] = estimate_text(line)
    return rows


def _scores(analysis: Analysis) -> str:
    scores = grade_scores(analysis.scale)
    lowest, *_, highest = (f"{grade} as {score:g}" for grade, score in scores.items())
    return f"The expected grade counts from {lowest} to {highest}."


def _off(failed: list[str]) -> str:
    if not failed:
        return ""
    return f" Those of {listing(failed)} are off, since the model's assumption fails there."
