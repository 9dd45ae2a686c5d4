"""The answers that open the evaluation of a saved model, on its page and on the terminal."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ordlab.analysis.bootstrap import FEWEST_ROWS
from ordlab.analysis.evaluation import Evaluation
from ordlab.analysis.precision import bonferroni_stretch
from ordlab.data.diagnostics.findings import is_dependence, is_optimistic
from ordlab.messages import Message, option
from ordlab.metrics import METRICS
from ordlab.report.engine.items import Finding
from ordlab.report.engine.wording import count, listing, three_decimals
from ordlab.report.statistics import FEWEST_PAIRS
from ordlab.report.user.shared import hardest_grade

MOST_NAMED = 4

# Smaller miscalibration is of no consequence, even if it is significant. The shift is in grades,
# and the overconfidence a share of the RPS.
LEAST_SHIFT = 0.1
LEAST_OVERCONFIDENCE = 0.1

# Prediction intervals are calibrated on a sample, so their coverage is itself off by a little.
# They hold if they are shown to miss less than half as often again as they should, and fail if they
# clearly miss more, by a fifth at least. A nominal coverage below 90% gets the allowance of 90%.
HOLD_WITHIN, FAIL_BEYOND = 0.5, 0.2

# Coverage is not guaranteed for each grade, but one that falls this far short is worth naming.
FAR_SHORT = 0.2


def findings(evaluation: Evaluation, messages: list[Message]) -> list[Finding]:
    """`messages` are the warnings about the rows, some of which put an answer in doubt."""
    good = ("yes", "no fault found") if any(map(is_optimistic, messages)) else ()
    # Related rows make chance look like a fault, as well as like a success.
    bad = ("no", "caution") if any(map(is_dependence, messages)) else ()
    return [
        _error(evaluation),
        _doubted(_baseline(evaluation), good),
        *_hardest_grade(evaluation),
        _doubted(_calibration(evaluation), good + bad),
        _doubted(_coverage(evaluation), good + bad),
        _doubted(_drift(evaluation), bad),
    ]


def _doubted(finding: Finding, statuses: tuple[str, ...]) -> Finding:
    if finding.status not in statuses:
        return finding
    return replace(finding, status="in doubt", evidence=f"{finding.evidence} But see the warnings.")


def gain_interval(evaluation: Evaluation, metric: str) -> tuple[float, float]:
    """The interval by which the gain over the baseline is tested, or NaN for too few rows."""
    score = evaluation.summary.loc[metric]
    if evaluation.sizes[1] < FEWEST_PAIRS:
        return np.nan, np.nan
    return score["gain_low"], score["gain_high"]


def _quoted(evaluation: Evaluation, low: float, high: float, style: str = ".3f") -> str:
    if evaluation.sizes[1] < FEWEST_PAIRS:
        return "too few rows for a confidence interval"
    return f"95% confidence interval {between(low, high, style)}"


def between(low: float, high: float, style: str = ".3f") -> str:
    return "" if np.isnan(low) else f"{low:{style}} to {high:{style}}"


def _error(evaluation: Evaluation) -> Finding:
    summary, counts = evaluation.summary, evaluation.confusion.to_numpy()
    mae, own = summary.loc["mae"], summary.loc[evaluation.metric]
    near = np.triu(np.tril(counts, 1), -1).sum() / counts.sum()
    evidence = (
        f"It gets {summary.loc['accuracy', 'mean']:.0%} of the rows exactly right, and {near:.0%} "
        f"within one grade. The MAE is {mae['mean']:.2f} "
        f"({_quoted(evaluation, mae['low'], mae['high'], '.2f')})."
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


def _baseline(evaluation: Evaluation) -> Finding:
    own = evaluation.summary.loc[evaluation.metric]
    question = f'Does it beat always predicting "{evaluation.baseline}"?'
    if np.isnan(own["gain"]):
        return Finding(
            question, "untested", f"The {METRICS[evaluation.metric].name} is undefined here."
        )
    low, high = gain_interval(evaluation, evaluation.metric)
    status = (
        "untested" if np.isnan(low) else "yes" if low > 0 else "not clearly" if high > 0 else "no"
    )
    evidence = (
        f"Its {METRICS[evaluation.metric].name} is {own['mean']:.3f} against "
        f"{own['baseline']:.3f}: a gain of {own['gain']:.3f} "
        f"({_quoted(evaluation, low, high)})."
    )
    return Finding(question, status, evidence)


def _hardest_grade(evaluation: Evaluation) -> list[Finding]:
    grades, rank = evaluation.grades, int(evaluation.grades["mae"].argmax())
    if not grades["mae"].iloc[rank]:
        return []
    margins = (grades["high"] - grades["low"]).to_numpy() / 2
    errors, n_rows = grades["mae"].to_numpy(), int(grades["rows"].iloc[rank])
    counts = evaluation.confusion.to_numpy()[rank]
    return [hardest_grade([*grades.index], errors, margins, n_rows, counts, "weakest")]


def _calibration(evaluation: Evaluation) -> Finding:
    shift, excess = (evaluation.calibration.loc[name] for name in ("shift", "overconfidence"))
    rps = evaluation.summary.loc["rps", "mean"]
    faults, size = [], evaluation.sizes[1]
    if _is_clear(shift, LEAST_SHIFT, size):
        faults.append(
            f"The true grades are {abs(shift['mean']):.2f} "
            f"{'higher' if shift['mean'] > 0 else 'lower'} on average than it expects."
        )
    implied = f"imply an error (RPS) of {rps - excess['mean']:.3f}, and reach {rps:.3f}."
    if _is_clear(excess, LEAST_OVERCONFIDENCE * rps, size):
        kind = "overconfident" if excess["mean"] > 0 else "underconfident"
        faults.append(f"The probabilities are {kind}: they {implied}")
    question = "Are its probabilities well calibrated?"
    if faults:
        return Finding(question, "no", " ".join(faults))
    if size < FEWEST_ROWS:
        return Finding(question, "untested", "There are too few independent rows to tell.")
    evidence = (
        f"The true grade minus the expected one is {shift['mean']:+.2f} on average (95% confidence "
        f"interval {between(shift['low'], shift['high'], '+.2f')}). The probabilities {implied}"
    )
    if abs(shift["mean"]) >= LEAST_SHIFT or abs(excess["mean"]) >= LEAST_OVERCONFIDENCE * rps:
        evidence += " That would matter, but could be chance on these rows."
    return Finding(question, "no fault found", evidence)


def _is_clear(fault: pd.Series, least: float, size: float) -> bool:
    """Either of the two faults makes the answer "no", so they share its chance of being wrong."""
    reach = bonferroni_stretch(2, size) * (fault[["low", "high"]] - fault["mean"])
    low, high = fault["mean"] + reach
    return bool(size >= FEWEST_PAIRS and low * high > 0 and abs(fault["mean"]) >= least)


def _coverage(evaluation: Evaluation) -> Finding:
    if evaluation.coverage is None:
        reason = (
            "This model has none: fit it again."
            if evaluation.grade_drift is None
            else "It was fitted to too few rows, or groups, for a coverage of 90%. Lower "
            f"{option('coverage')}."
        )
        return Finding("Do its prediction intervals hold the true grade?", "untested", reason)
    covered, width = evaluation.summary.loc["coverage"], evaluation.summary.loc["width", "mean"]
    nominal, size = evaluation.coverage, evaluation.sizes[1]
    low, high = covered["low"], covered["high"]
    misses = min(1 - nominal, 0.1)
    least = nominal - HOLD_WITHIN * misses
    if size < FEWEST_PAIRS:
        status = "untested"
    elif high < nominal and covered["mean"] < nominal - FAIL_BEYOND * misses:
        status = "no"
    else:
        status = "yes" if low >= least else "not clearly"
    evidence = (
        f"They hold it for {covered['mean']:.1%} of the rows "
        f"({_quoted(evaluation, low, high, '.1%')}), and span {width:.1f} of the "
        f"{len(evaluation.grades)} grades on average."
    )
    if status == "not clearly":
        evidence += f" It takes more rows to rule out a coverage below {100 * least:g}%."
    elif status == "yes" and low < nominal:
        evidence += f" That rules out a coverage below {100 * least:g}%."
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
    if min(evaluation.sizes) < FEWEST_ROWS:
        where = "This table has" if evaluation.sizes[1] < FEWEST_ROWS else "Training had"
        evidence = f"{where} too few independent rows for any but a gross change to show."
        return Finding("Drift since training could not be checked.", "untested", evidence)
    evidence = (
        "No share of a column's values moved by 10 percentage points and by more than chance."
    )
    if grades is None:
        evidence = "No column's mean moved clearly. This model keeps nothing else to compare."
    return Finding("No column has clearly drifted since training.", "no fault found", evidence)
