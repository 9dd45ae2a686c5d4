"""The kernel paper's claims, figures and tables, under its own numbers."""

from functools import partial

from ordlab.core.arrays import Array
from ordlab.report.engine.items import Figure, Item, Section
from ordlab.report.papers import kernel_tables as tables
from ordlab.report.papers.claim_rule import Claim
from ordlab.report.papers.claims import claims_section
from ordlab.report.papers.kernel_plots import draw_kernel_sum, draw_neighbourhoods
from ordlab.report.papers.layout import Layout
from ordlab.report.papers.published import OWN_METHODS
from ordlab.report.papers.rankings import statistics
from ordlab.report.papers.verdicts import BESIDE_PUBLISHED
from ordlab.report.studies.results import Results

INTRODUCTION = (
    f"{BESIDE_PUBLISHED} In one point our UOKL and MSOKL depart from its "
    "description: a learnt kernel that is nearly constant is multiplied by a power of ten, so that "
    "the grid of C can still fit it."
)

PAIRS = [("msokl", "svorim"), ("uokl", "svorim")]


def kernel(results: Results, claims: list[Claim]) -> list[Section]:
    layout = Layout.of(results, "kernel")
    if not (tasks := layout.tasks):
        return []
    items: list[Item] = [
        *schematics(results),
        tables.characteristics(tasks),
        tables.errors(results, tasks, layout.added_methods),
        tables.weights(tasks),
        tables.complexity(tasks),
        tables.angles(tasks),
    ]
    return [
        claims_section(results, layout, "kernel", claims),
        Section("Figures and tables", INTRODUCTION, items=items, page="kernel"),
        statistics(results, layout, PAIRS, OWN_METHODS["kernel"], "kernel"),
    ]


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
