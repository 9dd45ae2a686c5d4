"""The artefacts of a study: its tasks' fits, their scores, and the report made from those."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ordlab.catalogue.entries import Config, workflow_root
from ordlab.core.files import sha256
from ordlab.pipeline.cache.fingerprint import digest
from ordlab.pipeline.plan.artefact import Artefact, step_spec
from ordlab.pipeline.plan.excerpts import excerpt
from ordlab.pipeline.plan.reuse import method_identity
from ordlab.pipeline.plan.tasks import TaskPlan
from ordlab.report.engine.folder import is_whole, is_written, stamp_of_file

_SHOWN_KEYS = {"sha256", "credit", "origin"}


@dataclass
class StudyPlan:
    """Nothing is planned until it is asked for, so a run pays only for its own targets."""

    config: Config
    name: str
    discarded: Collection[Path] = ()

    @property
    def entry(self) -> Config:
        return dict(self.config["studies"][self.name])

    @property
    def directory(self) -> Path:
        return Path(self.entry.get("directory", f"reports/{self.name}"))

    @cached_property
    def scores(self) -> Artefact:
        return self._scores(self.entry["experiments"])

    @cached_property
    def page(self) -> Artefact:
        inputs = {"scores": [self.scores]}
        parts = {
            part: [Artefact(part, self.name, _report_spec("render", part=part), inputs)]
            for part in ("tables", "figures")
        }
        return Artefact("reports", self.name, _report_spec("page"), inputs | parts)

    @property
    def stamp(self) -> Path:
        """A hidden file that lists the report's files. Its name has the hash that theirs lack."""
        return self.directory / f".ordlab-{self.page.name}"

    def is_current(self) -> bool:
        return is_whole(self.stamp)

    def one_file(self, file: str) -> Artefact:
        """A figure or table, by its path within the report, made from only what it shows."""
        scores = self._scores(excerpt(self.entry["experiments"], file))
        spec = _report_spec("one_file", file=file)
        return Artefact("reports", self.name, spec, {"scores": [scores]})

    def stamp_of(self, file: str) -> Path:
        return stamp_of_file(self.directory, file, self.one_file(file).name)

    def has_current(self, file: str) -> bool:
        return is_written(file, self.stamp_of(file), self.stamp)

    def _scores(self, experiments: Config) -> Artefact:
        """The scores of `experiments`, which are the study's or an excerpt of them."""
        config, name, study = self.config, self.name, self.entry
        inputs: dict[str, list[Artefact]] = defaultdict(list)

        def need(role: str, artefact: Artefact) -> str:
            inputs[role].append(artefact)
            return artefact.name

        def describe(task: TaskPlan) -> Config:
            methods, reuse = task.experiment["methods"], task.experiment.get("reuse", [])
            fits = {method: task.fits(method) for method in methods if method not in reuse}
            return {
                "experiment": task.experiment_name,
                "protocol": task.experiment["protocol"],
                "dataset": task.dataset,
                "label": task.entry.get("label", task.dataset),
                "source": {key: task.source[key] for key in task.source.keys() & _SHOWN_KEYS},
                "latex": task.entry.get("latex"),
                "metric": task.experiment.get("metric"),
                "conditions": task.conditions,
                "methods": methods,
                "reused": {method: task.reused(method) for method in methods if method in reuse},
                "is_own_table": task.is_own_table,
                "n_splits": task.n_splits,
                "data": need("data", task.data),
                "splits": need("splits", task.splits),
                "fits": [[method, need("fits", fits[method])] for method in fits],
                "refits": [
                    [method, need("refits", refit)]
                    for method in fits
                    for refit in task.refits(method, fits[method])
                ],
                "complexity": task.complexity and need("complexity", task.complexity),
            }

        tasks = [
            describe(TaskPlan(config, experiment_name, experiment, dataset, self.discarded))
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
            "identities": {method: method_identity(config["methods"], method) for method in used},
            "tabular": study.get("tabular", {}),
            "tasks": tasks,
            "illustrations": illustrations,
        }
        return Artefact("scores", name, step_spec("evaluate", manifest=manifest), dict(inputs))


def _report_spec(step: str, **settings: Any) -> Config:
    return step_spec(step, assets=_assets_digest(workflow_root()), **settings)


@cache
def _assets_digest(root: Path) -> str:
    """The digest of a report's other sources: templates, styles and the published figures."""
    folders = [Path(__file__).parents[2] / "report", root / "config" / "published"]
    files = [path for folder in folders for path in sorted(folder.rglob("*")) if path.is_file()]
    ignored = {".py", ".pyc", ".md"}
    return digest([(path.name, sha256(path)) for path in files if path.suffix not in ignored])
