"""`ordlab compare`: the workflow on a user's table, ending in a ranking and a report."""

from argparse import Namespace
from pathlib import Path

import pandas as pd
import yaml

from ordlab.catalogue.entries import Config, default_config, merge, recipe_for
from ordlab.catalogue.options import check_method, table_options
from ordlab.catalogue.own import effort_setting, import_from_working_folder, read_config
from ordlab.catalogue.validation import load_config
from ordlab.cli.outputs import COMPARE_CONFIG, check_output_folder
from ordlab.cli.table_flags import given_options
from ordlab.cli.workflow import find_profile, run_workflow
from ordlab.core.files import atomic
from ordlab.data.dataset import Dataset
from ordlab.data.diagnostics.findings import is_optimistic
from ordlab.data.prepare import prepare_table
from ordlab.data.tables.cells import counted

STUDY = "compare"

# All that a comparison writes into its folder, besides hidden files.
OUR_NAMES = (
    *(COMPARE_CONFIG, "index.html", "summary.csv", "splits.csv", "overview.pdf", "overview.png"),
    *("per-split", "provenance", "results", "table"),
)

BASELINE = "median"

# A linear model, trees, the two methods that explain themselves, and the ensemble.
METHODS = ["proportionalodds", "ordinalforest", "softolvq", "msokl", "auto"]

# Beyond this the ensemble takes many minutes for each split, and a forest much memory.
MANY_ROWS = 200_000
METHODS_FOR_MANY_ROWS = ["proportionalodds", "ordinalboosting", "softolvq", "msokl"]

# Up to so many rows, so many splits: a larger test set needs fewer repeats.
SPLITS = {300: 10, 3_000: 5, 30_000: 3}
FEWEST_SPLITS = 2  # one would give no uncertainty
MANY_COLUMNS, SPLITS_FOR_MANY_COLUMNS = 1_000, 5


def run(arguments: Namespace) -> None:
    options = table_options("compare", given_options(arguments))
    own = read_config(arguments.config) if arguments.config else {}
    added = list(own.get("methods", {}))
    asked = [name.lower() for name in arguments.methods or ()]
    for name in asked:
        check_method(name, {*default_config()["methods"], *added})
    profile = find_profile(arguments.profile) if arguments.profile else None
    inputs = map(Path, filter(None, [arguments.table, arguments.config, arguments.costs]))
    check_output_folder(arguments.out, STUDY, OUR_NAMES, *inputs, force=arguments.force)
    data, _ = prepare_table(arguments.table, options, "compare")
    print(*data.messages, sep="\n")

    methods = list(dict.fromkeys([BASELINE, *(asked or default_methods(len(data.ranks)) + added)]))
    n_splits = arguments.splits or default_splits(data)
    if data.times is not None:  # which has only so many periods
        n_splits = min(n_splits, default_splits(data))
    study = _study(arguments.table, options.given(), methods, n_splits, len(data.ranks))
    config = merge(merge(own, _absolute_dependencies(own)), study)
    if arguments.effort is not None:
        config = merge(config, effort_setting(arguments.effort, load_config(config), methods))
    if arguments.seed is not None:
        config["seed"] = arguments.seed
    _check_own_methods(load_config(config), methods, own, data)
    config_file = arguments.out / COMPARE_CONFIG
    with atomic(config_file) as partial:
        partial.write_text(yaml.safe_dump(config, sort_keys=False), encoding="utf-8")
    tests = counted(n_splits, "split" if data.times is None else "period")
    print(f"\nTesting {', '.join(methods)} on {tests}.")
    run_workflow(config_file, STUDY, arguments.cores, profile, Path.cwd() if own else None)
    summary = pd.read_csv(arguments.out / "summary.csv", dtype={"method": str})
    print(f"\n{ranking(summary, data.metric)}")
    if causes := [message.statement for message in data.messages if is_optimistic(message)]:
        print("\nWarning: These scores may be optimistic, as said above.", *causes)
    print(f"\nReport: {arguments.out / 'index.html'}")


def default_methods(n_rows: int) -> list[str]:
    return METHODS if n_rows <= MANY_ROWS else METHODS_FOR_MANY_ROWS


def default_splits(data: Dataset) -> int:
    if data.test_masks is not None:
        return len(data.test_masks)
    n_rows, n_columns = data.inputs.shape
    splits = next((n for most, n in SPLITS.items() if n_rows <= most), FEWEST_SPLITS)
    return splits if n_columns <= MANY_COLUMNS else min(splits, SPLITS_FOR_MANY_COLUMNS)


def ranking(summary: pd.DataFrame, metric: str) -> str:
    """The methods from the best down. One that failed on any split is named, not ranked."""
    from ordlab.metrics import METRICS  # a table is refused without waiting for SciPy

    loss = METRICS[metric]
    rising = loss.sign < 0
    errors = summary[summary["metric"] == metric]
    errors = errors.sort_values("mean", ascending=rising, kind="stable")
    width = errors["method"].str.len().max()
    unit = ", in grades" if loss.in_grades else ""
    lines = [f"{loss.name.capitalize()} on held-out rows{unit} ({loss.better} is better):"]
    constant = "median" if metric == "mae" else "best single"
    complete = errors[errors["failed_splits"] == 0]
    places = complete["mean"].rank(method="min", ascending=rising, na_option="bottom")
    for place, row in zip(places, complete.itertuples(), strict=True):
        spread = f"  (sd {row.sd:.3f})" if row.splits > 1 else ""
        role = f"  the baseline: always the {constant} grade" if row.method == BASELINE else ""
        lines.append(f"{place:3.0f}. {row.method:{width}}  {row.mean:.3f}{spread}{role}")
    for row in errors[errors["failed_splits"] > 0].itertuples():
        failures = counted(int(row.failed_splits), "split")
        lines.append(f"     {row.method:{width}}  failed on {failures}; the report says why")
    return "\n".join(lines)


def _check_own_methods(config: Config, methods: list[str], own: Config, data: Dataset) -> None:
    """Find a wrong import path or parameter now, rather than after the other methods have run."""
    for name in own.get("methods", {}).keys() & set(methods):
        from ordlab.catalogue.recipes import build_search

        import_from_working_folder()
        build_search(recipe_for(config["methods"][name], len(data.ranks)), len(data.grades), 0)


def _absolute_dependencies(own: Config) -> Config:
    """The workflow runs in the report's folder, where a relative path would lead nowhere."""
    methods = {
        name: {"depends_on": [str(Path(path).absolute()) for path in entry["depends_on"]]}
        for name, entry in own.get("methods", {}).items()
        if "depends_on" in entry
    }
    return {"methods": methods} if methods else {}


def _study(table: Path, entry: Config, methods: list[str], n_splits: int, n_rows: int) -> Config:
    if "costs" in entry:  # the workflow runs in the report's folder
        entry = entry | {"costs": str(Path(entry["costs"]).absolute())}
    experiment = {
        "protocol": "table",
        "datasets": ["table"],
        "methods": methods,
        "splits": n_splits,
        "rows_for": {"table": n_rows},
    }
    place = {"path": str(table.absolute()), "label": table.name, "from_command": True}
    return {
        "datasets": {"table": place | entry},
        "studies": {
            STUDY: {"title": table.name, "directory": ".", "experiments": {"table": experiment}}
        },
    }
