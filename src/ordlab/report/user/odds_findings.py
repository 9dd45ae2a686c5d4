"""Every sentence that `ordlab odds` concludes. `benchmarks/simulated/odds.py` tries each."""

from collections.abc import Mapping
from math import isnan
from typing import Any, TypeVar

import numpy as np

from ordlab.data.tables.cells import quote
from ordlab.messages import option
from ordlab.odds.assumption import DOUBTFUL, FAILS, FREED, NOT_REJECTED, UNTESTED
from ordlab.odds.effects import value_text
from ordlab.odds.result import Analysis
from ordlab.report.engine.items import Finding
from ordlab.report.engine.wording import listing, p_value
from ordlab.report.statistics import LEVEL, holm
from ordlab.report.user.odds_lines import (
    comparison_text,
    estimate_text,
    increment_text,
    interval_text,
    label,
    line_style,
    readable_lines,
)

MOST_FINDINGS = 5
MOST_NAMED = 12
MOST_QUOTED = 4  # estimates in one sentence

Key = TypeVar("Key")


def columns_with(analysis: Analysis, verdict: str) -> list[str]:
    tests = analysis.result.assumption
    return list(tests["column"][tests["verdict"] == verdict])


def model_findings(analysis: Analysis) -> list[Finding]:
    result = analysis.result
    lowest, *_, highest = map(quote, result.grades)
    scale = f"The grades of {label(analysis, result.target)} run from {lowest} up to {highest}."
    return [
        Finding(scale, "model", " ".join(result.method)),
        *_associations(analysis),
        *interaction_findings(analysis),
        *random_intercept_findings(analysis),
    ]


def _some(names: list[str]) -> str:
    rest = [f"{len(names) - MOST_NAMED} more"] if len(names) > MOST_NAMED else []
    return listing(names[:MOST_NAMED] + rest)


def _surviving(p_values: Mapping[Key, float]) -> list[Key]:
    """Those that are significant after Holm's correction, the clearest first."""
    adjusted = zip(p_values, holm(list(p_values.values())), strict=True)
    return sorted((key for key, p in adjusted if p < LEVEL), key=p_values.__getitem__)


def _associations(analysis: Analysis) -> list[Finding]:
    lines = {
        name: [line for line in own if not isnan(line.low)]
        for name, own in readable_lines(analysis).items()
    }
    p = {name: analysis.column_p.get(name, np.nan) if lines[name] else np.nan for name in lines}
    clear = _surviving(p)
    findings = [_association(analysis, lines[column]) for column in clear[:MOST_FINDINGS]]
    if more := clear[MOST_FINDINGS:]:
        findings.append(Finding(f"Also clearly associated: {_some(more)}.", "linked", ""))
    # A column that raises both ends of the scale has a single ratio near 1, and yet matters.
    others = [name for name in p if name not in (*clear, *columns_with(analysis, FAILS))]
    tests = analysis.result.tests
    in_table = set(tests["column"][tests["p"] < LEVEL]) & analysis.plain
    tested = [name for name in others if not isnan(p[name])]
    if weak := [name for name in tested if p[name] < LEVEL or name in in_table]:
        evidence = "p < 0.05, but among several columns or with few cases that can be chance."
        findings.append(Finding(f"Inconclusive: {_some(weak)}.", "perhaps", evidence))
    if unclear := [name for name in tested if name not in weak]:
        evidence = "There may still be one: the confidence intervals say how large it could be."
        if any(name in analysis.plain and not analysis.levels[name] for name in unclear):
            evidence += f" A number may also act along a curve, which {option('formula')} can fit."
        findings.append(Finding(f"No clear association: {_some(unclear)}.", "unclear", evidence))
    if untested := [name for name in others if isnan(p[name])]:
        statement = f"The association could not be tested for {_some(untested)}."
        findings.append(Finding(statement, UNTESTED, "The table's notes and the warnings say why."))
    return findings


def _association(analysis: Analysis, lines: list[Any]) -> Finding:
    line = max(lines, key=lambda line: abs(line.coefficient) / line.standard_error)
    name, fails = label(analysis, line.column), line.column in columns_with(analysis, FAILS)
    is_curve = line.column not in analysis.plain and not analysis.levels[line.column] and line.level
    if fails:
        statement = f"{name} is associated with the grade, but not alike at all thresholds."
        single = f"{comparison_text(line)}{_where(line)}"
        evidence = f"The single {analysis.noun} ({single}), {estimate_text(line)}, is an average."
        return Finding(statement, "linked", evidence + _change(analysis, line, with_lowest=True))
    if line.within or line.above or is_curve:
        alike = [at for at in lines if is_curve or at.level == line.level]
        if len(alike) > MOST_QUOTED and (is_curve or line.above):
            alike = [at for at in alike if at.within == line.within]
        if len(alike) > MOST_QUOTED:
            alike = [alike[0], alike[-1]]
        figures = [
            f"{estimate_text(at)}{f' for {comparison_text(at)}' * bool(is_curve)}{_where(at)}"
            for at in alike
        ]
        subject = f"The {analysis.noun}{'' if is_curve else f' ({comparison_text(line)})'}"
        evidence = f"{subject} is {listing(figures)}."
        if line.above:
            evidence += _change(analysis, line, with_lowest=True)
        return Finding(f"{name} is associated with the grade.", "linked", evidence)
    evidence = f"95% confidence interval {interval_text(line)}, {p_value(line.p)}."
    status = "higher" if line.coefficient > 0 else "lower"
    return Finding(f"{name}: {_shift(analysis, line)}.", status, evidence + _change(analysis, line))


def _where(line: Any) -> str:
    above = f" for a grade above {quote(line.above)}" if line.above else ""
    return above + (f" where {line.within}" if line.within else "")


def _shift(analysis: Analysis, line: Any) -> str:
    size = f"{line.estimate:{line_style(line)}}"
    if analysis.is_logit and line.level:
        return (
            f"the odds of a higher grade are {size} times as high for {quote(line.level)} as for "
            f"{quote(line.reference)}"
        )
    if analysis.is_logit:
        return f"each {increment_text(line)} more multiplies the odds of a higher grade by {size}"
    side = "higher" if line.coefficient > 0 else "lower"
    if line.level:
        return (
            f"grades are {side} for {quote(line.level)} than for {quote(line.reference)}, by {size}"
        )
    return f"grades are {side} with each {increment_text(line)} more, by a coefficient of {size}"


def _change(analysis: Analysis, line: Any, with_lowest: bool = False) -> str:
    """How the probability of the highest grade changes."""
    table, grades = analysis.probabilities, analysis.result.grades
    table = table[(table["column"] == line.column) & (table["within"] == line.within)]
    values = table["value"].unique().tolist()
    if len(values) < 2:
        return ""
    start, end = (line.reference, line.level) if line.level in values else (values[0], values[-1])
    shares = {(at.grade, at.value): at.estimate for at in table.itertuples()}
    changes = ", and that of ".join(
        f"grade {quote(grade)} goes from {_percent(shares[grade, start])} to "
        f"{_percent(shares[grade, end])}"
        for grade in (grades[-1], grades[0])[: 1 + with_lowest]
    )
    where = f" where {line.within}" if line.within else ""
    return f" From {_quoted(start)} to {_quoted(end)}{where}, the probability of {changes}."


def _quoted(value: str | float) -> str:
    return quote(value) if isinstance(value, str) else value_text(value)


def _percent(share: float) -> str:
    return f"{share:.0%}" if 0.095 < share < 0.99 else f"{share:.1%}"


def interaction_findings(analysis: Analysis) -> list[Finding]:
    findings, clear = [], _surviving(analysis.interaction_p)
    for (first, *others), p in analysis.interaction_p.items():
        claim = f"{analysis.noun} of {first} depends on {listing(others)}"
        if (first, *others) in clear:
            finding = Finding(f"The {claim}.", "interaction", f"The interaction has {p_value(p)}.")
        elif isnan(p):
            finding = Finding(f"Whether the {claim} could not be tested.", UNTESTED, "")
        else:
            chance = ", which among several can happen by chance" if p < LEVEL else ""
            evidence = f"The interaction has {p_value(p)}{chance}. It takes many cases to show one."
            finding = Finding(f"It is not clear that the {claim}.", "unclear", evidence)
        findings.append(finding)
    return findings


def random_intercept_findings(analysis: Analysis) -> list[Finding]:
    if not (name := analysis.subject):
        return []
    deviation, correlation = analysis.result.random_intercept.itertuples()
    figures = f"The random intercept's standard deviation is {estimate_text(deviation)}"
    if not isnan(correlation.estimate):
        figures += f", and the intraclass correlation {estimate_text(correlation)}"
    statement, status = f"It is not clear that grades differ by {name}.", "unclear"
    if deviation.p < LEVEL:
        statement, status = f"Grades differ by {name}, beyond chance and the columns.", "differ"
    meaning = (
        f"They compare cases with the same intercept, as within one {name}. "
        f"{option('group', name)} compares the whole population's grades instead, which gives "
        f"{analysis.noun}s closer to {int(analysis.is_logit)}. The probabilities on this page are "
        "averaged over the population."
    )
    return [
        Finding(statement, status, f"{figures}; {p_value(deviation.p)}."),
        Finding(f"The {analysis.noun}s are conditional on {name}.", "model", meaning),
    ]


def assumption_findings(analysis: Analysis) -> list[Finding]:
    if len(analysis.result.grades) == 2:
        return [Finding("Two grades have one threshold, so no test is needed.", "no need", "")]
    assumption, failure = "proportional odds", "odds are not proportional"
    if not analysis.is_logit:
        assumption, failure = "parallel slopes", "slopes are not parallel"
    freeing = option("partial", [*columns_with(analysis, FREED), *columns_with(analysis, FAILS)])
    sentences = {
        FAILS: (f"The {failure}", f"Give {freeing} for one {analysis.noun} at each threshold."),
        DOUBTFUL: (
            f"The test of {assumption} is inconclusive",
            "p < 0.05, but among this many columns that can happen by chance.",
        ),
        NOT_REJECTED: (
            f"There is no evidence against {assumption}",
            "With few cases or groups, the test misses all but large departures.",
        ),
        UNTESTED: (
            f"{assumption.capitalize()} could not be tested",
            "That comes of too few cases or groups, of a model too large to refit, or of a column "
            "that has no term of its own.",
        ),
        FREED: (f"The model does not assume {assumption}", ""),
    }
    return [
        Finding(
            f"{statement} for {_some(columns)}.",
            "does not hold" if verdict == FAILS else verdict,
            evidence,
        )
        for verdict, (statement, evidence) in sentences.items()
        if (columns := columns_with(analysis, verdict))
    ]
