"""Other readings of the papers' protocols, each judged on every number that it affects."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ordlab.metrics import METRICS
from ordlab.report.engine.items import Figure, Finding, Item, Number, Row, Section, Table, whole
from ordlab.report.engine.wording import count, listing
from ordlab.report.papers.agreement import commonest_first
from ordlab.report.papers.audit_plots import Move, draw_variants, variants_size
from ordlab.report.papers.gains import Gain, gain_under, gains
from ordlab.report.papers.judged import error_ratio, our_cell, printed_cell
from ordlab.report.papers.ledger import Entry, Variant, ledger, variants
from ordlab.report.papers.pages import AUDIT
from ordlab.report.papers.published import PAPERS
from ordlab.report.papers.verdicts import BETTER, NOT_RUN, REACHED, REPRODUCED, WORSE, tally
from ordlab.report.studies.results import Results

INTRODUCTION = (
    "Each variant changes our run in one way. It is judged by the same rule on every published "
    "number that it affects, those that the stated protocol already reaches too. A match shows "
    "that a variant could have given a number, not that it did. A lower error shows less, since "
    "any easier task gives one. The papers' own pages hold the stated protocol alone."
)

NO_MISS = (*REACHED, NOT_RUN)

# What a variant did to a number, by its verdict without the variant and with it.
OUTCOMES: dict[str, Callable[[str, str], bool]] = {
    "It newly reproduces the error on": lambda old, new: old != REPRODUCED and new == REPRODUCED,
    "It goes below the published error on": lambda old, new: old not in REACHED and new == BETTER,
    "It no longer reproduces the error on": lambda old, new: (
        old == REPRODUCED and new not in (old, NOT_RUN)
    ),
    "It turns a better error into a miss on": lambda old, new: old == BETTER and new not in NO_MISS,
    "It leaves a miss on": lambda old, new: old not in REACHED and new not in NO_MISS,
}

Gains = list[tuple[Gain, Gain | None]]  # under the stated protocol, and under a variant


def audit(results: Results) -> Section:
    entries = ledger(results)
    affected = {
        variant: own
        for variant in variants(results)
        if (own := [entry for entry in entries if variant in entry.varied])
    }
    if not affected:
        return Section("Audit")
    findings: list[Finding] = []
    items: list[Item] = [_figure(results, affected)]
    for variant, own in affected.items():
        moved = _gains(results, variant, own)
        findings.append(_finding(variant, own, moved))
        items.append(_table(results, variant, own, moved))
    findings += _out_of_reach(results, entries)
    return Section("Audit", INTRODUCTION, findings, [*items, _ruled_out(results)], AUDIT)


def _gains(results: Results, variant: Variant, entries: list[Entry]) -> Gains:
    # A rescoring scales both learners' errors alike, and so leaves their gain as it was.
    if variant.of != "lvq" or not variant.trains:
        return []
    changed = {(entry.task.dataset, entry.printed.method) for entry in entries}
    return [
        (gain, gain_under(results, gain, variant))
        for gain in gains(results)
        if gain.judgement.verdict != NOT_RUN
        and any((dataset, gain.ordinal) in changed for dataset in gain.pairs)
    ]


def _finding(variant: Variant, entries: list[Entry], moved: Gains) -> Finding:
    changes = [(entry.verdict, entry.under[variant].verdict) for entry in entries]
    before, after = zip(*changes, strict=True)
    sentences = [f"The stated protocol has {tally(before)}."]
    for opening, applies in OUTCOMES.items():
        if chosen := [e for e, change in zip(entries, changes, strict=True) if applies(*change)]:
            sentences.append(f"{opening} {commonest_first(e.task.label for e in chosen)}.")
    if judged := [(stated, varied) for stated, varied in moved if varied]:
        sentences.append(
            f"On {count(len(judged), 'printed gain')} that it affects, it has "
            f"{tally(varied.judgement.verdict for _, varied in judged)}, where the stated "
            f"protocol has {tally(stated.judgement.verdict for stated, _ in judged)}."
        )
    if unjudged := len(moved) - len(judged):
        sentences.append(
            f"It is not judged on {count(unjudged, 'printed gain')} that it affects, since it did "
            "not run the nominal learners."
        )
    statement = f"{variant.name}, on the {count(len(entries), 'error')} that it affects"
    return Finding(f"{statement}: {tally(after)}.", _status(changes), " ".join(sentences))


def _status(changes: list[tuple[str, str]]) -> str:
    """Only a match explains a number, and a spoilt match counts against the variant."""
    gained = sum(old != REPRODUCED and new == REPRODUCED for old, new in changes)
    spoilt = sum(old == REPRODUCED and new not in (old, NOT_RUN) for old, new in changes)
    if not gained:
        return "explains none"
    if gained <= spoilt:
        return "fits no better"
    if all(new == REPRODUCED for _, new in changes):
        return "explains"
    return f"explains {gained} of {sum(old != REPRODUCED for old, _ in changes)}"


def _leads(results: Results, paper: str) -> list[tuple[list[str], str]]:
    """What was tried outside this run, as the config tells it: data sets, and a sentence."""
    leads = results.study.provenance["config"].get(paper, {}).get("ruled_out", [])
    return [(lead["datasets"], lead["text"]) for lead in leads]


def _out_of_reach(results: Results, entries: list[Entry]) -> list[Finding]:
    findings = []
    for task in results.study.tasks:
        if not (left := [e for e in entries if e.task is task and not e.reached_by]):
            continue
        numbers = [_shortfall(results, entry) for entry in left]
        # A lead on several data sets would be repeated under each; the table has those.
        leads = [text for on, text in _leads(results, task.experiment) if on == [task.dataset]]
        findings.append(
            Finding(
                f"{task.label} ({PAPERS[task.experiment]}): {count(len(left), 'error')} that "
                "nothing here reaches.",
                "unexplained",
                " ".join([f"{listing(numbers)}.", *leads]),
            )
        )
    return findings


def _shortfall(results: Results, entry: Entry) -> str:
    """Such as "OMLVQ's MAE (0.433 against 0.405)"."""
    facts = [] if entry.verdict == WORSE else [entry.verdict]
    if entry.stated and not entry.stated.failures:
        facts.insert(0, f"{entry.stated.mean:.3f} against {entry.printed.mean:.3f}")
    return f"{results.label(entry.printed.method)}'s {entry.metric} ({', '.join(facts)})"


def _ruled_out(results: Results) -> Table:
    rows: list[Row] = [
        {"Paper": name, "Data sets": listing(datasets), "What was tried": text}
        for paper, name in PAPERS.items()
        for datasets, text in _leads(results, paper)
    ]
    caption = "Leads that were followed apart from this run. The config holds these notes."
    return Table("audit/ruled-out", "What was ruled out", caption, rows)


def _figure(results: Results, affected: dict[Variant, list[Entry]]) -> Figure:
    groups = {
        variant.name: [
            Move(
                entry.task.label,
                f"{results.label(entry.printed.method)}, {entry.metric}",
                error_ratio(entry.stated, entry.printed),
                error_ratio(entry.varied[variant], entry.printed),
                entry.under[variant].verdict,
                entry.under[variant].margin / entry.printed.error,
            )
            for entry in entries
        ]
        for variant, entries in affected.items()
    }
    return Figure(
        "audit/variants",
        "What each variant does",
        "One row for each published error that a variant affects. The arrow runs from our error "
        "under the stated protocol to that under the variant. The grey band is the variant's "
        "margin around the published error. An accuracy is shown by its error rate.",
        partial(draw_variants, groups=groups),
        variants_size(groups),
    )


def _table(results: Results, variant: Variant, entries: list[Entry], moved: Gains) -> Table:
    rows: list[Row] = [
        {
            "Data set": entry.task.label,
            "Method": results.label(entry.printed.method),
            "Metric": entry.metric,
            "Published": printed_cell(entry.printed),
            "Stated protocol": our_cell(entry.stated) if entry.stated else Number(verdict=NOT_RUN),
            "Variant": entry.cell_under(variant),
            "Its margin": Number(entry.under[variant].margin, style=".4f"),
        }
        for entry in entries
    ]
    rows += [
        {
            "Data set": f"{stated.group} sets",
            "Method": f"{results.label(stated.ordinal)} over {results.label(stated.nominal)}",
            "Metric": f"Gain in {METRICS[stated.metric].label} (%)",
            "Published": whole(stated.percent, printed=True),
            "Stated protocol": replace(stated.cell, remark=""),
            "Variant": replace(varied.cell, remark=varied.without_influential),
            "Its margin": Number(100 * varied.judgement.margin, style=".1f"),
        }
        for stated, varied in moved
        if varied
    ]
    caption = f"{variant.note} Mean and standard deviation over the splits.".strip()
    return Table(f"audit/{variant.key}", variant.name, caption, rows)
