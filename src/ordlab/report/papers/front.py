"""The first screen of a report on the papers, and the heading of each page behind it."""

from ordlab.report.engine.items import Brief, Finding, Item, Page, Section
from ordlab.report.engine.wording import count
from ordlab.report.papers.agreement import agreement_figure
from ordlab.report.papers.claim_rule import Claim
from ordlab.report.papers.claims import all_claims, by_metric
from ordlab.report.papers.layout import Layout
from ordlab.report.papers.ledger import Entry
from ordlab.report.papers.pages import AUDIT, NUMBERS, PROVENANCE, linked_pages
from ordlab.report.papers.published import PAPERS
from ordlab.report.papers.rankings import added_methods
from ordlab.report.papers.verdicts import tally
from ordlab.report.studies.results import Results
from ordlab.report.studies.study import Study

AUTHORS = {
    "lvq": "Fouad and Tino (2012)",
    "kernel": "Pérez-Ortiz et al. (2014)",
}
TITLES = {
    "lvq": "Adaptive metric learning vector quantization for ordinal classification",
    "kernel": "Learning kernel label decompositions for ordinal classification problems",
}
METHODS = {
    "lvq": "OMLVQ and OGMLVQ are ordinal versions of the nominal prototype classifiers MLVQ and "
    "GMLVQ.",
    "kernel": "It learns the kernel of the ordinal SVM, SVORIM, with one width (UOKL) or one for "
    "each input (MSOKL).",
}
DEFINITIONS = {
    "MZE": "(mean zero-one error) is the share of test rows with the wrong grade, or 1 - accuracy.",
    "MAE": "(mean absolute error) is the mean distance, in grades, from the true grade.",
    "MMAE": "(macro-averaged MAE) is the mean of each grade's MAE. ORCA calls it AMAE, and means "
    "the worst grade's by MMAE.",
}


def front(results: Results, claims: dict[str, list[Claim]], entries: list[Entry]) -> Section:
    briefs = [_brief(results, paper, own, entries) for paper, own in claims.items()]
    items: list[Item] = [agreement_figure(results, entries)] if entries else []
    return Section("The papers", items=[*items, all_claims(claims)], briefs=briefs)


def _brief(results: Results, paper: str, claims: list[Claim], entries: list[Entry]) -> Brief:
    findings = [
        Finding(f"{claim.statement}.", claim.status, by_metric(claim))
        for claim in claims
        if claim.is_main and claim.comparisons
    ]
    added = added_methods(results, Layout.of(results, paper))
    findings += [Finding(each.statement, each.status, "") for each in added]
    own = [entry.verdict for entry in entries if entry.paper == paper and not entry.is_quoted]
    numbers = f"Of {count(len(own), 'published error')}: {tally(own)}." if own else ""
    introduction = f"“{TITLES[paper]}”. {METHODS[paper]} Its claims, and what we found:"
    return Brief(paper, f"{PAPERS[paper]}: {AUTHORS[paper]}", introduction, findings, numbers)


def pages(study: Study) -> list[Page]:
    """index.html, and the pages that it links to."""
    if not (names := linked_pages(study.provenance["config"])):
        return [Page("index", study.title)]
    terms = {name: text for name, text in DEFINITIONS.items() if name != "MMAE" or "lvq" in names}
    headings = {
        paper: (name, f"{AUTHORS[paper]}, “{TITLES[paper]}”. {METHODS[paper]}")
        for paper, name in PAPERS.items()
    }
    headings |= {
        NUMBERS: ("Published numbers", "A verdict on each number that the papers print."),
        AUDIT: ("Audit", "Other readings of the protocols, and the numbers that they explain."),
        PROVENANCE: ("Provenance", "Versions, seeds, data, searches and the config of this run."),
    }
    linked = [Page(name, *headings[name], {} if name == PROVENANCE else terms) for name in names]
    return [Page("index", study.title, terms=terms), *linked]
