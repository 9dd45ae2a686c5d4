"""A study's scores, gathered over splits."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ordlab.core.arrays import Floats, Ints
from ordlab.report.engine.items import REUSED, Number
from ordlab.report.statistics import Estimate
from ordlab.report.studies.study import Study, Task

VARIANT_NAMES = {"l_min-1": "L_min - 1", "": "L_min", "l_min+1": "L_min + 1"}


def swept(task: Task, method: str) -> bool:
    """Whether a method was refitted with L_min moved by one."""
    return bool(VARIANT_NAMES.keys() & task.refits.get(method, {}).keys())


@dataclass(frozen=True, eq=False)
class Result:
    """One metric of one method on one task. If it failed on any split, it has no mean."""

    task: Task
    method: str
    metric: str
    variant: str
    splits: Ints
    values: Floats

    @cached_property
    def estimate(self) -> Estimate:
        return Estimate.of(self.values)

    @property
    def mean(self) -> float:
        return self.estimate.mean

    @property
    def failures(self) -> int:
        return sum(fit.error is not None for fit in self.task.runs[self.method, self.variant])


class Results:
    """Looks up the results of a study."""

    def __init__(self, study: Study) -> None:
        self.study = study
        tasks = {(task.experiment, task.dataset): task for task in study.tasks}
        scores = study.scores.sort_values("split", kind="stable")
        splits, values = scores["split"].to_numpy(int), scores["value"].to_numpy(float)
        keys = ["experiment", "dataset", "method", "metric", "variant"]
        self._results = {
            key: Result(tasks[key[:2]], key[2], key[3], key[4], splits[rows], values[rows])
            for key, rows in scores.groupby(keys).indices.items()
        }

    def get(self, task: Task, method: str, metric: str = "mae", variant: str = "") -> Result | None:
        return self._results.get((task.experiment, task.dataset, method, metric, variant))

    def of(self, task: Task, method: str, metric: str = "mae") -> Result:
        """As `get`, for a method that is known to have run."""
        return self._results[task.experiment, task.dataset, method, metric, ""]

    def means(self, tasks: list[Task], methods: Iterable[str], metric: str = "mae") -> Floats:
        """Mean errors, one row for each task and one column for each method. NaN is a failure."""
        methods = list(methods)
        rows = [[self.of(task, method, metric).mean for method in methods] for task in tasks]
        return np.reshape(rows, (len(tasks), len(methods)))

    def label(self, method: str) -> str:
        labels = self.study.labels
        label = labels.get(method, method)
        return label if Counter(labels.values())[label] < 2 else f"{label} ({method})"

    def heading(self, method: str, tasks: list[Task]) -> str:
        """The label in a table of these tasks, which says if the scores are reused."""
        return self.label(method) + REUSED * any(task.reuses(method) for task in tasks)


def seconds_of(task: Task, method: str) -> Estimate:
    """The processor time of the splits that finished. NaN if none did, or if they are reused."""
    return Estimate.of([fit.seconds for fit in task.fits[method] if not fit.error] or [np.nan])


def result_cell(result: Result | None) -> Number:
    """A result's mean and standard deviation, or why it has none."""
    if result is None:
        return Number()
    done, drawn = len(result.values), len(result.task.splits)
    if result.failures:
        return Number(remark=f"failed on {result.failures} of {done} splits")
    if np.isnan(result.mean):
        return Number(remark="undefined")
    remark = f"{done} of {drawn} splits" if done < drawn else ""
    return Number(result.mean, result.estimate.sd, remark=remark)


def having(tasks: list[Task], *methods: str) -> list[Task]:
    return [task for task in tasks if all(method in task.fits for method in methods)]


def methods_of(tasks: list[Task]) -> list[str]:
    """The methods that ran on any of the tasks."""
    return list(dict.fromkeys(method for task in tasks for method in task.fits))


def shared_methods(tasks: list[Task]) -> list[str]:
    """The methods that ran on all of the tasks."""
    return [method for method in methods_of(tasks) if all(method in task.fits for task in tasks)]


def task_names(tasks: list[Task]) -> list[str]:
    """The labels, with the experiment where a data set occurs twice."""
    labels = [task.label for task in tasks]
    return [
        task.label if labels.count(task.label) == 1 else f"{task.label} ({task.experiment})"
        for task in tasks
    ]
