"""Which of a study's results a paper has figures for, and the verdict on each."""

from dataclasses import replace
from typing import Any

from ordlab.report.engine.items import Number
from ordlab.report.papers import published
from ordlab.report.papers.pages import follows_paper
from ordlab.report.papers.published import OWN_METHODS, PAPERS, SPLITS, Printed
from ordlab.report.papers.verdicts import Judgement, judge_error
from ordlab.report.statistics import ratio
from ordlab.report.studies.results import Result, Results, result_cell
from ordlab.report.studies.study import Study, Task


def paper_of(task: Task) -> str | None:
    """The paper whose figures apply to a task, if any."""
    return task.experiment if follows_paper(task.experiment, task.protocol, task.metric) else None


def paper_tasks(results: Results, paper: str) -> list[Task]:
    """The tasks on a paper's own data sets, in the paper's order."""
    tasks = {task.dataset: task for task in results.study.tasks if paper_of(task) == paper}
    return [tasks[name] for name in published.by_dataset(f"{paper}-datasets") if name in tasks]


def printed_for(ours: Result) -> Printed | None:
    task = ours.task
    return published.printed(paper_of(task), task.dataset, ours.method, ours.metric, ours.variant)


def judge(ours: Result, printed: Printed) -> Judgement:
    return judge_error(ours.estimate, printed.estimate, ours.metric == "accuracy")


def verdict_on(ours: Result) -> str:
    return judge(ours, printed).verdict if (printed := printed_for(ours)) else ""


def error_ratio(ours: Result | None, printed: Printed) -> float:
    """Our error over the published one. An accuracy is first turned into an error rate."""
    if ours is None:
        return float("nan")
    return float(ratio(1 - ours.mean if ours.metric == "accuracy" else ours.mean, printed.error))


def our_cell(result: Result | None) -> Number:
    cell = result_cell(result)
    return replace(cell, verdict=verdict_on(result)) if result and cell.text else cell


def printed_cell(printed: Printed | None) -> Number:
    if printed is None:
        return Number(remark="N/A", printed=True)
    remark = "s.e.?" if printed.spread_kind == "se" else ""
    return Number(printed.mean, printed.spread, remark=remark, printed=True)


def protocol_note(study: Study) -> str:
    """How the study falls short of a paper that it runs, even if its config does not say."""
    # From the config, not the tasks, so that an excerpt of the study has the same note.
    ran = {
        name: experiment
        for name, experiment in study.provenance["config"].items()
        if experiment.get("datasets")
        and follows_paper(name, experiment["protocol"], experiment.get("metric"))
    }
    if study.note:
        return study.note
    shortfalls = []
    for paper, name in PAPERS.items():
        wanted = len(published.records(f"{paper}-datasets"))
        if paper in ran and (whole := _in_full(paper, ran[paper])) < wanted:
            shortfalls.append(
                f"{name}: {whole} of {wanted} data sets have all its methods on "
                f"{SPLITS[paper]} splits."
            )
    whose = "papers'" if len(ran) > 1 else "paper's"
    opening = f"This is not the {whose} full protocol."
    return " ".join([opening, *shortfalls]) if shortfalls else ""


def _in_full(paper: str, experiment: dict[str, Any]) -> int:
    """How many of a paper's data sets the experiment runs with all its methods and splits."""
    if not set(OWN_METHODS[paper]) <= set(experiment["methods"]):
        return 0
    return sum(
        experiment.get("splits_for", {}).get(dataset, experiment["splits"]) >= SPLITS[paper]
        for dataset in published.by_dataset(f"{paper}-datasets")
        if dataset in experiment["datasets"]
    )
