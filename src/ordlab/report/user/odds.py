"""The page of `ordlab odds`."""

from functools import partial
from math import isnan
from typing import Any

import pandas as pd

from ordlab.messages import option
from ordlab.odds.assumption import DOUBTFUL, FAILS
from ordlab.odds.result import Analysis
from ordlab.report.engine.items import Figure, Item, Row, Section, Table
from ordlab.report.engine.wording import listing, shorten
from ordlab.report.user import odds_plots as plots
from ordlab.report.user import odds_tables as tables
from ordlab.report.user.odds_findings import assumption_findings, columns_with, model_findings
from ordlab.report.user.odds_lines import (
    REFERENCE,
    comparison_text,
    estimate_text,
    label,
    lines_by_column,
    readable_lines,
    reference_position,
    unit_text,
)
from ordlab.report.user.odds_plots import Line
from ordlab.report.user.shared import warnings_section

MOST_LINES = 80
MOST_PANELS = 12
MOST_BARS = 24
PANELS_IN_A_ROW = 4

HOW_TO_READ_RATIOS = (
    "An odds ratio of 2 means twice the odds of being above any one grade rather than at or below "
    "it, between cases that are alike in the other columns. At 1 there is no association. A ratio "
    "of odds is not a ratio of probabilities, and association is not causation."
)
HOW_TO_READ_COEFFICIENTS = (
    "A coefficient is a shift of the latent score behind the grades, between cases that are alike "
    "in the other columns. At 0 there is no association. Its size depends on the link, so the "
    "marginal effects are easier to read. Association is not causation."
)


def odds_sections(analysis: Analysis) -> list[Section]:
    result = analysis.result
    notes: list[Row] = [{"Note": note} for note in result.notes]
    advice = "If any of this is wrong, an option of the command overrides it."
    return [
        warnings_section([*result.warnings, *analysis.notes]),
        _estimates(analysis),
        _grades(analysis),
        _assumption(analysis),
        Section("How the table was read", items=[Table("reading", "Notes", advice, notes)]),
    ]


def _estimates(analysis: Analysis) -> Section:
    items: list[Item] = [*_forest(analysis), tables.ratios_table(analysis)]
    if not analysis.contrasts.empty:
        items.insert(-1, tables.contrasts_table(analysis))
    if analysis.subject:
        items.append(tables.random_intercept_table(analysis))
    items += [
        tables.term_tests_table(analysis),
        tables.thresholds_table(analysis),
        tables.fit_table(analysis),
    ]
    introduction = HOW_TO_READ_RATIOS if analysis.is_logit else HOW_TO_READ_COEFFICIENTS
    introduction += f" A number's effect is a straight line, unless {option('formula')} bends it."
    return Section(f"{analysis.noun.capitalize()}s", introduction, model_findings(analysis), items)


def _line(name: str, line: Any) -> Line:
    return Line(name, estimate_text(line), line.estimate, line.low, line.high)


def _term_name(analysis: Analysis, line: Any, is_contrast: bool = False) -> str:
    step = f" = {shorten(line.level, 22)}" if line.level else f", {unit_text(line)}"
    if is_contrast:
        step = f", {comparison_text(line)}"
    where = f", where {line.within}" if line.within else ""
    above = f", above {shorten(line.above, 22)}" if line.above else ""
    return shorten(label(analysis, line.column), 40) + step + where + above


def _forest(analysis: Analysis) -> list[Figure]:
    drawn = []
    for column, lines in readable_lines(analysis).items():
        is_contrast = column not in analysis.plain
        own = [_line(_term_name(analysis, line, is_contrast), line) for line in lines]
        if not is_contrast and (reference := lines[0].reference):
            name = f"{shorten(label(analysis, column), 40)} = {shorten(reference, 22)}"
            own.insert(
                reference_position(analysis, lines), Line(name, REFERENCE, is_reference=True)
            )
        drawn += own
    if all(isnan(line.estimate) for line in drawn):
        return []
    none = int(analysis.is_logit)
    caption = (
        f"Grey confidence intervals include {none}. A number's {analysis.noun} depends on its "
        f"increment, which {option('per')} sets, so one close to {none} may still matter over the "
        "whole range."
    )
    if len(drawn) > MOST_LINES:
        caption += f" These are the first {MOST_LINES} lines of {len(drawn)}; the table has all."
    drawn = drawn[:MOST_LINES]
    title = f"The {'odds of' if analysis.is_logit else 'shift towards'} a higher grade"
    draw = partial(plots.draw_forest, lines=drawn, are_ratios=analysis.is_logit)
    size = (10.0, 0.8 + 0.27 * len(drawn))
    return [Figure("overview", f"{title} of {analysis.result.target}", caption, draw, size)]


def _grid_size(n_panels: int, height: float) -> tuple[float, float]:
    n_rows = -(-n_panels // PANELS_IN_A_ROW)
    return max(4.2, 0.6 + 2.55 * min(n_panels, PANELS_IN_A_ROW)), 0.6 + height * n_rows


def _grades(analysis: Analysis) -> Section:
    failed = columns_with(analysis, FAILS)
    items: list[Item] = [
        *_observed_figure(analysis),
        tables.observed_table(analysis),
        *_effects_figure(analysis, failed),
    ]
    if not analysis.result.effects.empty:
        items += [
            tables.probabilities_table(analysis, failed),
            tables.intervals_table(analysis, failed),
        ]
    if not analysis.result.margins.empty:
        items.append(tables.margins_table(analysis, failed))
    return Section("The grades, observed and fitted", items=items)


def _observed_figure(analysis: Analysis) -> list[Figure]:
    """One row of panels: interactions, and then the columns with the clearest associations."""
    result, p = analysis.result, pd.Series(analysis.column_p, dtype=float).fillna(1)
    p[p.index.isin(columns_with(analysis, FAILS))] = 0
    sizes = result.observed.groupby(level="column", sort=False).size()
    names = sorted(sizes.index[sizes <= MOST_BARS], key=lambda name: p.get(name, 1))
    names = sorted(names, key=lambda name: name in analysis.levels)[:PANELS_IN_A_ROW]
    if not names:
        return []
    is_weighted = isnan(result.aic)
    panels = {
        label(analysis, name): (result.observed.xs(name), analysis.observed_weights.xs(name))
        for name in names
    }
    numbers = "weighted percentages" if is_weighted else "cases"
    caption = f"From no model. The numbers in the bars are {numbers}."
    if len(sizes) > len(names):
        caption += " The table has every column."
    draw = partial(plots.draw_observed, panels=panels, is_weighted=is_weighted)
    size = (min(1.6 + 3.1 * len(names), 10.8), 1.05 + 0.24 * sizes[names].max())
    return [Figure("observed-grades", "Observed: the grades as counted", caption, draw, size)]


def _effects_figure(analysis: Analysis, failed: list[str]) -> list[Figure]:
    grades, by_column = analysis.result.grades, {}
    for column, table in analysis.probabilities.groupby("column", sort=False):
        panels = {
            within: pd.DataFrame(
                lines["estimate"].to_numpy().reshape(-1, len(grades)),
                lines["value"].tolist()[:: len(grades)],
            )
            for within, lines in table.groupby("within", sort=False)
        }
        by_column[column] = {within: at for within, at in panels.items() if within} or panels
    if not by_column:
        return []

    def change(column: str) -> float:
        mean_ranks = [shares @ range(len(grades)) for shares in by_column[column].values()]
        return float(max(ranks.max() - ranks.min() for ranks in mean_ranks))

    every = [
        (label(analysis, column) + (f"\nwhere {within}" if within else ""), shares)
        for column in sorted(by_column, key=change, reverse=True)
        for within, shares in by_column[column].items()
    ]
    shown = dict(every[:MOST_PANELS])
    caption = (
        "The model's probabilities if every row had this value and kept its others, averaged over "
        "the rows. Numbers run from their 5th to their 95th percentile. The largest changes come "
        "first; whether a change is more than chance, the confidence intervals tell."
    )
    if freed := [column for column in failed if column in by_column]:
        caption += f" For {listing(freed)}, which fails the assumption, they are a partial model's."
    if len(every) > MOST_PANELS:
        caption += " The tables have every column."
    columns = min(len(shown), PANELS_IN_A_ROW)
    draw = partial(plots.draw_effects, effects=shown, grades=grades, columns=columns)
    size = _grid_size(len(shown), 2.4)
    return [Figure("effects", "Fitted: what each column changes", caption, draw, size)]


def _assumption(analysis: Analysis) -> Section:
    suspects = columns_with(analysis, FAILS) + columns_with(analysis, DOUBTFUL)
    items: list[Item] = []
    if len(analysis.result.grades) > 2:
        items.append(tables.assumption_table(analysis, folded=not suspects))
    if not analysis.ratios_by_step.empty:
        items += [
            *_threshold_figure(analysis, suspects),
            tables.steps_table(analysis, folded=not suspects),
        ]
    title = "Are the odds proportional?" if analysis.is_logit else "Are the slopes parallel?"
    introduction = (
        f"The model assumes one {analysis.noun} for all thresholds. Where that fails, "
        f"{option('partial')} gives one for each. If those differ little, as is common in large "
        "tables, the single one is still a fair average."
    )
    return Section(title, introduction, assumption_findings(analysis), items)


def _threshold_figure(analysis: Analysis, suspects: list[str]) -> list[Figure]:
    lines = dict(lines_by_column(analysis.ratios))
    by_step = analysis.ratios_by_step.groupby(["column", "level"])
    panels = []
    for line in (line for column in suspects for line in lines.get(column, ())):
        steps = by_step.get_group((line.column, line.level)).itertuples()
        drawn = [_line(step.above, step) for step in steps]
        if not all(isnan(step.estimate) for step in drawn):
            panels.append((_line(_term_name(analysis, line), line), drawn))
    if not panels:
        return []
    panels = panels[:MOST_PANELS]
    caption = (
        "The odds ratio at each threshold, with its 95% confidence interval, for the columns that "
        "fail or are in doubt. The band is the confidence interval of the single ratio."
    )
    draw = partial(plots.draw_steps, panels=panels, columns=PANELS_IN_A_ROW)
    size = _grid_size(len(panels), 0.8 + 0.25 * len(panels[0][1]))
    return [Figure("steps", "Where the ratio differs by threshold", caption, draw, size)]
