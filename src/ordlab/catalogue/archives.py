"""Turning an entry such as `{partitions: "TOC-UCO/*"}` into one data set for each folder."""

import glob
import re
from pathlib import Path

from ordlab.catalogue.entries import Config
from ordlab.errors import InputError

_WILDCARD = re.compile(r"[*?[]")


def is_pattern(text: str) -> bool:
    return bool(_WILDCARD.search(text)) and not Path(text).is_dir()


def expand_archives(config: Config) -> Config:
    """The config with each pattern's data sets, in the catalogue and in the experiments.

    A pattern that matches nothing stays, and is an error only for a study that uses it.
    """
    datasets, members = dict(config["datasets"]), {}
    for archive, entry in config["datasets"].items():
        if is_pattern(entry.get("partitions", "")) and (
            found := _members(archive, entry, datasets)
        ):
            del datasets[archive]
            datasets |= found
            members[archive] = list(found)
    studies = {
        name: study
        | {
            "experiments": {
                key: _expanded(each, members) for key, each in study["experiments"].items()
            }
        }
        for name, study in config["studies"].items()
    }
    return config | {"datasets": datasets, "studies": studies}


def _members(archive: str, entry: Config, taken: Config) -> Config:
    """Each is named after the last part of its path that a wildcard matched."""
    pattern = Path(entry["partitions"])
    level = max(index for index, part in enumerate(pattern.parts) if _WILDCARD.search(part))
    shared = {key: entry[key] for key in entry.keys() & {"credit"}}
    members: Config = {}
    for folder in filter(Path.is_dir, map(Path, sorted(glob.glob(str(pattern))))):  # noqa: PTH207
        label = folder.parts[level]
        name = re.sub(r"[^A-Za-z0-9_-]", "-", label)
        if _is_anothers(name, folder, taken):
            name = f"{archive}-{name}"
        if name in members or _is_anothers(name, folder, taken):
            raise InputError(
                f"Config, at datasets.{archive}.partitions: {folder} would be named {name!r}, as "
                "another data set is. Narrow the pattern, or rename the folder."
            )
        members[name] = {"partitions": str(folder), "label": label, **shared} | taken.get(name, {})
    return members


def _is_anothers(name: str, folder: Path, datasets: Config) -> bool:
    """An entry for the same folder is no clash: it may give that data set a label."""
    return name in datasets and Path(datasets[name].get("partitions", "")) != folder


def _expanded(experiment: Config, members: dict[str, list[str]]) -> Config:
    if not members.keys() & set(experiment.get("datasets", [])):
        return experiment
    names = (name for listed in experiment["datasets"] for name in members.get(listed, [listed]))
    own = experiment.get("splits_for", {})
    inherited = {name: own[archive] for archive in own for name in members.get(archive, [])}
    splits_for = inherited | {name: own[name] for name in own if name not in members}
    return experiment | {"datasets": list(dict.fromkeys(names)), "splits_for": splits_for}
