"""Ranks and tests of the methods in a paper's experiment, be they its own or a user's."""

from collections.abc import Collection

from ordlab.report.engine.items import Finding, Item, Section
from ordlab.report.engine.wording import p_value
from ordlab.report.papers.layout import Layout
from ordlab.report.statistics import LEVEL, holm
from ordlab.report.studies.contrasts import UNCLEAR, answer, contrast
from ordlab.report.studies.ranking import Ranking
from ordlab.report.studies.results import Results, having
from ordlab.report.studies.score_tables import t_tests

INTRODUCTION = (
    "These are not in the paper. Wilcoxon's test is corrected here for all pairs of methods. The "
    "claims were made in advance, so their verdicts use it uncorrected."
)


def ranking(results: Results, layout: Layout) -> Ranking:
    return Ranking(results, having(layout.tasks, *layout.methods), layout.methods)


def statistics(
    results: Results,
    layout: Layout,
    pairs: list[tuple[str, str]],
    rivals: Collection[str],
    paper: str,
) -> Section:
    """Ranks and tests. Within a data set they compare `pairs`, and added methods with `rivals`."""
    added = [(method, rival) for method in layout.added_methods for rival in rivals]
    items: list[Item] = [
        *ranking(results, layout).items(paper),
        t_tests(results, layout.tasks, pairs + added, paper),
    ]
    return Section("Ranks and tests", INTRODUCTION, items=items, page=paper)


def added_methods(results: Results, layout: Layout) -> list[Finding]:
    ranked = ranking(results, layout)
    if not (layout.added_methods and layout.paper_methods and ranked.tasks):
        return []
    ranks = dict(zip(ranked.methods, ranked.mean_ranks, strict=True))
    best = min(layout.paper_methods, key=lambda method: ranks[method])
    contrasts = [contrast(results, layout.tasks, method, best) for method in layout.added_methods]
    # Of many added methods, one would win by chance.
    corrected = holm([mae.p for mae in contrasts])
    findings = []
    for method, mae, p in zip(layout.added_methods, contrasts, corrected, strict=True):
        status, evidence = mae.status, mae.describe("Its MAE")
        if mae.p < LEVEL <= p:
            status = UNCLEAR
            evidence += f" Corrected for the {len(contrasts)} added methods, {p_value(p)}."
        question = (
            f"Does {results.label(method)} beat {results.label(best)}, the best ranked of the "
            "paper's methods in this run?"
        )
        evidence += f" Its mean rank is {ranks[method]:.2f}, against {ranks[best]:.2f}."
        findings.append(Finding(question, answer(status), evidence))
    return findings
