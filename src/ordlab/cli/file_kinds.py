"""What an existing file is, judged by its content, so that it is not replaced by mistake."""

import csv
import re
import zipfile
from pathlib import Path

EMPTY = "empty file"
OTHER = "file of another kind"

START = 2**16

TABLE_SUFFIXES = (".csv", ".tsv")
DATA_SUFFIXES = ("", ".txt", ".tab", ".dat", ".data")

# What each file of a report holds near its start, unless somebody has put another in its place.
REPORT_MARKS = {
    ".html": "· ordlab</title>".encode(),
    ".pdf": b"/Type /Catalog",
    ".png": b"Matplotlib",
    ".yaml": b"studies:",
}


def kind_of(path: Path) -> str:
    """A model, a table, or in words what else it is."""
    start = _start(path)
    if not start.strip():
        return EMPTY
    if start.startswith(b"PK\x03\x04"):
        return _kind_of_archive(path)
    if start.startswith(b"PAR1") or _is_text_table(start, path.suffix.lower()):
        return "table"
    return OTHER


def is_as_written(path: Path) -> bool:
    """Whether a file in a report's folder is still of the kind that a report has by that name."""
    if path.suffix in REPORT_MARKS:
        return REPORT_MARKS[path.suffix] in _start(path)
    return kind_of(path) == "table" if path.suffix == ".csv" else b"\0" not in _start(path)


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(START)


def _kind_of_archive(path: Path) -> str:
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    except zipfile.BadZipFile:
        return OTHER
    if "model.json" in names:
        return "model"
    n_sheets = sum(bool(re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)) for name in names)
    return {0: OTHER, 1: "table"}.get(n_sheets, "workbook of several sheets")


def _is_text_table(start: bytes, suffix: str) -> bool:
    is_wide = start.startswith((b"\xff\xfe", b"\xfe\xff"))
    text = start.decode("utf-16" if is_wide else "latin-1", "replace")
    if "\0" in text or text.startswith("%PDF"):
        return False
    if suffix in TABLE_SUFFIXES or re.match(r'.*[,\t]prediction[,\t]"?probability_', text):
        return True
    lines = text.splitlines()[:20]
    return suffix in DATA_SUFFIXES and len(lines) > 1 and any(_is_even(lines, s) for s in ",;\t|")


def _is_even(lines: list[str], separator: str) -> bool:
    lengths = {len(cells) for cells in csv.reader(lines, delimiter=separator) if cells}
    return len(lengths) == 1 and lengths != {1}
