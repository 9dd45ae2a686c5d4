"""The papers' own figures, read from config/published/."""

from dataclasses import dataclass
from functools import cache
from math import sqrt
from typing import Any

import pandas as pd

from ordlab.catalogue.entries import workflow_root
from ordlab.report.statistics import Estimate

PAPERS = {"lvq": "LVQ paper", "kernel": "Kernel paper"}

# The methods that each paper ran itself, and on how many splits.
OWN_METHODS = {"lvq": ("mlvq", "omlvq", "gmlvq", "ogmlvq"), "kernel": ("svorim", "uokl", "msokl")}
SPLITS = {"lvq": 20, "kernel": 30}


@dataclass(frozen=True)
class Printed:
    """One cell of a paper's tables of errors. `quoted_from` is empty if the authors ran it."""

    table: int
    dataset: str
    method: str
    variant: str
    metric: str
    mean: float
    spread: float
    spread_kind: str  # "sd", or "se" where it looks like a standard error
    splits: int
    quoted_from: str

    @property
    def estimate(self) -> Estimate:
        sd = self.spread * sqrt(self.splits) if self.spread_kind == "se" else self.spread
        return Estimate(self.mean, sd, self.splits)

    @property
    def error(self) -> float:
        """The mean, or for an accuracy the error rate."""
        return 1 - self.mean if self.metric == "accuracy" else self.mean


@cache
def records(name: str) -> list[dict[str, Any]]:
    """The rows of config/published/NAME.csv, with "" for an empty cell."""
    path = workflow_root() / "config" / "published" / f"{name}.csv"
    return list(pd.read_csv(path, keep_default_na=False).to_dict("records"))


def by_dataset(name: str) -> dict[str, dict[str, Any]]:
    return {row["dataset"]: row for row in records(name)}


@cache
def errors(paper: str) -> dict[tuple[str, str, str, str], Printed]:
    """A paper's errors by data set, method, metric and variant, in the order of its tables."""
    cells = [Printed(**row) for row in records(f"{paper}-errors")]
    return {(cell.dataset, cell.method, cell.metric, cell.variant): cell for cell in cells}


def printed(
    paper: str | None, dataset: str, method: str, metric: str, variant: str = ""
) -> Printed | None:
    return errors(paper).get((dataset, method, metric, variant)) if paper else None


def best_printed(paper: str, dataset: str, every_column: bool = False) -> Printed | None:
    """The lowest MAE printed for a data set, by default without the LVQ and KDLOR columns.

    Several figures in those columns are far below what any method here reaches under the stated
    protocol, so they make no fair target.
    """
    rivals = [
        cell
        for cell in errors(paper).values()
        if (cell.dataset, cell.metric, cell.variant) == (dataset, "mae", "")
        and (every_column or cell.method not in {*OWN_METHODS["lvq"], "kdlor"})
    ]
    return min(rivals, key=lambda cell: cell.mean, default=None)
