"""The loss that the user names: a metric, or a table of what each mistake costs."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ordlab.core.arrays import Floats, Ints
from ordlab.data.dataset import Dataset
from ordlab.data.tables.cells import key, listing, match, quote, suggestion, to_cell
from ordlab.data.tables.values.labelled_grid import read_labelled_grid
from ordlab.errors import InputError
from ordlab.messages import note

LAYOUT = (
    "Costs have one row for each true grade, named in the first column, and one column for each "
    "predicted grade, named in the header."
)


def with_loss(data: Dataset, metric: str | None, costs: Any, decimal: str | None = None) -> Dataset:
    if costs is None:
        return replace(data, metric=metric or "mae")
    table = read_costs(costs, data.grades, decimal)
    true, predicted = np.unravel_index(table.argmax(), table.shape)
    # A table written the other way round is valid too. Only the user can tell, and from this.
    costliest = note(
        f"The costliest mistake, at a cost of {table.max():g}, is to predict "
        f"{quote(data.grades[predicted])} when the true grade is {quote(data.grades[true])}."
    )
    return replace(data, metric="cost", costs=table).noting(costliest)


def read_costs(source: Any, grades: list[str], decimal: str | None = None) -> Floats:
    """The cost of each [true, predicted] pair of ranks.

    `source` is a file, a data frame or a mapping of mappings, whose grades may come in any order;
    or a square array in the order of the scale.
    """
    frame = _as_frame(source, grades, decimal)
    if key(str(frame.index.name)).startswith("predict"):
        raise InputError(
            f"The first column of the costs is headed {quote(frame.index.name)}. {LAYOUT} "
            "Turn the table round, or if it is so already, head that column 'true'."
        )
    rows, columns = _places(frame.index, grades, "row"), _places(frame.columns, grades, "column")
    try:
        costs = np.array(frame.to_numpy(dtype=float, na_value=np.nan)[np.ix_(rows, columns)])
    except (TypeError, ValueError) as error:
        raise InputError(f"Costs must be numbers: {error}.") from None
    np.fill_diagonal(costs, np.where(np.isnan(costs.diagonal()), 0, costs.diagonal()))
    _check_values(costs, grades)
    return costs


def _as_frame(source: Any, grades: list[str], decimal: str | None) -> pd.DataFrame:
    if isinstance(source, str | PathLike):
        return read_labelled_grid(Path(source), grades, decimal)
    if isinstance(source, pd.DataFrame):
        return source
    if isinstance(source, Mapping) and all(isinstance(row, Mapping) for row in source.values()):
        return pd.DataFrame.from_dict(source, orient="index")
    square = np.array(source, dtype=object)
    if square.shape != (len(grades), len(grades)):
        raise InputError(
            f"Costs must be a file, a data frame, a dict of dicts or a {len(grades)} by "
            f"{len(grades)} array. {LAYOUT}"
        )
    return pd.DataFrame(square, index=grades, columns=grades)


def _places(labels: Iterable[Any], grades: list[str], side: str) -> Ints:
    """Where each grade is among the labels of the rows or the columns."""
    cells = [to_cell(label) for label in labels]
    ranks = match(cells, grades)
    for cell, rank in zip(cells, ranks, strict=True):
        if rank < 0:
            raise InputError(
                f"The costs have a {side} {quote(cell)}, which is none of the grades "
                f"{listing(grades)}.{suggestion(cell, grades)} {LAYOUT}"
            )
        if ranks.count(rank) > 1:
            raise InputError(f"The costs have more than one {side} for {quote(cell)}. {LAYOUT}")
    if absent := [grade for rank, grade in enumerate(grades) if rank not in ranks]:
        raise InputError(f"The costs have no {side} for {listing(absent)}. {LAYOUT}")
    return np.argsort(ranks)


def _check_values(costs: Floats, grades: list[str]) -> None:
    faults = {
        "is missing": np.isnan(costs),
        "is infinite; give a large number": np.isinf(costs),
        "is negative": costs < 0,
        "is less than that of the right grade": costs < costs.diagonal()[:, None],
    }
    for fault, flagged in faults.items():
        for true, predicted in np.argwhere(flagged):
            raise InputError(
                f"The cost of predicting {quote(grades[predicted])} when the true grade is "
                f"{quote(grades[true])} {fault}. Costs are losses of 0 or more: lower is better."
            )
    if not np.ptp(costs, axis=1).any():
        raise InputError("No mistake costs more than the right grade, so any grade would do.")
