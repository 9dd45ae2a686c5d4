"""Telling a file's format from its first bytes, and opening it as a grid.

Each library is imported only for its own format, since importing takes longer than most files.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from ordlab.data.tables.formats import text
from ordlab.data.tables.formats.arff import is_arff, read_arff
from ordlab.data.tables.formats.delimited import read_delimited
from ordlab.data.tables.formats.grid import Grid
from ordlab.errors import InputError
from ordlab.options.table import TableOptions

SIGNATURES = {
    b"PK\x03\x04": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"PAR1\x15": "Parquet",
    b"$FL2@": "SPSS",
    b"$FL3@": "SPSS",
    b"<stata_dta>": "Stata",
    # Before Stata 13: the version, the byte order and a 1.
    **{bytes([version, order, 1]): "Stata" for version in range(104, 116) for order in (1, 2)},
    bytes(12) + b"\xc2\xea\x81\x60": "SAS",
    b"HEADER RECORD*******LIB": "SAS transport",
}

NO_TABLES = {
    b"%PDF-": "a PDF document",
    b"BZh91AY": "a bzip2 archive",
    b"\xfd7zXZ": "an xz archive",
    b"\x1f\x8b": "compressed twice",
    b"RDX": "an R data file",
    b"X\n\0\0\0": "an R data file",
}


def format_of(start: bytes) -> str:
    return next((name for magic, name in SIGNATURES.items() if start.startswith(magic)), "text")


@contextmanager
def open_grid(
    path: Path, options: TableOptions, expected: Collection[str], limited: bool
) -> Iterator[Grid]:
    """`limited` is for a table that will be held whole, to which the limits on rows apply."""
    match name := _checked_format(path):
        case "text":
            sample, n_lines = text.scan(path, limited)
            encoding = options.encoding or text.encoding_of(path, sample)
            with text.open_text(path, encoding) as lines:
                arff = is_arff(lines)
            with text.open_text(path, encoding) as lines:
                grid = read_arff(lines) if arff else read_delimited(lines, options, expected)
                grid.form.append(encoding)
                grid.n_records = n_lines
                yield grid
        case "workbook":
            from ordlab.data.tables.formats.workbook import read_workbook

            yield read_workbook(path, options.sheet, expected, limited)
        case "Parquet":
            from ordlab.data.tables.formats.parquet import open_parquet

            with open_parquet(path) as grid:
                yield grid
        case _:
            from ordlab.data.tables.formats.statistics import read_statistics

            yield read_statistics(path, name, options.encoding, limited)


def _checked_format(path: Path) -> str:
    if not path.is_file():
        problem = "is not a regular file" if path.exists() else "does not exist"
        raise InputError(f"{path} {problem}.")
    with text.open_bytes(path) as file:
        start = file.read(64)
    for magic, kind in NO_TABLES.items():
        if start.startswith(magic):
            raise InputError(f"{path.name} is {kind}. Save the table as CSV or xlsx.")
    with path.open("rb") as plain:
        if format_of(plain.read(64)) != format_of(start):
            raise InputError(f"{path.name} is a gzipped {format_of(start)} file. Unpack it first.")
    return format_of(start)
