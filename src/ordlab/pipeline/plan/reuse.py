"""Finding a method's scores in the reference reports, or the reason why they do not apply.

Every report says in `IDENTITIES` what its scores depend on. For each published data set of each
experiment it has the `conditions`, a checksum of each split, and a digest of each method's entry.
"""

import json
from functools import cache
from pathlib import Path

from ordlab.catalogue.entries import Config, settings_of, workflow_root
from ordlab.core.files import sha256
from ordlab.errors import InputError
from ordlab.pipeline.cache.fingerprint import digest, is_ours

IDENTITIES = "provenance/identities.json"
SCORES = "splits.csv"

# What it means if one of the conditions is not the reference's.
DIFFERENCES = {
    "sha256": "the data file has another checksum",
    "reading": "the file is read or discretised in another way",
    "protocol": "the protocol is {ours!r}, and the reference's is {theirs!r}",
    "rule": "the splits follow {ours}, and the reference's {theirs}",
    "seed": "the seed is {ours}, and the reference's is {theirs}",
    "metric": "the metric is {ours}, and the reference was tuned for {theirs}",
}


def references_folder() -> Path:
    return workflow_root() / "reports" / "reference"


def method_identity(methods: Config, name: str) -> str | None:
    """None for a method with code of the user's own, which its entry does not pin down."""
    entries = [methods[name], methods[methods[name].get("kernel_from", name)]]
    if all(is_ours(entry.get("estimator", "")) and "depends_on" not in entry for entry in entries):
        return digest([settings_of(entry) for entry in entries])
    return None


def find_scores(
    method: str, identity: str | None, dataset: str, conditions: Config | None, n_splits: int
) -> Config:
    """The reference and the experiment in it that have these scores."""
    if conditions is None:
        raise InputError("the references hold only the published data sets")
    candidates = [
        task
        for task in _tasks(references_folder())
        if task["dataset"] == dataset and method in task["methods"]
    ]
    if not candidates:
        raise InputError("no reference report has that method on that data set")

    def reasons(task: Config) -> list[str]:
        theirs, available = task["conditions"], len(task["splits"])
        found = [
            text.format(ours=conditions[key], theirs=theirs[key])
            for key, text in DIFFERENCES.items()
            if conditions[key] != theirs[key]
        ]
        if task["methods"][method] != identity:
            found.append("the method's entry differs from the one that the reference ran")
        if n_splits > available:
            found.append(f"{n_splits} splits are asked for, and the reference has {available}")
        return found

    nearest = min(candidates, key=lambda task: (len(reasons(task)), -len(task["splits"])))
    if found := reasons(nearest):
        raise InputError("; ".join(found))
    return {key: nearest[key] for key in ("reference", "experiment", "checksum")}


@cache
def _tasks(references: Path) -> list[Config]:
    return [
        task | {"reference": folder.name, "checksum": checksum}
        for folder in sorted(path.parents[1] for path in references.glob(f"*/{IDENTITIES}"))
        for checksum in [reference_checksum(folder)]
        for task in read_identities(folder)
    ]


def read_identities(report: Path) -> list[Config]:
    return list(json.loads((report / IDENTITIES).read_bytes()))


def reference_checksum(report: Path) -> str:
    return digest([sha256(report / SCORES), sha256(report / IDENTITIES)])
