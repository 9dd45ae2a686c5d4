"""Searches that mostly chose the edge of their grid, beyond which a better value may lie."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from ordlab.report.engine.items import Finding, Row, Section, Table, whole
from ordlab.report.engine.wording import count
from ordlab.report.studies.results import Results
from ordlab.report.studies.study import Task

# With fewer values, every choice is an edge.
FEWEST_VALUES = 3


class Edge(NamedTuple):
    """A hyperparameter's last value on one side or, in a range, all that lies beyond `value`."""

    name: str
    side: str  # "lowest" or "highest"
    value: float
    is_range: bool = False
    times: str | None = None  # the hyperparameter that a range is a multiple of

    def holds(self, params: dict[str, Any]) -> bool:
        if not self.is_range or self.name not in params:
            return bool(params.get(self.name) == self.value)
        limit = self.value * (params[self.times] if self.times else 1)
        return bool(
            params[self.name] < limit if self.side == "lowest" else params[self.name] > limit
        )

    @property
    def values(self) -> str:
        if not self.is_range:
            return f"{self.value:g}"
        multiple = f" times {self.times}" if self.times else ""
        return f"{'below' if self.side == 'lowest' else 'above'} {self.value:.3g}{multiple}"


def grid_edges(results: Results, searches: list[tuple[Task, str]]) -> Section:
    """`searches` are pairs of a task and a method."""
    at_edge: Counter[tuple[str, Edge]] = Counter()
    searched: Counter[tuple[str, Edge]] = Counter()
    rows: list[Row] = []
    for task, method in searches:
        chosen = [fit.params for fit in task.fits[method] if fit.params]
        for edge in _edges(task.recipes.get(method, {}).get("grid") or []):
            times = sum(map(edge.holds, chosen))
            at_edge[method, edge] += times
            searched[method, edge] += len(chosen)
            if 2 * times > len(chosen):
                rows.append(
                    {
                        "Experiment": task.experiment,
                        "Data set": task.label,
                        "Method": results.label(method),
                        "Hyperparameter": edge.name,
                        "Edge": f"{edge.side}, {edge.values}",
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
    name, side = edge.name, edge.side
    choice = (
        f"{name} {edge.values}, the {side} tenth of its range"
        if edge.is_range
        else f"{name} = {edge.values}, the {side} value"
    )
    return Finding(
        f"{label}'s search mostly chose the edge of its grid.",
        "caution",
        f"It took {choice}, on {times:,} of "
        f"{count(searched, 'split')}. If {name} can go further, a wider grid may do better.",
    )


def _edges(grid: dict[str, Any] | list[dict[str, Any]]) -> Iterator[Edge]:
    parts = [grid] if isinstance(grid, dict) else grid
    for name in sorted({name for part in parts for name in part}):
        stated = [part[name] for part in parts if name in part]
        if any(isinstance(each, dict) for each in stated):
            if all(each == stated[0] for each in stated):
                yield from _ends_of_range(name, stated[0])
            continue
        values = [value for each in stated for value in each]
        numbers = {value for value in values if type(value) in (int, float)}
        is_open = None in values  # null stands for no limit, as in max_depth
        if len(numbers) + is_open < FEWEST_VALUES:
            continue
        if min(numbers) != 0:  # which is as low as most hyperparameters go
            yield Edge(name, "lowest", min(numbers))
        if not is_open:
            yield Edge(name, "highest", max(numbers))


def _ends_of_range(name: str, stated: dict[str, Any]) -> Iterator[Edge]:
    """The tenth of the draws at each end, since none falls on the end itself."""
    low, high = stated.get("uniform") or stated["log_uniform"]
    for side, share in (("lowest", 0.1), ("highest", 0.9)):
        value = low + share * (high - low) if "uniform" in stated else low * (high / low) ** share
        if side == "highest" or low != 0:
            yield Edge(name, side, value, is_range=True, times=stated.get("times"))
