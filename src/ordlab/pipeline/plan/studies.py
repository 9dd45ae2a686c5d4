"""The artefacts of a study: its tasks' fits, their scores, and the report made from those."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache, cached_property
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
    """Nothing is planned until it is asked for, so a run pays only for its own targets."""

    config: Config
    name: str
    discarded: Collection[Path] = ()
    _files: dict[str, Artefact] = field(default_factory=dict)

    @property
    def directory(self) -> Path:
        return Path(self.config["studies"][self.name].get("directory", f"reports/{self.name}"))

    @cached_property
    def scores(self) -> Artefact:
        experiments = self.config["studies"][self.name]["experiments"]
        return _scores(self.config, self.name, experiments, self.discarded)

    @cached_property
    def page(self) -> Artefact:
        inputs = {part: [self._rendering(part, self.scores)] for part in ("tables", "figures")}
        spec = step_spec("page", assets=_assets_digest(workflow_root()))
        return Artefact("reports", self.name, spec, {"scores": [self.scores], **inputs})

    @property
    def stamp(self) -> Path:
        """A hidden file that lists the report's files. Its name has the hash that theirs lack."""
        return self.directory / f".ordlab-{self.page.name}"

    def is_current(self) -> bool:
        return is_whole(self.stamp)

    def one_file(self, file: str) -> Artefact:
        """A figure or table, by its path within the report, made from only what it shows."""
        if file not in self._files:
            experiments = excerpt(self.config["studies"][self.name]["experiments"], file)
            scores = _scores(self.config, self.name, experiments, self.discarded)
            self._files[file] = self._rendering("one_file", scores, file=file)
        return self._files[file]

    def stamp_of(self, file: str) -> Path:
        return stamp_of_file(self.directory, file, self.one_file(file).name)

    def has_current(self, file: str) -> bool:
        exists = (self.directory / file).exists()
        return exists and is_written(file, self.stamp_of(file), self.stamp)

    def _rendering(self, step: str, scores: Artefact, **settings: str) -> Artefact:
        spec = step_spec(step, assets=_assets_digest(workflow_root()), **settings)
        return Artefact(step, self.name, spec, {"scores": [scores]})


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
    illustrations = None
    if any(
        each.get("illustrations") and study["experiments"][key]["datasets"]
        for key, each in experiments.items()
    ):
        toys = Artefact("illustrations", "kernel", step_spec("illustrate"))
        illustrations = need("illustrations", toys)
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
        # A spec's keys are sorted, so these are pairs, which keep their order.
        "experiments": list(study["experiments"].items()),
        "methods": [pair for pair in config["methods"].items() if pair[0] in used],
        "tasks": tasks,
        "illustrations": illustrations,
    }
    return Artefact("scores", name, step_spec("evaluate", manifest=manifest), dict(inputs))


@cache
def _assets_digest(root: Path) -> str:
    """The digest of a report's other sources: templates, styles and the published figures."""
    folders = [Path(__file__).parents[2] / "report", root / "config" / "published"]
    files = [path for folder in folders for path in sorted(folder.rglob("*")) if path.is_file()]
    ignored = {".py", ".pyc", ".md"}
    return digest([(path.name, sha256(path)) for path in files if path.suffix not in ignored])
