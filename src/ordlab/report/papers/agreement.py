"""A verdict on each published error that the study has recomputed."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from string import ascii_lowercase

import numpy as np

from ordlab.metrics import METRICS
from ordlab.report.engine.items import Figure, Finding, Number, Row, Section, Table, whole
from ordlab.report.engine.wording import count, listing
from ordlab.report.papers.agreement_plots import Tile, agreement_size, draw_agreement
from ordlab.report.papers.judged import error_ratio, our_cell, printed_cell, protocol_note
from ordlab.report.papers.ledger import STATED, Entry
from ordlab.report.papers.misses import misses
from ordlab.report.papers.pages import NUMBERS
from ordlab.report.papers.published import PAPERS
from ordlab.report.papers.tally import tally_table
from ordlab.report.papers.verdicts import (
    BETTER,
    FAILED,
    INCONCLUSIVE,
    NOT_RUN,
    REPRODUCED,
    RULE,
    TOLERANCE,
    WORSE,
    tally,
)
from ordlab.report.studies.results import Results

TITLE = "Against the papers"

OPENINGS = {
    WORSE: "Worse on",
    BETTER: "Better on",
    INCONCLUSIVE: "The margin is too wide to tell on",
    FAILED: "Failed on",
    NOT_RUN: "No split had room to move L_min on",
}


def agreement(results: Results, entries: list[Entry]) -> Section:
    table = tally_table(results, entries)
    if not entries:
        return Section(TITLE, items=[table], page=NUMBERS)
    findings = [
        _finding(results, name, chosen)
        for paper, name in PAPERS.items()
        for quoted in (False, True)
        if (chosen := [e for e in entries if (e.paper, e.is_quoted) == (paper, quoted)])
    ]
    return Section(
        TITLE,
        RULE,
        [*findings, *_with_variants(entries)],
        [table, misses(results, entries), _verdicts(results, entries)],
        NUMBERS,
    )


def commonest_first(names: Iterable[str]) -> str:
    """Such as "abalone (8) and cars (2)"."""
    return listing(f"{name} ({number})" for name, number in Counter(names).most_common())


def _finding(results: Results, paper: str, entries: list[Entry]) -> Finding:
    """On a paper's own errors, or on those that it quotes."""
    quoted = entries[0].is_quoted

    def name(entry: Entry) -> str:
        return results.label(entry.printed.method) if quoted else entry.task.label

    sentences = [
        f"{opening} {commonest_first(map(name, chosen))}."
        for verdict, opening in OPENINGS.items()
        if (chosen := [entry for entry in entries if entry.verdict == verdict])
    ]
    if any(2 * len(entry.task.splits) < entry.printed.splits for entry in entries):
        sentences.append("With the paper's number of splits the margins would be narrower.")
    sentences += _far_better(results, entries)
    source = "that it quotes from others" if quoted else "of its own runs"
    verdicts = [entry.verdict for entry in entries]
    return Finding(
        f"{paper}, {count(len(entries), 'test error')} {source}: {tally(verdicts)}.",
        f"{verdicts.count(REPRODUCED)} of {len(entries)} reproduced",
        " ".join(sentences),
    )


def _far_better(results: Results, entries: list[Entry]) -> list[str]:
    """An error far below the published one is as much in need of an explanation as one above."""
    better = [(e, e.stated) for e in entries if e.stated and e.verdict == BETTER]
    if not better:
        return []
    methods = commonest_first(results.label(ours.method) for _, ours in better)
    entry, ours = min(better, key=lambda pair: error_ratio(pair[1], pair[0].printed))
    return [
        f"A better number is not a reproduced one. The better ones belong to {methods}, and the "
        f"largest difference is {results.label(ours.method)}'s {entry.metric} on "
        f"{entry.task.label}: {ours.mean:.3f} against {entry.printed.mean:.3f}."
    ]


def _with_variants(entries: list[Entry]) -> list[Finding]:
    if not any(entry.varied for entry in entries):
        return []
    verdicts: dict[str, list[str]] = {STATED: []}
    for entry in entries:
        if entry.reached_by:
            verdicts.setdefault(entry.reached_by, []).append(entry.best_verdict)

    def split(names: Iterable[str]) -> str:
        counts = Counter(verdict for name in names for verdict in verdicts[name])
        return f"{counts[REPRODUCED]} reproduced and {counts[BETTER]} better"

    parts = [f"Under the {STATED}: {split([STATED])}."]
    parts += [f'Only under "{name}": {split([name])}.' for name in verdicts if name != STATED]
    reached = sum(map(len, verdicts.values()))
    return [
        Finding(
            f"With the audit's variants, {reached} of {count(len(entries), 'error')} are reached: "
            f"{split(verdicts)}.",
            f"{len(entries) - reached} not reached",
            " ".join([*parts, "This pools several readings; the audit says what each one loses."]),
        )
    ]


def agreement_figure(results: Results, entries: list[Entry]) -> Figure:
    reaching = dict.fromkeys(entry.reaching_variant for entry in entries if entry.reaching_variant)
    letters = dict(zip(reaching, ascii_lowercase, strict=False))
    panels: dict[str, list[Tile]] = {}
    for entry in sorted(entries, key=_column_order):
        printed, variant = entry.printed, entry.reaching_variant
        metric = "1 - Acc." if printed.metric == "accuracy" else METRICS[printed.metric].label
        panels.setdefault(PAPERS[entry.paper], []).append(
            Tile(
                entry.task.label,
                results.label(printed.method),
                metric + {"": "", "l_min-1": "\nL - 1", "l_min+1": "\nL + 1"}[printed.variant],
                error_ratio(entry.stated, printed),
                entry.verdict,
                (letters.get(variant, "+"), entry.best_verdict) if variant else None,
            )
        )
    rows = {
        name: list(dict.fromkeys(e.task.label for e in entries if PAPERS[e.paper] == name))
        for name in panels
    }
    title = f"Of {count(len(entries), 'published error')}: {tally(e.verdict for e in entries)}"
    caption = (
        "One tile for each published error: ours over the published one, so below 1 ours is the "
        'lower. It is reproduced if the two agree within a margin for their spreads. "L + 1" is '
        'the run with the LVQ tolerance L_min one higher, and "1 - Acc." is the error rate.'
    )
    if letters:
        caption += " A tab marks a number that a variant of the audit reaches."
    draw = partial(
        draw_agreement,
        title=title + " (not the full protocol)" * bool(protocol_note(results.study)),
        panels=panels,
        rows=rows,
        variants={letter: variant.name for variant, letter in letters.items()},
    )
    return Figure("agreement", "Ours against published", caption, draw, agreement_size(panels))


def _column_order(entry: Entry) -> tuple[int, bool, bool, int, bool]:
    """By paper; then its own methods first, and within a method as the paper's tables run."""
    printed = entry.printed
    return (
        list(PAPERS).index(entry.paper),
        entry.is_quoted,
        bool(printed.variant),
        ("mze", "accuracy", "mae", "mmae").index(printed.metric),
        printed.variant == "l_min+1",
    )


def _verdicts(results: Results, entries: list[Entry]) -> Table:
    caption = (
        "Every published error that this study recomputed. The margin is the one that was "
        f"applied: half of Welch's confidence interval, or the floor of {TOLERANCE:.0%}. "
        '"Reached by" is empty for a number that is neither reproduced nor bettered. A quoted '
        "number gets a verdict only in a study that runs its method."
    )
    rows = [_row(results, entry) for entry in entries]
    return Table("verdicts", "All verdicts", caption, rows, folded=True)


def _row(results: Results, entry: Entry) -> Row:
    ours, printed, judgement = entry.stated, entry.printed, entry.judgement
    source = f"{TOLERANCE:.0%} floor" if judgement.by_floor else "Welch"
    row: Row = {
        "Table": entry.table,
        "Data set": entry.task.label,
        "Method": results.label(printed.method),
        "Metric": entry.metric,
        "Published": printed_cell(printed),
        "Ours": our_cell(ours) if ours else Number(verdict=NOT_RUN),
        "Splits": whole(ours.estimate.n if ours else 0),
        "Difference": Number(ours.mean - printed.mean if ours else np.nan, style="+.4f"),
        "Margin": Number(judgement.margin, style=".4f"),
        "Margin from": "" if np.isnan(judgement.margin) else source,
        "Reached by": entry.reached_by,
    }
    if entry.reaching_variant:
        row["Under that variant"] = entry.cell_under(entry.reaching_variant)
    return row | ({"Quoted from": printed.quoted_from} if entry.is_quoted else {})
