"""Which data sets and methods a paper's tables have: its own, and those that a user added."""

from dataclasses import dataclass
from typing import Self

from ordlab.report.papers.judged import paper_of, paper_tasks
from ordlab.report.papers.published import OWN_METHODS
from ordlab.report.studies.choices import shipped
from ordlab.report.studies.results import Results, methods_of
from ordlab.report.studies.study import Task


@dataclass(frozen=True)
class Layout:
    """What ran in a paper's experiment.

    A data set or method is added if neither the paper nor the shipped study of this name has it.
    So the extended study's many methods do not crowd the paper's tables.
    """

    paper_tasks: list[Task]
    added_tasks: list[Task]
    paper_methods: list[str]
    added_methods: list[str]

    @classmethod
    def of(cls, results: Results, paper: str) -> Self:
        study = shipped()["studies"].get(results.study.name, {})
        experiment = study.get("experiments", {}).get(paper, {})
        own = paper_tasks(results, paper)
        known = {*(task.dataset for task in own), *experiment.get("datasets", [])}
        added = [
            task
            for task in results.study.tasks
            if paper_of(task) == paper and task.dataset not in known
        ]
        ran, listed = methods_of(own + added), {*OWN_METHODS[paper], *experiment.get("methods", [])}
        return cls(
            own,
            added,
            [method for method in OWN_METHODS[paper] if method in ran],
            [method for method in ran if method not in listed],
        )

    @property
    def tasks(self) -> list[Task]:
        return self.paper_tasks + self.added_tasks

    @property
    def methods(self) -> list[str]:
        return self.paper_methods + self.added_methods


def method_names(results: Results, printed: dict[str, str], added: list[str]) -> dict[str, str]:
    """The paper's names for its methods, then a name that is none of those for each added one."""
    names = dict(printed)
    for method in added:
        label = results.label(method)
        names.setdefault(method, f"{label} ({method})" if label in names.values() else label)
    return names
