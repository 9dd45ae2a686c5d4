"""The figures for a saved model on new rows."""

import pandas as pd
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import PercentFormatter

from ordlab.report.engine import plots as parts
from ordlab.report.engine.style import DOWN, MUTED, UP
from ordlab.report.engine.wording import shorten


def draw_reliability(canvas: Canvas, thresholds: dict[str, pd.DataFrame], columns: int) -> None:
    grid = parts.panels(canvas, len(thresholds), columns, sharex=True, sharey=True)
    for axes, (grade, bands) in zip(grid, thresholds.items(), strict=True):
        axes.plot([0, 1], [0, 1], color=MUTED, linestyle="--", linewidth=0.9)
        axes.vlines(bands["forecast"], bands["low"], bands["high"], color=DOWN, linewidth=1.2)
        axes.plot(bands["forecast"], bands["observed"], "o", color=DOWN, mec="white", ms=7)
        axes.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        axes.set_title(f"above {shorten(grade, 22)}")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(PercentFormatter(1))
    canvas.supxlabel("predicted probability", size=9)
    canvas.supylabel("observed frequency", size=9)


def draw_drift(canvas: Canvas, drift: pd.DataFrame) -> None:
    axes = canvas.subplots()
    parts.name_rows(axes, list(drift.index))
    for row, column in enumerate(drift.itertuples()):
        tint = UP if column.drifted else MUTED
        axes.plot([column.before, column.now], [row, row], color=tint, linewidth=1.6)
        axes.plot(column.before, row, "o", color=tint, mfc="white", markersize=7)
        axes.plot(column.now, row, "o", color=tint, markersize=7)
        parts.row_note(axes, row, shorten(column.what, 40))
    axes.set(xlim=(-0.02, 1.02), xlabel="share of the rows")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x")
    keys = [
        parts.key("in training", MUTED, "o", mfc="white"),
        parts.key("now", MUTED, "o"),
        parts.key("drifted", UP, "o"),
    ]
    parts.legend(canvas, keys)
