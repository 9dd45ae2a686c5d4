"""Ours against published: every cell, the audit's variants, and the best printed errors."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from ordlab.core.arrays import Floats
from ordlab.report.plots import parts
from ordlab.report.plots.parts import VERDICT_MARKERS
from ordlab.report.style import DOWN, FAINT, INK, MUTED, UP, colour

RATIO_LABEL = "← ours better      our error / published error      ours worse →"


@dataclass(frozen=True)
class Mark:
    """One of our errors over the published one. `before` is that ratio without a variant."""

    dataset: str
    method: str
    ratio: float
    verdict: str
    major: bool = True
    before: float = np.nan


def draw_agreement(
    canvas: Canvas, title: str, groups: dict[str, list[Mark]], labels: dict[str, str]
) -> None:
    parts.headline(canvas, title)
    grid = parts.panels(canvas, len(groups), gridspec_kw={"wspace": 0.07})
    for axes, (name, marks) in zip(grid, groups.items(), strict=True):
        datasets = _draw_marks(axes, marks)
        _draw_tallies(axes, datasets, marks)
        axes.set_title(name, fontweight="bold")
    sizes = [
        parts.key("MAE", MUTED, "o", markersize=7),
        parts.key("other numbers", MUTED, "o", markersize=4, alpha=0.55),
    ]
    verdicts = [parts.key(name, INK, marker) for name, marker in VERDICT_MARKERS.items()]
    parts.legend(
        canvas,
        [*parts.method_keys(labels), *verdicts, *sizes],
        columns=10 if len(labels) < 6 else 7,
    )


def draw_variants(canvas: Canvas, groups: dict[str, list[Mark]], labels: dict[str, str]) -> None:
    for axes, (name, marks) in zip(
        parts.panels(canvas, len(groups), 2), groups.items(), strict=True
    ):
        _draw_marks(axes, marks)
        axes.set_title(name, fontweight="bold")
    stated = parts.key("main run", MUTED, "o", markerfacecolor="white")
    verdicts = [parts.key(f"variant: {name}", INK, mark) for name, mark in VERDICT_MARKERS.items()]
    parts.legend(canvas, [*parts.method_keys(labels), stated, *verdicts])


def _draw_marks(axes: Axes, marks: list[Mark]) -> list[str]:
    datasets = list(dict.fromkeys(mark.dataset for mark in marks))
    methods = list(dict.fromkeys(mark.method for mark in marks))
    lanes = dict(zip(methods, parts.offsets(len(methods), 0.8), strict=True))
    parts.name_rows(axes, datasets)
    limits = parts.ratio_axis(axes, [(mark.ratio, mark.before) for mark in marks], RATIO_LABEL)
    for mark in sorted(marks, key=lambda mark: mark.major):
        if mark.verdict not in VERDICT_MARKERS:
            continue
        height, tint = datasets.index(mark.dataset) + lanes[mark.method], colour(mark.method)
        before, ratio = np.clip([mark.before, mark.ratio], *limits)
        if not np.isnan(before):
            axes.plot([before, ratio], [height] * 2, color=tint, linewidth=1)
            axes.plot(before, height, "o", color=tint, markerfacecolor="white", markersize=5.5)
        axes.plot(
            ratio,
            height,
            VERDICT_MARKERS[mark.verdict],
            color=tint,
            markersize=8 if mark.major else 5,
            alpha=1 if mark.major else 0.55,
            markeredgecolor="white",
            markeredgewidth=0.5 * mark.major,
        )
    return datasets


def _draw_tallies(axes: Axes, datasets: list[str], marks: list[Mark]) -> None:
    """To the right of each row, how many of its numbers got each verdict."""
    counts = Counter((mark.dataset, mark.verdict) for mark in marks)
    place = axes.get_yaxis_transform()
    for column, (verdict, marker) in enumerate(VERDICT_MARKERS.items()):
        x = 1.05 + 0.07 * column
        axes.plot(x, 1.03, marker, color=INK, transform=axes.transAxes, clip_on=False)
        for row, dataset in enumerate(datasets):
            number = counts[dataset, verdict]
            ink = INK if number else FAINT
            axes.text(x, row, str(number), color=ink, ha="center", va="center", transform=place)


def draw_against_best(
    canvas: Canvas, title: str, names: list[str], ours: Floats, best: Floats, holders: list[str]
) -> None:
    parts.headline(canvas, title)
    axes, ratios = canvas.subplots(), ours / best
    parts.name_rows(axes, names)
    limits = parts.ratio_axis(axes, ratios, "our MAE / best printed MAE")
    ends = ratios.clip(*limits)
    axes.barh(
        range(len(names)), ends - 1, 0.56, left=1, color=np.where(ratios < 1, DOWN, UP).tolist()
    )
    for row, holder in enumerate(holders):
        mine = "failed" if np.isnan(ours[row]) else f"{ours[row]:.3f}"
        text = f"{mine} against {best[row]:.3f} ({holder})"
        axes.text(1.02, row, text, va="center", transform=axes.get_yaxis_transform())
