"""The part of a study that one figure or table shows, so that it can be built alone."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from ordlab.catalogue.entries import Config
from ordlab.errors import InputError

FIGURE_SUFFIXES = ("png", "pdf")
TABLE_SUFFIXES = ("csv", "md", "tex")

REAL_WORLD = ("cars", "redwine")
BENCHMARKS = (
    *("pyrimidines", "machine", "boston", "abalone"),
    *("bank", "computer", "california", "census"),
)

# These keys of an experiment ask for work besides its fits.
EXTRAS = ("l_min_sweep", "learning_curves", "complexity", "illustrations")


@dataclass(frozen=True)
class Needs:
    """What an item shows. The default is every fit of its experiment and none of its extras."""

    datasets: tuple[str, ...] | None = None
    not_datasets: tuple[str, ...] = ()
    methods: tuple[str, ...] | None = None
    extra: str | None = None
    first_split_only: bool = False


NO_FITS = Needs(methods=())
NO_DATA = Needs(datasets=())

NEEDS = {
    "lvq/figure-1": NO_DATA,
    "lvq/figure-2": Needs(not_datasets=REAL_WORLD),
    "lvq/figure-3": Needs(not_datasets=REAL_WORLD),
    "lvq/figure-4": Needs(not_datasets=BENCHMARKS),
    "lvq/figure-5": Needs(("machine",), first_split_only=True),
    "lvq/figure-6": Needs(("abalone",), extra="learning_curves", first_split_only=True),
    "lvq/figure-7": Needs(("boston",), extra="learning_curves", first_split_only=True),
    "lvq/table-1": NO_FITS,
    "lvq/table-2": Needs(not_datasets=REAL_WORLD),
    "lvq/table-3": Needs(not_datasets=REAL_WORLD),
    "lvq/table-4": Needs(not_datasets=BENCHMARKS),
    "lvq/table-5": Needs(extra="l_min_sweep"),
    "lvq/table-6": Needs(extra="l_min_sweep"),
    "kernel/figure-1": Needs(datasets=(), extra="illustrations"),
    "kernel/figure-2": Needs(datasets=(), extra="illustrations"),
    "kernel/table-1": NO_DATA,
    "kernel/table-2": NO_FITS,
    "kernel/table-3": Needs(),
    "kernel/table-4": Needs(methods=("msokl",)),
    "kernel/table-5": Needs(methods=("msokl",), extra="complexity"),
    "kernel/angles": Needs(methods=("msokl",)),
}


def excerpt(experiments: Config, file: str) -> Config:
    """The experiments, cut down to what `file` shows. A summary of the study needs them all."""
    path = PurePosixPath(file)
    item, paper = file.partition(".")[0], str(path.parent)
    if numbered := re.fullmatch(r"(?:lvq|kernel)/(figure|table)-\d+", item):
        suffixes = FIGURE_SUFFIXES if numbered[1] == "figure" else TABLE_SUFFIXES
        if item not in NEEDS or path.suffix[1:] not in suffixes:
            known = [name for name in NEEDS if name.startswith(f"{paper}/{numbered[1]}")]
            raise InputError(
                f"A report has no {file}. It can have {', '.join(known)}, as {'/'.join(suffixes)}."
            )
    experiment = experiments.get(paper, {}) if paper in ("lvq", "kernel") else {}
    if experiment.get("protocol") != paper or experiment.get("metric", "mae") != "mae":
        return experiments
    needs = NEEDS.get(item, Needs())
    cut = _cut(experiment, needs)
    if not cut["datasets"] and needs.datasets != ():
        raise InputError(f"The study has none of the data sets that {file} shows.")
    return {paper: cut}


def _cut(experiment: Config, needs: Needs) -> Config:
    datasets, methods = needs.datasets, needs.methods
    if needs.extra == "l_min_sweep":
        sweep = experiment.get("l_min_sweep", {"datasets": (), "methods": ()})
        datasets, methods = sweep["datasets"], sweep["methods"]
    elif needs.extra == "complexity":
        datasets = experiment.get("complexity", ())
    elif needs.extra == "learning_curves" and datasets:
        methods = experiment.get("learning_curves", {}).get(datasets[0], ())
    cut = {key: experiment[key] for key in experiment if key not in EXTRAS or key == needs.extra}
    cut["datasets"] = [
        name
        for name in experiment["datasets"]
        if (datasets is None or name in datasets) and name not in needs.not_datasets
    ]
    cut["methods"] = [name for name in experiment["methods"] if methods is None or name in methods]
    return cut | ({"splits": 1, "splits_for": {}} if needs.first_split_only else {})
