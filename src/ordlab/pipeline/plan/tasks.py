"""The artefacts of one data set within one experiment."""

import json
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import count
from math import inf
from pathlib import Path
from typing import Any

import ordlab
from ordlab.catalogue.archives import is_pattern
from ordlab.catalogue.entries import (
    Config,
    dataset_entry,
    recipe_for,
    settings_of,
    source_of,
    split_rule,
)
from ordlab.core.files import sha256
from ordlab.errors import InputError
from ordlab.pipeline.cache import status
from ordlab.pipeline.cache.dependencies import dependencies
from ordlab.pipeline.cache.fingerprint import defining_module, digest, is_ours, with_imports
from ordlab.pipeline.plan.artefact import Artefact, step_spec
from ordlab.pipeline.plan.reuse import find_scores, method_identity

# These keys of a data set's entry say where it is or how it is shown, not what it holds.
_DESCRIPTIVE_KEYS = {"label", "latex", "credit", "path", "url", "file", "wheel", "member"}

_SEARCH_KEYS = {"grid", "n_iter", "race", "default_search", "folds", "search_rows"}

# Few tables have shorter rows, so a guess from the file's size errs towards too many rows.
_BYTES_PER_ROW = 30

# A row that is longer than this costs a job as much as several.
_BYTES_PER_WIDE_ROW = 1000

# These modules only use a learnt kernel, so editing one does not repeat kernel learning.
_KERNEL_USERS = ("ordlab.methods.svm.", "ordlab.methods.lvq.")


def raw_artefact(config: Config, dataset: str, reading: str | None = None) -> Artefact:
    source = _published_source(config, dataset, reading)
    # The checksum alone decides the content: a new URL or new code causes no download.
    spec = {"step": "download", "sha256": source["sha256"]}
    return Artefact("raw", dataset, spec, source=json.dumps({"dataset": dataset, **source}))


def _published_source(config: Config, dataset: str, reading: str | None) -> Config:
    entry = dataset_entry(config, dataset, reading)
    return source_of(config | {"datasets": {dataset: entry}}, dataset)


@dataclass
class TaskPlan:
    config: Config
    experiment_name: str
    experiment: Config
    dataset: str
    discarded: Collection[Path] = ()

    @property
    def entry(self) -> Config:
        return dataset_entry(self.config, self.dataset, self.experiment.get("reading"))

    @property
    def is_own_table(self) -> bool:
        return "path" in self.entry

    @property
    def is_published(self) -> bool:
        return "sha256" in self.entry

    @cached_property
    def partitions(self) -> list[Path]:
        """The ready-made training and test files, if the entry names a folder of them."""
        if "partitions" not in self.entry:
            return []
        from ordlab.data.partitions import partition_files  # other plans do without pandas

        try:
            if is_pattern(self.entry["partitions"]):
                raise InputError(f"No folder matches {self.entry['partitions']!r}.")
            return partition_files(Path(self.entry["partitions"]), self.n_splits)
        except InputError as error:
            raise InputError(f"Config, at datasets.{self.dataset}.partitions: {error}") from None

    @property
    def protocol(self) -> Config:
        return dict(self.config["protocols"][self.experiment["protocol"]])

    @property
    def n_splits(self) -> int:
        exceptions = self.experiment.get("splits_for", {})
        return int(exceptions.get(self.dataset, self.experiment["splits"]))

    @cached_property
    def source(self) -> Config:
        if self.partitions:
            from ordlab.data.partitions import checksum

            credit = {key: self.entry[key] for key in self.entry.keys() & {"credit"}}
            return {"sha256": checksum(self.partitions), **credit}
        if self.is_published:
            source = _published_source(self.config, self.dataset, self.experiment.get("reading"))
            return source | {"credit": self.entry["credit"]}
        return {"file": Path(self.entry["path"]).name, "sha256": self._checksum("path")}

    def _checksum(self, key: str) -> str:
        """The checksum of the user's file that the entry names under `key`."""
        path = Path(self.entry[key])
        if not path.is_file():
            raise InputError(f"Config, at datasets.{self.dataset}.{key}: no file {str(path)!r}.")
        return sha256(path)

    @cached_property
    def train_rows(self) -> int:
        """This is exact for a published data set, and a guess for a user's table."""
        if self.partitions:
            from ordlab.data.partitions import training_rows

            return training_rows(self.partitions)
        rule = split_rule(self.protocol, self.dataset)
        rows = self.entry.get("rows") or self._own_rows
        share = 1 - 1 / rule["folds"] if "folds" in rule else rule["train_share"]
        return int(rule.get("train_rows") or round(share * rows))

    @property
    def _own_rows(self) -> int:
        size = Path(self.entry["path"]).stat().st_size
        stated = self.experiment.get("rows_for", {}).get(self.dataset)
        return max(stated, size // _BYTES_PER_WIDE_ROW) if stated else size // _BYTES_PER_ROW

    @cached_property
    def data(self) -> Artefact:
        entry = {key: value for key, value in self.entry.items() if key not in _DESCRIPTIVE_KEYS}
        binning = self.experiment.get("binning")
        if binning and ("bins" not in entry or self.is_own_table):
            raise InputError(
                f"Config, at experiment {self.experiment_name}: binning applies to published "
                f"data sets with a continuous target, which {self.dataset!r} is not."
            )
        if self.partitions:
            spec = step_spec("read_partitions", sha256=self.source["sha256"])
            return Artefact("own-partitions", self.dataset, spec, source=self.entry["partitions"])
        if binning:
            entry |= {"binning": binning["rule"], "bins": binning["bins"]}
        suffixes = "".join(Path(self.source["file"]).suffixes)
        settings = {"entry": entry, "sha256": self.source["sha256"], "suffixes": suffixes}
        if self.is_own_table:
            if isinstance(entry.get("costs"), str):
                settings["costs_sha256"] = self._checksum("costs")
            spec = step_spec("read_table", **settings)
            return Artefact("own-data", self.dataset, spec, source=self.entry["path"])
        raw = raw_artefact(self.config, self.dataset, self.experiment.get("reading"))
        return Artefact("data", self.dataset, step_spec("discretise", **settings), {"raw": [raw]})

    @cached_property
    def splits(self) -> Artefact:
        spec = step_spec(
            "split",
            dataset=self.dataset,
            seed=self.config["seed"],
            rule=split_rule(self.protocol, self.dataset),
        )
        return Artefact("splits", self.dataset, spec, {"data": [self.data]}, True, self.n_splits)

    @cached_property
    def conditions(self) -> Config | None:
        """All but the method that decides a score on a published data set, on any machine."""
        if not self.is_published:
            return None
        return {
            "sha256": self.source["sha256"],
            "reading": digest(self.data.spec["entry"]),
            "protocol": self.experiment["protocol"],
            "rule": split_rule(self.protocol, self.dataset),
            "seed": self.config["seed"],
            "metric": self.experiment.get("metric", "mae"),
        }

    def reused(self, method: str) -> Config:
        """Where the reference reports have the method's scores."""
        identity = method_identity(self.config["methods"], method)
        try:
            return find_scores(method, identity, self.dataset, self.conditions, self.n_splits)
        except InputError as error:
            raise InputError(
                f"Config, at experiment {self.experiment_name}: {method!r} cannot be reused on "
                f"{self.dataset!r}, because {error}. Take it out of `reuse` to fit it here."
            ) from None

    def recipe(self, method: str) -> Config:
        entry = self.config["methods"][method]
        # For a user's table the job applies `by_size`, since only it knows the number of rows.
        recipe = recipe_for(entry, self.train_rows) if self.is_published else settings_of(entry)
        return {key: recipe[key] for key in recipe.keys() - {"kernel_from"}}

    def fits(self, method: str) -> Artefact:
        recipe, metric = self.recipe(method), self.experiment.get("metric")
        if metric == "mae" and not self.is_own_table:
            metric = None  # which is the default, so the fits are shared
        if "command" in recipe:
            fits = self._per_split("fits", method, "run_command", {}, recipe, metric=metric)
            # A longer time-out changes no finished result, so it stays out of the key.
            return replace(fits, source=str(_timeout(self.config["methods"][method])))
        explain = self.protocol.get("explain", False)
        kernels = [self._kernels(method)] if recipe.get("learns_kernel") else []
        return self._per_split(
            "fits",
            method,
            "train",
            {"kernels": kernels, "compiled": _compiled(defining_module(recipe["estimator"]))},
            recipe,
            without=[] if explain else ["ordlab.analysis.explain"],
            explain=explain,
            metric=metric,
        )

    def refits(self, method: str, fits: Artefact) -> list[Artefact]:
        """Refits with the chosen hyperparameters, for the LVQ paper's Tables 5-6, Figures 6-7."""
        sweep = self.experiment.get("l_min_sweep", {"datasets": [], "methods": []})
        wanted = {
            "l_min": self.dataset in sweep["datasets"] and method in sweep["methods"],
            "curve": method in self.experiment.get("learning_curves", {}).get(self.dataset, []),
        }
        inputs, recipe = {"fits": [fits]}, self.recipe(method)
        return [
            self._per_split("refits", f"{method}-{probe}", "refit", inputs, recipe, probe=probe)
            for probe in wanted
            if wanted[probe]
        ]

    @cached_property
    def complexity(self) -> Artefact | None:
        if self.dataset not in self.experiment.get("complexity", []):
            return None
        return Artefact("complexity", self.dataset, step_spec("complexity"), {"data": [self.data]})

    def _kernels(self, method: str) -> Artefact:
        owner = self.config["methods"][method].get("kernel_from", method)
        whole = self.recipe(owner)
        # The estimator only makes the kernel, so its solver and its grid are no part of the key.
        recipe = {key: whole[key] for key in whole.keys() - _SEARCH_KEYS}
        maker = defining_module(recipe["estimator"])
        users = [name for name in with_imports([maker]) if name.startswith(_KERNEL_USERS)]
        without = users if is_ours(maker) else []
        widths = self._per_split("widths", owner, "learn_kernels", {}, recipe, without=without)
        return self._per_split(
            "kernels", owner, "combine_kernels", {"widths": [widths]}, recipe, without=without
        )

    def _per_split(
        self,
        stage: str,
        label: str,
        step: str,
        upstream: dict[str, list[Artefact]],
        recipe: Config,
        **settings: Any,
    ) -> Artefact:
        """The artefact's first revision that is neither discarded nor out of date."""
        estimator = recipe.get("estimator")
        # The planner cannot see into another environment. There the job's record of imports serves.
        is_visible = estimator and (is_ours(estimator) or "conda" not in recipe)
        also = [defining_module(recipe["estimator"])] if is_visible else []
        try:
            settings["files"] = dependencies(recipe)
        except InputError as error:
            raise InputError(f"Config, at methods.{label}: {error}") from None
        if not self.entry.get("text"):
            settings["without"] = [*settings.get("without", ()), "ordlab.data.text_scorer"]
        spec = step_spec(step, also, recipe=recipe, mark_gaps=self.is_own_table, **settings)
        inputs = {"data": [self.data], "splits": [self.splits], **upstream}
        name = f"{self.dataset}-{label}"
        first = Artefact(stage, name, spec, inputs, True, self.n_splits, self.train_rows)
        revisions = (replace(first, spec=spec | {"revision": revision}) for revision in count(1))
        return next(
            artefact
            for artefact in revisions
            if artefact.path not in self.discarded and not status.is_outdated(artefact.path)
        )


def _timeout(method: Config) -> float:
    """The seconds that one run of a command may take: by default, all that its job has."""
    minutes = method.get("resources", {}).get("runtime")
    return float(method.get("timeout", 60 * minutes if isinstance(minutes, int) else inf))


@cache
def _compiled(module: str) -> list[Artefact]:
    """The job that compiles the loops of the estimators in `module`, if they have any."""
    family = [name for name in ordlab.__all__ if defining_module(f"ordlab.{name}") == module]
    if not family or "ordlab.core.jit" not in with_imports([module]):
        return []
    spec = step_spec("compile", also=[module], estimators=family)
    return [Artefact("compiled", module.removeprefix("ordlab."), spec)]
