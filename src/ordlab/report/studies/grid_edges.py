"""Searches that mostly chose the edge of their grid, beyond which a better value may lie."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ordlab.report.engine.items import Finding, Row, Section, Table, whole
from ordlab.report.engine.wording import count
from ordlab.report.studies.results import Results
from ordlab.report.studies.study import Task

# With fewer values, every choice is an edge.
FEWEST_VALUES = 3

Edge = tuple[str, str, float]  # a hyperparameter, "lowest" or "highest", and that value


def grid_edges(results: Results, searches: list[tuple[Task, str]]) -> Section:
    """`searches` are pairs of a task and a method."""
    at_edge: Counter[tuple[str, Edge]] = Counter()
    searched: Counter[tuple[str, Edge]] = Counter()
    rows: list[Row] = []
    for task, method in searches:
        chosen = [fit.params for fit in task.fits[method] if fit.params]
        for edge in _edges(task.recipes.get(method, {}).get("grid") or []):
            name, side, value = edge
            times = sum(params.get(name) == value for params in chosen)
            at_edge[method, edge] += times
            searched[method, edge] += len(chosen)
            if 2 * times > len(chosen):
                rows.append(
                    {
                        "Experiment": task.experiment,
                        "Data set": task.label,
                        "Method": results.label(method),
                        "Hyperparameter": name,
                        "Edge": f"{side}, {value:g}",
                        "Chosen on": whole(times),
                        "Splits": whole(len(chosen)),
                    }
                )
    findings = [
        _finding(results.label(method), edge, times, searched[method, edge])
        for (method, edge), times in at_edge.items()
        if 2 * times > searched[method, edge]
    ]
    caption = "Each search that chose one end of a hyperparameter's values on most splits."
    table = Table("provenance/grid-edges", "Choices at the edge of a grid", caption, rows, True)
    return Section("Hyperparameter grids", findings=findings, items=[table])


def _finding(label: str, edge: Edge, times: int, searched: int) -> Finding:
    name, side, value = edge
    return Finding(
        f"{label}'s search mostly chose the edge of its grid.",
        "caution",
        f"It took {name} = {value:g}, the {side} value, on {times:,} of "
        f"{count(searched, 'split')}. If {name} can go further, a wider grid may do better.",
    )


def _edges(grid: dict[str, list[Any]] | list[dict[str, list[Any]]]) -> Iterator[Edge]:
    parts = [grid] if isinstance(grid, dict) else grid
    for name in sorted({name for part in parts for name in part}):
        values = [value for part in parts for value in part.get(name, [])]
        numbers = {value for value in values if type(value) in (int, float)}
        is_open = None in values  # null stands for no limit, as in max_depth
        if len(numbers) + is_open < FEWEST_VALUES:
            continue
        if min(numbers) != 0:  # which is as low as most hyperparameters go
            yield name, "lowest", min(numbers)
        if not is_open:
            yield name, "highest", max(numbers)
