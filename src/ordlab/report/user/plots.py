"""The figures for a user's own table: errors, confusions and explanations."""

from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure as Canvas

from ordlab.analysis.decisions import Loss
from ordlab.core.arrays import Floats
from ordlab.report.engine import plots as parts
from ordlab.report.engine.style import DOWN, INK, MUTED, UP, colour, grade_colours
from ordlab.report.engine.wording import shorten
from ordlab.report.statistics import TTest

MOST_ANNOTATED_GRADES = 12


def draw_errors(
    canvas: Canvas,
    title: str,
    errors: dict[str, TTest],
    labels: dict[str, str],
    baseline: float,
    baseline_name: str,
    loss: Loss,
) -> None:
    parts.headline(canvas, title)
    axes = canvas.subplots()
    parts.name_rows(axes, [labels[method] for method in errors])
    for row, (method, error) in enumerate(errors.items()):
        interval = np.clip([error.mean - error.margin, error.mean + error.margin], *loss.limits)
        axes.plot(interval, [row, row], color=colour(method), linewidth=2.2)
        axes.plot(error.mean, row, "o", color=colour(method), markersize=9, mec="white")
        text = "failed" if np.isnan(error.mean) else f"{error.mean:.3f}"
        axes.text(1.015, row, text, va="center", transform=axes.get_yaxis_transform())
    if not np.isnan(baseline):
        axes.axvline(baseline, color=MUTED, linestyle="--", linewidth=1)
        place = axes.get_xaxis_transform()
        axes.text(
            baseline, 1.01, f"always {baseline_name}", ha="center", va="bottom", transform=place
        )
    if not loss.higher_is_better:
        axes.set_xlim(left=0)
    unit = " in grades" if loss.metric in ("mae", "mmae") else ""
    axes.set_xlabel(f"{loss.name}{unit}, with its 95% interval ({loss.direction} is better)")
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


def draw_importance(
    canvas: Canvas,
    names: list[str],
    rises: Floats,
    margins: Floats,
    signs: list[int],
    words: list[str],
) -> None:
    axes = canvas.subplots()
    parts.name_rows(axes, names)
    tints = [{1: UP, -1: DOWN, 0: "#9aa4af"}[sign] for sign in signs]
    axes.barh(range(len(names)), rises, 0.62, color=tints)
    axes.hlines(range(len(names)), rises - margins, rises + margins, color=INK, linewidth=0.9)
    for row, text in enumerate(words):
        axes.text(1.015, row, shorten(text, 64), va="center", transform=axes.get_yaxis_transform())
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.set_xlabel("rise in MAE when the column is shuffled")
    axes.grid(axis="x")


def draw_relevance(canvas: Canvas, names: list[str], matrix: Floats) -> None:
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
    stars = axes.scatter(
        x,
        y,
        230,
        projection["prototype_ranks"],
        marker="*",
        edgecolors=INK,
        linewidths=0.6,
        **scale,
    )
    axes.set(xlabel="first axis of the learnt space", ylabel="second axis")
    ticks = range(0, len(grades), -(-len(grades) // parts.MOST_TICKS))
    bar = canvas.colorbar(stars, aspect=30, pad=0.02)
    bar.set_ticks(ticks, labels=[shorten(grades[tick], 18) for tick in ticks])


def draw_steps(
    canvas: Canvas, names: list[str], steps: list[str], shares: Floats, weights: Floats
) -> None:
    """`shares` has a row for each column of the table and a column for each kernel."""
    above, below = parts.panels(canvas, 2, 1, sharex=True, height_ratios=[2.5, max(len(names), 3)])
    bars = above.bar(range(len(steps)), weights, 0.7, color="#9aa4af")
    if len(steps) <= parts.MOST_ANNOTATED_COLUMNS:
        above.bar_label(bars, fmt="%.2f", size=8, padding=1)
    above.set(yticks=[], ylim=(0, 1.3 * weights.max()))
    above.set_ylabel("kernel's weight", rotation=0, ha="right", va="center")
    above.spines["left"].set_visible(False)
    above.tick_params(length=0)
    texts = [[f"{share:.0%}" if share >= 0.005 else "" for share in row] for row in shares]
    parts.heat_map(below, shares, names, steps, texts, cmap="Blues", vmin=0)
