"""Where each of the audit's variants moves our errors."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from ordlab.report.engine import plots as parts
from ordlab.report.engine.style import INK, MUTED, STRIPE
from ordlab.report.engine.wording import shorten
from ordlab.report.papers.verdict_plots import margin_band, margin_key, verdict_dot, verdict_keys

RATIO_LABEL = "our error / published error"
ROW_HEIGHT, COLUMN_WIDTH = 0.165, 5.5  # inches
HEADING_ROWS = 2
SHORTEST_ARROW = 0.045  # of the axis; a shorter one has no room for its head


@dataclass(frozen=True)
class Move:
    """Our error over the published one, without a variant and with it. `margin` is relative."""

    dataset: str
    number: str
    before: float
    after: float
    verdict: str
    margin: float


Groups = dict[str, list[Move]]


def variants_size(groups: Groups) -> tuple[float, float]:
    columns = _columns(groups)
    return max(COLUMN_WIDTH * len(columns), 8), 1 + ROW_HEIGHT * max(map(_depth, columns))


def draw_variants(canvas: Canvas, groups: Groups) -> None:
    columns = _columns(groups)
    moves = [move for own in groups.values() for move in own]
    for axes, column in zip(parts.panels(canvas, len(columns)), columns, strict=True):
        limits = parts.ratio_axis(axes, [(m.before, m.after) for m in moves], RATIO_LABEL)
        _draw_column(axes, column, limits)
        axes.set_ylim(max(map(_depth, columns)) - 0.5, -0.5)
    verdicts = {move.verdict for move in moves if not np.isnan(move.after)}
    keys = verdict_keys(verdicts, "o", {name: f"variant: {name}" for name in verdicts})
    stated = parts.key("stated protocol", MUTED, "|", markersize=8, markeredgewidth=1.5)
    parts.legend(canvas, [stated, *keys, margin_key()])


def _depth(column: Groups) -> int:
    return sum(HEADING_ROWS + len(moves) for moves in column.values())


def _columns(groups: Groups) -> list[Groups]:
    """The variants in their order, in two columns of as nearly equal depth as can be."""
    items = list(groups.items())
    cuts = [[dict(items[:cut]), dict(items[cut:])] for cut in range(1, len(items))]
    return min(cuts, key=lambda columns: max(map(_depth, columns)), default=[groups])


def _draw_column(axes: Axes, column: Groups, limits: tuple[float, float]) -> None:
    row, labels, across = 0, {}, axes.get_yaxis_transform()
    for name, moves in column.items():
        axes.axhspan(row - 0.5, row + HEADING_ROWS - 0.5, color="white", linewidth=0, zorder=3)
        heading = shorten(name, 44)
        axes.text(0, row + 0.8, heading, va="center", fontweight="bold", transform=across, zorder=4)
        row += HEADING_ROWS
        datasets = list(dict.fromkeys(move.dataset for move in moves))
        for move in moves:
            if datasets.index(move.dataset) % 2 == 0:
                axes.axhspan(row - 0.5, row + 0.5, color=STRIPE, linewidth=0, zorder=0)
            labels[row] = f"{shorten(move.dataset, 20)}: {move.number}"
            _draw_move(axes, row, move, limits)
            row += 1
    axes.set_yticks(list(labels), list(labels.values()), size=7.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def _draw_move(axes: Axes, row: int, move: Move, limits: tuple[float, float]) -> None:
    before, after = np.clip([move.before, move.after], *limits)
    margin_band(axes, row, move.margin)
    axes.plot(before, row, "|", color=MUTED, markersize=10, markeredgewidth=1.5)
    if abs(np.log(after / before)) > SHORTEST_ARROW * np.log(limits[1] / limits[0]):
        style = {"arrowstyle": "->", "color": INK, "linewidth": 0.7, "shrinkA": 0, "shrinkB": 3.5}
        axes.annotate("", (after, row), (before, row), arrowprops=style)
    else:
        axes.plot([before, after], [row, row], color=INK, linewidth=0.7)
    verdict_dot(axes, after, row, move.verdict, size=6)
