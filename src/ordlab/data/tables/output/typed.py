"""Formats in which a column is either numbers or text: workbooks, Parquet, SPSS and Stata.

Which of the two is known only after the last row, so the chunks wait in a temporary file.
"""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any

import pandas as pd

from ordlab.core.arrays import Array
from ordlab.data.tables.cells import MISSING, Cell, key
from ordlab.data.tables.columns.table import Table, numbered
from ordlab.errors import InputError

SHEET_ROWS = 1_048_575  # below the header
CELL_CHARACTERS = 32_767

# Text that loses nothing as a number, unlike 007, +49171 or twenty digits.
_PLAIN = re.compile(r"-?(?:0|[1-9]\d*)(?:([.,])\d+)?(?:[eE]-\d\d?)?", re.ASCII)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_RESERVED = (
    r"all|and|by|eq|[gl][et]|ne|not|or|to|with|byte|double|float|if|int?|long|str[l\d]+|using"
)

Number = int | float | None
Chunks = Iterable[
    list[list[Any]]
]  # each a list of columns, of numbers or text, with None if missing


class Spool:
    def __init__(self, suffix: str, file: IO[str]) -> None:
        self._suffix, self._file = suffix, file
        self._names: list[str] = []
        self._types: list[type] = []
        self._n_rows = 0

    def add(self, names: list[str], chunk: Table, added: dict[str, Array]) -> None:
        self._names, self._types = names, self._types or [int] * len(names)
        self._n_rows += len(chunk)
        if self._suffix in (".xlsx", ".ods") and self._n_rows > SHEET_ROWS:
            raise InputError(f"A sheet holds {SHEET_ROWS:,} rows. Write a .csv or .parquet file.")
        columns = [*chunk.cells.T.tolist(), *(cells.tolist() for cells in added.values())]
        marks = [chunk.decimal] * len(chunk.names) + ["."] * len(added)
        for at in chunk.text_columns:
            self._types[at] = str
        for at, (cells, mark) in enumerate(zip(columns, marks, strict=True)):
            if self._types[at] is not str:
                found = {type(_number(cell, mark)) for cell in {*cells}} | {self._types[at]}
                has_floats = float in found or any(type(cell) is float for cell in cells)
                self._types[at] = str if str in found else float if has_floats else int
        self._file.write(json.dumps([columns, marks]) + "\n")

    def write(self, path: Path) -> None:
        self._file.seek(0)
        WRITERS[self._suffix](path, self._names, self._types, self._chunks())

    def _chunks(self) -> Iterator[list[list[Any]]]:
        for columns, marks in map(json.loads, self._file):
            yield [
                [None if cell == "" else str(cell) for cell in cells]
                if kind is str
                else [_number(cell, mark) for cell in cells]
                for cells, mark, kind in zip(columns, marks, self._types, strict=True)
            ]


def _number(cell: Cell, mark: str | None) -> Number | str:
    """The cell as a number, None if it is missing, or else as text."""
    if not isinstance(cell, str):
        is_exact = math.isfinite(cell) if isinstance(cell, float) else abs(cell) < 10**15
        return cell if is_exact else str(cell)
    plain = _PLAIN.fullmatch(cell.strip())
    if plain is None:
        return None if key(cell) in MISSING else cell
    if plain[1] is None and "e" not in cell.lower():
        return int(cell) if len(plain[0]) <= 15 else cell
    return float(cell.replace(",", ".")) if plain[1] in (mark, None) and len(cell) < 25 else cell


def _rows(names: list[str], chunks: Chunks) -> Iterator[list[Any]]:
    """The header and the rows, as a sheet can hold them."""
    for row in chain([names], (row for chunk in chunks for row in zip(*chunk, strict=True))):
        yield [_sheet_text(cell) if isinstance(cell, str) else cell for cell in row]


def _sheet_text(text: str) -> str:
    if len(text) > CELL_CHARACTERS:
        raise InputError(
            f"A cell of a sheet holds {CELL_CHARACTERS:,} characters, but one here has "
            f"{len(text):,}. Write a .csv or .parquet file."
        )
    return _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text)


def _write_xlsx(path: Path, names: list[str], types: list[type], chunks: Chunks) -> None:
    from xlsxwriter import Workbook

    settings = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
    with Workbook(path, settings) as book:
        sheet = book.add_worksheet("predictions")
        for line, row in enumerate(_rows(names, chunks)):
            for at, cell in enumerate(row):
                if isinstance(cell, str):  # `write` would make a formula of =1+1
                    sheet.write_string(line, at, cell)
                elif cell is not None:
                    sheet.write_number(line, at, cell)


def _write_ods(path: Path, names: list[str], types: list[type], chunks: Chunks) -> None:
    cells = pd.DataFrame(list(_rows(names, chunks)), dtype=object)
    with path.open("wb") as file:
        cells.to_excel(file, sheet_name="predictions", engine="odf", header=False, index=False)


def _write_parquet(path: Path, names: list[str], types: list[type], chunks: Chunks) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    arrow_types = {int: pa.int64(), float: pa.float64(), str: pa.string()}
    distinct = numbered([name or f"column {at}" for at, name in enumerate(names, 1)])
    schema = pa.schema(zip(distinct, map(arrow_types.get, types), strict=True))
    with ParquetWriter(path, schema) as writer:
        for columns in chunks:
            writer.write_table(pa.table(columns, schema=schema))


def _write_statistics(path: Path, names: list[str], types: list[type], chunks: Chunks) -> None:
    """These programs allow few names, so each column's full name is also its label."""
    import pyreadstat

    allowed = _variable_names(names)
    parts = list(zip(*chunks, strict=True))
    frame = pd.DataFrame(
        {
            name: pd.Series([cell or "" for cell in chain(*part)], dtype=object)
            if kind is str
            else pd.Series(list(chain(*part)), dtype=float)
            for name, part, kind in zip(allowed, parts, types, strict=True)
        }
    )
    write = pyreadstat.write_sav if path.suffix.lower() == ".sav" else pyreadstat.write_dta
    try:
        write(frame, path, column_labels=[name[:80] for name in names])
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise InputError(f"The output could not be written as {path.suffix}: {error}.") from error


def _variable_names(names: list[str]) -> list[str]:
    allowed: dict[str, str] = {}  # by their lower case, which SPSS does not tell apart
    for at, name in enumerate(names, 1):
        short = re.sub(r"\W", "_", name, flags=re.ASCII)[:26].rstrip("_")
        if not short[:1].isalpha() or re.fullmatch(_RESERVED, short.lower()):
            short = f"v{short}"
        while short.lower() in allowed:
            short = f"{short}_{at}"
        allowed[short.lower()] = short
    return list(allowed.values())


WRITERS: dict[str, Callable[[Path, list[str], list[type], Chunks], None]] = {
    ".xlsx": _write_xlsx,
    ".ods": _write_ods,
    ".parquet": _write_parquet,
    ".sav": _write_statistics,
    ".dta": _write_statistics,
}
