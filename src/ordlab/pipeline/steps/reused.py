"""Writing what identifies a study's scores, and reading a reference report's scores by it."""

import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from ordlab.errors import InputError
from ordlab.pipeline.cache.store import Record
from ordlab.pipeline.plan.reuse import (
    SCORES,
    read_identities,
    reference_checksum,
    references_folder,
)
from ordlab.report.studies.study import Task
from ordlab.report.studies.verify import CELL

# A reference has four decimals. These metrics are a whole number divided by the test rows, so on
# fewer rows than this their exact value is known, and a tie with a new method stays a tie.
FRACTIONS, MOST_EXACT_ROWS = ["mae", "mze", "accuracy"], 10_000


def split_checksums(task: Task) -> list[str]:
    """Of each split's row numbers and of the grades, as bytes that are alike on any machine."""
    return [
        hashlib.sha256(np.r_[train, -1, test, task.data.ranks].astype("<i8")).hexdigest()[:8]
        for train, test in task.splits
    ]


def identities(manifest: Record, tasks: list[Task]) -> list[Record]:
    """Only what was fitted in this run, and finished on every split, can be reused."""
    return [
        {
            "experiment": task.experiment,
            "dataset": task.dataset,
            "conditions": entry["conditions"],
            "methods": {
                method: manifest["identities"][method]
                for method, fits in task.fits.items()
                if manifest["identities"][method]
                and not any(fit.error or fit.is_reused for fit in fits)
            },
            "splits": split_checksums(task),
        }
        for entry, task in zip(manifest["tasks"], tasks, strict=True)
        if entry["conditions"]
    ]


def reused_scores(task: Task, method: str, place: Record) -> Iterator[dict[str, float]]:
    """For each split, the metrics that the reference has. `place` is from `find_scores`."""
    folder = references_folder() / place["reference"]
    table, checksums = _read(folder, place["checksum"])
    ours = split_checksums(task)
    if checksums[place["experiment"], task.dataset][: len(ours)] != ours:
        raise InputError(
            f"{method!r} cannot be reused on {task.dataset!r}, because the rows or grades of its "
            f"splits differ from those of {folder}. Take it out of `reuse` to fit it here."
        )
    scores = table.loc[place["experiment"], task.dataset, method].dropna(axis=1, how="all")
    for split, (_, test) in enumerate(task.splits):
        row = dict(scores.loc[split])
        if len(test) < MOST_EXACT_ROWS:
            row |= {name: round(row[name] * len(test)) / len(test) for name in FRACTIONS}
        yield row


@cache
def _read(folder: Path, planned: str) -> tuple[pd.DataFrame, dict[tuple[str, str], list[str]]]:
    if reference_checksum(folder) != planned:
        raise InputError(f"{folder} changed after the run began. Run the same command again.")
    checksums = {(t["experiment"], t["dataset"]): t["splits"] for t in read_identities(folder)}
    table = pd.read_csv(folder / SCORES, dtype=dict.fromkeys(CELL, str))
    return table.set_index([*CELL, "split"]).sort_index(), checksums
