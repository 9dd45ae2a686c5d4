"""The page of `ordlab odds`."""

from functools import partial
from math import isnan
from typing import Any

from ordlab.data.tables.cells import quote
from ordlab.messages import option
from ordlab.odds.assumption import DOUBTFUL, FAILS, NOT_REJECTED, UNTESTED
from ordlab.odds.result import Analysis
from ordlab.report.engine.items import Figure, Finding, Item, Row, Section, Table
from ordlab.report.engine.wording import count, listing, p_value, shorten
from ordlab.report.statistics import LEVEL, holm
from ordlab.report.user import odds_plots as plots
from ordlab.report.user import odds_tables as tables
from ordlab.report.user.odds_plots import Line
from ordlab.report.user.shared import warnings_section

MOST_FINDINGS = 5
MOST_NAMED = 12
MOST_LINES = 80
MOST_PANELS = 12
PANELS_IN_A_ROW = 4

HOW_TO_READ = (
    "An odds ratio of 2 means twice the odds of being above any one grade rather than at or below "
    "it, between cases that are alike in the other columns. At 1 there is no association. A ratio "
    "of odds is not a ratio of probabilities, and association is not causation. Each numeric "
    "column is assumed to be linear in the log-odds."
)
IF_IT_FAILS = (
    "The model assumes one odds ratio for all thresholds. Where that fails, look at the ratios by "
    "threshold. If they lie on one side of 1 and differ little, as is common in large tables, the "
    "single ratio is still a fair average. Otherwise report the ratios by threshold. "
    "To predict, ordlab compare tries methods that do without the assumption."
)


def odds_sections(analysis: Analysis) -> list[Section]:
    result = analysis.result
    ratios: list[Item] = [
        *_forest(analysis),
        tables.ratios_table(analysis),
        tables.thresholds_table(analysis),
        tables.fit_table(analysis),
    ]
    notes: list[Row] = [{"Note": note} for note in result.notes]
    advice = "If any of this is wrong, an option of the command overrides it."
    return [
        warnings_section([*result.warnings, *analysis.notes]),
        Section("Odds ratios", HOW_TO_READ, _associations(analysis), ratios),
        _effects(analysis),
        _assumption(analysis),
        Section("How the table was read", items=[Table("reading", "Notes", advice, notes)]),
    ]


def _some(names: list[str]) -> str:
    rest = [f"{len(names) - MOST_NAMED} more"] if len(names) > MOST_NAMED else []
    return listing(names[:MOST_NAMED] + rest)


def _associations(analysis: Analysis) -> list[Finding]:
    """A column is singled out only if its p-value survives Holm's correction."""
    result = analysis.result
    tests = result.tests.dropna().assign(adjusted=lambda tests: holm(tests["p"]))
    tests = tests.sort_values(["p", "chi_square"], ascending=[True, False], kind="stable")
    lines = dict(tables.lines_by_column(analysis.ratios.dropna(subset="low")))
    tests = tests[tests["column"].isin(lines)]
    clear = tests["column"][tests["adjusted"] < LEVEL].tolist()
    weak = tests["column"][tests["p"].lt(LEVEL) & tests["adjusted"].ge(LEVEL)].tolist()
    unclear = tests["column"][tests["p"] >= LEVEL].tolist()
    lowest, *_, highest = map(quote, result.grades)
    scale = (
        f"The grades of {tables.label(analysis, result.target)} run from {lowest} up to {highest}."
    )
    findings = [Finding(scale, "model", " ".join(result.method))]
    findings += [_association(analysis, lines[column]) for column in clear[:MOST_FINDINGS]]
    if more := clear[MOST_FINDINGS:]:
        findings.append(Finding(f"Also clearly associated: {_some(more)}.", "linked", ""))
    if weak:
        evidence = f"p < 0.05, but among {count(len(tests), 'column')} that can happen by chance."
        findings.append(Finding(f"Perhaps associated: {_some(weak)}.", "perhaps", evidence))
    if unclear:
        evidence = "There may still be one: the confidence intervals say how large it could be."
        findings.append(Finding(f"No clear association: {_some(unclear)}.", "unclear", evidence))
    return findings


def _association(analysis: Analysis, lines: list[Any]) -> Finding:
    line = max(lines, key=lambda line: abs(line.coefficient) / line.standard_error)
    name = tables.label(analysis, line.column)
    ratio = f"{line.odds_ratio:{tables.ratio_style(line)}}"
    statement = (
        f"{name}: the odds of a higher grade are {ratio} times as high for "
        f"{_quoted(line.level)} as for {_quoted(line.reference)}."
        if line.level
        else f"{name}: each {tables.increment_text(line)} more multiplies the odds of a higher "
        f"grade by {ratio}."
    )
    evidence = f"95% confidence interval {tables.interval_text(line)}, {p_value(line.p)}."
    effects = analysis.result.effects
    if line.column in effects.index.unique("column"):
        top = effects.xs(line.column).iloc[:, -1]
        start, end = (line.reference, line.level) if line.level in top else top.index[[0, -1]]
        evidence += (
            f" From {_quoted(start)} to {_quoted(end)}, the probability of "
            f"grade {_quoted(top.name)} goes from {_percent(top.loc[start])} to "
            f"{_percent(top.loc[end])}."
        )
    if line.column in _columns_with(analysis, FAILS):
        evidence += " This is an average: the ratio differs between thresholds."
    return Finding(statement, "higher" if line.coefficient > 0 else "lower", evidence)


def _quoted(value: str | float) -> str:
    return quote(value) if isinstance(value, str) else tables.value_text(value)


def _percent(share: float) -> str:
    return f"{share:.0%}" if 0.095 < share < 0.99 else f"{share:.1%}"


def _line(name: str, line: Any) -> Line:
    return Line(name, tables.ratio_text(line), line.odds_ratio, line.low, line.high)


def _term_name(analysis: Analysis, line: Any) -> str:
    step = f" = {shorten(line.level, 22)}" if line.level else f", {tables.unit_text(line)}"
    return shorten(tables.label(analysis, line.column), 40) + step


def _forest(analysis: Analysis) -> list[Figure]:
    if analysis.ratios["odds_ratio"].isna().all():
        return []
    drawn = []
    for column, lines in tables.lines_by_column(analysis.ratios):
        own = [_line(_term_name(analysis, line), line) for line in lines]
        if reference := lines[0].reference:
            name = f"{shorten(tables.label(analysis, column), 40)} = {shorten(reference, 22)}"
            position = tables.reference_position(analysis, lines[0])
            own.insert(position, Line(name, tables.REFERENCE, is_reference=True))
        drawn += own
    caption = (
        "Grey confidence intervals include 1. A numeric column's ratio depends on its increment, "
        f"which {option('per')} sets, so one close to 1 may still matter over the whole range."
    )
    if len(drawn) > MOST_LINES:
        caption += f" These are the first {MOST_LINES} lines of {len(drawn)}; the table has all."
    drawn = drawn[:MOST_LINES]
    title = f"The odds of a higher grade of {analysis.result.target}"
    size = (10.0, 0.8 + 0.27 * len(drawn))
    return [Figure("overview", title, caption, partial(plots.draw_forest, lines=drawn), size)]


def _grid_size(n_panels: int, height: float) -> tuple[float, float]:
    n_rows = -(-n_panels // PANELS_IN_A_ROW)
    return max(4.2, 0.6 + 2.55 * min(n_panels, PANELS_IN_A_ROW)), 0.6 + height * n_rows


def _effects(analysis: Analysis) -> Section:
    title, effects = "The grades' probabilities", analysis.result.effects
    if effects.empty:
        return Section(title)
    by_column = {column: effects.xs(column) for column in effects.index.unique("column")}
    mean_ranks = {name: shares @ range(effects.shape[1]) for name, shares in by_column.items()}
    largest = sorted(by_column, key=lambda name: mean_ranks[name].min() - mean_ranks[name].max())
    shown = {tables.label(analysis, name): by_column[name] for name in largest[:MOST_PANELS]}
    caption = (
        "The model's probabilities if every row had this value and kept its others, averaged over "
        "the rows. Numbers run from their 5th to their 95th percentile. The largest changes come "
        "first; whether a change is more than chance, the odds ratio's confidence interval tells."
    )
    if len(by_column) > MOST_PANELS:
        caption += f" The table has all {len(by_column)} columns."
    grades, columns = analysis.result.grades, min(len(shown), PANELS_IN_A_ROW)
    draw = partial(plots.draw_effects, effects=shown, grades=grades, columns=columns)
    size = _grid_size(len(shown), 2.4)
    figure = Figure("effects", "What each column changes", caption, draw, size)
    return Section(title, items=[figure, tables.probabilities_table(analysis)])


def _columns_with(analysis: Analysis, verdict: str) -> list[str]:
    tests = analysis.result.assumption
    return list(tests["column"][tests["verdict"] == verdict])


def assumption_findings(analysis: Analysis) -> list[Finding]:
    if len(analysis.result.grades) == 2:
        return [Finding("Two grades have one threshold, so no test is needed.", "no need", "")]
    statements = {
        FAILS: "The odds are not proportional for {}.",
        DOUBTFUL: "Proportional odds are in doubt for {}.",
        NOT_REJECTED: "There is no evidence against proportional odds for {}.",
        UNTESTED: "Proportional odds could not be tested for {}.",
    }
    evidence = {
        FAILS: "See the ratios by threshold.",
        DOUBTFUL: "p < 0.05, but among this many columns that can happen by chance.",
        NOT_REJECTED: "With few cases, the test misses all but large departures.",
        UNTESTED: "Some grades or levels have too few cases, or there are too few groups.",
    }
    status = {verdict: verdict for verdict in statements} | {FAILS: "does not hold"}
    return [
        Finding(statement.format(_some(columns)), status[verdict], evidence[verdict])
        for verdict, statement in statements.items()
        if (columns := _columns_with(analysis, verdict))
    ]


def _assumption(analysis: Analysis) -> Section:
    items: list[Item] = []
    if not analysis.ratios_by_step.empty:
        items = [
            tables.assumption_table(analysis),
            *_threshold_figure(analysis),
            tables.steps_table(analysis),
        ]
    return Section("Are the odds proportional?", IF_IT_FAILS, assumption_findings(analysis), items)


def _threshold_figure(analysis: Analysis) -> list[Figure]:
    lines = dict(tables.lines_by_column(analysis.ratios))
    by_step = analysis.ratios_by_step.groupby(["column", "level"])
    panels = []
    for column in _columns_with(analysis, FAILS) + _columns_with(analysis, DOUBTFUL):
        for line in lines[column]:
            steps = by_step.get_group((column, line.level)).itertuples()
            drawn = [_line(step.above, step) for step in steps]
            if not all(isnan(step.ratio) for step in drawn):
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
