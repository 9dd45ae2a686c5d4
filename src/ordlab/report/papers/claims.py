"""The verdicts on a paper's claims, as findings and as tables."""

from collections.abc import Iterator

import numpy as np

from ordlab.report.engine.items import Finding, Number, Row, Section, Table, p_cell, whole
from ordlab.report.engine.wording import listing
from ordlab.report.papers.claim_rule import RULE, TOO_FEW, Claim, Comparison, combined
from ordlab.report.papers.layout import Layout
from ordlab.report.papers.published import PAPERS
from ordlab.report.papers.rankings import added_methods
from ordlab.report.statistics import FEWEST_PAIRS, TIE_DIGITS
from ordlab.report.studies.choices import choices
from ordlab.report.studies.contrasts import UNTESTED, Contrast
from ordlab.report.studies.results import Results

READING = (
    "A ratio is the first side's measure over the second's, as a geometric mean over the data "
    "sets. The typical ratio is the Hodges-Lehmann estimate, which one data set cannot sway, with "
    "its 95% confidence interval. The paper's figures are for the same data sets."
)


def claims_section(results: Results, layout: Layout, paper: str, claims: list[Claim]) -> Section:
    findings = [_finding(claim) for claim in claims] + added_methods(results, layout)
    findings += choices(results, layout.methods) if findings else []
    tables = [_comparisons(paper, claims), _data_sets(paper, claims)]
    return Section("The claims", findings=findings, items=[*tables], page=paper)


def by_metric(claim: Claim) -> str:
    """Such as "MZE: mixed. MAE: holds." Without a verdict, it says how the means fall."""
    metrics: dict[str, list[str]] = {}
    for metric, comparisons in claim.by_metric.items():
        if (status := combined(comparisons)) == TOO_FEW:
            wins = sum(each.across.wins for each in comparisons)
            status = f"for it in {wins} of {sum(len(each.across.first) for each in comparisons)}"
        metrics.setdefault(status, []).append(metric)
    return " ".join(f"{listing(names)}: {status}." for status, names in metrics.items())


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
    return Table("claims", "Every claim, and the rule that judges it", RULE, rows, folded=True)


def _tested(claims: list[Claim]) -> Iterator[tuple[Row, Comparison]]:
    """Each comparison that has results, with the cells that name it."""
    for claim in claims:
        for each in claim.comparisons:
            if each.status != UNTESTED:
                yield (
                    {"Claim": claim.statement, "Comparison": each.name, "Metric": each.metric},
                    each,
                )


def _comparisons(paper: str, claims: list[Claim]) -> Table:
    rows = [names | _comparison_row(each) for names, each in _tested(claims)]
    return Table(f"claims/{paper}", "Each comparison", f"{RULE} {READING}", rows)


def _comparison_row(comparison: Comparison) -> Row:
    across, (n_for, n_against) = comparison.across, comparison.significant
    has_t_tests = not np.isnan(comparison.p_values).all()
    typical, low, high = comparison.effect.typical
    interval = f"{low:.3f} to {high:.3f}" if np.isfinite([low, high]).all() else ""
    row: Row = {
        "Verdict": comparison.status,
        ("Ours", "for it on"): _wins(across),
        ("Ours", "significant for, against"): f"{n_for}, {n_against}" if has_t_tests else "",
        ("Ours", "Wilcoxon's p"): p_cell(across.p if len(across.first) >= FEWEST_PAIRS else np.nan),
        ("Ours", "ratio"): _ratio(comparison.effect),
        ("Ours", "typical ratio"): Number(typical if interval else np.nan, remark=interval),
    }
    if (theirs := comparison.printed()) and (allowed := comparison.printed(comparison.allowance)):
        row["Published", "for it on"] = _wins(allowed)
        row["Published", "ratio"] = Number(theirs.ratio, printed=True)
    return row


def _wins(contrast: Contrast) -> str:
    return f"{contrast.wins} of {len(contrast.first)}"


def _ratio(contrast: Contrast) -> Number:
    found = contrast.influential
    return Number(contrast.ratio, remark=f"{found[1]:.3f} without {found[0]}" if found else "")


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
