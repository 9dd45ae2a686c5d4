"""What both papers' sections test: that one method beats another, be it theirs or a user's."""

from collections.abc import Collection

import numpy as np

from ordlab.report.engine.items import Finding, Item
from ordlab.report.engine.wording import change, p_value
from ordlab.report.papers import published
from ordlab.report.papers.judged import paper_of
from ordlab.report.papers.layout import Layout
from ordlab.report.statistics import LEVEL, holm
from ordlab.report.studies.choices import choices
from ordlab.report.studies.contrasts import UNCLEAR, Contrast, answer, contrast
from ordlab.report.studies.ranking import Ranking
from ordlab.report.studies.results import Results, having
from ordlab.report.studies.score_tables import t_tests
from ordlab.report.studies.study import Task


def _beside_published(results: Results, tasks: list[Task], first: str, second: str) -> str:
    """Our difference in MAE between two methods, and then the paper's on the same data sets."""
    ours = contrast(results, tasks, first, second)
    text = ours.describe("Its MAE")
    tasks = [
        task
        for task in having(tasks, first, second)
        if not np.isnan(results.means([task], [first, second])).any()
    ]
    cells = [
        [published.printed(paper_of(task), task.dataset, method, "mae") for task in tasks]
        for method in (first, second)
    ]
    means = [[cell.mean for cell in side if cell] for side in cells]
    if not tasks or any(len(side) < len(tasks) for side in means):
        return text
    theirs = Contrast.of(tasks, *means)
    text += f" In the paper it is {theirs.average}, and lower on {theirs.wins}."
    (_, low, high), typical = ours.typical, theirs.typical[0]
    if typical < low or typical > high:
        text += (
            f" Typically it is {change(typical)} there, which is outside our confidence interval."
        )
    return text


def claim(statement: str, status: str, evidence: str) -> Finding:
    """A paper's claim, marked so that nobody takes it for our conclusion."""
    return Finding(f"The paper's claim: {statement}.", status, evidence)


def beats(
    results: Results,
    tasks: list[Task],
    first: str,
    second: str,
    statement: str,
    as_loss: bool = False,
) -> list[Finding]:
    """The claim that `first` has the lower MAE. With `as_loss`, the evidence speaks of `second`."""
    if not having(tasks, first, second):
        return []
    evidence = _beside_published(results, tasks, *((second, first) if as_loss else (first, second)))
    return [claim(statement, contrast(results, tasks, first, second).status, evidence)]


def paper_findings(results: Results, layout: Layout, claims: list[Finding]) -> list[Finding]:
    findings = claims + _added_methods(results, layout)
    return findings + choices(results, layout.methods) if findings else []


def ranking(results: Results, layout: Layout) -> Ranking:
    return Ranking(results, having(layout.tasks, *layout.methods), layout.methods)


def statistics(
    results: Results,
    layout: Layout,
    pairs: list[tuple[str, str]],
    rivals: Collection[str],
    folder: str,
) -> list[Item]:
    """Ranks and tests. Within a data set they compare `pairs`, and added methods with `rivals`."""
    added = [(method, rival) for method in layout.added_methods for rival in rivals]
    return [
        *ranking(results, layout).items(folder),
        t_tests(results, layout.tasks, pairs + added, folder),
    ]


def _added_methods(results: Results, layout: Layout) -> list[Finding]:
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
