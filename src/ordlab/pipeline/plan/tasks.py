"""The artefacts of one data set within one experiment."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import ordlab
from ordlab.catalogue.entries import Config, recipe_for, source_of, split_rule
from ordlab.core.files import sha256
from ordlab.errors import InputError
from ordlab.pipeline.cache.fingerprint import code_digest, home_of, with_imports
from ordlab.pipeline.plan.artefact import Artefact, step_spec

# Keys of a data set's entry that say where it lives or how it is shown, not what it holds.
_OUTWARD_KEYS = {"label", "credit", "path", "url", "wheel", "member"}

# Few tables spend less on a row, so this errs towards asking a cluster for too much.
_BYTES_PER_ROW = 30


def raw_artefact(config: Config, dataset: str) -> Artefact:
    # The checksum alone decides the content: a new address or new code fetches nothing.
    spec = {"step": "download", "sha256": config["datasets"][dataset]["sha256"]}
    return Artefact("raw", dataset, spec)


@dataclass
class TaskPlan:
    config: Config
    experiment_name: str
    experiment: Config
    dataset: str

    @property
    def entry(self) -> Config:
        return dict(self.config["datasets"][self.dataset])

    @property
    def protocol(self) -> Config:
        return dict(self.config["protocols"][self.experiment["protocol"]])

    @property
    def n_splits(self) -> int:
        return int(
            self.experiment.get("splits_for", {}).get(self.dataset, self.experiment["splits"])
        )

    @cached_property
    def source(self) -> Config:
        if "path" not in self.entry:
            return source_of(self.config, self.dataset) | {"credit": self.entry["credit"]}
        path = Path(self.entry["path"])
        if not path.is_file():
            raise InputError(f"Config, at datasets.{self.dataset}.path: no file {str(path)!r}.")
        return {"file": path.name, "sha256": sha256(path)}

    @cached_property
    def train_rows(self) -> int:
        """Exact for a published data set, a guess for a user's table."""
        rule = split_rule(self.protocol, self.dataset)
        rows = self.entry.get("rows") or Path(self.entry["path"]).stat().st_size // _BYTES_PER_ROW
        return int(rule.get("train_rows") or round(rule["train_share"] * rows))

    @cached_property
    def data(self) -> Artefact:
        entry = {key: value for key, value in self.entry.items() if key not in _OUTWARD_KEYS}
        binning = self.experiment.get("binning")
        if binning and ("bins" not in entry or "path" in self.entry):
            raise InputError(
                f"Config, at experiment {self.experiment_name}: binning applies to published "
                f"data sets with a continuous target, which {self.dataset!r} is not."
            )
        if binning:
            entry |= {"binning": binning["rule"], "bins": binning["bins"]}
        suffixes = "".join(Path(self.source["file"]).suffixes)
        settings = {"entry": entry, "sha256": self.source["sha256"], "suffixes": suffixes}
        if "path" in self.entry:
            spec = step_spec("read_table", **settings)
            return Artefact("data", self.dataset, spec, file=self.entry["path"])
        raw = raw_artefact(self.config, self.dataset)
        spec = step_spec("discretise", raw=str(raw.path), **settings)
        return Artefact("data", self.dataset, spec, [raw])

    @cached_property
    def splits(self) -> Artefact:
        spec = step_spec(
            "split",
            data=str(self.data.path),
            dataset=self.dataset,
            seed=self.config["seed"],
            rule=split_rule(self.protocol, self.dataset),
        )
        return Artefact("splits", self.dataset, spec, [self.data], in_blocks=True)

    def recipe(self, method: str) -> Config:
        entry = self.config["methods"][method]
        # The tier of a user's table is settled in the job, which knows its rows.
        recipe = entry if "path" in self.entry else recipe_for(entry, self.train_rows)
        return {key: recipe[key] for key in recipe.keys() - {"label", "kernel_from"}}

    def fits(self, method: str) -> Artefact:
        recipe = self.recipe(method)
        explain = self.protocol.get("explain", False)
        upstream = {"kernels": self._kernels(method)} if recipe.get("learns_kernel") else {}
        fits = self._per_split(
            "fits",
            method,
            "train",
            upstream,
            also=[home_of(recipe["estimator"])],
            without=[] if explain else ["ordlab.analysis.explain"],
            recipe=recipe,
            explain=explain,
        )
        fits.inputs += self._compiled(recipe)
        return fits

    def refits(self, method: str) -> list[Artefact]:
        """Refits of the chosen points, for the LVQ paper's Tables 5 and 6 and Figures 6 and 7."""
        sweep = self.experiment.get("l_min_sweep", {"datasets": [], "methods": []})
        wanted = {
            "l_min": self.dataset in sweep["datasets"] and method in sweep["methods"],
            "curve": method in self.experiment.get("learning_curves", {}).get(self.dataset, []),
        }
        recipe = self.recipe(method)
        return [
            self._per_split(
                "refits",
                f"{method}-{probe}",
                "refit",
                {"fits": self.fits(method)},
                also=[home_of(recipe["estimator"])],
                recipe=recipe,
                probe=probe,
            )
            for probe in wanted
            if wanted[probe]
        ]

    @cached_property
    def complexity(self) -> Artefact | None:
        if self.dataset not in self.experiment.get("complexity", []):
            return None
        spec = step_spec("complexity", data=str(self.data.path))
        return Artefact("complexity", self.dataset, spec, [self.data])

    def _kernels(self, method: str) -> Artefact:
        owner = self.config["methods"][method].get("kernel_from", method)
        recipe = self.recipe(owner)
        # The estimator only makes the kernel, so its solver and its grid are no part of the key.
        settings = {
            "recipe": {
                key: recipe[key] for key in recipe.keys() - {"grid", "folds", "search_rows"}
            },
            "maker": code_digest([home_of(recipe["estimator"])]),
            "also": ["ordlab.methods.kernels.decomposed"],
        }
        widths = self._per_split("widths", owner, "learn_kernels", {}, **settings)
        widths.inputs += self._compiled(recipe)
        return self._per_split("kernels", owner, "combine_kernels", {"widths": widths}, **settings)

    def _compiled(self, recipe: Config) -> list[Artefact]:
        module = home_of(recipe["estimator"])
        family = [name for name in ordlab.__all__ if home_of(f"ordlab.{name}") == module]
        if "ordlab.core.jit" not in with_imports([module]) or not family:
            return []
        spec = step_spec("compile", also=[module], estimators=family)
        return [Artefact("compiled", module.removeprefix("ordlab."), spec)]

    def _per_split(
        self, stage: str, label: str, step: str, upstream: dict[str, Artefact], **settings: Any
    ) -> Artefact:
        inputs = {"data": self.data, "splits": self.splits, **upstream}
        paths: Config = {role: str(artefact.path) for role, artefact in inputs.items()}
        spec = step_spec(step, **paths, **settings)
        name = f"{self.dataset}-{label}"
        return Artefact(stage, name, spec, [*inputs.values()], True, self.train_rows)
