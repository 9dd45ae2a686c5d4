"""Parquet, with the order of its ordered categories."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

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
            first = next(file.iter_batches(1, use_threads=False), None)
            headings = [_heading(field, first, at) for at, field in enumerate(file.schema_arrow)]
        records = _records(file, damaged)
        n_rows = file.metadata.num_rows
        yield Grid(records, ["Parquet"], headings, decimal=".", n_records=n_rows, line_word="Row")


def _heading(field: Any, first: Any, position: int) -> Heading:
    name = "" if field.name.startswith("__index_level_") else tidy(field.name)
    if pa.types.is_dictionary(field.type) and first is not None:
        levels = [tidy(cell) for cell in _cells(first.column(position).dictionary)]
        return Heading(name, kind="categories", levels=levels, is_ordered=field.type.ordered)
    is_date = pa.types.is_temporal(field.type) and not pa.types.is_duration(field.type)
    return Heading(name, kind="dates" if is_date else None)


def _records(file: ParquetFile, damaged: str) -> Iterator[Record]:
    size, n_rows = max(BATCH_CELLS // max(file.metadata.num_columns, 1), 100), 0
    with explaining_damage(damaged):
        for batch in file.iter_batches(size, use_threads=False):
            yield from enumerate(zip(*map(_cells, batch.columns), strict=True), n_rows + 1)
            n_rows += len(batch)


def _cells(values: Any) -> list[Cell]:
    if pa.types.is_float32(values.type) or pa.types.is_decimal(values.type):
        values = values.cast(pa.string()).cast(pa.float64())  # 0.1 and not 0.10000000149
    return [to_cell(value) for value in values.to_pylist()]
