"""Which sections a study's report has, and in what order."""

from dataclasses import replace

from ordlab.report.engine.items import Figure, Section
from ordlab.report.papers.agreement import agreement
from ordlab.report.papers.audit import audit
from ordlab.report.papers.extended import extended, is_extended
from ordlab.report.papers.front import front
from ordlab.report.papers.judged import paper_of, paper_tasks
from ordlab.report.papers.kernel import kernel
from ordlab.report.papers.kernel_claims import kernel_claims
from ordlab.report.papers.ledger import ledger, variants
from ordlab.report.papers.lvq import lvq
from ordlab.report.papers.lvq_claims import lvq_claims
from ordlab.report.papers.pages import PROVENANCE
from ordlab.report.papers.published import PAPERS
from ordlab.report.studies.choices import is_as_shipped
from ordlab.report.studies.failures import failures
from ordlab.report.studies.grid_edges import grid_edges
from ordlab.report.studies.other import other
from ordlab.report.studies.provenance import provenance
from ordlab.report.studies.results import Results, having
from ordlab.report.studies.study import AUTO, Task
from ordlab.report.user.compare import compare
from ordlab.report.user.comparison import Comparison
from ordlab.report.user.explanations import explanations
from ordlab.report.user.shared import warnings_section


def contents(results: Results) -> list[Section]:
    return _with_overview(sections(results))


def sections(results: Results) -> list[Section]:
    """As `contents`, with every figure under its own name."""
    tasks = results.study.tasks
    entries = ledger(results)
    claims = {
        paper: claims_of(results)
        for paper, claims_of in (("lvq", lvq_claims), ("kernel", kernel_claims))
        if any(paper_of(task) == paper for task in tasks)
    }
    headlines = [front(results, claims, entries), extended(results)]
    if having(tasks, AUTO):
        headlines.reverse()
    remaining, origins = _remaining(results), provenance(results)
    # A report on the papers opens with them, and its overview marks the numbers that failed.
    failed = [failures(results)]
    candidates = [
        *([] if claims else failed),
        *_tables(results, [task for task in tasks if task.protocol == "table"]),
        *headlines,
        *(failed if claims else []),
        *lvq(results, claims.get("lvq", [])),
        *kernel(results, claims.get("kernel", [])),
        agreement(results, entries),
        audit(results),
        *(other(results, name, own) for name, own in remaining.items()),
        grid_edges(results, _searches_to_check(results, remaining)),
        # That scores are reused is said on the first page, wherever the tables go.
        Section(origins.title, findings=origins.findings),
        replace(origins, findings=[], page=PROVENANCE),
    ]
    # A section stays if it has something left to show, or is nothing but findings.
    return [
        kept
        for section in candidates
        if (kept := _pruned(section)).items or (section.findings and not section.items)
    ]


def _tables(results: Results, tasks: list[Task]) -> list[Section]:
    sections = []
    for task in tasks:
        comparison, suffix = Comparison(results, task), f": {task.label}" if len(tasks) > 1 else ""
        sections.append(warnings_section([*comparison.warnings, *task.data.notes], suffix))
        sections.append(compare(comparison, f"Which method to trust{suffix}"))
        sections.append(explanations(comparison, f"Why it decides as it does{suffix}"))
    return sections


def _remaining(results: Results) -> dict[str, list[Task]]:
    """By experiment, the tasks that no other section shows."""
    tasks = results.study.tasks
    in_papers = {(paper, task.dataset) for paper in PAPERS for task in paper_tasks(results, paper)}
    audited = {variant.key: variant for variant in variants(results)}
    in_extended = is_extended(results)
    remaining: dict[str, list[Task]] = {}
    for task in tasks:
        place = (task.experiment, task.dataset)
        if variant := audited.get(task.experiment):
            place = (variant.of, variant.counterpart(task.dataset))
        shown = place in in_papers or (in_extended and paper_of(task))
        if not shown:
            remaining.setdefault(task.experiment, []).append(task)
    # A single table of the user's has its comparison already.
    return {
        name: own for name, own in remaining.items() if len(own) > 1 or own[0].protocol != "table"
    }


def _searches_to_check(
    results: Results, remaining: dict[str, list[Task]]
) -> list[tuple[Task, str]]:
    """The user's own grids, and the shipped ones where they are rivals in a new experiment."""
    return [
        (task, method)
        for task in results.study.tasks
        for method in task.fits
        if task.experiment in remaining or not is_as_shipped(results, method)
    ]


def _pruned(section: Section) -> Section:
    """Leave out the tables that the study has no data for."""
    items = [item for item in section.items if isinstance(item, Figure) or item.rows]
    return replace(section, items=items)


def _with_overview(sections: list[Section]) -> list[Section]:
    """The report's first figure tells its headline, and goes by the name "overview"."""
    for section in sections:
        for position, item in enumerate(section.items):
            if isinstance(item, Figure):
                section.items[position] = replace(item, path="overview")
                return sections
    return sections
