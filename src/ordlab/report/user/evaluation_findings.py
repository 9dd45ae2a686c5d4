"""The answers that open the evaluation of a saved model, on its page and on the terminal."""

import numpy as np
import pandas as pd

from ordlab.analysis.evaluation import Evaluation
from ordlab.messages import option
from ordlab.metrics import METRICS
from ordlab.report.engine.items import Finding
from ordlab.report.engine.wording import count, listing, three_decimals
from ordlab.report.user.shared import hardest_grade

MOST_NAMED = 4

# Smaller miscalibration is of no consequence, even if it is significant. The shift is in grades,
# and the overconfidence a share of the RPS.
LEAST_SHIFT = 0.1
LEAST_OVERCONFIDENCE = 0.1

# Prediction intervals are calibrated on a sample, so their coverage is itself off by a little.
COVERAGE_SLACK = 0.02

# Coverage is not guaranteed for each grade, but one that falls this far short is worth naming.
FAR_SHORT = 0.2


def findings(evaluation: Evaluation, is_optimistic: bool) -> list[Finding]:
    return [
        _error(evaluation),
        _baseline(evaluation, is_optimistic),
        *_hardest_grade(evaluation),
        _calibration(evaluation),
        _coverage(evaluation),
        _drift(evaluation),
    ]


def between(low: float, high: float, style: str = ".3f") -> str:
    return "" if np.isnan(low) else f"{low:{style}} to {high:{style}}"


def _error(evaluation: Evaluation) -> Finding:
    summary, counts = evaluation.summary, evaluation.confusion.to_numpy()
    mae, own = summary.loc["mae"], summary.loc[evaluation.metric]
    near = np.triu(np.tril(counts, 1), -1).sum() / counts.sum()
    evidence = (
        f"The 95% confidence interval is {between(mae['low'], mae['high'], '.2f')}. It gets "
        f"{summary.loc['accuracy', 'mean']:.0%} of the rows exactly right, and {near:.0%} within "
        "one grade."
    )
    if mae["mean"] == 0:
        evidence = (
            "With no mistake to resample, the confidence intervals understate the uncertainty."
        )
    if evaluation.metric != "mae":
        evidence += (
            f" It was tuned for the {METRICS[evaluation.metric].name}, which is "
            f"{three_decimals(own['mean'])}."
        )
    return Finding(f"The model is off by {mae['mean']:.2f} grades on average.", "error", evidence)


def _baseline(evaluation: Evaluation, is_optimistic: bool) -> Finding:
    own = evaluation.summary.loc[evaluation.metric]
    question = f'Does it beat always predicting "{evaluation.baseline}"?'
    if np.isnan(own["gain"]):
        return Finding(
            question, "untested", f"The {METRICS[evaluation.metric].name} is undefined here."
        )
    status = "yes" if own["gain_low"] > 0 else "not clearly" if own["gain"] > 0 else "no"
    evidence = (
        f"Its {METRICS[evaluation.metric].name} is {own['mean']:.3f} against "
        f"{own['baseline']:.3f}: a gain of {own['gain']:.3f} (95% confidence interval "
        f"{between(own['gain_low'], own['gain_high'])})."
    )
    if is_optimistic and status == "yes":
        status, evidence = "in doubt", f"{evidence} But see the warnings."
    return Finding(question, status, evidence)


def _hardest_grade(evaluation: Evaluation) -> list[Finding]:
    grades, rank = evaluation.grades, int(evaluation.grades["mae"].argmax())
    (n_rows, mae), counts = (
        grades[["rows", "mae"]].iloc[rank],
        evaluation.confusion.to_numpy()[rank],
    )
    return (
        [hardest_grade([*grades.index], rank, int(n_rows), mae, counts, "weakest")] if mae else []
    )


def _calibration(evaluation: Evaluation) -> Finding:
    shift, excess = (evaluation.calibration.loc[name] for name in ("shift", "overconfidence"))
    rps = evaluation.summary.loc["rps", "mean"]
    faults = []
    if _is_clear(shift, LEAST_SHIFT):
        faults.append(
            f"The true grades are {abs(shift['mean']):.2f} "
            f"{'higher' if shift['mean'] > 0 else 'lower'} on average than it expects."
        )
    implied = f"imply an error (RPS) of {rps - excess['mean']:.3f}, and reach {rps:.3f}."
    if _is_clear(excess, LEAST_OVERCONFIDENCE * rps):
        kind = "overconfident" if excess["mean"] > 0 else "underconfident"
        faults.append(f"The probabilities are {kind}: they {implied}")
    question = "Are its probabilities well calibrated?"
    if faults:
        return Finding(question, "no", " ".join(faults))
    evidence = (
        f"The true grade minus the expected one is {shift['mean']:+.2f} on average (95% confidence "
        f"interval {between(shift['low'], shift['high'], '+.2f')}). The probabilities {implied}"
    )
    return Finding(question, "no fault found", evidence)


def _is_clear(fault: pd.Series, least: float) -> bool:
    return bool(fault["low"] * fault["high"] > 0 and abs(fault["mean"]) >= least)


def _coverage(evaluation: Evaluation) -> Finding:
    if evaluation.coverage is None:
        reason = (
            "This model has none: fit it again."
            if evaluation.grade_drift is None
            else f"It was fitted to too few rows for a coverage of 90%. Lower {option('coverage')}."
        )
        return Finding("Do its prediction intervals hold the true grade?", "untested", reason)
    covered, width = evaluation.summary.loc["coverage"], evaluation.summary.loc["width", "mean"]
    nominal = evaluation.coverage
    status = "yes" if covered["mean"] >= nominal - COVERAGE_SLACK else "not clearly"
    if status != "yes" and covered["high"] < nominal:
        status = "no"
    evidence = (
        f"They hold it for {covered['mean']:.1%} of the rows (95% confidence interval "
        f"{between(covered['low'], covered['high'], '.1%')}), and span {width:.1f} of the "
        f"{len(evaluation.grades)} grades on average."
    )
    judged = evaluation.grades.loc[evaluation.grades["rows"] >= 5, "covered"]
    if judged.min() < nominal - FAR_SHORT:
        evidence += f' Of the rows of grade "{judged.idxmin()}" they hold only {judged.min():.0%}.'
    question = f"Do its prediction intervals hold the true grade {100 * nominal:g}% of the time?"
    return Finding(question, status, evidence)


def _drift(evaluation: Evaluation) -> Finding:
    drift, grades = evaluation.drift, evaluation.grade_drift
    drifted = drift[drift["drifted"]]
    style = ".4g" if grades is None else ".0%"
    sentences = [
        f"{name}: the {'' if grades is None else 'share that is '}{row['what']} went from "
        f"{row['before']:{style}} to {row['now']:{style}}."
        for name, row in drifted.head(MOST_NAMED).iterrows()
    ]
    names = list(drifted.index[:MOST_NAMED])
    if len(drifted) > MOST_NAMED:
        names.append(count(len(drifted) - MOST_NAMED, "more column"))
    if grades is not None and grades["drifted"]:
        names.append("the grades")
        sentences.append(
            f"The share of grades {grades['what']} went from {grades['before']:.0%} to "
            f"{grades['now']:.0%}."
        )
    if names:
        sentences.append("Check for a change of unit or of coding; if there is none, fit again.")
        return Finding(f"Drifted since training: {listing(names)}.", "caution", " ".join(sentences))
    evidence = (
        "No share of a column's values moved by 10 percentage points and by more than chance."
    )
    if grades is None:
        evidence = "No column's mean moved clearly. This model keeps nothing else to compare."
    return Finding("No column has clearly drifted since training.", "no fault found", evidence)
