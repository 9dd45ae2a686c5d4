"""How a line of estimates is put into words, on the page of `ordlab odds`."""

from collections.abc import Iterator
from math import ceil, isnan, log10
from typing import Any

import pandas as pd

from ordlab.odds.result import Analysis
from ordlab.odds.table import PERCENT

REFERENCE = "reference"


def style_of(*values: float) -> str:
    """Two decimals, or as many as tell the ends of an interval apart, and a ratio from 0."""
    known = sorted(value for value in values if not isnan(value))
    if not known or 0 <= known[0] < 1e-4 or known[-1] >= 1e5:
        return ".3g"
    finest = min(known[0] if known[0] > 0 else 1, known[-1] - known[0] or 1)
    return f".{min(max(2, ceil(-log10(finest)) + 1), 8)}f"


def line_style(line: Any) -> str:
    return style_of(line.low, line.estimate, line.high)


def with_interval(estimate: float, low: float, high: float) -> str:
    """As in "1.52 (1.10 to 2.09)"."""
    if isnan(estimate):
        return ""
    style = style_of(estimate, low, high)
    return f"{estimate:{style}} ({_interval(low, high, style) or 'no interval'})"


def estimate_text(line: Any) -> str:
    """With its interval, or else why there is none."""
    return with_interval(line.estimate, line.low, line.high) or str(getattr(line, "note", ""))


def interval_text(line: Any) -> str:
    return _interval(line.low, line.high, line_style(line))


def _interval(low: float, high: float, style: str) -> str:
    return "" if isnan(low + high) else f"{low:{style}} to {high:{style}}"


def unit_text(line: Any) -> str:
    """What a line's estimate is for: a level, or an increment of a number."""
    return str(line.level or f"per {increment_text(line)}")


def comparison_text(line: Any) -> str:
    return f"{line.level} against {line.reference}" if line.level else unit_text(line)


def increment_text(line: Any) -> str:
    unit = f"percentage point{'s' * (line.per != 1)}" if line.unit == PERCENT else line.unit
    return f"{line.per:,.15g} {unit}".rstrip()


def reference_position(analysis: Analysis, lines: list[Any]) -> int:
    """Where among a category's lines its reference level is listed."""
    levels = list(analysis.levels[lines[0].column])
    return sum(levels.index(line.level) < levels.index(line.reference) for line in lines)


def label(analysis: Analysis, column: str) -> str:
    longer = analysis.labels.get(column)
    return f"{column}: {longer}" if longer else column


def lines_by_column(table: pd.DataFrame) -> Iterator[tuple[str, list[Any]]]:
    for column, lines in table.groupby("column", sort=False):
        yield column, list(lines.itertuples())


def readable_lines(analysis: Analysis) -> dict[str, list[Any]]:
    """Each input's estimates that can be read alone: its own, or else its contrasts."""
    own = {name: at for name, at in lines_by_column(analysis.ratios) if name in analysis.plain}
    lines = own | dict(lines_by_column(analysis.contrasts))
    return {name: lines[name] for name in analysis.levels if name in lines}
