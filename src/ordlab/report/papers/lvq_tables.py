"""The tables of the LVQ paper, with our figures beside its own."""

from collections import Counter

import numpy as np

from ordlab.metrics import METRICS
from ordlab.report.engine.items import (
    REUSED,
    Number,
    Row,
    Table,
    mark_best,
    mark_best_in_row,
    whole,
)
from ordlab.report.engine.wording import listing
from ordlab.report.papers import published
from ordlab.report.papers.gains import REAL_WORLD, gains
from ordlab.report.papers.judged import our_cell, printed_cell
from ordlab.report.papers.layout import method_names
from ordlab.report.studies.results import VARIANT_NAMES, Results, swept, task_names
from ordlab.report.studies.study import Fit, Task

NOMINAL_OF = {"omlvq": "mlvq", "ogmlvq": "gmlvq"}

# The paper's columns, in its order and under its names.
COLUMNS = {
    "kdlor": "KDLOR",
    "svorim": "SVOR-IMC",
    "svorex": "SVOR-EXC",
    "redsvm": "RED-SVM",
    "weightedlogitboost": "Weighted LogitBoost",
    "omlvq": "OMLVQ",
    "ogmlvq": "OGMLVQ",
}

READING = (
    "Mean and standard deviation over the splits. Quoted numbers are those that the paper took "
    'from others, and "s.e.?" marks a spread that looks like a standard error. Bold is the lowest, '
    "among the paper's numbers and separately among ours."
)


def benchmarks(tasks: list[Task]) -> list[Task]:
    return [task for task in tasks if task.dataset not in REAL_WORLD]


def real_world(tasks: list[Task]) -> list[Task]:
    return [task for task in tasks if task.dataset in REAL_WORLD]


def partitions(tasks: list[Task]) -> Table:
    rows, differing = [], []
    for task, label in zip(tasks, task_names(tasks), strict=True):
        printed = published.by_dataset("lvq-datasets").get(task.dataset, {})
        train, test = task.splits[0]
        sizes = {"dimension": task.dimension, "training": len(train), "testing": len(test)}
        row: Row = {"Data set": label}
        for name, size in sizes.items():
            row[name.capitalize(), "published"] = whole(printed.get(name, np.nan), printed=True)
            row[name.capitalize(), "ours"] = whole(size)
            if printed and size != printed[name]:
                differing.append(f"{task.label} ({name})")
        rows.append(row | {"Our splits": whole(len(task.splits))})
    caption = "We use every row of each file. Our dimension counts the inputs after encoding."
    caption += f" Ours differ for {listing(differing)}." if differing else ""
    return Table("lvq/table-1", "Table 1. Data sets and their partitions", caption, rows)


def benchmark_errors(
    results: Results, tasks: list[Task], added: list[str], number: int, metric: str
) -> Table:
    """The paper's columns, and one for each of the `added` methods."""
    rows, tasks = [], benchmarks(tasks)
    in_paper = {cell.method for cell in published.errors("lvq").values() if cell.table == number}
    for task, label in zip(tasks, task_names(tasks), strict=True):
        cells: Row = {}
        for method, name in method_names(results, COLUMNS, added).items():
            if printed := published.printed("lvq", task.dataset, method, metric):
                source = "quoted" if printed.quoted_from else "published"
                cells[name, source] = printed_cell(printed)
            if method in {*in_paper, *added} and (result := results.get(task, method, metric)):
                cells[name, "ours" + REUSED * task.reuses(method)] = our_cell(result)
        rows.append({"Data set": label, **mark_best_in_row(cells)})
    title = f"Table {number}. {METRICS[metric].label} on the benchmark data sets"
    return Table(f"lvq/table-{number}", title, READING, rows)


def real_world_errors(results: Results, tasks: list[Task], added: list[str]) -> Table:
    """The paper's rows, and one for each of the `added` methods."""
    rows = []
    for task in real_world(tasks):
        block = []
        for method, name in method_names(results, COLUMNS, added).items():
            if mae := published.printed("lvq", task.dataset, method, "mae"):
                source = "quoted" if mae.quoted_from else "the paper's own"
            elif method in added:
                source = "not in the paper"
            else:
                continue
            name += REUSED * task.reuses(method)
            row: Row = {"Data set": task.label, "Algorithm": name, "Source": source}
            for metric in ("mze", "mae", "mmae"):
                printed = published.printed("lvq", task.dataset, method, metric)
                row[METRICS[metric].label, "published"] = printed_cell(printed)
                row[METRICS[metric].label, "ours"] = our_cell(results.get(task, method, metric))
            block.append(row)
        for header in block[0]:
            mark_best((row, header) for row in block)
        rows += block
    return Table("lvq/table-4", "Table 4. Errors on cars and redwine", READING, rows)


def sensitivity(results: Results, tasks: list[Task], number: int, metric: str) -> Table:
    ordered = real_world(tasks) + (benchmarks(tasks) if metric == "mae" else [])
    rows = [
        _sensitivity_row(results, task, method, metric)
        for task in ordered
        for method in NOMINAL_OF
        if swept(task, method)
    ]
    return Table(
        f"lvq/table-{number}",
        f"Table {number}. {METRICS[metric].label} around the cross-validated L_min",
        "On each split the chosen settings are refitted with L_min one lower and one higher. Our "
        "L_min is the one chosen most often. L_min - 1 exists only on splits that chose more than "
        "0, so it may rest on fewer. Bold is the lowest in a row, separately for the paper's "
        "numbers and ours.",
        rows,
    )


def chosen_l_min(fits: list[Fit]) -> Counter[int]:
    return Counter(fit.details["l_min"] for fit in fits if "l_min" in fit.details)


def _sensitivity_row(results: Results, task: Task, method: str, metric: str) -> Row:
    cells: Row = {}
    for variant, name in VARIANT_NAMES.items():
        group = f"{METRICS[metric].label} ({name})"
        result = results.get(task, method, metric, variant)
        printed = published.printed("lvq", task.dataset, method, metric, variant)
        cells[group, "published"] = printed_cell(printed)
        cells[group, "ours"] = our_cell(result) if result else Number(remark="N/A")
    l_min, times = chosen_l_min(task.fits[method]).most_common(1)[0]
    printed_l_min = published.by_dataset("lvq-datasets").get(task.dataset, {}).get("l_min")
    return {
        "Data set": task.label,
        "K": whole(len(task.data.grades)),
        ("L_min", "published"): whole(float(printed_l_min or np.nan), printed=True),
        ("L_min", "ours"): Number(
            l_min, style=".0f", remark=f"{times} of {len(task.splits)} splits"
        ),
        "Algorithm": results.label(method),
        **mark_best_in_row(cells),
    }


def gains_table(results: Results) -> Table:
    rows: dict[tuple[str, str], Row] = {}
    for gain in gains(results):
        row = rows.setdefault((gain.group, gain.ordinal), {})
        row["Data sets"] = f"{gain.group} ({len(gain.pairs)} of {len(gain.datasets)})"
        row["Gain of"] = f"{results.label(gain.ordinal)} over {results.label(gain.nominal)}"
        name = f"{METRICS[gain.metric].label} (%)"
        row[name, "published"], row[name, "ours"] = whole(gain.percent, printed=True), gain.cell
    caption = (
        "By how much the ordinal learner lowers its nominal counterpart's error, averaged over "
        "the data sets, with its spread from split to split. Where one data set dominates the "
        "average, it is also given without that one. There is a verdict only where the study has "
        "all of them."
    )
    return Table("lvq/gains", "Section 4.1. Relative gains", caption, list(rows.values()))
