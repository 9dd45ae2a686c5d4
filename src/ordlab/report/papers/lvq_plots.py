"""The figures of the LVQ paper."""

from string import ascii_lowercase

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Ellipse
from matplotlib.ticker import MaxNLocator

from ordlab.core.arrays import Floats, Ints
from ordlab.metrics import METRICS
from ordlab.report.engine import plots as parts
from ordlab.report.engine.style import FAINT, INK, METHOD_COLOURS, MUTED, STRIPE, colours
from ordlab.report.engine.wording import shorten
from ordlab.report.papers.judged import printed_for
from ordlab.report.statistics import Estimate
from ordlab.report.studies.results import Results, task_names
from ordlab.report.studies.study import Task

# The example of the paper's Figure 1.
EXAMPLE_CLASSES, EXAMPLE_CLASS, EXAMPLE_L_MIN = 5, 2, 1
EXAMPLE_PROTOTYPES = np.array([(-0.14, 0.62), (0.17, 0.18), (-0.08, -0.6)])


def draw_correct_classes(canvas: Canvas) -> None:
    axes = canvas.subplots()
    for label in range(1, EXAMPLE_CLASSES + 1):
        loss = abs(label - EXAMPLE_CLASS)  # eq. 5
        face = "white" if loss <= EXAMPLE_L_MIN else INK  # eqs. 6 and 7
        axes.add_patch(Ellipse((label, 0), 0.86, 2.1, facecolor=STRIPE, edgecolor=FAINT))
        x, y = (EXAMPLE_PROTOTYPES * (-1) ** label).T
        axes.plot(label + x, y, "o", color=INK, markerfacecolor=face, markersize=11)
        axes.text(label, -1.2, f"class {label}\nrank loss {loss}", ha="center", va="top")
    axes.plot(EXAMPLE_CLASS - 0.15, -0.08, "s", color=MUTED, markersize=11)
    first, last = EXAMPLE_CLASS - EXAMPLE_L_MIN, EXAMPLE_CLASS + EXAMPLE_L_MIN
    for start, end, name in (
        (first, last, f"correct: rank loss ≤ L_min = {EXAMPLE_L_MIN}"),
        (last + 1, EXAMPLE_CLASSES, "incorrect: rank loss > L_min"),
    ):
        bracket = [start - 0.43, start - 0.43, end + 0.43, end + 0.43]
        axes.plot(bracket, [1.15, 1.28, 1.28, 1.15], color=INK, linewidth=0.9)
        axes.text((start + end) / 2, 1.38, name, ha="center", va="bottom")
    axes.set(xlim=(0.5, EXAMPLE_CLASSES + 0.5), ylim=(-1.8, 1.75))
    axes.set_axis_off()
    keys = [
        parts.key(f"training row of class {EXAMPLE_CLASS}", MUTED, markersize=9),
        parts.key("prototype of a correct class", INK, "o", markersize=9, markerfacecolor="white"),
        parts.key("prototype of an incorrect class", INK, "o", markersize=9),
    ]
    parts.legend(canvas, keys)


def draw_bars(
    canvas: Canvas, results: Results, tasks: list[Task], methods: list[str], metrics: list[str]
) -> None:
    """A panel for each metric, a group of bars for each task."""
    tints, names = colours(methods), [shorten(name, 22) for name in task_names(tasks)]
    room = parts.CHARACTERS_PER_INCH * canvas.get_figwidth() / len(metrics)
    lanes = (np.arange(len(methods)) - (len(methods) - 1) / 2) * 0.8 / len(methods)
    for index, axes in enumerate(parts.panels(canvas, len(metrics))):
        for method, lane in zip(methods, lanes, strict=True):
            for position, task in enumerate(tasks):
                if result := results.get(task, method, metrics[index]):
                    printed = cell.mean if (cell := printed_for(result)) else np.nan
                    ours, width = result.estimate, 0.74 / len(methods)
                    _draw_bar(axes, position + lane, width, tints[method], ours, printed)
        axes.set_xticks(range(len(tasks)), names)
        if max(map(len, names)) * len(names) > room:
            for label in axes.get_xticklabels():
                label.set(rotation=25, ha="right", rotation_mode="anchor")
        axes.set(ylabel=METRICS[metrics[index]].label, xlim=(-0.55, len(tasks) - 0.45))
        axes.set_ylim(bottom=0)
        axes.tick_params(axis="x", length=0)
        axes.grid(axis="y")
        if len(metrics) > 1:
            axes.set_title(f"({ascii_lowercase[index]}) {METRICS[metrics[index]].label}")
    published = parts.key("published mean", INK, "D", markerfacecolor="white", markersize=5)
    keys = [parts.key(shorten(results.label(m)), tints[m], markersize=8) for m in methods]
    parts.legend(canvas, [*keys, published], columns=7)


def _draw_bar(
    axes: Axes, x: float, width: float, tint: str, ours: Estimate, printed: float
) -> None:
    mean, sd = ours.mean, ours.sd
    if np.isnan(mean):
        foot = axes.get_xaxis_transform()
        axes.text(x, 0.02, "failed", rotation=90, ha="center", va="bottom", transform=foot)
    else:
        axes.bar(x, mean, width, color=tint)
        axes.plot([x, x], [mean - sd, mean + sd], "_-", color=INK, linewidth=0.9, markersize=4)
    axes.plot(x, printed, "D", color=INK, markerfacecolor="white", markersize=4.5, mew=0.8)


def draw_predictions(
    canvas: Canvas, truth: Ints, predictions: dict[str, Ints], labels: dict[str, str]
) -> None:
    order = np.argsort(truth, kind="stable")
    rows, classes = np.arange(1, len(truth) + 1), truth[order] + 1
    first, *others = parts.panels(canvas, len(predictions) + 1, sharey=True)
    first.plot(rows, classes, "o", color=MUTED, markersize=2.8)
    first.set(title="(a) true classes\n", ylabel="class")
    first.yaxis.set_major_locator(MaxNLocator(11, integer=True))
    for index, (axes, method) in enumerate(zip(others, predictions, strict=True), start=1):
        predicted = predictions[method][order] + 1
        axes.step(rows, classes, where="mid", color=MUTED, linewidth=0.7)
        axes.vlines(rows, classes, predicted, color=METHOD_COLOURS[method], linewidth=0.8)
        axes.plot(rows, predicted, "o", color=METHOD_COLOURS[method], markersize=2.8)
        errors = np.abs(predicted - classes)
        scores = f"MZE {(errors > 0).mean():.2f}, MAE {errors.mean():.2f}"
        axes.set_title(f"({ascii_lowercase[index]}) {labels[method]}\n{scores}")
    canvas.supxlabel("test rows, sorted by their true class", size=9)


def draw_curves(canvas: Canvas, curves: dict[str, Floats], labels: dict[str, str]) -> None:
    grid = parts.panels(canvas, len(curves), sharey=True)
    for letter, axes, (method, curve) in zip(ascii_lowercase, grid, curves.items(), strict=False):
        axes.plot(
            np.arange(1, len(curve) + 1), curve, ".-", color=METHOD_COLOURS[method], markersize=3
        )
        axes.set(title=f"({letter}) {labels[method]}", xlabel="epoch")
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True))
        axes.grid(axis="y")
    grid[0].set_ylabel("training MAE")
