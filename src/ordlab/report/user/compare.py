"""Which method to trust on a user's own table."""

from functools import partial

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.data.diagnostics.findings import checks_not_made
from ordlab.data.periods import span
from ordlab.metrics import METRICS
from ordlab.report.engine.items import (
    Figure,
    Item,
    Number,
    Row,
    Section,
    Table,
    mark_best,
    p_cell,
    whole,
)
from ordlab.report.engine.style import colours
from ordlab.report.engine.wording import count, shorten
from ordlab.report.statistics import LEVEL
from ordlab.report.studies.results import result_cell
from ordlab.report.studies.study import Task
from ordlab.report.user.compare_findings import findings
from ordlab.report.user.comparison import BASELINE, Comparison
from ordlab.report.user.plots import Score, draw_scores
from ordlab.report.user.shared import confusion_figure, matrix_rows, reading_table

MOST_CONFUSION_PANELS = 12

GLOSSARY = (
    "Means over the splits, the best in bold. MAE is how many grades a prediction is off, and "
    "MMAE the same with every grade counting equally. Kappa is quadratically weighted. RPS, the "
    "ranked probability score, judges the probabilities. Errors and costs should be low, and "
    "the rest high. A correlation is undefined if a method predicts a single grade."
)


def compare(comparison: Comparison, title: str) -> Section:
    task = comparison.task
    introduction = (
        f"{task.label} has {count(len(task.data.once().ranks), 'row')} and "
        f"{count(task.data.inputs.shape[1], 'input column')}. The grades of {task.data.target} run "
        f"{' < '.join(task.data.grades)}. {_splits(task)}{_aim(comparison)}"
    )
    introduction = " ".join([introduction, *checks_not_made(task.data.once())])
    items: list[Item] = [_errors(comparison), _ranking(comparison)]
    if task.data.times is not None:
        items.append(_periods(comparison, task.data.times))
    items.append(_metrics(comparison))
    if comparison.finished:
        items += [_confusions(comparison), _per_grade(comparison), _confusion_table(comparison)]
    items += [_costs(comparison), reading_table(task.data, comparison.folder)]
    return Section(title, introduction, findings(comparison), items)


def _splits(task: Task) -> str:
    train, test = task.splits[0]
    grouped = ", with each group of rows on one side" if task.data.groups is not None else ""
    sizes = f"{len(train):,} rows for training and {len(test):,} for testing"
    if task.data.times is not None:
        return (
            f"Every method was tested on {count(len(task.splits), 'period')} after training on "
            f"the rows before each{grouped}; the latest has {sizes}."
        )
    splits = count(len(task.splits), "split")
    return f"Every method saw the same {splits}{grouped}; the first has {sizes}."


def _periods(comparison: Comparison, times: Floats) -> Table:
    task, name = comparison.task, comparison.metric.label
    rows = []
    for split, (train, test) in reversed(list(enumerate(task.splits))):
        row: Row = {
            "Period": span(times[test], task.data.times_are_dates),
            ("Rows", "before it"): whole(len(train)),
            ("Rows", "tested on"): whole(len(test)),
        }
        for method in comparison.finished:
            scores = comparison.results.of(task, method, comparison.loss.metric).values
            row[name, comparison.labels[method]] = Number(scores[split])
        learners = ((row, (name, comparison.labels[method])) for method in comparison.learners)
        mark_best(learners, highest=comparison.metric.sign > 0)
        rows.append(row)
    caption = "The best method in bold. The latest period is the best guide to what comes next."
    return Table(f"{comparison.folder}/periods", "Period by period", caption, rows)


def _aim(comparison: Comparison) -> str:
    aim, name = "", comparison.metric.name
    if comparison.loss.metric != "mae":
        aim = f" Methods are tuned for the {name}, decide by it and are ranked by it."
    data = comparison.task.data
    if data.lines is not None and len(np.unique(data.lines)) < len(data.lines):
        aim += " These rows are the file's, repeated by their counts."
    if data.weights is not None:
        aim += " Training and every score are weighted."
    return aim


def _costs(comparison: Comparison) -> Table:
    grades, costs = comparison.task.data.grades, comparison.loss.costs
    rows = [] if costs is None else matrix_rows(grades, costs, "Cost of predicting", "g")
    caption = "As they were read. Each row gets the grade with the least expected cost."
    return Table(f"{comparison.folder}/costs", "The costs", caption, rows)


def _errors(comparison: Comparison) -> Figure:
    task = comparison.task
    basis = (
        "the spread between splits or between held-out rows, whichever is wider, and allow for "
        "the overlap of the splits"
    )
    if task.data.times is not None:
        basis = "how much the periods differ, widened for the training rows that they share"
    if len(task.splits) == 1:
        basis = "the test rows of the one split, or their groups"
    scores, tints = [], colours(comparison.methods)
    for method, label in comparison.labels.items():
        test = comparison.test(method)
        name = label if method in comparison.finished else f"{label} (failed)"
        scores.append(Score(name, tints[method], test.mean, *test.interval))
    headline = f"Predicting {shorten(task.data.target)} in {shorten(task.label)}"
    baseline = f"always {comparison.baseline}", comparison.test(BASELINE).mean
    draw = partial(
        draw_scores, title=headline, scores=scores, metric=comparison.metric, baseline=baseline
    )
    size = (9.0, 1.3 + 0.32 * len(comparison.methods))
    caption = f"The confidence intervals come from {basis}."
    title = f"{comparison.metric.label} on held-out rows"
    return Figure(f"{comparison.folder}/errors", title, caption, draw, size)


def _ranking(comparison: Comparison) -> Table:
    tests, rows = comparison.against_best, []
    name = comparison.metric.label
    for method in comparison.methods:
        row: Row = {"Method": comparison.labels[method]}
        if method in comparison.finished:
            error = comparison.test(method)
            row[name] = Number(error.mean, error.margin)
            row["Seconds a fit"] = Number(comparison.seconds(method), style=".2f")
        else:
            row[name] = result_cell(comparison.results.of(comparison.task, method))
        if (test := tests.get(method)) and not np.isnan(test.mean):
            row["Against the best", "difference"] = Number(test.mean, test.margin, "+.3f")
            row["Against the best", "p"] = p_cell(test.p)
            answer = "untested" if np.isnan(test.p) else "yes" if test.p < LEVEL else "no"
            row["Against the best", "significant"] = answer
        rows.append(row)
    mark_best(((row, name) for row in rows), highest=comparison.metric.sign > 0)
    caption = (
        "Each ± gives a 95% confidence interval. Differences are paired, so they are more precise "
        "than the intervals of two errors suggest, and p has Holm's correction for all the "
        "comparisons that another winner would have led to. The time of a fit includes its "
        "hyperparameter search."
    )
    return Table(f"{comparison.folder}/ranking", "Ranking", caption, rows)


def _metrics(comparison: Comparison) -> Table:
    only_if_asked = {"mze", "amae", "max_mae", "cost"} - {comparison.loss.metric}
    rows: dict[str, Row] = {m: {"Method": comparison.labels[m]} for m in comparison.finished}
    for name, metric in METRICS.items():
        if name not in only_if_asked:
            for method, row in rows.items():
                row[metric.label] = result_cell(
                    comparison.results.get(comparison.task, method, name)
                )
            mark_best(((row, metric.label) for row in rows.values()), highest=metric.sign > 0)
    caption = f"{GLOSSARY} Each ± is a standard deviation."
    return Table(f"{comparison.folder}/metrics", "All metrics", caption, list(rows.values()))


def _confusions(comparison: Comparison) -> Figure:
    methods = (comparison.learners or comparison.finished)[:MOST_CONFUSION_PANELS]
    shares = {comparison.labels[method]: comparison.confusion(method) for method in methods}
    return confusion_figure(comparison.folder, shares, comparison.task.data.grades, "held-out rows")


def _per_grade(comparison: Comparison) -> Table:
    data = comparison.task.data.once()
    errors = {method: comparison.grade_errors(method) for method in comparison.finished}
    rows = []
    for rank, grade in enumerate(data.grades):
        row: Row = {"Grade": grade, "Rows": whole((data.ranks == rank).sum())}
        for method, error in errors.items():
            row["MAE", comparison.labels[method]] = Number(error[rank], style=".2f")
        mark_best((row, ("MAE", comparison.labels[method])) for method in comparison.learners)
        rows.append(row)
    caption = "Over all splits, the best method in bold. A blank grade was never held out."
    return Table(f"{comparison.folder}/per-grade", "Error for each true grade", caption, rows)


def _confusion_table(comparison: Comparison) -> Table:
    grades = comparison.task.data.grades
    rows: list[Row] = [
        {"Method": comparison.labels[method], **row}
        for method in comparison.finished
        for row in matrix_rows(grades, 100 * comparison.confusion(method), "Predicted (%)", ".1f")
    ]
    caption = "Per cent of the held-out rows of each true grade."
    title = "The confusion matrices as numbers"
    return Table(f"{comparison.folder}/confusion-shares", title, caption, rows, folded=True)
