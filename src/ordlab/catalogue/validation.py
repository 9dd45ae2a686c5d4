"""Checking a config, so that a typo fails at once and names its key."""

import difflib
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from ordlab.catalogue.archives import expand_archives
from ordlab.catalogue.entries import (
    Config,
    command_words,
    dataset_entry,
    default_config,
    merge,
    read_yaml,
    recipe_for,
    workflow_root,
)
from ordlab.catalogue.retired import retired_named_in
from ordlab.errors import InputError
from ordlab.messages import options_spelt_as
from ordlab.options.table import TableOptions, taken_by

# The keys of a table's entry beside its options. `ordlab compare` sets the last, so that advice
# names its flags.
TABLE_KEYS = {
    "path": {"type": "string", "minLength": 1},
    "label": {"type": "string"},
    "latex": {"type": "string"},
    "from_command": {"type": "boolean"},
}

SHELL_OPERATORS = {"|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1"}


def load_config(changes: Config) -> Config:
    """The shipped config with the user's `changes`, checked, and with `extends` resolved."""
    config = merge(merge(_shipped_beside(changes), retired_named_in(changes)), changes)
    _check_schema("config", config, [])
    for name, entry in config["datasets"].items():
        _check_schema(_kind(name, entry), entry, ["datasets", name])
        if "path" in entry:
            _check_table_options(name, entry)
        for reading in entry.get("readings", {}):
            location = ["datasets", name, "readings", reading]
            _check_schema("published", dataset_entry(config, name, reading), location)
    for name, entry in config["methods"].items():
        _check_method(f"methods.{name}", entry)
    for name, entry in config["protocols"].items():
        _check_protocol(f"protocols.{name}", entry)
    studies = {name: _with_splits(config, _resolve(config, name, [])) for name in config["studies"]}
    config = expand_archives(config | {"studies": studies})
    for where, name, known in _references(config):
        _check_known(where, name, known)
    return config


@cache
def _validator(name: str, root: Path) -> Draft202012Validator:
    if name != "table":
        path = root / "workflow" / "schemas" / f"{name}.schema.yaml"
        return Draft202012Validator(read_yaml(path))
    keys = TABLE_KEYS | {key: each.form.schema for key, each in taken_by("compare").items()}
    rules = {"type": "object", "required": ["path", "target"], "additionalProperties": False}
    return Draft202012Validator(rules | {"properties": keys})


def _check_table_options(name: str, entry: Config) -> None:
    try:
        with options_spelt_as("config"):
            TableOptions.of_entry(entry)
    except InputError as error:
        raise InputError(f"Config, at datasets.{name}: {error}") from None


def _check_method(where: str, entry: Config) -> None:
    if ("estimator" in entry) == ("command" in entry):
        raise InputError(f"Config, at {where}: a method needs either 'estimator' or 'command'.")
    unfit = {"learns_kernel", "kernel_from"} if "command" in entry else {"timeout"}
    if misplaced := unfit & entry.keys():
        kind = "an estimator" if "command" in entry else "a command"
        raise InputError(f"Config, at {where}: {min(misplaced)!r} is only for {kind}.")
    for rows in (0, *(tier["above"] + 1 for tier in entry.get("by_size", []))):
        _check_ranges(where, recipe_for(entry, rows))
    if "command" in entry:
        try:
            _check_command(command_words(entry))
        except ValueError as error:
            raise InputError(f"Config, at {where}.command: {error}.") from None


def _check_ranges(where: str, recipe: Config) -> None:
    grid = recipe.get("grid") or []
    for part in [grid] if isinstance(grid, dict) else grid:
        ranges = {name: values for name, values in part.items() if isinstance(values, dict)}
        relative = {name for name in ranges if "times" in ranges[name]}
        for name, stated in ranges.items():
            place = f"{where}.grid.{name}"
            low, high = stated.get("uniform") or stated["log_uniform"]
            if not low < high:
                raise InputError(f"Config, at {place}: a range runs from low to high.")
            if "n_iter" not in recipe:
                raise InputError(
                    f"Config, at {place}: a range needs 'n_iter', the number of draws."
                )
            if name in relative:
                _check_known(f"{place}.times", stated["times"], sorted(part.keys() - relative))


def _check_command(words: list[str]) -> None:
    if operator := next((word for word in words if word in SHELL_OPERATORS), None):
        raise ValueError(f"no shell runs it, so {operator} has no effect. Put that in a script")
    for placeholder in ("{train}", "{test}", "{out}"):
        if not any(placeholder in word for word in words):
            raise ValueError(f"it lacks {placeholder}")


def _check_protocol(where: str, entry: Config) -> None:
    sized = any("train_rows" in each for each in entry.get("per_dataset", {}).values())
    if "folds" in entry and ("train_share" in entry or sized):
        raise InputError(
            f"Config, at {where}: 'folds' decides the size of the training sets, so there can be "
            "no 'train_share' or 'train_rows'. Give a protocol with folds a name of its own."
        )


def _with_splits(config: Config, study: Config) -> Config:
    """An experiment under k-fold cross-validation runs k splits, unless it says otherwise."""
    experiments = {}
    for name, experiment in study["experiments"].items():
        folds = config["protocols"].get(experiment.get("protocol"), {}).get("folds")
        experiments[name] = {"splits": folds} | experiment if folds else experiment
    return study | {"experiments": experiments}


def _shipped_beside(changes: Config) -> Config:
    """The shipped config, less each development table whose name the user's own data has.

    Stored configs may predate those names, and `credit` or `student` may well be in use.
    """
    config, own = default_config(), changes.get("datasets")
    studies = dict(config["studies"])
    development = studies.pop("development-tables")["experiments"]["development"]["datasets"]
    in_other_studies = {
        name
        for study in studies.values()
        for experiment in study["experiments"].values()
        for name in experiment.get("datasets", [])
    }
    for name in set(development) - in_other_studies:
        entry = own.get(name) if isinstance(own, dict) else None
        keys = set(entry) if isinstance(entry, dict) else set()
        if keys & {"path", "partitions"} or keys >= {"credit", "sha256"}:
            del config["datasets"][name]
            development.remove(name)
    return config


def _kind(name: str, entry: Config) -> str:
    """The name of the schema that the entry of a data set follows."""
    own = [key for key in ("path", "partitions") if key in entry]
    if not own:
        return "published"
    if "sha256" in entry:
        raise InputError(
            f"Config, at datasets.{name}.{own[0]}: {name!r} is a published data set. "
            f"Give yours another name, such as 'my-{name}'."
        )
    return "table" if own[0] == "path" else "partitions"


def _check_schema(schema_name: str, value: Any, location: list[str]) -> None:
    if error := best_match(_validator(schema_name, workflow_root()).iter_errors(value)):
        where = ".".join(map(str, [*location, *error.absolute_path])) or "the top level"
        raise InputError(f"Config, at {where}: {error.message}")


def _check_known(where: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        nearest = difflib.get_close_matches(name, list(known), n=1)
        advice = f"Did you mean {nearest[0]!r}?" if nearest else f"Known: {', '.join(known)}."
        raise InputError(f"Config, at {where}: {name!r} is unknown. {advice}")


def _resolve(config: Config, name: str, extending: list[str]) -> Config:
    study: Config = config["studies"][name]
    if "extends" not in study:
        return study
    if name in extending:
        raise InputError(f"Config, at studies.{name}.extends: the study extends itself.")
    _check_known(f"studies.{name}.extends", study["extends"], config["studies"])
    return merge(_resolve(config, study["extends"], [*extending, name]), study)


def _references(config: Config) -> Iterator[tuple[str, str, Collection[str]]]:
    """Each place where the config names one of its own entries."""
    yield "study", config["study"], config["studies"]
    if "rerun" in config:
        yield "rerun", config["rerun"], config["methods"]
    for name, study in config["references"].items():
        yield f"references.{name}", study, config["studies"]
    for name, entry in config["datasets"].items():
        if "wheel" in entry:
            yield f"datasets.{name}.wheel", entry["wheel"], config["wheels"]
    for name, entry in config["methods"].items():
        if "kernel_from" in entry:
            yield f"methods.{name}.kernel_from", entry["kernel_from"], config["methods"]
    for study_name, study in config["studies"].items():
        for name, experiment in study["experiments"].items():
            where = f"studies.{study_name}.experiments.{name}"
            if missing := {"protocol", "datasets", "methods", "splits"} - experiment.keys():
                raise InputError(f"Config, at {where}: {min(missing)!r} is missing.")
            yield f"{where}.protocol", experiment["protocol"], config["protocols"]
            for kind in ("datasets", "methods"):
                yield from ((f"{where}.{kind}", item, config[kind]) for item in experiment[kind])
            for method in experiment.get("reuse", []):
                if method not in experiment["methods"]:
                    raise InputError(f"Config, at {where}.reuse: list {method!r} in `methods` too.")
            for dataset in experiment["datasets"] if experiment.get("metric") == "cost" else []:
                if "costs" not in config["datasets"][dataset]:
                    raise InputError(f"Config, at {where}.metric: {dataset!r} has no `costs`.")
            for key in ("splits_for", "rows_for"):
                for dataset in experiment.get(key, {}):
                    yield f"{where}.{key}", dataset, config["datasets"]
            for lead in experiment.get("ruled_out", []):
                for dataset in lead["datasets"]:
                    yield f"{where}.ruled_out", dataset, config["datasets"]
            if "reading" in experiment:
                _check_reading(config, where, experiment)
            if variant := experiment.get("variant"):
                yield f"{where}.variant.of", variant["of"], study["experiments"].keys() - {name}
                names = [*config["datasets"], *config["methods"]]
                for pair in variant.get("stands_for", {}).items():
                    yield from ((f"{where}.variant.stands_for", each, names) for each in pair)


def _check_reading(config: Config, where: str, experiment: Config) -> None:
    reading = experiment["reading"]
    for dataset in experiment["datasets"]:
        known = config["datasets"][dataset].get("readings", {})
        if reading not in known:
            raise InputError(
                f"Config, at {where}.reading: the data set {dataset!r} has no reading "
                f"{reading!r}. It has: {', '.join(known) or 'none'}."
            )
        if "binning" in experiment and "cuts" in dataset_entry(config, dataset, reading):
            raise InputError(f"Config, at {where}: both binning and reading cut {dataset!r}.")
