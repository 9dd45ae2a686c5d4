"""Pieces that several figures share."""

from collections.abc import Iterable, Sequence
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator
from numpy.typing import ArrayLike

from ordlab.core.arrays import Floats
from ordlab.report.engine.style import INK, STRIPE
from ordlab.report.engine.wording import shorten

CHARACTERS_PER_INCH = 13
HEADLINE_CHARACTERS_PER_INCH = 9.3
MOST_TICKS = 24
MOST_ANNOTATED_COLUMNS = 20

# The finest of these sets of ticks that leaves room for the labels is used.
RATIO_TICKS = (
    (0.8, 0.85, 0.9, 0.95, 1, 1.05, 1.1, 1.15, 1.2, 1.25),
    (0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2),
    (0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 3, 4),
    (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100),
)
MOST_RATIO_TICKS = 8


def panels(canvas: Canvas, number: int, columns: int | None = None, **options: Any) -> list[Axes]:
    columns = min(columns or number, number)
    grid = canvas.subplots(-(-number // columns), columns, squeeze=False, **options).ravel()
    for unused in grid[number:]:
        unused.remove()
    return list(grid[:number])


def headline(canvas: Canvas, text: str) -> None:
    text = fill(text, int(HEADLINE_CHARACTERS_PER_INCH * canvas.get_figwidth()))
    canvas.suptitle(text, x=0.005, ha="left", fontsize=12.5, fontweight="bold")


def key(label: str, tint: Any = INK, marker: str = "s", **options: Any) -> Line2D:
    """One entry of a legend."""
    return Line2D([], [], label=label, color=tint, marker=marker, linestyle="", **options)


def legend(canvas: Canvas, keys: list[Line2D], columns: int = 11, title: str | None = None) -> None:
    canvas.legend(
        handles=keys,
        title=title,
        loc="outside lower center",
        ncols=min(len(keys), columns),
        handletextpad=0.3,
        columnspacing=1.1,
    )


def name_rows(axes: Axes, names: Sequence[str], limit: int = 28) -> None:
    """One striped row for each name, from the top down."""
    axes.set_yticks(range(len(names)), [shorten(name, limit) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    for row in range(0, len(names), 2):
        axes.axhspan(row - 0.5, row + 0.5, color=STRIPE, linewidth=0, zorder=0)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def row_note(axes: Axes, row: int, text: str) -> None:
    """Text to the right of one of the rows of `name_rows`."""
    axes.text(1.015, row, text, va="center", transform=axes.get_yaxis_transform())


def ratio_axis(axes: Axes, ratios: ArrayLike, label: str) -> tuple[float, float]:
    """A logarithmic x axis around 1 that holds all ratios. Returns where to pin one of zero."""
    shown = np.asarray(ratios, dtype=float)
    shown = shown[shown > 0]
    low, high = shown.min(initial=0.92), shown.max(initial=1.08)
    padding = (high / low) ** 0.06
    axes.set_xscale("log")
    axes.set_xlim(low / padding, high * padding)
    for ladder in RATIO_TICKS:
        ticks = [tick for tick in ladder if low / padding <= tick <= high * padding]
        if len(ticks) <= MOST_RATIO_TICKS and ladder[0] <= low and high <= ladder[-1]:
            break
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.axvline(1, color=INK, linewidth=0.9, zorder=1)
    axes.grid(axis="x")
    axes.set_xlabel(label)
    return float(low / padding**0.5), float(high * padding**0.5)


def heat_map(
    axes: Axes,
    values: Floats,
    rows: Sequence[str],
    columns: Sequence[str],
    texts: Iterable[Iterable[str]],
    **options: Any,
) -> AxesImage:
    """A grid of colours, with `texts` in the cells if there is room. `options` go to `imshow`."""
    image = axes.imshow(values, aspect="auto", interpolation="none", **options)
    for axis, names in ((axes.yaxis, rows), (axes.xaxis, columns)):
        positions = range(0, len(names), -(-len(names) // MOST_TICKS))
        axis.set_ticks(positions, [shorten(names[position], 24) for position in positions])
    room = CHARACTERS_PER_INCH * axes.bbox.width / axes.figure.dpi
    if max(map(len, columns)) * min(len(columns), MOST_TICKS) > room:
        for label in axes.get_xticklabels():
            label.set(rotation=35, ha="right", rotation_mode="anchor")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    if len(columns) <= MOST_ANNOTATED_COLUMNS:
        shades = image.to_rgba(np.asarray(values))
        dark = (shades[..., :3] @ [0.3, 0.59, 0.11] < 0.56) & (shades[..., 3] > 0)
        for row, line in enumerate(texts):
            for column, text in enumerate(line):
                ink = "white" if dark[row, column] else INK
                axes.text(
                    column, row, text, color=ink, ha="center", va="center", size=8, in_layout=False
                )
    return image
