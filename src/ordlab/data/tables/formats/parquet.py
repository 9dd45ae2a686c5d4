"""Parquet, with its types and the order of its ordered categories."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from ordlab.data.tables.cells import Cell, tidy, to_cell
from ordlab.data.tables.formats.damage import explaining_damage
from ordlab.data.tables.formats.grid import Grid, Heading, Record
from ordlab.data.tables.limits import check_width

BATCH_CELLS = 200_000


@contextmanager
def open_parquet(path: Path) -> Iterator[Grid]:
    damaged = f"{path.name} is a damaged Parquet file"
    with path.open("rb") as source:
        with explaining_damage(damaged):
            file = ParquetFile(source)
            check_width(file.metadata.num_columns)
            schema = file.schema_arrow
            categorical, periods = _categorical(schema), _periods(schema)
            headings = [_heading(file, field, categorical, periods) for field in schema]
        records = _records(file, damaged)
        n_rows = file.metadata.num_rows
        yield Grid(records, ["Parquet"], headings, decimal=".", n_records=n_rows, line_word="Row")


def _categorical(schema: Any) -> dict[str, bool]:
    """Whether each categorical column is ordered. For numbers, only pandas' metadata tells."""
    by_pandas = {
        column.get("field_name"): bool(column["metadata"].get("ordered"))
        for column in (schema.pandas_metadata or {}).get("columns", ())
        if column.get("pandas_type") == "categorical"
    }
    coded = (field for field in schema if pa.types.is_dictionary(field.type))
    return by_pandas | {field.name: field.type.ordered for field in coded}


def _periods(schema: Any) -> dict[str, str]:
    """The frequency of each column of pandas' periods, such as M for months."""
    return {
        column.get("field_name"): found[1]
        for column in (schema.pandas_metadata or {}).get("columns", ())
        if (found := re.fullmatch(r"period\[(.+)\]", str(column.get("numpy_type"))))
    }


def _heading(
    file: ParquetFile, field: Any, categorical: dict[str, bool], periods: dict[str, str]
) -> Heading:
    name = "" if field.name.startswith("__index_level_") else tidy(field.name)
    if field.name in categorical:
        levels = _levels(file, field.name) if pa.types.is_dictionary(field.type) else []
        return Heading(name, kind="categories", levels=levels, is_ordered=categorical[field.name])
    if period := periods.get(field.name):
        return Heading(name, kind="dates", as_date=partial(_day_in, period))
    if pa.types.is_temporal(field.type) and not pa.types.is_duration(field.type):
        return Heading(name, kind="dates")
    is_text = any(word in str(field.type).split("<")[0] for word in ("string", "binary"))
    return Heading(name, kind="text" if is_text else None)


def _day_in(frequency: str, count: Cell) -> Cell:
    """A day within a period, which the file holds as a count."""
    if not isinstance(count, int):
        return count
    return str(pd.Period(ordinal=count, freq=frequency).strftime("%Y-%m-%d %H:%M:%S"))


def _levels(file: ParquetFile, name: str) -> list[str]:
    """The one order that the row groups' dictionaries allow, or else none."""
    position = [column.path for column in file.schema].index(name)
    lower: dict[str, set[str]] = {}
    for group in range(file.num_row_groups):
        for first in islice(file.iter_batches(1, [group], [name], use_threads=False), 1):
            # Without this page, the library makes up a dictionary in the order of the rows.
            if not file.metadata.row_group(group).column(position).has_dictionary_page:
                return []
            levels = list(dict.fromkeys(map(tidy, _cells(first.column(0).dictionary))))
            for at, level in enumerate(levels):
                lower.setdefault(level, set()).update(levels[max(at - 1, 0) : at])
    try:
        levels = list(TopologicalSorter(lower).static_order())
    except CycleError:
        return []
    return levels if all(low in lower[high] for low, high in pairwise(levels)) else []


def _records(file: ParquetFile, damaged: str) -> Iterator[Record]:
    size, n_rows = max(BATCH_CELLS // max(file.metadata.num_columns, 1), 100), 0
    with explaining_damage(damaged):
        for batch in file.iter_batches(size, use_threads=False):
            yield from enumerate(zip(*map(_cells, batch.columns), strict=True), n_rows + 1)
            n_rows += len(batch)


def _cells(values: Any) -> list[Cell]:
    if pa.types.is_float32(values.type) or pa.types.is_decimal(values.type):
        values = values.cast(pa.string()).cast(pa.float64())  # 0.1 and not 0.10000000149
    is_number = pa.types.is_float64(values.type) or pa.types.is_integer(values.type)
    if is_number and not np.isnan(numbers := values.to_numpy(zero_copy_only=False)).any():
        return list(numbers.tolist())
    return [to_cell(value) for value in values.to_pylist()]
