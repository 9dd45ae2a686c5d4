"""The kernel paper's claims, figures and tables, under its own numbers."""

from dataclasses import replace
from functools import partial

from ordlab.core.arrays import Array
from ordlab.report import published
from ordlab.report.contrasts import HOLDS, MIXED, REFUTED, WEAKLY, Contrast, beats
from ordlab.report.items import Figure, Finding, Item, Section
from ordlab.report.plots.kernel import draw_kernel_sum, draw_neighbourhoods
from ordlab.report.published import OWN_METHODS, PAPERS
from ordlab.report.results import Results, having, methods_of
from ordlab.report.sections import kernel_tables as tables
from ordlab.report.sections.ranking import Ranking, t_tests
from ordlab.report.study import Task
from ordlab.report.wording import change

CITATION = (
    "M. Pérez-Ortiz, P. A. Gutiérrez and C. Hervás-Martínez (2014), Learning kernel label "
    "decompositions for ordinal classification problems. Figures and tables have the paper's "
    "numbers. In one point our UOKL and MSOKL depart from its letter: a learnt kernel that is "
    "nearly constant is multiplied by a power of ten, so that the grid of C can still fit it."
)

# From the status of "A beats B" to that of "A does not beat B".
NEGATED = {HOLDS: REFUTED, WEAKLY: MIXED, MIXED: WEAKLY, REFUTED: HOLDS}


def kernel(results: Results) -> Section:
    tasks = results.paper_tasks("kernel")
    if not tasks:
        return Section(PAPERS["kernel"])
    methods = [method for method in OWN_METHODS["kernel"] if method in methods_of(tasks)]
    toys = results.study.illustrations
    items: list[Item] = [
        tables.decompositions(),
        *(_illustrations(toys) if toys else []),
        tables.characteristics(tasks),
        tables.errors(results, tasks),
        tables.weights(tasks),
        tables.complexity(tasks),
        tables.angles(tasks),
        *Ranking(results, having(tasks, *methods), methods).items("kernel"),
        t_tests(results, tasks, [("msokl", "svorim"), ("uokl", "svorim")], "kernel"),
    ]
    return Section(PAPERS["kernel"], CITATION, _claims(results, tasks), items)


def _claims(results: Results, tasks: list[Task]) -> list[Finding]:
    findings = []
    for method in ("msokl", "uokl"):
        for finding in beats(results, tasks, method, "svorim"):
            finding = replace(finding, evidence=f"{finding.evidence} {_in_print(tasks, method)}")
            if method == "uokl":
                statement = finding.statement.replace(" beats ", " does not beat ")
                status = NEGATED.get(finding.status, finding.status)
                finding = replace(finding, statement=statement, status=status)
            findings.append(finding)
    return findings


def _in_print(tasks: list[Task], method: str) -> str:
    tasks, cells = having(tasks, method, "svorim"), published.errors("kernel")
    first, second = (
        [cells[task.dataset, name, "mae", ""].mean for task in tasks] for name in (method, "svorim")
    )
    printed = Contrast.of(tasks, first, second)
    return f"In the paper's table it is {change(printed.ratio)}, and lower on {printed.wins}."


def _illustrations(toys: dict[str, Array]) -> list[Figure]:
    return [
        Figure(
            "kernel/figure-1",
            "Figure 1. Toy data with different neighbourhoods",
            "Our own toy data. Each ellipse has the widths that alignment learnt for one binary "
            "task, and is centred between the two classes that the task divides.",
            partial(draw_neighbourhoods, toy=toys),
            (10.0, 3.5),
        ),
        Figure(
            "kernel/figure-2",
            "Figure 2. The sum of two kernels",
            "Above, the leading coordinate in the empirical feature space of each learnt kernel, "
            "with the classes lifted apart to keep them in sight. Adding the kernels sets their "
            "spaces side by side, below.",
            partial(draw_kernel_sum, toy=toys),
            (6.6, 4.6),
        ),
    ]
