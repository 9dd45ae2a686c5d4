"""How a saved model does on new rows."""

from functools import partial

import numpy as np

from ordlab.analysis.decisions import NAMES
from ordlab.analysis.evaluation import HIGHER_IS_BETTER, Evaluation
from ordlab.data.dataset import Dataset
from ordlab.messages import Message
from ordlab.report.engine.formats import csv_text
from ordlab.report.engine.items import Figure, Item, Number, Row, Section, Table, p_cell, whole
from ordlab.report.engine.wording import count, shorten
from ordlab.report.studies.results import METRIC_NAMES
from ordlab.report.user.evaluation_findings import between, findings
from ordlab.report.user.evaluation_plots import draw_against_baseline, draw_drift, draw_reliability
from ordlab.report.user.plots import draw_confusions
from ordlab.report.user.warnings import warnings_section

FOLDER = "evaluation"

MOST_STEPS, MOST_COLUMNS = 12, 15

# A point for fewer rows than this would be all interval.
FEWEST_IN_A_BAND = 5

MEANINGS = {
    "cost": "The mean of your costs",
    "mae": "By how many grades a prediction is off",
    "mze": "The share of wrong grades",
    "accuracy": "The share of right grades",
    "mmae": "MAE with every grade counting equally",
    "qwk": "Agreement beyond chance, weighted quadratically",
    "spearman": "Rank correlation with the true grade",
    "kendall": "Rank correlation (tau-b)",
    "rps": "The error of the probabilities",
    "coverage": "The share of ranges that hold the true grade",
    "width": "The grades in a range",
}


def sections(
    evaluation: Evaluation, data: Dataset, warnings: list[Message], introduction: str
) -> list[Section]:
    answers = findings(evaluation, any(message.kind == "seen" for message in warnings))
    units = "whole groups" if data.groups is not None else "the rows"
    introduction += (
        f" The grades of {data.target} run {' < '.join(data.grades)}. Intervals come from "
        f"resampling {units}: they show how much a score owes to the luck of these rows."
    )
    scores: list[Item] = [_overview(evaluation, data), _metrics(evaluation)]
    grades: list[Item] = [_confusions(evaluation), _per_grade(evaluation), _counts(evaluation)]
    notes: list[Row] = [{"Note": str(note)} for note in data.notes]
    reading = Table(f"{FOLDER}/reading", "How the table was read", "", notes)
    return [
        warnings_section([*warnings, *data.notes]),
        Section("How the model does", introduction, answers, scores + [reading] * bool(notes)),
        Section("Grade by grade", items=grades),
        Section("Probabilities", items=[_reliability(evaluation), _bands(evaluation)]),
        Section("Drift", items=_drift(evaluation, data.labels)),
    ]


def summary_text(evaluation: Evaluation) -> str:
    summary = evaluation.summary.reset_index()
    return csv_text([summary.columns, *summary.itertuples(index=False)])


def metric_name(metric: str) -> str:
    return METRIC_NAMES.get(metric, metric.capitalize())


def _overview(evaluation: Evaluation, data: Dataset) -> Figure:
    better = "higher" if evaluation.metric in HIGHER_IS_BETTER else "lower"
    draw = partial(
        draw_against_baseline,
        title=f"Predicting {shorten(data.target)} for {count(len(data.ranks), 'row')}",
        scores=evaluation.summary.loc[evaluation.metric],
        names=["the model", f'always "{shorten(evaluation.baseline, 24)}"'],
        measure=f"{NAMES[evaluation.metric]}, with its 95% interval ({better} is better)",
    )
    source = "these rows" if evaluation.grade_drift is None else "the training rows"
    caption = f"The baseline gives every row the one grade that suits {source} best."
    return Figure("overview", "The model against the baseline", caption, draw, (9.0, 1.9))


def _metrics(evaluation: Evaluation) -> Table:
    rows: list[Row] = []
    for metric, score in evaluation.summary.iterrows():
        better = "higher" if metric in HIGHER_IS_BETTER else "lower"
        row: Row = {"Metric": metric_name(metric), "Better": "" if metric == "coverage" else better}
        for group, value, ends in (
            ("Model", "mean", ""),
            ("Baseline", "baseline", "baseline_"),
            ("Gain", "gain", "gain_"),
        ):
            is_undefined = np.isnan(score[value]) and value == "mean"
            is_clear = value == "gain" and score["gain_low"] * score["gain_high"] > 0
            remark = "undefined" if is_undefined else ""
            row[group, "value"] = Number(score[value], remark=remark, place=int(is_clear))
            row[group, "95% interval"] = between(score[f"{ends}low"], score[f"{ends}high"])
        rows.append(row | {"Meaning": MEANINGS[metric]})
    caption = (
        "A positive gain favours the model, and is bold if its interval leaves out zero. The "
        "baseline's probabilities are the grades' shares, and a single grade has no correlation."
    )
    return Table(f"{FOLDER}/metrics", "All metrics", caption, rows)


def _confusions(evaluation: Evaluation) -> Figure:
    counts, grades = evaluation.confusion, list(evaluation.confusion.index)
    shares = counts.div(counts.sum(axis=1), axis=0).to_numpy()
    side = min(2.6 + 0.25 * len(grades), 8)
    return Figure(
        f"{FOLDER}/confusions",
        "Confusions",
        "Per cent of the rows of each true grade. Each row adds to 100.",
        partial(draw_confusions, shares={"": shares}, grades=grades, columns=1),
        (side + 1, side),
    )


def _per_grade(evaluation: Evaluation) -> Table:
    rows = []
    for grade, score in evaluation.grades.iterrows():
        row: Row = {
            "True grade": grade,
            "Rows": whole(score["rows"]),
            ("MAE", "value"): Number(score["mae"], style=".2f"),
            ("MAE", "95% interval"): between(score["low"], score["high"], ".2f"),
            "Recognised": Number(score["recognised"], style=".0%"),
        }
        if "covered" in score:
            row["In its range"] = Number(score["covered"], style=".0%")
        row["Share of all rows", "found"] = Number(score["share"], style=".1%")
        row["Share of all rows", "expected"] = Number(score["expected"], style=".1%")
        rows.append(row)
    caption = "The expected share is the mean probability that the model gave the grade."
    if evaluation.coverage:
        caption += " Ranges keep their promise over all rows, and not for each grade."
    return Table(f"{FOLDER}/per-grade", "Error for each true grade", caption, rows)


def _counts(evaluation: Evaluation) -> Table:
    rows: list[Row] = [
        {
            "True grade": grade,
            **{("Predicted", name): Number(n, style=".7g") for name, n in counts.items()},
        }
        for grade, counts in evaluation.confusion.round(1).iterrows()
    ]
    caption = "Rows, or their weight."
    return Table(f"{FOLDER}/confusion-counts", "The confusions as numbers", caption, rows, True)


def _reliability(evaluation: Evaluation) -> Figure:
    steps = {
        grade: bands[bands["rows"] >= FEWEST_IN_A_BAND]
        for grade, bands in evaluation.reliability.groupby("above", sort=False)
    }
    steps = dict(list(steps.items())[:: -(-len(steps) // MOST_STEPS)])
    columns = min(len(steps), 3 if len(steps) in (5, 6, 9) else 4)
    return Figure(
        f"{FOLDER}/calibration",
        "Calibration",
        "For each step of the scale, rows are grouped by the probability that their grade lies "
        "above it. Honest probabilities put each point on the diagonal, give or take its 95% "
        f"interval. Groups of fewer than {FEWEST_IN_A_BAND} rows are left out.",
        partial(draw_reliability, steps=steps, columns=columns),
        (1.0 + 2.2 * columns, 0.6 + 2.2 * -(-len(steps) // columns)),
    )


def _bands(evaluation: Evaluation) -> Table:
    rows: list[Row] = [
        {
            "Above": band.above,
            "Rows": whole(band.rows),
            "Mean probability": Number(band.forecast, style=".1%"),
            "How often it was so": Number(band.observed, style=".1%"),
            "95% interval": between(band.low, band.high, ".1%"),
        }
        for band in evaluation.reliability.itertuples()
    ]
    title, caption = "The calibration as numbers", "The intervals are Wilson's."
    return Table(f"{FOLDER}/calibration-bands", title, caption, rows, folded=True)


def _drift(evaluation: Evaluation, labels: dict[str, str]) -> list[Item]:
    drift, has_shares = evaluation.drift, evaluation.grade_drift is not None
    style = ".0%" if has_shares else ".4g"
    rows: list[Row] = [
        {
            "Column": column.Index,
            **({"Label": labels[column.Index]} if column.Index in labels else {}),
            "What changed most": column.what,
            "In training": Number(column.before, style=style),
            "Now": Number(column.now, style=style),
            "p": p_cell(column.p, bold=False),
            "Drifted": "yes" if column.drifted else "no",
        }
        for column in drift.itertuples()
    ]
    least = "10 points" if has_shares else "a quarter of a standard deviation"
    caption = (
        f"A column has drifted if the change is {least} or more and p, which allows for all that "
        "was tested, is below 0.05. Drift need not harm the scores, but is the first place to look."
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
