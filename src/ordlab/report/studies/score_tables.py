"""Every method on every data set: a table for each metric, and tests within each data set."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

import numpy as np

from ordlab.metrics import METRICS
from ordlab.report.engine.items import Header, Number, Row, Table, mark_best, p_cell, whole
from ordlab.report.statistics import LEVEL, TTest, corrected_t_test, holm, rank_rows
from ordlab.report.studies.results import (
    Results,
    having,
    methods_of,
    result_cell,
    seconds_of,
    task_names,
)
from ordlab.report.studies.study import Task

T_TEST = (
    "with its 95% confidence interval, by the corrected resampled t-test, which allows for the "
    "overlap of the splits."
)
ALSO_CALLED = {
    "mmae": " MMAE is the macro-averaged MAE, also called AMAE. It is not the maximum MAE.",
    "max_mae": " It is the MAE of the grade that is predicted worst.",
    "qwk": " Kappa is quadratically weighted (QWK).",
}


def score_tables(results: Results, tasks: list[Task], folder: str) -> list[Table]:
    """The table of the metric that ranks, and folded below it those of the others and of time."""
    ranked_by = tasks[0].ranked_by
    others = [metric for metric in METRICS if metric not in (ranked_by, "amae")]
    tables = [
        _scores(results, tasks, metric, folder)
        for metric in (ranked_by, *others)
        if any(results.get(task, method, metric) for task in tasks for method in task.fits)
    ]
    return [*tables, _seconds(results, tasks, folder)]


def _scores(results: Results, tasks: list[Task], name: str, folder: str) -> Table:
    metric, methods = METRICS[name], methods_of(tasks)
    headers: dict[str, Header] = {m: (metric.label, results.heading(m, tasks)) for m in methods}
    rows: list[Row] = []
    for task, label in zip(tasks, task_names(tasks), strict=True):
        cells: Row = {headers[method]: _cell(results, task, method, name) for method in methods}
        mark_best(((cells, header) for header in cells), highest=metric.sign > 0)
        mark_significant(results, task, name, {m: (cells, headers[m]) for m in methods})
        rows.append({"Data set": label, "Splits": whole(len(task.splits)), **cells})
    best = "highest" if metric.sign > 0 else "lowest"
    caption = f"Mean and standard deviation over the splits. The {best} in each row is bold."
    caption += ALSO_CALLED.get(name, "")
    return Table(
        f"{folder}/{name}",
        f"{metric.label} of every method on every data set",
        caption,
        rows,
        folded=name != tasks[0].ranked_by,
        minor=("Splits",),
        footer=_mean_ranks(results, tasks, name, headers),
    )


def _cell(results: Results, task: Task, method: str, metric: str) -> Number:
    result = results.get(task, method, metric)
    return Number(remark="missing") if method in task.fits and not result else result_cell(result)


def _mean_ranks(
    results: Results, tasks: list[Task], metric: str, headers: dict[str, Header]
) -> list[Row]:
    """A row of mean ranks, if every method has been scored on each of several data sets."""
    distinct = len({task.dataset for task in tasks}) == len(tasks)
    scored = all(results.get(task, method, metric) for task in tasks for method in headers)
    if not (distinct and scored and len(tasks) > 1 and len(headers) > 1):
        return []
    ranks = rank_rows(-METRICS[metric].sign * results.means(tasks, headers, metric)).mean(axis=0)
    row: Row = {"Data set": "Mean rank"}
    row |= {
        header: Number(rank, style=".2f")
        for header, rank in zip(headers.values(), ranks, strict=True)
    }
    mark_best((row, header) for header in headers.values())
    return [row]


def _seconds(results: Results, tasks: list[Task], folder: str) -> Table:
    rows: list[Row] = []
    for task, label in zip(tasks, task_names(tasks), strict=True):
        cells: Row = {}
        for method in task.fits:
            time = seconds_of(task, method)
            cells["CPU seconds", results.heading(method, tasks)] = Number(time.mean, time.sd, ".2f")
        mark_best((cells, header) for header in cells)
        rows.append({"Data set": label, **cells})
    caption = (
        "Processor time for the search, the fit and the predictions of one split: the mean and "
        "standard deviation over the splits that finished. Time on a GPU is not counted."
    )
    return Table(f"{folder}/seconds", "CPU seconds of every fit", caption, rows, folded=True)


def mark_significant(
    results: Results, task: Task, metric: str, slots: dict[str, tuple[Row, Header]]
) -> None:
    """If the study asks for it, mark each method's cell that is significantly behind the best."""
    if not results.study.tabular.get("marks"):
        return
    means = {
        method: METRICS[metric].sign * result.mean
        for method in slots
        if (result := results.get(task, method, metric)) and not np.isnan(result.mean)
    }
    best = max(means, key=lambda method: means[method], default=None)
    for pair, (_, adjusted) in _all_pairs(results, task, list(means), metric).items():
        if best in pair and adjusted < LEVEL:
            row, header = slots[pair[pair[0] == best]]
            if isinstance(cell := row[header], Number):
                row[header] = replace(cell, is_marked=True)


def _t_test(results: Results, task: Task, first: str, second: str, metric: str = "mae") -> TTest:
    values = (results.of(task, method, metric).values for method in (first, second))
    return corrected_t_test(np.subtract(*values), task.test_to_train)


def _all_pairs(
    results: Results, task: Task, methods: Iterable[str], metric: str
) -> dict[tuple[str, str], tuple[TTest, float]]:
    """Each pair's test on one data set, and its p after Holm's correction for all the pairs."""
    tests = {pair: _t_test(results, task, *pair, metric) for pair in combinations(methods, 2)}
    adjusted = holm([test.p for test in tests.values()])
    return {pair: (tests[pair], p) for pair, p in zip(tests, adjusted, strict=True)}


def t_tests_of_all_pairs(results: Results, tasks: list[Task], folder: str) -> Table:
    metric = METRICS[tasks[0].ranked_by]
    rows: list[Row] = [
        {
            "Data set": name,
            "Method": results.heading(first, [task]),
            "Against": results.heading(second, [task]),
            f"Difference in {metric.label}": Number(test.mean, test.margin, "+.3f"),
            "p": p_cell(test.p, bold=False),
            "p after Holm": p_cell(adjusted),
        }
        for task, name in zip(tasks, task_names(tasks), strict=True)
        if len(task.splits) > 1
        for (first, second), (test, adjusted) in _all_pairs(
            results, task, task.fits, task.ranked_by
        ).items()
    ]
    caption = (
        f"The method's {metric.label} minus the other's, {T_TEST} Holm's correction is for all "
        "pairs on that data set; bold is below 0.05."
    )
    title = "Differences within each data set"
    return Table(f"{folder}/t-tests", title, caption, rows, folded=len(tasks) > 1)


def t_tests(
    results: Results, tasks: list[Task], pairs: list[tuple[str, str]], folder: str
) -> Table:
    """Of pairs that were chosen in advance, in MAE."""
    rows: list[Row] = []
    for task, name in zip(tasks, task_names(tasks), strict=True):
        row: Row = {}
        for first, second in pairs:
            if having([task], first, second):
                test = _t_test(results, task, first, second)
                group = f"{results.heading(first, tasks)} - {results.heading(second, tasks)}"
                remark = "failed" if np.isnan(test.mean) else ""
                row[group, "MAE"] = Number(test.mean, test.margin, "+.3f", remark)
                row[group, "p"] = p_cell(test.p)
        if row and len(task.splits) > 1:
            rows.append({"Data set": name, **row})
    caption = (
        f"The difference in MAE, {T_TEST} No p is corrected for multiple testing; bold is below "
        "0.05."
    )
    return Table(f"{folder}/t-tests", "Differences within each data set", caption, rows)
