"""Many methods on many data sets."""

from itertools import cycle

import numpy as np
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle
from matplotlib.ticker import LogLocator, NullLocator

from ordlab.core.arrays import Floats
from ordlab.metrics import Metric
from ordlab.report.engine import plots as parts
from ordlab.report.engine.style import GREY, INK, colours
from ordlab.report.engine.wording import shorten
from ordlab.report.statistics import TIE_DIGITS, cliques

LARGEST_SHADED_DISTANCE = 0.3  # grades
LARGEST_SHADED_SHARE = 0.15  # for the metrics that lie around 0 to 1

MARKERS = "osD^vPX"


def draw_critical_difference(
    canvas: Canvas, labels: dict[str, str], mean_ranks: Floats, difference: float, name: str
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
        text = f"  {shorten(labels[methods[index]])} ({rank:.2f})  "
        axes.text(end, depth, text, ha="right" if on_left else "left", va="center")
    for level, (first, final) in enumerate(bars):
        span = [ranks[first] - reach / 4, ranks[final] + reach / 4]
        axes.plot(span, [0.5 + 0.36 * level] * 2, color=INK, linewidth=3, clip_on=False)
    ruler = [1, min(1 + difference, last)]
    axes.plot(ruler, [top + half] * 2, "|-", color=INK, linewidth=1, clip_on=False)
    caption = f"critical difference {difference:.2f}"
    axes.text(1, top + half + 0.3, caption, va="top", size=8)
    axes.set(xlim=(1, last), ylim=(top + half + 1, 0), xticks=range(1, last + 1), yticks=[])
    axes.set_xlabel(f"mean rank in {name} (1 is best)", labelpad=7)
    axes.xaxis.set(ticks_position="top", label_position="top")
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)


def draw_distances(
    canvas: Canvas, datasets: list[str], methods: list[str], scores: Floats, metric: Metric
) -> None:
    """Differences, not ratios: where the lowest error is near zero, a ratio says nothing."""
    errors = -metric.sign * scores
    lowest = np.where(np.isnan(errors), np.inf, errors).min(axis=1, keepdims=True)
    distances = (errors - lowest).round(TIE_DIGITS)
    texts = [
        [_cell_text(score, distance, metric) for score, distance in zip(*line, strict=True)]
        for line in zip(scores, distances, strict=True)
    ]
    axes = canvas.subplots()
    largest = LARGEST_SHADED_DISTANCE if metric.in_grades else LARGEST_SHADED_SHARE
    options = {"cmap": "Blues_r", "vmin": 0, "vmax": largest}
    image = parts.heat_map(axes, distances, datasets, methods, texts, **options)
    for row, column in np.argwhere(distances == 0):
        corner = (column - 0.44, row - 0.4)
        axes.add_patch(Rectangle(corner, 0.88, 0.8, fill=False, edgecolor="white", linewidth=1))
    side = "below the row's highest" if metric.sign > 0 else "above the row's lowest"
    label = f"{metric.label} {side}" + ", in grades" * metric.in_grades
    canvas.colorbar(image, label=label, extend="max", aspect=35, pad=0.015)


def _cell_text(score: float, distance: float, metric: Metric) -> str:
    if np.isnan(score):
        return "no mean" if metric.sign > 0 else "failed"
    if distance == 0:
        return f"{score:.3f}"
    return f"{-metric.sign * distance:+.3f}".replace("+0.", "+.").replace("-0.", "-.")


def draw_against_time(
    canvas: Canvas, points: dict[str, tuple[str, float, float]], metric: Metric
) -> None:
    """`points` has each method's label, seconds and score."""
    axes, tints = canvas.subplots(), colours(points)
    front: list[tuple[float, float]] = []
    keys = []
    by_time = sorted(points.items(), key=lambda point: point[1][1])
    for (method, (label, seconds, score)), marker in zip(by_time, cycle(MARKERS)):
        axes.plot(seconds, score, marker, color=tints[method], markersize=8, zorder=3)
        keys.append(parts.key(shorten(label), tints[method], marker, markersize=7))
        if not front or metric.sign * (score - front[-1][1]) > 0:
            front.append((seconds, score))
    axes.step(*np.transpose(front), where="post", color=GREY, linewidth=1)
    axes.set(xscale="log", xlabel="CPU seconds per split")
    axes.set_ylabel(f"mean {metric.label} ({metric.better} is better)")
    # The default labels of a logarithmic axis are formulas, which these figures do not parse.
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set(major_formatter="{x:g}", minor_locator=NullLocator())
    axes.set_xlim(by_time[0][1][1] / 2, by_time[-1][1][1] * 2)
    axes.margins(y=0.1)
    axes.grid()
    canvas.legend(handles=keys, loc="outside right upper")
