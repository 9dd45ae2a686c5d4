"""Many methods on many data sets."""

import numpy as np
from matplotlib.figure import Figure as Canvas

from ordlab.core.arrays import Floats
from ordlab.report.plots import parts
from ordlab.report.statistics import cliques, ratio
from ordlab.report.style import INK, colour
from ordlab.report.wording import shorten

LARGEST_SHADED_GAP = 40  # per cent


def draw_critical_difference(
    canvas: Canvas, labels: dict[str, str], mean_ranks: Floats, difference: float
) -> None:
    """Demsar's diagram: the better half of the methods is named on the left."""
    methods, order = list(labels), np.argsort(mean_ranks, kind="stable")
    ranks, last = mean_ranks[order], len(labels)
    bars = cliques(ranks, difference)
    reach, top, half = 0.04 * (last - 1), 0.9 + 0.36 * len(bars), (last + 1) // 2
    axes = canvas.subplots()
    for position, (index, rank) in enumerate(zip(order, ranks, strict=True)):
        on_left, tint = position < half, colour(methods[index])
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


def draw_gaps(canvas: Canvas, datasets: list[str], methods: list[str], errors: Floats) -> None:
    lowest = np.where(np.isnan(errors), np.inf, errors).min(axis=1, keepdims=True)
    gaps = 100 * (ratio(errors, lowest) - 1)
    texts = [
        [_gap_text(error, gap) for error, gap in zip(*line, strict=True)]
        for line in zip(errors, gaps, strict=True)
    ]
    image = parts.heat_map(
        canvas.subplots(),
        gaps,
        datasets,
        methods,
        texts,
        cmap="Blues_r",
        vmin=0,
        vmax=LARGEST_SHADED_GAP,
    )
    canvas.colorbar(
        image, label="MAE above the row's lowest (%)", extend="max", aspect=35, pad=0.015
    )


def _gap_text(error: float, gap: float) -> str:
    if np.isnan(error):
        return "failed"
    return "" if np.isnan(gap) else "best" if gap == 0 else f"+{gap:.0f}"
