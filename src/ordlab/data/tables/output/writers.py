"""Writing a table's rows with further columns, in the format that the file's name says."""

import gzip
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import TextIO

from ordlab.core.arrays import Array
from ordlab.core.files import atomic
from ordlab.data.tables.cells import key
from ordlab.data.tables.output.column import Column, as_text
from ordlab.data.tables.output.csv_text import write_rows
from ordlab.data.tables.output.losses import Losses
from ordlab.data.tables.output.parquet import write_parquet
from ordlab.data.tables.output.sheets import SHEET_ROWS, write_ods, write_xlsx
from ordlab.data.tables.output.statistics import write_statistics
from ordlab.data.tables.output.typed import Spool
from ordlab.errors import InputError
from ordlab.messages import Message

DIGITS = 6

TAB_SUFFIXES = (".tsv", ".tab")

# A CSV file under such a name would not open.
UNWRITTEN_SUFFIXES = (
    *(".xls", ".xlsm", ".xlsb", ".arff", ".sas7bdat", ".xpt", ".zsav", ".por", ".rds", ".rdata"),
    *(".json", ".jsonl", ".xml", ".html", ".pdf", ".docx", ".feather", ".pkl", ".sqlite"),
    *(".zip", ".bz2", ".xz", ".zst"),
)

WRITERS: dict[str, Callable[[Path, Spool], None]] = {
    ".xlsx": write_xlsx,
    ".ods": write_ods,
    ".parquet": write_parquet,
    ".sav": write_statistics,
    ".dta": write_statistics,
}


class Output:
    def __init__(self, suffix: str, take: Callable[[list[Column]], None]) -> None:
        self._suffix, self._take = suffix, take
        self._losses = Losses(suffix)
        self.n_rows = 0

    def write(self, copied: list[Column], added: dict[str, Array]) -> None:
        """A chunk of the input's columns, and those to add to it, each of floats or of text."""
        self.n_rows += len(copied[0].stored)
        if self._suffix in (".xlsx", ".ods") and self.n_rows > SHEET_ROWS:
            raise InputError(f"A sheet holds {SHEET_ROWS:,} rows. Write a .csv or .parquet file.")
        self._losses.add(copied)
        ours = [self._added(name, cells) for name, cells in added.items()]
        self._take([*_giving_way(copied, list(added)), *ours])

    def notes(self) -> list[Message]:
        return self._losses.notes()

    def _added(self, name: str, cells: Array) -> Column:
        if cells.dtype.kind == "f" and self._suffix not in WRITERS:
            return Column(name, list(map(f"{{:.{DIGITS}f}}".format, cells.tolist())))
        return Column(name, cells.tolist())


@contextmanager
def open_output(path: Path | None) -> Iterator[Output]:
    """Without a path, CSV goes to standard output. A file appears only if all went well."""
    name = path.name.lower() if path else ""
    suffix, is_gzipped = Path(name.removesuffix(".gz")).suffix, name.endswith(".gz")
    if suffix in UNWRITTEN_SUFFIXES or (is_gzipped and suffix in WRITERS):
        raise InputError(
            f"ordlab cannot write a {suffix}{'.gz' * is_gzipped} file. "
            f"End its name in .csv, .csv.gz, .tsv, {', '.join(WRITERS)}."
        )
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", line_buffering=False)
        yield Output(suffix, _text_writer(sys.stdout, ","))
        sys.stdout.flush()
    elif suffix in WRITERS:
        with atomic(path) as partial, TemporaryFile(dir=partial.parent) as waiting:
            spool = Spool(waiting, shows_labels=WRITERS[suffix] is not write_statistics)
            yield Output(suffix, spool.add)
            WRITERS[suffix](partial, spool)
    else:
        opener = gzip.open if is_gzipped else open
        with atomic(path) as partial, opener(partial, "wt", encoding="utf-8", newline="") as file:
            yield Output(suffix, _text_writer(file, "\t" if suffix in TAB_SUFFIXES else ","))


def _text_writer(file: TextIO, separator: str) -> Callable[[list[Column]], None]:
    is_first = True

    def write(columns: list[Column]) -> None:
        nonlocal is_first
        if is_first:  # only now, so that a refused table leaves no output
            write_rows(file, [[column.name for column in columns]], separator)
        is_first = False
        write_rows(file, zip(*map(_texts, columns), strict=True), separator)

    return write


def _texts(column: Column) -> list[str]:
    return column.values() if column.origin == "text" else list(map(as_text, column.shown()))


def _giving_way(copied: list[Column], ours: list[str]) -> Iterator[Column]:
    """The input's columns. One that has the name of one of ours is renamed."""
    names, reserved = {column.name for column in copied}, set(map(key, ours))
    for column in copied:
        name = column.name
        while key(column.name) in reserved and name in names:
            name = f"input_{name}"
        yield column if name == column.name else replace(column, name=name)
