"""Summaries of the rows that are nearest to each prototype.

Training pushes a prototype away from other grades, so its own values may be ones that nobody has.
These are summaries of measured values, and none stands for only a few people.
"""

from typing import Any

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array, Ints
from ordlab.data.dataset import Dataset
from ordlab.data.texts import as_measured

FEWEST_PEOPLE = 10  # for a case
FEWEST_MEASURED = 5  # for one of its values


def typical_cases(
    table: Dataset, winners: Ints, prototype_ranks: Ints, columns: list[str]
) -> dict[str, Any]:
    """A case for each grade and each prototype, from the rows nearest to it that have its grade.

    `winners` has the nearest prototype of each row.
    """
    return {
        "grades": [
            _case(table, prototype_ranks[winners] == rank, rank, columns)
            for rank in range(len(table.grades))
        ],
        "prototypes": [
            _case(table, winners == index, rank, columns)
            for index, rank in enumerate(prototype_ranks)
        ],
    }


def _case(table: Dataset, won: Array, rank: int, columns: list[str]) -> dict[str, Any]:
    rows = np.flatnonzero(won & (table.ranks == rank))
    case: dict[str, Any] = {"rank": int(rank), "won": int(won.sum()), "rows": len(rows)}
    if _people(table, rows) >= FEWEST_PEOPLE:
        case["values"] = {name: _summary(table, name, rows) for name in columns}
    return case


def _people(table: Dataset, rows: Ints) -> int:
    return len(rows if table.groups is None else np.unique(table.groups[rows]))


def _summary(table: Dataset, column: str, rows: Ints) -> dict[str, Any]:
    """The quartiles of a number or a text's length, or the commonest level and its share."""
    rows = rows[table.inputs[column].iloc[rows].notna()]
    summary: dict[str, Any] = {"measured": len(rows)}
    if _people(table, rows) < FEWEST_MEASURED:
        return summary
    values = as_measured(table.inputs[column].iloc[rows])
    weights = None if table.weights is None else table.weights[rows]
    if isinstance(values.dtype, pd.CategoricalDtype):
        counts = np.bincount(values.cat.codes, weights)
        level = str(values.cat.categories[counts.argmax()])
        return summary | {"level": level, "share": float(counts.max() / counts.sum())}
    method: Any = "linear" if weights is None else "inverted_cdf"
    quartiles = np.quantile(values, [0.25, 0.5, 0.75], weights=weights, method=method)
    return summary | {"quartiles": quartiles.tolist()}
