"""The verdicts on a paper's claims, as findings and as tables."""

from collections.abc import Iterator

import numpy as np

from ordlab.report.engine.items import Finding, Item, Number, Row, Section, Table, p_cell, whole
from ordlab.report.engine.wording import count, listing
from ordlab.report.papers.claim_rule import RULE, TOO_FEW, Claim, Comparison, combined
from ordlab.report.papers.layout import Layout
from ordlab.report.papers.published import PAPERS
from ordlab.report.papers.rankings import added_methods
from ordlab.report.statistics import FEWEST_PAIRS, TIE_DIGITS, ratio
from ordlab.report.studies.choices import choices
from ordlab.report.studies.contrasts import UNTESTED, Contrast
from ordlab.report.studies.results import Results

READING = (
    "An accuracy is compared by its error rate. The typical ratio of the two sides is the "
    "Hodges-Lehmann estimate, which one data set cannot sway, with its 95% confidence interval; on "
    f"fewer than {FEWEST_PAIRS} data sets it is their median. The published figures are for the "
    "same data sets, and a remark marks a ratio that is outside our interval."
)


def claims_section(results: Results, layout: Layout, paper: str, claims: list[Claim]) -> Section:
    findings = [_finding(claim) for claim in claims] + added_methods(results, layout)
    findings += choices(results, layout.methods) if findings else []
    tables = (_comparisons(paper, claims), _data_sets(paper, claims))
    items: list[Item] = [table for table in tables if table.rows]
    return Section("What the paper claims", findings=findings, items=items, page=paper)


def by_metric(claim: Claim) -> str:
    """Such as "MZE: mixed (favoured in 10 of 20 cases). MAE: holds (17 of 20)."

    A case is one comparison on one data set.
    """
    sentences: list[str] = []
    for metric, comparisons in claim.by_metric.items():
        if (status := combined(comparisons)) == UNTESTED:
            continue
        wins = sum(each.across.wins for each in comparisons)
        n = sum(len(each.across.first) for each in comparisons)
        cases = f"{wins} of {n}" if sentences else f"favoured in {wins} of {count(n, 'case')}"
        # Where that is the verdict on the whole claim, it stands beside this already.
        is_said = status == claim.status == TOO_FEW
        sentences.append(f"{metric}: {cases}." if is_said else f"{metric}: {status} ({cases}).")
    return " ".join(sentences)


def _finding(claim: Claim) -> Finding:
    sentences = [by_metric(claim), claim.note]
    if claim.comparisons and claim.status == UNTESTED:
        sentences = ["This study has no results that bear on it."]
    if left_out := dict.fromkeys(n for each in claim.comparisons for n in each.across.left_out):
        sentences.append(f"Left out, for a failed fit or an undefined value: {listing(left_out)}.")
    statement = f"{claim.statement} ({claim.source})."
    return Finding(statement, claim.status, " ".join(filter(None, sentences)))


def all_claims(claims: dict[str, list[Claim]]) -> Table:
    rows: list[Row] = [
        {
            "Paper": PAPERS[paper],
            "Claim": claim.statement,
            "Stated in": claim.source,
            "Verdict": claim.status,
            "By metric": by_metric(claim),
        }
        for paper, own in claims.items()
        for claim in own
    ]
    caption = f"{RULE} A case is one comparison on one data set, and is counted by its means."
    return Table("claims", "Every claim, and the rule that judges it", caption, rows, folded=True)


def _tested(claims: list[Claim]) -> Iterator[tuple[Row, Comparison]]:
    """Each comparison that has results, with the cells that name it."""
    for claim in claims:
        for each in claim.comparisons:
            names: Row = {"Claim": claim.statement, "Comparison": each.name, "Metric": each.metric}
            if each.status != UNTESTED:
                yield names, each


def _comparisons(paper: str, claims: list[Claim]) -> Table:
    rows = [names | _comparison_row(each) for names, each in _tested(claims)]
    return Table(f"claims/{paper}", "Each comparison", f"{RULE} {READING}", rows)


def _comparison_row(comparison: Comparison) -> Row:
    across, n = comparison.across, len(comparison.across.first)
    has_t_tests = not np.isnan(comparison.p_values).all()
    n_for, n_against = comparison.significant if has_t_tests else (np.nan, np.nan)
    _, low, high = comparison.effect.typical
    interval = f"{low:.3f} to {high:.3f}" if np.isfinite([low, high]).all() else ""
    row: Row = {
        "Verdict": comparison.status,
        ("Data sets", "all"): whole(n),
        ("Data sets", "for"): whole(across.wins),
        ("Significant", "for"): whole(n_for),
        ("Significant", "against"): whole(n_against),
        "Wilcoxon's p": p_cell(across.p if n >= FEWEST_PAIRS else np.nan),
        "Typical ratio": Number(_typical(comparison.effect), remark=interval),
    }
    if (theirs := comparison.printed()) and (allowed := comparison.printed(comparison.allowance)):
        typical = _typical(theirs)
        remark = "outside ours" if typical < low or typical > high else ""
        row["Published", "for"] = whole(allowed.wins, printed=True)
        row["Published", "ratio"] = Number(typical, remark=remark, printed=True)
    return row


def _typical(contrast: Contrast) -> float:
    if len(contrast.first) >= FEWEST_PAIRS:
        return contrast.typical[0]
    return float(np.median(ratio(contrast.first, contrast.second)))


def _data_sets(paper: str, claims: list[Claim]) -> Table:
    rows: list[Row] = [
        names
        | {
            "Data set": pair.task.label,
            "First": Number(first, style=".4f"),
            "Second": Number(second, style=".4f"),
            "Splits": whole(len(differences)),
            "Splits for it": whole((differences.round(TIE_DIGITS) < 0).sum()),
            "p after Holm": p_cell(p),
        }
        for names, each in _tested(claims)
        for pair, (first, second), differences, p in zip(
            each.pairs, each.means, each.differences, each.p_values, strict=True
        )
    ]
    caption = (
        "The mean measure of both sides, and the corrected resampled t-test of the claim, which "
        f"is two-sided and needs {FEWEST_PAIRS} splits. A failed fit leaves a mean empty."
    )
    title = "Each comparison on each data set"
    return Table(f"claims/{paper}-by-data-set", title, caption, rows, folded=True)
