"""The input's cells as its file stores them, for the rows that the reader has handed on.

The reader makes dates into text and blanks missing codes. So a file with types is read again here.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from ordlab.data.tables.columns.table import Table
from ordlab.data.tables.formats.grid import Heading, Record, padded
from ordlab.data.tables.formats.opening import format_of
from ordlab.data.tables.output.column import Column, MissingLetter

# Takes each chunk of a table in turn.
Copy = Callable[[Table], list[Column]]


@contextmanager
def open_originals(
    path: Path, encoding: str | None, sheet_rows: Iterable[Record]
) -> Iterator[Copy]:
    """`sheet_rows` are those of the sheet that the reader chose, if the file is a workbook."""
    with path.open("rb") as file:
        match origin := format_of(file.read(64)):
            case "text":
                yield _from_text
            case "workbook":
                yield partial(_from_sheet, iter(sheet_rows))
            case "Parquet":
                yield _ParquetRows(file).columns
            case _:
                yield _StatisticsRows(path, origin, encoding).columns


def _columns(chunk: Table, origin: str, stored: Any) -> list[Column]:
    return [
        Column(heading.name, cells, origin, chunk.read_as.get(at, ""), chunk.decimal, heading.label)
        for at, (heading, cells) in enumerate(zip(chunk.header.headings, stored, strict=True))
    ]


def _rows_of(chunk: Table, records: Iterator[Record]) -> list[Any]:
    """The records on the chunk's lines. Those that the reader skipped are passed over."""
    return [next(cells for at, cells in records if at == line) for line in chunk.lines.tolist()]


def _from_text(chunk: Table) -> list[Column]:
    return _columns(chunk, "text", chunk.cells.T.tolist())


def _from_sheet(sheet_rows: Iterator[Record], chunk: Table) -> list[Column]:
    rows = (padded(cells, len(chunk.names)) for cells in _rows_of(chunk, sheet_rows))
    stored = [[None if cell == "" else cell for cell in cells] for cells in zip(*rows, strict=True)]
    return _columns(chunk, "workbook", stored)


class _ParquetRows:
    def __init__(self, source: Any) -> None:
        from pyarrow.parquet import ParquetFile

        file = ParquetFile(source)
        self._schema = file.schema_arrow
        self._batches = file.iter_batches(10_000, use_threads=False)
        self._waiting, self._first_line = self._schema.empty_table(), 1

    def columns(self, chunk: Table) -> list[Column]:
        import pyarrow as pa

        places = chunk.lines - self._first_line
        n_used = int(places[-1]) + 1
        while len(self._waiting) < n_used:
            self._waiting = pa.concat_tables([self._waiting, pa.table(next(self._batches))])
        columns = _columns(chunk, "Parquet", self._waiting.take(places).columns)
        self._waiting, self._first_line = self._waiting.slice(n_used), self._first_line + n_used
        return [
            replace(column, arrow_schema=self._schema, is_text="string" in str(column.stored.type))
            for column in columns
        ]


class _StatisticsRows:
    def __init__(self, path: Path, program: str, encoding: str | None) -> None:
        from ordlab.data.tables.formats.statistics import BATCH_CELLS, READERS

        read = READERS[program]
        settings: dict[str, Any] = {"encoding": encoding, "output_format": "dict"}
        settings["disable_datetime_conversion"] = True
        if "user_missing" in inspect.signature(read).parameters:  # not for SAS's transport files
            settings["user_missing"] = True
        self._program = program
        self._about = read(path, metadataonly=True, **settings)[1]
        size = BATCH_CELLS // len(self._about.column_names) + 1
        batches = (read(path, row_offset=at, row_limit=size, **settings) for at in count(0, size))
        rows = (row for batch, _ in batches for row in zip(*batch.values(), strict=True))
        self._records = enumerate(rows, 1)

    def columns(self, chunk: Table) -> list[Column]:
        stored = zip(*_rows_of(chunk, self._records), strict=True)
        columns = _columns(chunk, self._program, stored)
        return list(map(self._declared, columns, self._about.column_names, chunk.header.headings))

    def _declared(self, column: Column, name: str, heading: Heading) -> Column:
        about, kind = self._about, self._about.readstat_variable_types[name]

        def stored(value: Any) -> Any:
            if value is None or kind == "string":
                return value or None
            if isinstance(value, str):
                return MissingLetter(f".{value}")
            return None if value != value else value  # NaN

        # The reader has SAS's labels, which are in a file of their own.
        labels = about.variable_value_labels.get(name) or heading.value_labels
        return replace(
            column,
            stored=list(map(stored, column.stored)),
            label=about.column_names_to_labels.get(name) or "",
            value_labels={stored(code): label for code, label in labels.items() if code != ""},
            missing_ranges=[(end["lo"], end["hi"]) for end in about.missing_ranges.get(name, ())],
            display_format=about.original_variable_types.get(name) or "",
            measure=about.variable_measure.get(name, "unknown"),
            is_text=kind == "string",
            is_single_precision=kind == "float",
        )
