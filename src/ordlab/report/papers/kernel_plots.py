"""The figures of the kernel paper, drawn from `ordlab.analysis.illustrations`."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Ellipse

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.report.engine import plots as parts
from ordlab.report.engine.style import INK, grade_colours

CLASS_MARKERS = "os^D"


def draw_neighbourhoods(canvas: Canvas, toy: dict[str, Array]) -> None:
    rows, ranks, widths = toy["toy_rows"], toy["toy_ranks"], toy["toy_widths"]
    grid = parts.panels(canvas, len(widths) - 1, sharex=True, sharey=True)
    low, high = rows.min(axis=0) - 0.4, rows.max(axis=0) + 0.4
    for task, axes in enumerate(grid):
        _scatter(axes, rows, ranks)
        x, y = (rows[ranks == task].mean(axis=0) + rows[ranks == task + 1].mean(axis=0)) / 2
        across, up = widths[task]
        axes.add_patch(Ellipse((x, y), 2 * across, 2 * up, facecolor="#1c253012", edgecolor=INK))
        axes.plot(x, y, "+", color=INK, markersize=9)
        axes.set_title(f"{_task_name(task, len(widths))}\nwidths {across:.2f} and {up:.2f}")
        axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xlabel="input 1", aspect=1)
    grid[0].set_ylabel("input 2")
    _legend(canvas, len(widths))


def draw_kernel_sum(canvas: Canvas, toy: dict[str, Array]) -> None:
    features, ranks = toy["sum_features"], toy["sum_ranks"]
    grid = canvas.subplot_mosaic("ab;cc", height_ratios=[1, 5.5])
    for task, axes in enumerate([grid["a"], grid["b"]]):
        # The space has one dimension. The small lift only keeps each class in sight.
        _scatter(axes, np.column_stack([features[:, task], ranks]), ranks)
        axes.set(
            title=f"K{task + 1}, learnt for {_task_name(task, 3)}",
            yticks=[],
            ylim=(-1.5, 3.5),
        )
        axes.spines["left"].set_visible(False)
    _scatter(grid["c"], features, ranks)
    grid["c"].set(title="K1 + K2", xlabel="feature of K1", ylabel="feature of K2")
    _legend(canvas, 3)


def _task_name(task: int, n_classes: int) -> str:
    classes = [f"C{label + 1}" for label in range(n_classes)]
    return f"D{task + 1}: {' '.join(classes[: task + 1])} | {' '.join(classes[task + 1 :])}"


def _scatter(axes: Axes, points: Floats, ranks: Ints) -> None:
    for rank, tint in enumerate(grade_colours(ranks.max() + 1)):
        x, y = points[ranks == rank].T
        axes.plot(x, y, CLASS_MARKERS[rank], color=tint, markersize=4.2, mec=INK, mew=0.25)


def _legend(canvas: Canvas, n_classes: int) -> None:
    tints = enumerate(grade_colours(n_classes))
    parts.legend(canvas, [parts.key(f"C{k + 1}", tint, CLASS_MARKERS[k]) for k, tint in tints])
