"""A study's scores, gathered over splits and set beside the published figures."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ordlab.core.arrays import Floats, Ints
from ordlab.report.papers import published
from ordlab.report.papers.published import OWN_METHODS, PAPERS, SPLITS, Printed
from ordlab.report.papers.verdicts import Judgement, judge_error
from ordlab.report.statistics import Estimate, ratio
from ordlab.report.studies.study import Fit, Study, Task

METRIC_NAMES = {
    "mae": "MAE",
    "mze": "MZE",
    "accuracy": "Accuracy",
    "mmae": "MMAE",
    "qwk": "Kappa",
    "spearman": "Spearman",
    "kendall": "Kendall",
    "rps": "RPS",
    "cost": "Cost",
}
VARIANT_NAMES = {"l_min-1": "L_min - 1", "": "L_min", "l_min+1": "L_min + 1"}


def paper_of(task: Task) -> str | None:
    """The paper whose figures apply to a task, if any."""
    return task.experiment if task.experiment == task.protocol and task.protocol in PAPERS else None


def runs(task: Task, method: str, variant: str = "") -> list[Fit]:
    return task.refits.get(method, {}).get(variant, []) if variant else task.fits.get(method, [])


def swept(task: Task, method: str) -> bool:
    """Whether a method was refitted with L_min moved by one."""
    return bool(VARIANT_NAMES.keys() & task.refits.get(method, {}).keys())


def test_to_train(task: Task) -> float:
    return float(np.mean([len(test) / len(train) for train, test in task.splits]))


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
        return sum(fit.error is not None for fit in runs(self.task, self.method, self.variant))

    @property
    def printed(self) -> Printed | None:
        task = self.task
        return published.printed(
            paper_of(task), task.dataset, self.method, self.metric, self.variant
        )

    @cached_property
    def verdict(self) -> str:
        return self.judged_against(self.printed).verdict if self.printed else ""

    def judged_against(self, printed: Printed) -> Judgement:
        return judge_error(self.estimate, printed.estimate, self.metric == "accuracy")

    def error_ratio(self, printed: Printed) -> float:
        """Our error over the printed one. Accuracy counts by what it lacks of 1."""
        if self.metric == "accuracy":
            return float(ratio(1 - self.mean, 1 - printed.mean))
        return float(ratio(self.mean, printed.mean))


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

    def all(self) -> list[Result]:
        """Every result on test rows, in the order of the tasks, the methods and the metrics."""
        return [
            result
            for task in self.study.tasks
            for method in task.fits
            for variant in sorted(VARIANT_NAMES)
            for metric in METRIC_NAMES
            if (result := self.get(task, method, metric, variant))
        ]

    def means(self, tasks: list[Task], methods: Iterable[str], metric: str = "mae") -> Floats:
        """Mean errors, one row for each task and one column for each method. NaN is a failure."""
        methods = list(methods)
        rows = [[self.of(task, method, metric).mean for method in methods] for task in tasks]
        return np.reshape(rows, (len(tasks), len(methods)))

    def paper_tasks(self, paper: str, *methods: str) -> list[Task]:
        """The tasks on a paper's own data sets that ran all of `methods`, in the paper's order."""
        tasks = {task.dataset: task for task in self.study.tasks if paper_of(task) == paper}
        ordered = [
            tasks[name] for name in published.by_dataset(f"{paper}-datasets") if name in tasks
        ]
        return having(ordered, *methods)

    def label(self, method: str) -> str:
        labels = self.study.labels
        label = labels.get(method, method)
        return label if Counter(labels.values())[label] < 2 else f"{label} ({method})"

    @cached_property
    def note(self) -> str:
        """How the study falls short of the papers' protocols, even if its config does not say."""
        # From the config, not the tasks, so that an excerpt of the study has the same note.
        config = self.study.provenance["config"]
        ran = {
            name: config[name] for name in PAPERS if config.get(name, {}).get("protocol") == name
        }
        if self.study.note or not any(experiment["datasets"] for experiment in ran.values()):
            return self.study.note
        shortfalls = []
        for paper, name in PAPERS.items():
            whole = _in_full(paper, ran[paper]) if paper in ran else 0
            wanted = len(published.records(f"{paper}-datasets"))
            if whole < wanted:
                shortfalls.append(
                    f"{name}: {whole} of {wanted} data sets have all its methods on "
                    f"{SPLITS[paper]} splits."
                )
        if not shortfalls:
            return ""
        return " ".join(["This is not the papers' full protocol.", *shortfalls])


def _in_full(paper: str, experiment: dict[str, Any]) -> int:
    """How many of a paper's data sets the experiment runs with all its methods and splits."""
    if not set(OWN_METHODS[paper]) <= set(experiment["methods"]):
        return 0
    return sum(
        experiment.get("splits_for", {}).get(dataset, experiment["splits"]) >= SPLITS[paper]
        for dataset in published.by_dataset(f"{paper}-datasets")
        if dataset in experiment["datasets"]
    )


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
