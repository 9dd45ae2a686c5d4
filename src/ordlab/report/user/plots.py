"""The figures for a user's own table: errors, confusions and explanations."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure as Canvas

from ordlab.core.arrays import Floats
from ordlab.metrics import Metric
from ordlab.report.engine import plots as parts
from ordlab.report.engine.style import DOWN, GREY, INK, MUTED, UP, grade_colours
from ordlab.report.engine.wording import shorten, three_decimals
from ordlab.report.statistics import Estimate

MOST_ANNOTATED_GRADES = 12


class Score(NamedTuple):
    """One row of `draw_scores`: a value with its confidence interval."""

    name: str
    colour: str
    value: float
    low: float
    high: float


def draw_scores(
    canvas: Canvas,
    title: str,
    scores: list[Score],
    metric: Metric,
    baseline: tuple[str, float] | None = None,
) -> None:
    """A row for each score. A `baseline`, by name and value, is drawn as a line across them."""
    parts.headline(canvas, title)
    axes = canvas.subplots()
    parts.name_rows(axes, [score.name for score in scores], 36)
    for row, (_, tint, value, *interval) in enumerate(scores):
        axes.plot(np.clip(interval, *metric.limits), [row, row], color=tint, linewidth=2.2)
        axes.plot(value, row, "o", color=tint, markersize=9, mec="white", clip_on=False)
        parts.row_note(axes, row, three_decimals(value))
    if baseline and not np.isnan(baseline[1]):
        axes.axvline(baseline[1], color=MUTED, linestyle="--", linewidth=1)
        place = axes.get_xaxis_transform()
        axes.text(baseline[1], 1.01, baseline[0], ha="center", va="bottom", transform=place)
    axes.set_xlim(left=np.clip(axes.get_xlim()[0], metric.limits[0], 0))
    name = metric.name + " in grades" * metric.in_grades
    axes.set_xlabel(f"{name}, with its 95% confidence interval ({metric.better} is better)")
    axes.grid(axis="x")


def draw_confusions(
    canvas: Canvas, shares: dict[str, Floats], grades: list[str], columns: int
) -> None:
    names = [shorten(grade, 14) for grade in grades]
    grid = parts.panels(canvas, len(shares), columns, sharey=True)
    for axes, (label, matrix) in zip(grid, shares.items(), strict=True):
        lines = matrix.tolist() if len(grades) <= MOST_ANNOTATED_GRADES else []
        texts = [[f"{100 * share:.0f}" if share >= 0.005 else "" for share in row] for row in lines]
        parts.heat_map(axes, matrix, names, names, texts, cmap="Blues", vmin=0, vmax=1)
        axes.set_title(shorten(label))
    canvas.supxlabel("predicted grade", size=9)
    canvas.supylabel("true grade", size=9)


class Effect(NamedTuple):
    """What one column does in one method. `sign` is 0 unless it moves the grade one way."""

    column: str
    rise: Estimate
    margin: float  # how large a rise chance could give
    sign: int
    words: str
    error: float  # the standard error of the mean rise, or NaN if it could not be estimated
    span: tuple[float, float]  # the least and the largest rise of a split


def draw_importance(canvas: Canvas, effects: list[Effect]) -> None:
    axes = canvas.subplots()
    parts.name_rows(axes, [effect.column for effect in effects])
    for row, (_, rise, margin, sign, words, *_) in enumerate(effects):
        axes.barh(row, rise.mean, 0.62, color={1: UP, -1: DOWN, 0: GREY}[sign])
        axes.hlines(row, rise.mean - margin, rise.mean + margin, color=INK, linewidth=0.9)
        parts.row_note(axes, row, shorten(words, 64))
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.set_xlabel("permutation importance: the rise in MAE when the column is shuffled")
    axes.grid(axis="x")


def draw_relevance(canvas: Canvas, relevance: dict[str, Any]) -> None:
    names, matrix = relevance["inputs"], np.array(relevance["matrix"])
    texts = [[f"{value:.2f}" if abs(value) >= 0.01 else "" for value in row] for row in matrix]
    reach = np.abs(matrix).max()
    image = parts.heat_map(
        canvas.subplots(), matrix, names, names, texts, cmap="PuOr_r", vmin=-reach, vmax=reach
    )
    canvas.colorbar(image, aspect=35, pad=0.02)


def draw_projection(canvas: Canvas, projection: dict[str, Any], grades: list[str]) -> None:
    axes = canvas.subplots()
    palette = ListedColormap(grade_colours(len(grades)))
    scale: dict[str, Any] = {"cmap": palette, "vmin": -0.5, "vmax": len(grades) - 0.5}
    x, y = np.transpose(projection["rows"])
    axes.scatter(x, y, 18, projection["ranks"], alpha=0.8, linewidths=0, **scale)
    x, y = np.transpose(projection["prototypes"])
    star: dict[str, Any] = {"marker": "*", "edgecolors": INK, "linewidths": 0.6} | scale
    stars = axes.scatter(x, y, 230, projection["prototype_ranks"], **star)
    axes.set(xlabel="first axis of the learnt space", ylabel="second axis")
    ticks = range(0, len(grades), -(-len(grades) // parts.MOST_TICKS))
    bar = canvas.colorbar(stars, aspect=30, pad=0.02)
    bar.set_ticks(ticks, labels=[shorten(grades[tick], 18) for tick in ticks])


def draw_thresholds(
    canvas: Canvas, names: list[str], thresholds: list[str], shares: Floats, weights: Floats
) -> None:
    """`shares` has a row for each column of the table and a column for each kernel."""
    above, below = parts.panels(canvas, 2, 1, sharex=True, height_ratios=[2.5, max(len(names), 3)])
    bars = above.bar(range(len(thresholds)), weights, 0.7, color=GREY)
    if len(thresholds) <= parts.MOST_ANNOTATED_COLUMNS:
        above.bar_label(bars, fmt="%.2f", size=8, padding=1)
    above.set(yticks=[], ylim=(0, 1.3 * weights.max()))
    above.set_ylabel("kernel's weight", rotation=0, ha="right", va="center")
    above.spines["left"].set_visible(False)
    above.tick_params(length=0)
    texts = [[f"{share:.0%}" if share >= 0.005 else "" for share in row] for row in shares]
    parts.heat_map(below, shares, names, thresholds, texts, cmap="Blues", vmin=0)
