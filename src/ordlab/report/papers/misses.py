"""A sentence on each published error that nothing in the study reaches."""

from collections.abc import Iterator

import numpy as np

from ordlab.report.engine.items import Row, Table
from ordlab.report.engine.wording import change, count
from ordlab.report.papers import published
from ordlab.report.papers.judged import error_ratio, printed_for
from ordlab.report.papers.ledger import Entry
from ordlab.report.papers.lvq_tables import chosen_l_min
from ordlab.report.papers.verdicts import FAILED, INCONCLUSIVE, WORSE
from ordlab.report.studies.results import Result, Results

# The method whose distance from its own quoted error shows how hard our splits are.
CONTROL = "svorim"


def misses(results: Results, entries: list[Entry]) -> Table:
    rows: list[Row] = [
        {
            "Data set": entry.task.label,
            "Number": f"{results.label(entry.printed.method)}, {entry.metric}",
            "Table": entry.table,
            "Verdict": entry.verdict,
            "What we found": " ".join(_sentences(results, entry)),
        }
        for entry in entries
        if not entry.reached_by
    ]
    caption = "Each published error that neither the stated protocol nor a variant reaches."
    audited = any(entry.varied for entry in entries)
    return Table("misses", "The numbers that are not reached", caption, rows, folded=not audited)


def _sentences(results: Results, entry: Entry) -> Iterator[str]:
    yield _difference(entry)
    if entry.printed.variant:
        yield from _chosen_l_min(entry)
    elif entry.stated and entry.verdict == WORSE:
        yield from _in_context(results, entry, entry.stated)
    for variant, ours in entry.varied.items():
        verdict = entry.under[variant].verdict
        value = f"{ours.mean:.3f}, " if ours and verdict != FAILED else ""
        yield f'Under "{variant.name}": {value}{verdict}.'


def _difference(entry: Entry) -> str:
    ours, printed, margin = entry.stated, entry.printed, entry.judgement.margin
    if ours is None:
        return "On no split did the chosen L_min leave room to move it by one."
    if entry.verdict == FAILED:
        return f"The method failed on {ours.failures} of {count(len(ours.values), 'split')}."
    values = f"Ours is {ours.mean:.3f} against {printed.mean:.3f}"
    if entry.verdict == INCONCLUSIVE:
        splits = count(len(ours.values), "split")
        return f"{values}, but on {splits} the margin is {margin:.3f}, too wide to tell."
    factor = error_ratio(ours, printed)
    return f"{values}: an error {change(factor)}, where the margin is {margin:.3f}."


def _chosen_l_min(entry: Entry) -> Iterator[str]:
    """L_min + 1 is not comparable with the paper's unless both start from the same L_min."""
    fits = entry.task.fits[entry.printed.method]
    chosen = chosen_l_min(fits)
    theirs = int(published.by_dataset("lvq-datasets")[entry.task.dataset]["l_min"])
    if chosen:
        yield (
            f"The paper starts from L_min = {theirs}, which our search chose on {chosen[theirs]} "
            f"of {count(len(fits), 'split')}."
        )


def _in_context(results: Results, entry: Entry, ours: Result) -> Iterator[str]:
    """Whether single splits, or other methods on the same splits, do as well as the paper."""
    task, printed = entry.task, entry.printed
    sign = -1 if printed.metric == "accuracy" else 1
    as_good = int((sign * ours.values <= sign * printed.mean).sum())
    yield f"Of our {count(len(ours.values), 'split')}, {as_good} did as well as the paper's mean."
    others = {
        method: mean
        for method in task.fits
        if method != printed.method
        and not np.isnan(mean := results.of(task, method, printed.metric).mean)
    }
    if others:
        best = min(others, key=lambda method: sign * others[method])
        yield f"The best other method here, {results.label(best)}, has {others[best]:.3f}."
    control = results.get(task, CONTROL, printed.metric)
    if (
        control
        and control is not ours
        and not control.failures
        and (theirs := printed_for(control))
    ):
        yield (
            f"On the same splits, {results.label(CONTROL)}'s error is "
            f"{change(error_ratio(control, theirs))} than printed."
        )
