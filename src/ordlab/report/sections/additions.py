"""How the methods that a user added to a paper's experiment stand to the paper's own."""

from collections.abc import Collection

from ordlab.report.contrasts import answer, contrast
from ordlab.report.items import Finding, Item
from ordlab.report.layout import Layout
from ordlab.report.results import Results, having
from ordlab.report.sections.ranking import Ranking, t_tests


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


def against_the_papers_best(results: Results, layout: Layout) -> list[Finding]:
    ranked = ranking(results, layout)
    if not (layout.added_methods and layout.paper_methods and ranked.tasks):
        return []
    ranks = dict(zip(ranked.methods, ranked.mean_ranks, strict=True))
    best = min(layout.paper_methods, key=lambda method: ranks[method])
    findings = []
    for method in layout.added_methods:
        mae = contrast(results, layout.tasks, method, best)
        findings.append(
            Finding(
                f"Does {results.label(method)} beat {results.label(best)}, the best ranked of the "
                "paper's methods in this run?",
                answer(mae.status),
                f"{mae.describe('Its MAE')} Its mean rank is {ranks[method]:.2f} of {len(ranks)}, "
                f"against {ranks[best]:.2f}.",
            )
        )
    return findings
