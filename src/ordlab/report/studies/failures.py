"""Fits that failed, each named with its error."""

from collections import defaultdict

import numpy as np

from ordlab.report.engine.items import Finding, Number, Row, Section, Table, whole
from ordlab.report.engine.wording import count, listing, shorten
from ordlab.report.studies.results import VARIANT_NAMES, Results
from ordlab.report.studies.study import Task

NAMED_IN_FINDINGS = 5

RULE = (
    "A method that fails on any split of a data set gets no mean there, and is ranked last on it. "
    "Averages over data sets leave that data set out, and say so."
)


def failures(results: Results) -> Section:
    tasks = results.study.tasks
    rows = [row for task in tasks for run in task.runs for row in _rows(results, task, *run)]
    findings = [
        Finding(
            f"{row['Method']} failed on {row['Data set']}, {row['Splits']}.",
            "failed",
            shorten(str(row["Error"]), 300),
        )
        for row in rows[:NAMED_IN_FINDINGS]
    ]
    if rest := rows[NAMED_IN_FINDINGS:]:
        methods = listing(dict.fromkeys(str(row["Method"]) for row in rest))
        statement = f"{count(len(rest), 'more error')} in the table of failures."
        findings.append(Finding(statement, "failed", f"They concern {methods}."))
    caption = (
        "Splits are numbered from 1. The MAE on the splits that did finish is given only here, "
        "since it cannot be compared with a mean over all of them."
    )
    return Section(
        "Failures", RULE, findings, [Table("provenance/failures", "Failed fits", caption, rows)]
    )


def _rows(results: Results, task: Task, method: str, variant: str) -> list[Row]:
    splits_by_error = defaultdict(list)
    for fit in task.runs[method, variant]:
        if fit.error is not None:
            splits_by_error[fit.error].append(str(fit.split + 1))
    result = results.get(task, method, "mae", variant)
    finished = result.values[~np.isnan(result.values)] if result else np.empty(0)
    refit = f" ({VARIANT_NAMES.get(variant, variant)})" if variant else ""
    return [
        {
            "Experiment": task.experiment,
            "Data set": task.label,
            "Method": results.label(method) + refit,
            "Splits": f"split{'s' * (len(splits) > 1)} {listing(splits)} of {len(task.splits)}",
            "Error": error,
            ("Finished splits", "number"): whole(len(finished)),
            ("Finished splits", "MAE"): Number(finished.mean()) if len(finished) else Number(),
        }
        for error, splits in splits_by_error.items()
    ]
