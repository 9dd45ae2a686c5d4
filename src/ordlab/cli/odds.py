"""`ordlab odds`: the proportional odds table of a paper, on the terminal and as a report."""

import io
from argparse import Namespace
from math import isnan

import pandas as pd

from ordlab.catalogue.options import table_options
from ordlab.cli.outputs import check_output_folder, stamp_of
from ordlab.cli.table_flags import given_options
from ordlab.data.tables.output.csv_text import write_rows
from ordlab.odds.analyse import analyse
from ordlab.odds.result import Analysis
from ordlab.odds.table import regression_table
from ordlab.report.engine.items import Table
from ordlab.report.engine.page import write_report
from ordlab.report.engine.wording import shorten
from ordlab.report.user import odds_tables as tables
from ordlab.report.user.odds import odds_sections
from ordlab.report.user.odds_findings import (
    assumption_findings,
    interaction_findings,
    random_intercept_findings,
)

TABLES = (
    *("odds-ratios", "coefficients", "contrasts", "random-intercept", "term-tests", "thresholds"),
    *("fit", "observed", "probabilities", "probability-intervals", "margins", "assumption"),
    *("odds-ratios-by-step", "reading"),
)
FIGURES = ("overview", "observed-grades", "effects", "steps")
OUR_NAMES = (
    *("index.html", "expected-grade.csv", "expected-margins.csv"),
    *(f"{name}.{suffix}" for name in TABLES for suffix in ("csv", "md", "tex", "tabular.tex")),
    *(f"{name}.{suffix}" for name in FIGURES for suffix in ("png", "pdf")),
)


def run(arguments: Namespace) -> None:
    options = table_options("odds", given_options(arguments))
    check_output_folder(arguments.out, "odds", OUR_NAMES, arguments.table, force=arguments.force)
    data, reading = regression_table(arguments.table, options)
    print(*data.notes, sep="\n")
    analysis = analyse(data, reading, options)
    print(f"\n{summary(analysis)}")
    title = f"{analysis.noun.capitalize()}s for {data.target} in {arguments.table.name}"
    stamp = stamp_of(arguments.out, "odds")
    write_report(stamp, title, odds_sections(analysis), _data_files(analysis))
    print(f"\nReport: {arguments.out / 'index.html'}")


def summary(analysis: Analysis) -> str:
    result = analysis.result
    thresholds = ", ".join(
        f"{line.below}|{line.above} {'none' if isnan(line.threshold) else f'{line.threshold:.3f}'}"
        for line in result.thresholds.itertuples()
    )
    fit = f"Log-likelihood {result.log_likelihood:.2f}, AIC {result.aic:.2f}."
    if isnan(result.aic):
        fit = f"Pseudo-log-likelihood {result.log_likelihood:.2f}; sampling weights have no AIC."
    of_the_fit = [f"Thresholds: {thresholds}.", fit] if result.ratios["coefficient"].count() else []
    heading = "Odds of a higher grade" if analysis.is_logit else "Shifts towards a higher grade"
    heading += ", each adjusted for the other columns:" if analysis.is_adjusted else ":"
    contrasts = tables.contrasts_table(analysis)
    findings = [*interaction_findings(analysis), *random_intercept_findings(analysis)]
    paragraphs = [
        [heading, *_aligned(tables.ratios_table(analysis)), *tables.overlap_note(analysis)],
        [f"{contrasts.title}:", *_aligned(contrasts)] if contrasts.rows else [],
        [f"{finding.statement} {finding.evidence}".strip() for finding in findings],
        [
            *tables.rescaling_note(analysis),
            *result.method,
            *of_the_fit,
            *(finding.statement for finding in assumption_findings(analysis)),
        ],
        list(map(str, result.warnings)),
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _aligned(table: Table) -> list[str]:
    texts = [[cell if isinstance(cell, str) else cell.text for cell in row] for row in table.cells]
    grid = [table.names, *([shorten(text, 48) for text in row] for row in texts)]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    sides = [">" if is_numeric else "<" for is_numeric in table.numeric]
    layout = "  ".join(f"{{:{side}{width}}}" for side, width in zip(sides, widths, strict=True))
    return [layout.format(*row).rstrip() for row in grid]


def _data_files(analysis: Analysis) -> dict[str, str]:
    """The result's own tables, unrounded, in place of those that the page would give as CSV."""
    result = analysis.result
    frames = {
        tables.main_path(analysis): result.ratios,
        "contrasts": result.contrasts,
        "random-intercept": result.random_intercept if analysis.subject else pd.DataFrame(),
        "term-tests": result.term_tests,
        "observed": result.observed.reset_index(allow_duplicates=True),
        "probability-intervals": result.probabilities,
        "expected-grade": result.expected_grade,
        "margins": result.margins,
        "expected-margins": result.expected_margins,
        "thresholds": result.thresholds,
        "assumption": result.assumption,
        "odds-ratios-by-step": result.ratios_by_step,
    }
    return {f"{name}.csv": _csv_text(frame) for name, frame in frames.items() if not frame.empty}


def _csv_text(frame: pd.DataFrame) -> str:
    text = io.StringIO()
    cells = frame.astype(object).where(frame.notna(), "")
    write_rows(text, [list(frame), *cells.to_numpy().tolist()])
    return text.getvalue()
