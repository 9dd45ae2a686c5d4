"""The tables of the kernel paper, with our figures beside its own."""

from dataclasses import replace

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.report.engine.items import REUSED, Number, Row, Table, mark_best, whole
from ordlab.report.engine.wording import listing
from ordlab.report.papers import published
from ordlab.report.papers.judged import our_cell, printed_cell
from ordlab.report.papers.layout import method_names
from ordlab.report.papers.verdicts import judge_exact, judge_single_run
from ordlab.report.statistics import Estimate
from ordlab.report.studies.results import Results, task_names
from ordlab.report.studies.score_tables import mark_significant
from ordlab.report.studies.study import Task

MEASURES = ("F1", "F3", "L1", "N1")
MEASURE_ROUNDING = 0.005
RIGHT_ANGLE = 90
ERROR_COLUMNS = {"accuracy": "Accuracy (%)", "mae": "MAE"}

SINGLE_RUN = (
    "The paper gives one value and no spread, so it is taken as a single split. The margin is the "
    "prediction interval of one split from ours, or 2% of the whole scale if that is more. A value "
    "within it is reproduced, or inconclusive if the margin exceeds both a third of the published "
    "value and 5% of the scale."
)


def decompositions() -> Table:
    n_classes = 4
    rows: list[Row] = [
        {
            "Task": f"D{threshold}",
            **{
                f"C{label}": Number(1 if label <= threshold else -1, style="+.0f")
                for label in range(1, n_classes + 1)
            },
        }
        for threshold in range(1, n_classes)
    ]
    caption = "Task Dk sets the lowest k classes against the rest. A last task keeps all classes."
    return Table("kernel/table-1", "Table 1. Decompositions of four classes", caption, rows)


def characteristics(tasks: list[Task]) -> Table:
    rows, differing = [], []
    for task, label in zip(tasks, task_names(tasks), strict=True):
        printed = published.by_dataset("kernel-datasets").get(task.dataset, {})
        counts = np.bincount(task.data.once().ranks, minlength=len(task.data.grades))
        row: Row = {"Data set": label}
        for name, key, size in (
            ("N", "rows", counts.sum()),
            ("d", "dimension", task.dimension),
            ("K", "classes", len(counts)),
        ):
            row[name, "published"] = whole(printed.get(key, np.nan), printed=True)
            row[name, "ours"] = whole(size)
            if printed and size != printed[key]:
                differing.append(f"{task.label} ({name})")
        row["Class sizes", "published"] = printed.get("class_counts", "")
        row["Class sizes", "ours"] = " ".join(map(str, counts))
        rows.append(row)
    caption = "N rows, d encoded inputs and K classes. We use every row of each file."
    caption += f" Ours differ for {listing(differing)}." if differing else ""
    return Table("kernel/table-2", "Table 2. The data sets", caption, rows)


def errors(results: Results, tasks: list[Task], added: list[str]) -> Table:
    """A row for each of the paper's methods, and for each of the `added` ones."""
    names = method_names(results, {m: m.upper() for m in published.OWN_METHODS["kernel"]}, added)
    rows: list[Row] = []
    tasks = _in_order_of("kernel-errors", tasks)
    for task, label in zip(tasks, task_names(tasks), strict=True):
        block: dict[str, Row] = {}
        for method, method_name in names.items():
            in_paper = published.printed("kernel", task.dataset, method, "mae")
            if not (in_paper or method in task.fits):
                continue
            row: Row = {"Data set": label, "Method": method_name + REUSED * task.reuses(method)}
            for metric, name in ERROR_COLUMNS.items():
                printed = published.printed("kernel", task.dataset, method, metric)
                cells = printed_cell(printed), our_cell(results.get(task, method, metric))
                for source, cell in zip(("published", "ours"), cells, strict=True):
                    row[name, source] = _in_percent(cell) if metric == "accuracy" else cell
            block[method] = row
        for header in next(iter(block.values()), {}):
            slots = ((row, header) for row in block.values())
            mark_best(slots, 2, highest=header[0] == ERROR_COLUMNS["accuracy"])
        for metric, name in ERROR_COLUMNS.items():
            mark_significant(results, task, metric, {m: (block[m], (name, "ours")) for m in block})
        rows += block.values()
    caption = (
        "Mean and standard deviation over the splits. In each column the best for a data set is "
        "bold, and the second in italics."
    )
    return Table("kernel/table-3", "Table 3. Accuracy and MAE", caption, rows)


def _in_percent(cell: Number) -> Number:
    return replace(cell, value=100 * cell.value, spread=100 * cell.spread, style=".2f")


def _in_order_of(sheet: str, tasks: list[Task]) -> list[Task]:
    """The tasks as the sheet lists them, and then those that the paper does not have."""
    by_name = {task.dataset: task for task in tasks}
    listed = [by_name[name] for name in published.by_dataset(sheet) if name in by_name]
    return listed + [t for t in tasks if t.dataset not in published.by_dataset("kernel-datasets")]


def learnt(task: Task, part: str) -> Floats | None:
    """MSOKL's "kernel_weights" or "kernel_widths" on each split, unless it lacks any."""
    values = [fit.details.get(part) for fit in task.fits.get("msokl", [])]
    return None if not values or any(value is None for value in values) else np.array(values)


def _beside_single_run(values: Floats, printed: float, scale: float, style: str) -> Number:
    ours = Estimate.of(values)
    if np.isnan(printed):
        return Number(ours.mean, ours.sd, style)
    judgement = judge_single_run(ours, printed, scale)
    remark = "" if np.isnan(judgement.margin) else f"margin {judgement.margin:{style}}"
    return Number(ours.mean, ours.sd, style, remark, judgement.verdict)


def weights(tasks: list[Task]) -> Table:
    rows: list[Row] = []
    for task in _in_order_of("kernel-weights", tasks):
        if (ours := learnt(task, "kernel_weights")) is None:
            continue
        sheet = published.by_dataset("kernel-weights").get(task.dataset)
        printed = [*map(float, sheet["weights"].split())] if sheet else [np.nan] * ours.shape[1]
        if ours.shape[1] != len(printed):
            continue
        theirs: Row = {"Data set": task.label, "Source": "published"}
        mine: Row = {"Data set": task.label, "Source": "ours"}
        names = [*(f"δ{threshold}" for threshold in range(1, len(printed))), "δO"]
        for name, weight, values in zip(names, printed, ours.T, strict=True):
            theirs[name] = Number(weight, style=".4f", printed=True)
            mine[name] = _beside_single_run(values, weight, 1, ".4f")
        rows += [theirs, mine] if sheet else [mine]
    caption = (
        "The weight of the kernel of each task Dk, and δO for the original labels. Ours are "
        f"MSOKL's mean and standard deviation over the splits. {SINGLE_RUN}"
    )
    return Table("kernel/table-4", "Table 4. Weights of the combined kernel", caption, rows)


def complexity(tasks: list[Task]) -> Table:
    sheet = {(row["dataset"], row["step"]): row for row in published.records("kernel-complexity")}
    rows = []
    for task in sorted(tasks, key=lambda task: task.dataset):
        ours = learnt(task, "kernel_weights")
        for threshold, measures in enumerate(task.complexity or []):
            printed = sheet.get((task.dataset, threshold + 1), {})
            row: Row = {"Data set": task.label, "Task": f"D{threshold + 1}"}
            weight = printed.get("weight", np.nan)
            row["δ", "published"] = Number(weight, style=".4f", printed=True)
            if ours is not None:
                row["δ", "ours"] = _beside_single_run(ours[:, threshold], weight, 1, ".4f")
            for name in MEASURES:
                value = printed.get(name, np.nan)
                row[name, "published"] = Number(value, style=".2f", printed=True)
                verdict = judge_exact(measures[name], value, MEASURE_ROUNDING).verdict
                row[name, "ours"] = Number(
                    measures[name], style=".2f", verdict=verdict if printed else ""
                )
            rows.append(row)
    caption = (
        "Ho and Basu's measures on the whole encoded data set. A task is easy if Fisher's ratio F1 "
        "and the feature efficiency F3 are high, and the linear error L1 and the boundary share N1 "
        "low. A measure is reproduced within 2% and rounding. The paper states neither its "
        "scaling nor its linear classifier. We scale to [0, 1] and use an SVM with C = 0.05, a "
        "reading chosen because it comes close to this table."
    )
    return Table("kernel/table-5", "Table 5. Complexity of the binary tasks", caption, rows)


def mean_angles(widths: Floats) -> Floats:
    """For each split and binary task, the mean angle in degrees to the other tasks' widths."""
    units = widths[:, :-1] / np.linalg.norm(widths[:, :-1], axis=2, keepdims=True)
    degrees = np.degrees(np.arccos((units @ units.transpose(0, 2, 1)).clip(-1, 1)))
    others = ~np.eye(units.shape[1], dtype=bool)
    return np.asarray((degrees * others).sum(axis=2) / others.sum(axis=1))


def angles(tasks: list[Task]) -> Table:
    sheet = {(r["dataset"], r["step"]): r["degrees"] for r in published.records("kernel-angles")}
    rows: list[Row] = []
    for task in tasks:
        if (task.dataset, 1) not in sheet or (widths := learnt(task, "kernel_widths")) is None:
            continue
        theirs: Row = {"Data set": task.label, "Source": "published"}
        mine: Row = {"Data set": task.label, "Source": "ours"}
        for threshold, values in enumerate(mean_angles(widths).T, start=1):
            printed = sheet.get((task.dataset, threshold), np.nan)
            theirs[f"D{threshold}"] = whole(printed, printed=True)
            mine[f"D{threshold}"] = _beside_single_run(values, printed, RIGHT_ANGLE, ".1f")
        rows += [theirs, mine]
    caption = (
        "The mean angle, in degrees, between one task's vector of widths and those of the other "
        f"binary tasks. A large angle means that the task relies on other inputs. {SINGLE_RUN}"
    )
    return Table("kernel/angles", "Section 4.2. Angles between width vectors", caption, rows)
