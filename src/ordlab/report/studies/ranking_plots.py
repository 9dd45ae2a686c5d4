"""Many methods on many data sets."""

import numpy as np
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle

from ordlab.core.arrays import Floats
from ordlab.report.engine import plots as parts
from ordlab.report.engine.style import INK, colours
from ordlab.report.engine.wording import shorten
from ordlab.report.statistics import TIE_DIGITS, cliques

LARGEST_SHADED_DISTANCE = 0.3  # grades


def draw_critical_difference(
    canvas: Canvas, labels: dict[str, str], mean_ranks: Floats, difference: float
) -> None:
    """Demsar's diagram: the better half of the methods is named on the left."""
    methods, order = list(labels), np.argsort(mean_ranks, kind="stable")
    ranks, last = mean_ranks[order], len(labels)
    bars, tints = cliques(ranks, difference), colours(methods)
    reach, top, half = 0.04 * (last - 1), 0.9 + 0.36 * len(bars), (last + 1) // 2
    axes = canvas.subplots()
    for position, (index, rank) in enumerate(zip(order, ranks, strict=True)):
        on_left, tint = position < half, tints[methods[index]]
        end = 1 - reach if on_left else last + reach
        depth = top + (position if on_left else last - 1 - position)
        axes.plot([rank, rank, end], [0, depth, depth], color=tint, linewidth=1.4, clip_on=False)
        axes.plot(rank, 0, "o", color=tint, markersize=5.5, clip_on=False, zorder=5)
        name = f"  {shorten(labels[methods[index]])} ({rank:.2f})  "
        axes.text(end, depth, name, ha="right" if on_left else "left", va="center")
    for level, (first, final) in enumerate(bars):
        span = [ranks[first] - reach / 4, ranks[final] + reach / 4]
        axes.plot(span, [0.5 + 0.36 * level] * 2, color=INK, linewidth=3, clip_on=False)
    ruler = [1, min(1 + difference, last)]
    axes.plot(ruler, [top + half] * 2, "|-", color=INK, linewidth=1, clip_on=False)
    caption = f"critical difference {difference:.2f}"
    axes.text(1, top + half + 0.3, caption, va="top", size=8)
    axes.set(xlim=(1, last), ylim=(top + half + 1, 0), xticks=range(1, last + 1), yticks=[])
    axes.set_xlabel("mean rank in MAE (1 is best)", labelpad=7)
    axes.xaxis.set(ticks_position="top", label_position="top")
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)


def draw_distances(canvas: Canvas, datasets: list[str], methods: list[str], errors: Floats) -> None:
    """Differences, not ratios: where the lowest error is near zero, a ratio says nothing."""
    lowest = np.where(np.isnan(errors), np.inf, errors).min(axis=1, keepdims=True)
    distances = (errors - lowest).round(TIE_DIGITS)
    texts = [
        [_cell_text(error, distance) for error, distance in zip(*line, strict=True)]
        for line in zip(errors, distances, strict=True)
    ]
    axes = canvas.subplots()
    options = {"cmap": "Blues_r", "vmin": 0, "vmax": LARGEST_SHADED_DISTANCE}
    image = parts.heat_map(axes, distances, datasets, methods, texts, **options)
    for row, column in np.argwhere(distances == 0):
        corner = (column - 0.44, row - 0.4)
        axes.add_patch(Rectangle(corner, 0.88, 0.8, fill=False, edgecolor="white", linewidth=1))
    label = "MAE above the row's lowest, in grades"
    canvas.colorbar(image, label=label, extend="max", aspect=35, pad=0.015)


def _cell_text(error: float, distance: float) -> str:
    if np.isnan(error):
        return "failed"
    return f"{error:.3f}" if distance == 0 else f"+{distance:.3f}".replace("+0.", "+.")
