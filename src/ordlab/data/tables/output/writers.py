"""Writing a table's rows with further columns, in the format that the file's name says."""

import gzip
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import TextIO

import numpy as np

from ordlab.core.arrays import Array
from ordlab.core.files import atomic
from ordlab.data.tables.cells import key
from ordlab.data.tables.columns.table import Table
from ordlab.data.tables.output.csv_text import write_rows
from ordlab.data.tables.output.typed import WRITERS, Spool
from ordlab.errors import InputError

DIGITS = 6

TAB_SUFFIXES = (".tsv", ".tab")

# A CSV file under such a name would not open.
UNWRITTEN_SUFFIXES = (
    *(".xls", ".xlsm", ".xlsb", ".arff", ".sas7bdat", ".xpt", ".zsav", ".por", ".rds", ".rdata"),
    *(".json", ".jsonl", ".xml", ".html", ".pdf", ".docx", ".feather", ".pkl", ".sqlite"),
    *(".zip", ".bz2", ".xz", ".zst"),
)

# Takes a chunk and the columns to add to it, each of floats or else of text.
Write = Callable[[Table, dict[str, Array]], None]


@contextmanager
def open_output(path: Path | None) -> Iterator[Write]:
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
        yield _text_writer(sys.stdout, ",")
        sys.stdout.flush()
    elif suffix in WRITERS:
        with atomic(path) as partial, TemporaryFile("w+", dir=path.parent) as ascii_json:
            spool = Spool(suffix, ascii_json)
            yield lambda chunk, added: spool.add(_header(chunk, list(added)), chunk, added)
            spool.write(partial)
    else:
        opener = gzip.open if is_gzipped else open
        with atomic(path) as partial, opener(partial, "wt", encoding="utf-8", newline="") as file:
            yield _text_writer(file, "\t" if suffix in TAB_SUFFIXES else ",")


def _text_writer(file: TextIO, separator: str) -> Write:
    is_first = True
    as_text = np.frompyfunc(f"{{:.{DIGITS}f}}".format, 1, 1)

    def write(chunk: Table, added: dict[str, Array]) -> None:
        nonlocal is_first
        if is_first:  # only now, so that a refused table leaves no output
            write_rows(file, [_header(chunk, list(added))], separator)
        is_first = False
        more = [as_text(cells) if cells.dtype.kind == "f" else cells for cells in added.values()]
        write_rows(file, np.column_stack([chunk.cells, *more]).tolist(), separator)

    return write


def _header(chunk: Table, ours: list[str]) -> list[str]:
    """The input's columns, then ours. An input column that has one of our names gives way."""
    names = [heading.name for heading in chunk.header.headings]
    reserved, header = set(map(key, ours)), []
    for name in names:
        if key(name) in reserved:
            while name in names:
                name = f"input_{name}"
        header.append(name)
    return header + ours
