"""The artefacts of a study: its tasks' fits, their scores, and the report made from those."""

from dataclasses import dataclass
from pathlib import Path

from ordlab.catalogue.entries import Config, workflow_root
from ordlab.core.files import sha256
from ordlab.pipeline.cache.fingerprint import digest
from ordlab.pipeline.plan.artefact import Artefact, step_spec
from ordlab.pipeline.plan.tasks import TaskPlan


@dataclass
class StudyPlan:
    """`needs` pairs each artefact that the report reads with how many splits of it."""

    needs: list[tuple[Artefact, int]]
    scores: Artefact
    tables: Artefact
    figures: Artefact
    report: Artefact
    directory: Path

    @property
    def stamp(self) -> Path:
        """A report's files have fixed names, so this one carries their key."""
        return self.directory / f".ordlab-{self.report.name}"


def plan_study(config: Config, name: str) -> StudyPlan:
    study = config["studies"][name]
    needs: list[tuple[Artefact, int]] = []

    def need(artefact: Artefact, n_splits: int = 0) -> str:
        needs.append((artefact, n_splits))
        return str(artefact.path)

    def describe(task: TaskPlan) -> Config:
        methods = task.experiment["methods"]
        return {
            "experiment": task.experiment_name,
            "protocol": task.experiment["protocol"],
            "dataset": task.dataset,
            "label": task.entry.get("label", task.dataset),
            "source": {key: task.source[key] for key in task.source.keys() & _SHOWN_SOURCE_KEYS},
            "n_splits": task.n_splits,
            "data": need(task.data),
            "splits": need(task.splits, task.n_splits),
            "fits": [[method, need(task.fits(method), task.n_splits)] for method in methods],
            "refits": [
                [method, need(refit, task.n_splits)]
                for method in methods
                for refit in task.refits(method)
            ],
            "complexity": task.complexity and need(task.complexity),
        }

    experiments = study["experiments"]
    tasks = [
        describe(TaskPlan(config, experiment_name, experiment, dataset))
        for experiment_name, experiment in experiments.items()
        for dataset in experiment["datasets"]
    ]
    illustrated = any(
        each.get("illustrations") and each["datasets"] for each in experiments.values()
    )
    illustrations = Artefact("illustrations", "kernel", step_spec("illustrate"))
    used = {method for task in tasks for method, _ in task["fits"]}
    manifest = {
        "name": name,
        "title": study.get("title", name),
        "note": study.get("note", ""),
        "seed": config["seed"],
        "experiments": experiments,
        "labels": [
            [method, entry.get("label", method)]
            for method, entry in config["methods"].items()
            if method in used
        ],
        "tasks": tasks,
        "illustrations": need(illustrations) if illustrated else None,
    }
    scores = Artefact("scores", name, step_spec("evaluate", manifest=manifest))
    shown = {"scores": str(scores.path), "assets": _assets_digest()}
    tables = Artefact("tables", name, step_spec("render", part="tables", **shown), [scores])
    figures = Artefact("figures", name, step_spec("render", part="figures", **shown), [scores])
    parts = {"tables": str(tables.path), "figures": str(figures.path)}
    report = Artefact("reports", name, step_spec("publish", **shown, **parts), [tables, figures])
    directory = Path(study.get("directory", f"reports/{name}"))
    return StudyPlan(needs, scores, tables, figures, report, directory)


_SHOWN_SOURCE_KEYS = {"sha256", "credit", "origin"}


def _assets_digest() -> str:
    """What a report is made of besides code: templates, styles and the published figures."""
    folders = [Path(__file__).parents[2] / "report", workflow_root() / "config" / "published"]
    files = [path for folder in folders for path in sorted(folder.rglob("*")) if path.is_file()]
    ignored = {".py", ".pyc", ".md"}
    return digest([(path.name, sha256(path)) for path in files if path.suffix not in ignored])
