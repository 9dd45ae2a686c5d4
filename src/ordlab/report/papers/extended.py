"""Methods beyond each paper's own: their ranks, and how they stand to the printed errors."""

from collections import defaultdict

from ordlab.report.engine.items import Finding, Item, Section
from ordlab.report.engine.wording import listing
from ordlab.report.papers import published
from ordlab.report.papers.ensemble import against_published, against_published_items
from ordlab.report.papers.judged import paper_of
from ordlab.report.papers.published import OWN_METHODS
from ordlab.report.studies.choices import choices
from ordlab.report.studies.contrasts import answer, contrast
from ordlab.report.studies.provenance import varies_with_size
from ordlab.report.studies.ranking import Ranking, leader, member_weights
from ordlab.report.studies.results import Results, having, methods_of, shared_methods, task_names
from ordlab.report.studies.score_tables import score_tables, t_tests
from ordlab.report.studies.study import AUTO, Task


def is_extended(results: Results) -> bool:
    """Whether a paper's experiment holds methods that the paper did not run."""
    tasks = [task for task in results.study.tasks if paper_of(task)]
    return any(set(task.fits) - set(OWN_METHODS[task.experiment]) for task in tasks)


def extended(results: Results) -> Section:
    if not is_extended(results):
        return Section("All methods")
    tasks = [task for task in results.study.tasks if paper_of(task)]
    # A data set under two protocols is not two pieces of evidence.
    distinct = [t for i, t in enumerate(tasks) if all(t.dataset != o.dataset for o in tasks[:i])]
    ranking = Ranking(results, distinct, shared_methods(tasks))
    findings = [
        *leader(ranking),
        *against_published(results, tasks),
        *_both_papers(results, distinct),
    ]
    findings += choices(results, methods_of(tasks)) if findings else []
    items: list[Item] = [*against_published_items(results, tasks), *ranking.items("extended")]
    items += ranking.distances(tasks, "extended")
    items += [*ranking.against_time("extended"), *score_tables(results, tasks, "extended")]
    pairs = [("kernelogmlvq", "ogmlvq"), (AUTO, "svorim")]
    items += [
        t_tests(results, tasks, pairs, "extended"),
        member_weights(results, tasks, "extended"),
    ]
    return Section("All methods", _scope(results, tasks), findings, items)


def _scope(results: Results, tasks: list[Task]) -> str:
    by_splits = defaultdict(list)
    for task, name in zip(tasks, task_names(tasks), strict=True):
        by_splits[len(task.splits)].append(name)
    usual, *unusual = sorted(by_splits, key=lambda splits: -len(by_splits[splits]))
    splits = "".join(f"{number} of {listing(by_splits[number])}; " for number in unusual)
    papers = [paper for paper in published.PAPERS if any(t.experiment == paper for t in tasks)]
    theirs = listing(str(published.SPLITS[paper]) for paper in papers)
    text = (
        f"Every method saw the same splits: {splits}{usual} of each {'other ' * bool(unusual)}data "
        f"set. {'The papers use' if len(papers) > 1 else 'The paper uses'} {theirs}."
    )
    if narrowed := [
        results.label(method) for method in methods_of(tasks) if varies_with_size(tasks, method)
    ]:
        text += (
            f" On the larger sets, {listing(narrowed)} used fewer candidates, folds or rows, or a "
            "low-rank kernel; Provenance lists every search."
        )
    once = " In ranks and tests, a data set that both papers use counts once."
    return text + once * (len(papers) > 1)


def _both_papers(results: Results, tasks: list[Task]) -> list[Finding]:
    if not having(tasks, "kernelogmlvq", "ogmlvq"):
        return []
    contrasts = {
        other: contrast(results, tasks, "kernelogmlvq", other)
        for other in ("ogmlvq", "msokl")
        if having(tasks, "kernelogmlvq", other)
    }
    evidence = " ".join(
        pair.describe(f"Against {results.label(other)}, its MAE")
        for other, pair in contrasts.items()
    )
    question = f"Does the learnt kernel help OGMLVQ, as {results.label('kernelogmlvq')}?"
    return [Finding(question, answer(contrasts["ogmlvq"].status), evidence)]
