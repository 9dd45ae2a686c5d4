"""A user's own config, as a command or `ordlab.model.fit` takes it."""

import sys
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import yaml

from ordlab.catalogue.entries import Config, merge
from ordlab.catalogue.options import check_method
from ordlab.catalogue.validation import load_config
from ordlab.errors import InputError
from ordlab.messages import option


class Method(NamedTuple):
    name: str
    entry: Config
    seed: int
    others: list[str]  # the user's own methods that were not chosen


def read_config(path: Path) -> Config:
    try:
        config = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(config, dict) or not config:
        raise InputError(f"{path} must hold settings, such as `methods:`.")
    load_config(config)
    return config


def method_to_fit(
    name: str | None,
    source: Config | str | PathLike[str] | None,
    seed: int | None,
    effort: str | None = None,
) -> Method:
    """The method to fit. A name or a seed that is not given comes from the config."""
    own = read_config(Path(source)) if isinstance(source, str | PathLike) else source or {}
    if not isinstance(own, dict):
        raise InputError(f"config must be a dict or the path of a YAML file, got {source!r}.")
    config = load_config(own)
    added = list(own.get("methods", {}))
    if name is None and len(added) > 1:
        raise InputError(
            f"The config has the methods {', '.join(added)}. Name one in {option('method')}."
        )
    name = name or (added[0] if added else "auto")
    check_method(name, config["methods"])
    seed = config["seed"] if seed is None else seed
    config = merge(config, effort_setting(effort, config, [name]))
    return Method(name, config["methods"][name], seed, [other for other in added if other != name])


def effort_setting(effort: str | None, config: Config, methods: list[str]) -> Config:
    """The change of `config` that sets this effort for each `AutoOrdinal` among `methods`."""
    if effort is None:
        return {}
    entries = config["methods"]
    ensembles = [name for name in methods if entries[name].get("estimator") == "ordlab.AutoOrdinal"]
    if not ensembles:
        raise InputError(f"Only the method auto has an effort, not {' or '.join(methods)}.")
    return {"methods": {name: {"params": {"effort": effort}} for name in ensembles}}


def import_from_working_folder() -> None:
    """Let a config name a module in the folder that the user runs from."""
    if "" not in sys.path:
        sys.path.append("")
