"""The figures for a saved model on new rows."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import PercentFormatter

from ordlab.report.engine import plots as parts
from ordlab.report.engine.style import DOWN, MUTED, UP
from ordlab.report.engine.wording import shorten

GREY = "#9aa4af"


def draw_against_baseline(
    canvas: Canvas, title: str, scores: pd.Series, names: list[str], measure: str
) -> None:
    parts.headline(canvas, title)
    axes = canvas.subplots()
    parts.name_rows(axes, names, 36)
    ends = (["mean", "low", "high"], ["baseline", "baseline_low", "baseline_high"])
    for row, (columns, tint) in enumerate(zip(ends, (DOWN, GREY), strict=True)):
        value, low, high = scores[columns]
        axes.plot([low, high], [row, row], color=tint, linewidth=2.2)
        axes.plot(value, row, "o", color=tint, markersize=9, mec="white", clip_on=False)
        text = "undefined" if np.isnan(value) else f"{value:.3f}"
        axes.text(1.015, row, text, va="center", transform=axes.get_yaxis_transform())
    axes.set_xlim(left=min(axes.get_xlim()[0], 0) if scores["low"] < 0 else 0)
    axes.set_xlabel(measure)
    axes.grid(axis="x")


def draw_reliability(canvas: Canvas, steps: dict[str, pd.DataFrame], columns: int) -> None:
    grid = parts.panels(canvas, len(steps), columns, sharex=True, sharey=True)
    for axes, (grade, bands) in zip(grid, steps.items(), strict=True):
        axes.plot([0, 1], [0, 1], color=MUTED, linestyle="--", linewidth=0.9)
        axes.vlines(bands["forecast"], bands["low"], bands["high"], color=DOWN, linewidth=1.2)
        axes.plot(bands["forecast"], bands["observed"], "o", color=DOWN, mec="white", ms=7)
        axes.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        axes.set_title(f"above {shorten(grade, 22)}")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(PercentFormatter(1))
    canvas.supxlabel("probability that the model gave", size=9)
    canvas.supylabel("how often it was so", size=9)


def draw_drift(canvas: Canvas, drift: pd.DataFrame) -> None:
    axes = canvas.subplots()
    parts.name_rows(axes, list(drift.index))
    for row, column in enumerate(drift.itertuples()):
        tint = UP if column.drifted else MUTED
        axes.plot([column.before, column.now], [row, row], color=tint, linewidth=1.6)
        axes.plot(column.before, row, "o", color=tint, mfc="white", markersize=7)
        axes.plot(column.now, row, "o", color=tint, markersize=7)
        place = axes.get_yaxis_transform()
        axes.text(1.015, row, shorten(column.what, 40), va="center", transform=place)
    axes.set(xlim=(-0.02, 1.02), xlabel="share of the rows")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x")
    keys = [
        parts.key("in training", MUTED, "o", mfc="white"),
        parts.key("now", MUTED, "o"),
        parts.key("drifted", UP, "o"),
    ]
    parts.legend(canvas, keys)
