"""Writing Parquet. A column that came from Parquet keeps its type, whatever that is."""

import datetime
import json
from pathlib import Path
from typing import Any

from ordlab.data.tables.columns.table import numbered
from ordlab.data.tables.output.column import Column, MissingLetter
from ordlab.data.tables.output.typed import Spool


def write_parquet(path: Path, spool: Spool) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    arrow_types = {
        int: pa.int64(),
        float: pa.float64(),
        str: pa.string(),
        bool: pa.bool_(),
        datetime.date: pa.date32(),
        datetime.datetime: pa.timestamp("us"),
        datetime.time: pa.time64("us"),
        datetime.timedelta: pa.duration("us"),
    }
    types, columns = spool.types, spool.columns
    names = numbered([column.name or f"column {at}" for at, column in enumerate(columns, 1)])
    fields = [
        column.arrow_schema.field(at).with_name(name)
        if column.origin == "Parquet"
        else pa.field(name, arrow_types[kind], metadata=_label(column))
        for at, (name, column, kind) in enumerate(zip(names, columns, types, strict=True))
    ]
    schema = pa.schema(fields, _pandas_types(columns[0].arrow_schema, names))
    with path.open("wb") as file, ParquetWriter(file, schema) as writer:
        for chunk in spool.chunks():
            arrays = [_array(spool, *pair) for pair in zip(chunk, types, strict=True)]
            writer.write_table(pa.table(arrays, schema=schema))


def _array(spool: Spool, column: Column, kind: Any) -> Any:
    if column.origin == "Parquet":
        return column.stored
    return [None if type(value) is MissingLetter else value for value in spool.typed(column, kind)]


def _pandas_types(source: Any, names: list[str]) -> dict[str, str] | None:
    """What pandas noted of the input's columns, such as whole numbers that may be missing."""
    if source is None or not (noted := source.pandas_metadata):
        return None
    kept = {old for old, new in zip(source.names, names, strict=False) if old == new}
    columns = [column for column in noted["columns"] if column.get("field_name") in kept]
    return {"pandas": json.dumps({"index_columns": [], "column_indexes": [], "columns": columns})}


def _label(column: Column) -> dict[str, str] | None:
    return {"label": column.label} if column.label else None
