"""The figures of `ordlab odds`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import NullLocator, PercentFormatter

from ordlab.core.arrays import Floats
from ordlab.report.engine import plots as parts
from ordlab.report.engine.style import DOWN, INK, MUTED, UP, grade_colours
from ordlab.report.engine.wording import shorten

WIDEST_RATIO = 1000
MOST_TICKS = 9
MOST_GRADES_IN_LEGEND = 20
MOST_NAMED_LEVELS = 16
SHARE_PER_CHARACTER = 0.01  # of a bar, for each panel in its row

# The finest of these that is wide enough, and leaves room for its labels, is used.
TICK_SETS = (
    np.arange(90, 111, 2) / 100,
    np.arange(5, 16) / 10,
    np.array([0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 3, 4]),
    np.array([0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50]),
    10.0 ** np.arange(-3, 4),
)


class Line(NamedTuple):
    """One line of a forest plot. Without an estimate it shows only its text."""

    name: str
    text: str
    estimate: float = np.nan
    low: float = np.nan
    high: float = np.nan
    is_reference: bool = False


def draw_forest(canvas: Canvas, lines: Sequence[Line], are_ratios: bool) -> None:
    axes = canvas.subplots()
    parts.name_rows(axes, [line.name for line in lines], limit=66)
    bounds, none = np.array([line[2:5] for line in lines]), int(are_ratios)
    left, right = _ratio_axis(axes, bounds) if are_ratios else _linear_axis(axes, bounds)
    for row, line in enumerate(lines):
        tint = UP if line.low > none else DOWN if line.high < none else MUTED
        if line.is_reference:
            axes.plot(none, row, "s", color="white", mec=MUTED, markersize=5)
        else:
            axes.plot(np.clip([line.low, line.high], left, right), [row, row], color=tint, lw=1.8)
            if left <= line.estimate <= right:
                axes.plot(line.estimate, row, "s", color=tint, markersize=6)
            if line.low < left:
                axes.plot(left, row, "<", color=tint, markersize=6)
            if line.high > right:
                axes.plot(right, row, ">", color=tint, markersize=6)
        parts.row_note(axes, row, line.text)
    noun = "odds ratio" if are_ratios else "coefficient"
    axes.set_xlabel(f"{noun} and 95% confidence interval (above {none}: higher grades)")


def draw_steps(canvas: Canvas, panels: Sequence[tuple[Line, list[Line]]], columns: int) -> None:
    """A panel for each term: its ratio at each threshold, over the band of its single ratio."""
    grid = parts.panels(canvas, len(panels), columns)
    for axes, (single, thresholds) in zip(grid, panels, strict=True):
        axes.set_yticks(range(len(thresholds)), [shorten(line.name, 24) for line in thresholds])
        axes.set_ylim(len(thresholds) - 0.5, -0.5)
        bounds = np.array([line[2:5] for line in (single, *thresholds)])
        left, right = _ratio_axis(axes, bounds, most_ticks=6)
        if not np.isnan(single.low):
            axes.axvspan(single.low, single.high, color="#d8e9f8", linewidth=0, zorder=0)
        for row, line in enumerate(thresholds):
            axes.plot(np.clip([line.low, line.high], left, right), [row, row], color=INK, lw=1.4)
            axes.plot(line.estimate, row, "s", color=INK, markersize=5)
        axes.set_title(shorten(single.name, 36))
    canvas.supxlabel("odds ratio of a grade above this one", size=9)


def _ratio_axis(axes: Axes, ratios: Floats, most_ticks: int = MOST_TICKS) -> tuple[float, float]:
    """A logarithmic x axis that holds 1. Returns where to cut intervals that run off it."""
    shown = ratios[~np.isnan(ratios)].clip(1 / WIDEST_RATIO, WIDEST_RATIO)
    low, high = shown.min(initial=0.98), shown.max(initial=1.02)
    padding = (high / low) ** 0.04
    for tick_set in TICK_SETS:
        ticks = tick_set[(low / padding <= tick_set) & (tick_set <= high * padding)]
        if tick_set[0] <= low and high <= tick_set[-1] and len(ticks) <= most_ticks:
            break
    axes.set_xscale("log")
    axes.set_xlim(low / padding, high * padding)
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.axvline(1, color=INK, linewidth=0.9, zorder=1)
    axes.grid(axis="x")
    return float(low), float(high)


def _linear_axis(axes: Axes, coefficients: Floats) -> tuple[float, float]:
    axes.axvline(0, color=INK, linewidth=0.9, zorder=1)
    axes.grid(axis="x")
    return float(np.nanmin(coefficients)), float(np.nanmax(coefficients))


def draw_observed(
    canvas: Canvas, panels: dict[str, tuple[pd.DataFrame, pd.DataFrame]], is_weighted: bool
) -> None:
    """Each panel has counts and weights. Its bars lie and bear numbers, where fitted ones stand."""
    grades = list(next(iter(panels.values()))[0])
    tints, most_bars = grade_colours(len(grades)), max(len(at) for at, _ in panels.values())
    grid = parts.panels(canvas, len(panels))
    for axes, (name, (counts, weights)) in zip(grid, panels.items(), strict=True):
        shares = weights.div(weights.sum(axis=1), axis=0).fillna(0).to_numpy()
        starts, rows = shares.cumsum(axis=1) - shares, range(len(shares))
        for at, tint in enumerate(tints):
            axes.barh(rows, shares[:, at], 0.8, starts[:, at], color=tint, ec="white", lw=0.5)
        for (row, at), share in np.ndenumerate(shares):
            text = f"{share:.0%}" if is_weighted else f"{counts.iat[row, at]:,.0f}"
            if share > SHARE_PER_CHARACTER * (len(panels) + 1) * len(text):
                ink = "white" if at < 0.55 * (len(grades) - 1) else INK
                middle = starts[row, at] + share / 2
                axes.text(middle, row, text, color=ink, ha="center", va="center", size=7.5)
        axes.set_yticks(rows, [shorten(level, 20) for level in counts.index])
        axes.set(xlim=(0, 1), ylim=(most_bars - 0.5, -0.5), xticks=[], title=shorten(name, 28))
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    canvas.supylabel("observed", size=9)
    _grade_legend(canvas, grades, 3 * len(panels) + 1)


def draw_effects(
    canvas: Canvas, effects: dict[str, pd.DataFrame], grades: list[str], columns: int
) -> None:
    """The grades' probabilities, stacked from the lowest up: along a number, or level by level."""
    tints = grade_colours(len(grades))
    grid = parts.panels(canvas, len(effects), columns, sharey=True)
    for axes, (name, table) in zip(grid, effects.items(), strict=True):
        values, shares = table.index.tolist(), table.to_numpy()
        if isinstance(values[0], str) or len(values) == 2:
            _stack_bars(axes, values, shares, tints)
        else:
            axes.stackplot(values, shares.T, colors=tints, edgecolor="white", linewidth=0.5)
            axes.set_xlim(values[0], values[-1])
            axes.locator_params(axis="x", nbins=5)
        axes.set_ylim(0, 1)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.set_title("\n".join(shorten(line, 32) for line in name.splitlines()))
    canvas.supylabel("fitted probability", size=9)
    _grade_legend(canvas, grades, 2 * columns)


def _grade_legend(canvas: Canvas, grades: list[str], columns: int) -> None:
    tints = grade_colours(len(grades))
    named = range(0, len(grades), -(-len(grades) // MOST_GRADES_IN_LEGEND))
    keys = [parts.key(shorten(grades[at], 20), tints[at], markersize=9) for at in named]
    parts.legend(canvas, keys, columns)


def _stack_bars(axes: Axes, values: list[str | float], shares: Floats, tints: Floats) -> None:
    places = np.arange(len(values))
    for share, top, tint in zip(shares.T, shares.cumsum(axis=1).T, tints, strict=True):
        axes.bar(places, share, 0.8, top - share, color=tint, edgecolor="white", linewidth=0.5)
    names = [shorten(value, 16) if isinstance(value, str) else f"{value:g}" for value in values]
    if len(names) > MOST_NAMED_LEVELS:
        axes.set(xticks=[], xlabel=f"{len(names)} levels, in the table's order")
    elif max(map(len, names)) * len(names) > 26:
        axes.set_xticks(places, names, rotation=40, ha="right", rotation_mode="anchor")
    else:
        axes.set_xticks(places, names)
