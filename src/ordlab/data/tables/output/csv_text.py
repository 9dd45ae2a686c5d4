"""CSV that a spreadsheet opens without running any of it."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

from ordlab.data.tables.cells import Cell

_RISKY = re.compile(r"\s*[-=+@]")

# Signed numbers in any spelling, and grades such as "-" or "++", which spreadsheets leave alone.
_HARMLESS = re.compile(r"\s*(?:[-+][$€£]?[\d.,'\s]+(?:[eE][-+]?\d+)?\s?[%€]?|[-+]+)\s*")


def defuse(cell: Cell) -> Cell:
    """Put an apostrophe before text that would be taken for a formula."""
    if isinstance(cell, str) and _RISKY.match(cell) and not _HARMLESS.fullmatch(cell):
        return "'" + cell
    return cell


def write_rows(file: TextIO, rows: Iterable[Sequence[Cell]], separator: str = ",") -> None:
    writer = csv.writer(file, delimiter=separator, lineterminator="\n")
    writer.writerows(map(defuse, row) for row in rows)
