"""What an existing file is, judged by its content, so that it is not replaced by mistake."""

import csv
import re
import zipfile
from contextlib import suppress
from pathlib import Path

from ordlab.data.tables.formats.opening import format_of
from ordlab.data.tables.formats.text import open_bytes
from ordlab.data.tables.formats.workbook import count_sheets
from ordlab.errors import InputError

EMPTY = "empty file"
OTHER = "file of another kind"

START = 2**16

TABLE_SUFFIXES = (".csv", ".tsv", ".arff")
DATA_SUFFIXES = ("", ".txt", ".tab", ".dat", ".data")

# Text that each file of a report contains, unless the user has put another file in its place.
REPORT_MARKS = {
    ".html": "· ordlab</title>".encode(),
    ".pdf": b"Matplotlib",
    ".png": b"Matplotlib",
    ".yaml": b"studies:",
}


def kind_of(path: Path) -> str:
    """A model, a table, or in words what else it is."""
    start = _start(path)
    if not start.strip():
        return EMPTY
    if (name := format_of(start)) == "workbook":
        return _kind_of_archive(path)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    return "table" if name != "text" or _is_text_table(start, suffix) else OTHER


def is_as_written(path: Path) -> bool:
    """Whether a file in a report's folder is still of the kind that a report has by that name."""
    if path.suffix in REPORT_MARKS:
        return REPORT_MARKS[path.suffix] in path.read_bytes()
    return kind_of(path) == "table" if path.suffix == ".csv" else b"\0" not in _start(path)


def _start(path: Path) -> bytes:
    with suppress(InputError), open_bytes(path) as file:
        return file.read(START)
    return b"\0"  # a damaged gzip file


def _kind_of_archive(path: Path) -> str:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if "model.json" in archive.namelist():
            return "model"
    with suppress(InputError):
        return "table" if count_sheets(path) == 1 else "workbook of several sheets"
    return OTHER


def _is_text_table(start: bytes, suffix: str) -> bool:
    is_wide = start.startswith((b"\xff\xfe", b"\xfe\xff"))
    text = start.decode("utf-16" if is_wide else "latin-1", "replace")
    if "\0" in text or text.startswith("%PDF"):
        return False
    if suffix in TABLE_SUFFIXES or re.match(r".*[,\t]prediction[,\t].*probability_", text):
        return True
    lines = text.splitlines()[:20]
    return suffix in DATA_SUFFIXES and len(lines) > 1 and any(_is_even(lines, s) for s in ",;\t|")


def _is_even(lines: list[str], separator: str) -> bool:
    lengths = {len(cells) for cells in csv.reader(lines, delimiter=separator) if cells}
    return len(lengths) == 1 and lengths != {1}
