"""The artefacts of a study: its tasks' fits, their scores, and the report made from those."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ordlab.catalogue.entries import Config, workflow_root
from ordlab.core.files import sha256
from ordlab.pipeline.cache.fingerprint import digest
from ordlab.pipeline.plan.artefact import Artefact, step_spec
from ordlab.pipeline.plan.excerpts import excerpt
from ordlab.pipeline.plan.tasks import TaskPlan
from ordlab.report.engine.folder import is_whole, is_written, stamp_of_file

_SHOWN_SOURCE_KEYS = {"sha256", "credit", "origin"}


@dataclass
class StudyPlan:
    config: Config
    name: str
    discarded: Collection[Path]
    scores: Artefact
    page: Artefact
    directory: Path

    @property
    def stamp(self) -> Path:
        """A report's files have fixed names, so this one carries their key, and lists them."""
        return self.directory / f".ordlab-{self.page.name}"

    def is_current(self) -> bool:
        return is_whole(self.stamp)

    def one_file(self, file: str) -> Artefact:
        """A figure or table, by its path within the report, from no more than it shows."""
        experiments = excerpt(self.config["studies"][self.name]["experiments"], file)
        scores = _scores(self.config, self.name, experiments, self.discarded)
        spec = step_spec("one_file", file=file, assets=_assets_digest(workflow_root()))
        return Artefact("reports", self.name, spec, {"scores": [scores]})

    def stamp_of(self, file: str) -> Path:
        return stamp_of_file(self.directory, file, self.one_file(file).name)

    def has_current(self, file: str) -> bool:
        return is_written(file, self.stamp_of(file), self.stamp)


def plan_study(config: Config, name: str, discarded: Collection[Path] = ()) -> StudyPlan:
    study = config["studies"][name]
    scores = _scores(config, name, study["experiments"], discarded)
    assets = _assets_digest(workflow_root())
    parts = {
        part: [Artefact(part, name, step_spec(part, assets=assets), {"scores": [scores]})]
        for part in ("tables", "figures")
    }
    spec = step_spec("page", assets=assets)
    page = Artefact("reports", name, spec, {"scores": [scores], **parts})
    directory = Path(study.get("directory", f"reports/{name}"))
    return StudyPlan(config, name, discarded, scores, page, directory)


def _scores(
    config: Config, name: str, experiments: Config, discarded: Collection[Path]
) -> Artefact:
    """The scores of `experiments`, which are the study's or an excerpt of them."""
    study = config["studies"][name]
    inputs: dict[str, list[Artefact]] = defaultdict(list)

    def need(role: str, artefact: Artefact) -> str:
        inputs[role].append(artefact)
        return artefact.name

    def describe(task: TaskPlan) -> Config:
        methods = task.experiment["methods"]
        return {
            "experiment": task.experiment_name,
            "protocol": task.experiment["protocol"],
            "dataset": task.dataset,
            "label": task.entry.get("label", task.dataset),
            "source": {key: task.source[key] for key in task.source.keys() & _SHOWN_SOURCE_KEYS},
            "is_own_table": task.is_own_table,
            "n_splits": task.n_splits,
            "data": need("data", task.data),
            "splits": need("splits", task.splits),
            "fits": [[method, need("fits", task.fits(method))] for method in methods],
            "refits": [
                [method, need("refits", refit)]
                for method in methods
                for refit in task.refits(method)
            ],
            "complexity": task.complexity and need("complexity", task.complexity),
        }

    tasks = [
        describe(TaskPlan(config, experiment_name, experiment, dataset, discarded))
        for experiment_name, experiment in experiments.items()
        for dataset in experiment["datasets"]
    ]
    illustrated = any(
        each.get("illustrations") and each["datasets"] for each in experiments.values()
    )
    illustrations = Artefact("illustrations", "kernel", step_spec("illustrate"))
    used = {
        method
        for each in study["experiments"].values()
        for method in each["methods"]
        if each["datasets"]
    }
    manifest = {
        "name": name,
        "title": study.get("title", name),
        "note": study.get("note", ""),
        "seed": config["seed"],
        # Pairs keep their order where a spec sorts its keys.
        "experiments": list(study["experiments"].items()),
        "methods": [pair for pair in config["methods"].items() if pair[0] in used],
        "tasks": tasks,
        "illustrations": need("illustrations", illustrations) if illustrated else None,
    }
    return Artefact("scores", name, step_spec("evaluate", manifest=manifest), dict(inputs))


@cache
def _assets_digest(root: Path) -> str:
    """What a report is made of besides code: templates, styles and the published figures."""
    folders = [Path(__file__).parents[2] / "report", root / "config" / "published"]
    files = [path for folder in folders for path in sorted(folder.rglob("*")) if path.is_file()]
    ignored = {".py", ".pyc", ".md"}
    return digest([(path.name, sha256(path)) for path in files if path.suffix not in ignored])
