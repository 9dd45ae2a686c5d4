"""The LVQ paper's figures and tables, under its own numbers."""

from functools import partial

from ordlab.metrics import METRICS
from ordlab.report.engine.items import Figure, Item, Section
from ordlab.report.engine.wording import listing
from ordlab.report.papers import lvq_plots as plots
from ordlab.report.papers import lvq_tables as tables
from ordlab.report.papers.claim_rule import Claim
from ordlab.report.papers.claims import claims_section
from ordlab.report.papers.layout import Layout
from ordlab.report.papers.lvq_captions import on_bars, on_curves, on_predictions
from ordlab.report.papers.lvq_claims import training_curves
from ordlab.report.papers.rankings import statistics
from ordlab.report.papers.verdicts import BESIDE_PUBLISHED
from ordlab.report.studies.results import Results
from ordlab.report.studies.study import Task

BARS = (
    "Bars are our means, and whiskers one standard deviation over the splits. The paper prints "
    "numbers for the ordinal learners only."
)


def lvq(results: Results, claims: list[Claim]) -> list[Section]:
    layout = Layout.of(results, "lvq")
    if not (tasks := layout.tasks):
        return []
    methods, added = layout.paper_methods, layout.added_methods
    bars = partial(_bars, results, layout.methods)
    items: list[Item] = [
        correct_classes(),
        tables.partitions(tasks),
        *bars(2, tables.benchmarks(tasks), ["mze"]),
        *bars(3, tables.benchmarks(tasks), ["mae"]),
        *bars(4, tables.real_world(tasks), ["mze", "mae", "mmae"]),
        tables.gains_table(results),
        tables.benchmark_errors(results, tasks, added, 2, "mze"),
        tables.benchmark_errors(results, tasks, added, 3, "mae"),
        tables.real_world_errors(results, tasks, added),
        tables.sensitivity(results, tasks, 5, "mae"),
        tables.sensitivity(results, tasks, 6, "mmae"),
    ]
    by_name = {task.dataset: task for task in tasks}
    if "machine" in by_name:
        items += _predictions(results, by_name["machine"], methods)
    for number, dataset in ((6, "abalone"), (7, "boston")):
        if dataset in by_name:
            items += _curves(results, number, by_name[dataset], methods)
    return [
        claims_section(results, layout, "lvq", claims),
        Section("Figures and tables", BESIDE_PUBLISHED, items=items, page="lvq"),
        statistics(results, layout, [*tables.NOMINAL_OF.items()], tables.NOMINAL_OF, "lvq"),
    ]


def correct_classes() -> Figure:
    return Figure(
        "lvq/figure-1",
        "Figure 1. Correct and incorrect prototype classes",
        "A row attracts the nearest prototype of each class within L_min of its own, and repels "
        "nearby prototypes of the other classes.",
        plots.draw_correct_classes,
        (7.5, 2.9),
    )


def _bars(
    results: Results, methods: list[str], number: int, tasks: list[Task], metrics: list[str]
) -> list[Figure]:
    if not (tasks and methods):
        return []
    place = listing(task.label for task in tasks) if number == 4 else "the benchmark data sets"
    title = f"Figure {number}. {listing(METRICS[metric].label for metric in metrics)} on {place}"
    draw = partial(plots.draw_bars, results=results, tasks=tasks, methods=methods, metrics=metrics)
    width = min(4.8 + 0.2 * max(len(methods), 4) * len(tasks) * len(metrics), 10.5)
    caption = BARS + on_bars(results, tasks, metrics)
    return [Figure(f"lvq/figure-{number}", title, caption, draw, (width, 3.3))]


def _predictions(results: Results, task: Task, methods: list[str]) -> list[Figure]:
    fitted = [method for method in methods if method in task.fits and not task.reuses(method)]
    first_fits = {method: task.fits[method][0] for method in fitted}
    predictions = {
        m: fit.predictions for m, fit in first_fits.items() if fit.predictions is not None
    }
    if not predictions:
        return []
    caption = "The first split. Each stick runs from the true class to the predicted one."
    if failed := [results.label(method) for method in first_fits if method not in predictions]:
        caption += f" {listing(failed)} failed on it."
    caption += on_predictions(results, task, predictions)
    draw = partial(
        plots.draw_predictions,
        truth=task.data.ranks[task.splits[0][1]],
        predictions=predictions,
        labels={method: results.label(method) for method in predictions},
    )
    title = f"Figure 5. True and predicted classes on {task.label}"
    return [Figure("lvq/figure-5", title, caption, draw, (2.1 * (len(predictions) + 1), 3.0))]


def _curves(results: Results, number: int, task: Task, methods: list[str]) -> list[Figure]:
    recorded = {m: by_split for m in methods if (by_split := training_curves(task, m))}
    shared = [s for s in range(len(task.splits)) if all(s in each for each in recorded.values())]
    if not (recorded and shared):
        return []
    curves = {method: by_split[shared[0]] for method, by_split in recorded.items()}
    labels = {method: results.label(method) for method in curves}
    return [
        Figure(
            f"lvq/figure-{number}",
            f"Figure {number}. Training MAE by epoch on {task.label}",
            f"One run on split {shared[0] + 1}, each with its cross-validated settings."
            + on_curves(results, task, shared[0]),
            partial(plots.draw_curves, curves=curves, labels=labels),
            (1 + 3.6 * len(curves), 2.7),
        )
    ]
