"""The tables of `ordlab odds`, as its page and its terminal output show them."""

from collections.abc import Iterator
from math import ceil, isnan, log10
from typing import Any

import pandas as pd

from ordlab.messages import option
from ordlab.odds.result import Analysis
from ordlab.odds.table import PERCENT
from ordlab.report.engine.items import Cell, Number, Row, Table
from ordlab.report.engine.wording import listing

REFERENCE = "reference"
LONGEST_OPEN_TABLE = 60


def ratio_style(line: Any) -> str:
    """Two decimals, or as many as tell the ends of the interval apart, and from 0."""
    known = [value for value in (line.low, line.odds_ratio, line.high) if not isnan(value)]
    if not known or known[0] < 1e-4 or known[-1] >= 1e5:
        return ".3g"
    finest = min(known[0], known[-1] - known[0] or 1)
    return f".{min(max(2, ceil(-log10(finest)) + 1), 8)}f"


def ratio_text(line: Any) -> str:
    """As in "1.52 (1.10 to 2.09)", or else why there is no ratio."""
    if isnan(line.odds_ratio):
        return str(line.note)
    return f"{line.odds_ratio:{ratio_style(line)}} ({interval_text(line) or 'no interval'})"


def interval_text(line: Any) -> str:
    style = ratio_style(line)
    return "" if isnan(line.low) else f"{line.low:{style}} to {line.high:{style}}"


def unit_text(line: Any) -> str:
    """What a line's ratio is for: a level, or an increment of a number."""
    return str(line.level or f"per {increment_text(line)}")


def increment_text(line: Any) -> str:
    unit = f"percentage point{'s' * (line.per != 1)}" if line.unit == PERCENT else line.unit
    return f"{line.per:,.15g} {unit}".rstrip()


def reference_position(analysis: Analysis, line: Any) -> int:
    return list(analysis.levels[line.column]).index(line.reference)


def label(analysis: Analysis, column: str) -> str:
    longer = analysis.labels.get(column)
    return f"{column}: {longer}" if longer else column


def lines_by_column(ratios: pd.DataFrame) -> Iterator[tuple[str, list[Any]]]:
    for column, lines in ratios.groupby("column", sort=False):
        yield column, list(lines.itertuples())


def _p(p: float) -> Cell:
    return "<0.001" if p < 0.001 else Number(p)


def _cases(cases: float) -> Number:
    return Number(cases, style=",.0f")


def ratios_table(analysis: Analysis) -> Table:
    result, rows = analysis.result, []
    joint = result.tests.set_index("column")["p"].dropna()
    for column, lines in lines_by_column(analysis.ratios):
        name: Row = {"Column": label(analysis, column)}
        own = [
            name
            | {
                "Level or unit": unit_text(line),
                "Cases": _cases(line.cases),
                "Odds ratio": Number(line.odds_ratio, style=ratio_style(line)),
                "95% CI": interval_text(line) or line.note,
                "p": _p(line.p),
            }
            for line in lines
        ]
        if reference := lines[0].reference:
            row: Row = {
                "Level or unit": reference,
                "Cases": _cases(analysis.levels[column][reference]),
                "Odds ratio": Number(1, style=".0f"),
                "95% CI": REFERENCE,
                "p": Number(),
            }
            own.insert(reference_position(analysis, lines[0]), name | row)
            if len(lines) > 1 and column in joint:
                own[0]["p, all levels"] = _p(joint[column])
        rows += own
    caption = (
        f"Odds of a higher grade of {result.target} ({' < '.join(result.grades)}) in a "
        "proportional odds model, each adjusted for all other columns."
    )
    caption = " ".join([caption, *result.method, *rescaling_note(analysis)])
    return Table("odds-ratios", "Odds ratios", caption, rows)


def rescaling_note(analysis: Analysis) -> list[str]:
    if not analysis.rescaled:
        return []
    steps = listing(f"{name} per {step:,.15g}" for name, step in analysis.rescaled.items())
    return [f"For legibility this shows {steps}. The CSV is per unit; {option('per')} sets both."]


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
    caption = (
        "The log-odds of the lower grade or below, where every number is 0 and every category at "
        "its reference. They have the sign that R's polr and clm and Stata's ologit give them."
    )
    return Table("thresholds", "Thresholds", caption, rows)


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
    rows: list[Row] = [{"Figure": name, "Value": value} for name, value in figures.items()]
    return Table("fit", "The fit", caption, rows)


def assumption_table(analysis: Analysis) -> Table:
    result = analysis.result
    tests = [(label(analysis, line.column), line) for line in result.assumption.itertuples()]
    if len(tests) > 1 and not isnan(result.overall_assumption.p):
        tests.append(("(all columns together)", result.overall_assumption))
    rows: list[Row] = [
        {
            "Column": name,
            "Chi-square": Number(test.chi_square, style=".2f"),
            "df": Number(test.df, style=".0f"),
            "p": _p(test.p),
            "Proportional odds": getattr(test, "verdict", ""),
        }
        for name, test in tests
    ]
    caption = (
        'A small p says that the ratio differs between thresholds. "Fails" is after Bonferroni\'s '
        'correction, and "doubtful" is p < 0.05 before it. Thresholds at which a term has too '
        'few cases are not compared, and a column with none left is "not tested".'
    )
    return Table("assumption", "Brant's test of each column", caption, rows)


def steps_table(analysis: Analysis) -> Table:
    rows: dict[tuple[str, str], Row] = {
        (line.column, line.level): {
            "Column": label(analysis, line.column),
            "Level or unit": unit_text(line),
            "All thresholds": ratio_text(line),
        }
        for line in analysis.ratios.itertuples()
    }
    for line in analysis.ratios_by_step.itertuples():
        rows[line.column, line.level]["Odds of a grade above", line.above] = ratio_text(line)
    caption = (
        "Each threshold has a logistic regression of its own, with the same columns and rows. The "
        "brackets hold 95% confidence intervals."
    )
    caption = " ".join([caption, *rescaling_note(analysis)])
    folded = len(rows) > LONGEST_OPEN_TABLE
    return Table("odds-ratios-by-step", "Ratios by threshold", caption, list(rows.values()), folded)


def probabilities_table(analysis: Analysis) -> Table:
    rows: list[Row] = [
        {
            "Column": label(analysis, column),
            "Value": value_text(value),
            **{("Probability of grade", grade): Number(share) for grade, share in shares.items()},
        }
        for (column, value), shares in analysis.result.effects.iterrows()
    ]
    caption = "The numbers in the figure, for every column."
    return Table("probabilities", "The probabilities", caption, rows, folded=True)


def value_text(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:,.7g}"
