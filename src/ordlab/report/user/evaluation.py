"""How a saved model does on new rows."""

from functools import partial

import numpy as np

from ordlab.analysis.bootstrap import FEWEST_ROWS
from ordlab.analysis.evaluation import Evaluation
from ordlab.data.dataset import Dataset
from ordlab.messages import Message
from ordlab.metrics import METRICS, Metric
from ordlab.report.engine.formats import csv_text
from ordlab.report.engine.items import Figure, Item, Number, Row, Section, Table, p_cell, whole
from ordlab.report.engine.style import DOWN, GREY
from ordlab.report.engine.wording import count, shorten
from ordlab.report.user.evaluation_findings import between, findings, gain_interval
from ordlab.report.user.evaluation_plots import draw_drift, draw_reliability
from ordlab.report.user.plots import Score, draw_scores
from ordlab.report.user.shared import confusion_figure, matrix_rows, reading_table, warnings_section

FOLDER = "evaluation"

MOST_THRESHOLDS, MOST_COLUMNS = 12, 15

# A bin with fewer rows has a confidence interval too wide to be worth drawing.
FEWEST_IN_A_BIN = 5

# An evaluation also scores the prediction intervals.
MEASURES = METRICS | {
    "coverage": Metric(None, "Coverage", "share of prediction intervals that hold the true grade"),
    "width": Metric(None, "Width", "mean number of grades in a prediction interval"),
}


def sections(
    evaluation: Evaluation, data: Dataset, messages: list[Message], introduction: str
) -> list[Section]:
    answers = findings(evaluation, messages)
    units = "whole groups" if data.groups is not None else "the rows"
    introduction += (
        f" The grades of {data.target} run {' < '.join(data.grades)}. The confidence intervals "
        f"come from a bootstrap of {units}, and show how a score would vary from sample to sample."
    )
    introduction += "".join(f" {each.text}" for each in messages if each.kind == "unchecked")
    scores: list[Item] = [_overview(evaluation, data), _metrics(evaluation)]
    scores += [reading_table(data, FOLDER)] if data.notes else []
    return [
        warnings_section([*messages, *data.notes]),
        Section("How the model does", introduction, answers, scores),
        Section("Grade by grade", items=_grade_items(evaluation)),
        Section("Probabilities", items=[_reliability(evaluation), _bands(evaluation)]),
        Section("Drift", items=_drift(evaluation, data.labels)),
    ]


def summary_text(evaluation: Evaluation) -> str:
    summary = evaluation.summary.reset_index()
    return csv_text([summary.columns, *summary.itertuples(index=False)])


def _overview(evaluation: Evaluation, data: Dataset) -> Figure:
    own, always = (
        evaluation.summary.loc[evaluation.metric],
        f'always "{shorten(evaluation.baseline, 24)}"',
    )
    scores = [
        Score("the model", DOWN, *own[["mean", "low", "high"]]),
        Score(always, GREY, *own[["baseline", "baseline_low", "baseline_high"]]),
    ]
    title = f"Predicting {shorten(data.target)} for {count(len(data.ranks), 'row')}"
    draw = partial(draw_scores, title=title, scores=scores, metric=METRICS[evaluation.metric])
    source = "these rows" if evaluation.grade_drift is None else "the training rows"
    caption = f"The baseline gives every row the one grade that suits {source} best."
    return Figure("overview", "The model against the baseline", caption, draw, (9.0, 1.9))


def _metrics(evaluation: Evaluation) -> Table:
    rows: list[Row] = []
    for metric, score in evaluation.summary.iterrows():
        better = "" if metric == "coverage" else MEASURES[metric].better
        row: Row = {"Metric": MEASURES[metric].label, "Better": better}
        for group, value, ends in (
            ("Model", "mean", ""),
            ("Baseline", "baseline", "baseline_"),
            ("Gain", "gain", "gain_"),
        ):
            is_undefined = np.isnan(score[value]) and value == "mean"
            is_clear = value == "gain" and np.prod(gain_interval(evaluation, metric)) > 0
            remark = "undefined" if is_undefined else ""
            row[group, "value"] = Number(score[value], remark=remark, place=int(is_clear))
            row[group, "95% interval"] = between(score[f"{ends}low"], score[f"{ends}high"])
        rows.append(row | {"Meaning": f"The {MEASURES[metric].name}"})
    caption = (
        "A positive gain favours the model, and is bold if it is significant. "
        "The baseline's probabilities are the grades' shares, and a single grade has no "
        "correlation."
    )
    return Table(f"{FOLDER}/metrics", "All metrics", caption, rows)


def _per_grade(evaluation: Evaluation) -> Table:
    rows = []
    for grade, score in evaluation.grades.iterrows():
        row: Row = {
            "True grade": grade,
            "Rows": whole(score["rows"]),
            ("MAE", "value"): Number(score["mae"], style=".2f"),
            ("MAE", "95% interval"): between(score["low"], score["high"], ".2f"),
            "Recall": Number(score["recognised"], style=".0%"),
        }
        if "covered" in score:
            row["Coverage"] = Number(score["covered"], style=".0%")
        row["Share of all rows", "found"] = Number(score["share"], style=".1%")
        row["Share of all rows", "expected"] = Number(score["expected"], style=".1%")
        rows.append(row)
    caption = "The expected share is the mean probability that the model gave the grade."
    if evaluation.coverage:
        caption += " Prediction intervals reach their coverage over all rows, not for each grade."
    in_csv = {"Recall": "Recognised", "Coverage": "In its range"}
    return Table(f"{FOLDER}/per-grade", "Error for each true grade", caption, rows, in_csv=in_csv)


def _grade_items(evaluation: Evaluation) -> list[Item]:
    counts, grades = evaluation.confusion, list(evaluation.confusion.index)
    shares = counts.div(counts.sum(axis=1), axis=0).to_numpy()
    rows = matrix_rows(grades, counts.round(1).to_numpy(), "Predicted", ".7g")
    title, caption = "The confusion matrix as numbers", "Each cell counts rows, or their weight."
    return [
        confusion_figure(FOLDER, {"": shares}, grades, "rows"),
        _per_grade(evaluation),
        Table(f"{FOLDER}/confusion-counts", title, caption, rows, folded=True),
    ]


def _reliability(evaluation: Evaluation) -> Figure:
    thresholds = {
        grade: bands[bands["rows"] >= FEWEST_IN_A_BIN]
        for grade, bands in evaluation.reliability.groupby("above", sort=False)
    }
    thresholds = dict(list(thresholds.items())[:: -(-len(thresholds) // MOST_THRESHOLDS)])
    columns = min(len(thresholds), 3 if len(thresholds) in (5, 6, 9) else 4)
    return Figure(
        f"{FOLDER}/calibration",
        "Calibration",
        "For each threshold between grades, rows are binned by the probability that their grade "
        "lies above it. Calibrated probabilities put each point on the diagonal, within its 95% "
        f"confidence interval. Bins of fewer than {FEWEST_IN_A_BIN} rows are left out.",
        partial(draw_reliability, thresholds=thresholds, columns=columns),
        (1.0 + 2.2 * columns, 0.6 + 2.2 * -(-len(thresholds) // columns)),
    )


def _bands(evaluation: Evaluation) -> Table:
    rows: list[Row] = [
        {
            "Above": band.above,
            "Rows": whole(band.rows),
            "Mean probability": Number(band.forecast, style=".1%"),
            "Observed frequency": Number(band.observed, style=".1%"),
            "95% interval": between(band.low, band.high, ".1%"),
        }
        for band in evaluation.reliability.itertuples()
    ]
    title, caption = "The calibration as numbers", "The confidence intervals are Wilson's."
    in_csv = {"Observed frequency": "How often it was so"}
    return Table(f"{FOLDER}/calibration-bands", title, caption, rows, folded=True, in_csv=in_csv)


def _drift(evaluation: Evaluation, labels: dict[str, str]) -> list[Item]:
    drift, has_shares = evaluation.drift, evaluation.grade_drift is not None
    style = ".0%" if has_shares else ".4g"
    otherwise = "no" if min(evaluation.sizes) >= FEWEST_ROWS else "too few rows"
    rows: list[Row] = [
        {
            "Column": column.Index,
            **({"Label": labels[column.Index]} if column.Index in labels else {}),
            "What changed most": column.what,
            "In training": Number(column.before, style=style),
            "Now": Number(column.now, style=style),
            "p": p_cell(column.p, bold=False),
            "Drifted": "yes" if column.drifted else otherwise,
        }
        for column in drift.itertuples()
    ]
    least = "10 percentage points" if has_shares else "a quarter of a standard deviation"
    caption = (
        f"A column has drifted if the change is {least} or more and p, corrected for multiple "
        "testing, is below 0.05. Drift need not harm the scores, but is the first place to look."
    )
    table = Table(f"{FOLDER}/drift", "Every column", caption, rows, len(rows) > MOST_COLUMNS)
    if not has_shares:
        return [table]
    shown = drift.head(MOST_COLUMNS)
    figure = Figure(
        f"{FOLDER}/drift-shares",
        "The columns that changed most",
        "For each column, the share of its rows that moved most since training, as named on the "
        "right. Shares of values are among the rows that have one.",
        partial(draw_drift, drift=shown),
        (9.0, 1.1 + 0.28 * len(shown)),
    )
    return [figure, table]
