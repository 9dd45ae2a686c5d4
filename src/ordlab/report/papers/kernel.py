"""The kernel paper's claims, figures and tables, under its own numbers."""

from functools import partial

from ordlab.core.arrays import Array
from ordlab.report.engine.items import Figure, Item, Section
from ordlab.report.papers import kernel_tables as tables
from ordlab.report.papers.claims import beats, paper_findings, statistics
from ordlab.report.papers.kernel_plots import draw_kernel_sum, draw_neighbourhoods
from ordlab.report.papers.layout import Layout
from ordlab.report.papers.published import OWN_METHODS, PAPERS
from ordlab.report.studies.results import Results

CITATION = (
    "M. Pérez-Ortiz, P. A. Gutiérrez and C. Hervás-Martínez (2014), Learning kernel label "
    "decompositions for ordinal classification problems. Figures and tables have the paper's "
    "numbers. In one point our UOKL and MSOKL depart from its description: a learnt kernel that is "
    "nearly constant is multiplied by a power of ten, so that the grid of C can still fit it."
)

PAIRS = [("msokl", "svorim"), ("uokl", "svorim")]


def kernel(results: Results) -> Section:
    layout = Layout.of(results, "kernel")
    if not (tasks := layout.tasks):
        return Section(PAPERS["kernel"])
    items: list[Item] = [
        *schematics(results),
        tables.characteristics(tasks),
        tables.errors(results, tasks, layout.added_methods),
        tables.weights(tasks),
        tables.complexity(tasks),
        tables.angles(tasks),
        *statistics(results, layout, PAIRS, OWN_METHODS["kernel"], "kernel"),
    ]
    msokl, uokl, svorim = map(results.label, ("msokl", "uokl", "svorim"))
    own = layout.paper_tasks
    claims = beats(results, own, "msokl", "svorim", f"{msokl} beats {svorim}")
    claims += beats(
        results, own, "svorim", "uokl", f"{uokl} does worse than {svorim}", as_loss=True
    )
    return Section(PAPERS["kernel"], CITATION, paper_findings(results, layout, claims), items)


def schematics(results: Results) -> list[Item]:
    """The items that show no data set."""
    toys = results.study.illustrations
    return [tables.decompositions(), *(_illustrations(toys) if toys else [])]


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
