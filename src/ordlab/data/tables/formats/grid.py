"""What each file format hands on: numbered records of cells, and what it declares about them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

from ordlab.data.tables.cells import Cell, is_blank, key

# The line on which a record starts, counted from 1, and its cells.
Record = tuple[int, Sequence[Cell]]

# The header is looked for among this many records.
HEAD = 100

# Stands between a question and one of its parts, in a name made from two header rows.
JOINT = " - "


@dataclass(frozen=True)
class Heading:
    """A column's name, and whatever else the file says about it."""

    name: str  # "" for a column without one
    label: str = ""
    aliases: tuple[str, ...] = ()  # further names that an option may call it by
    kind: Literal["categories", "dates", "text"] | None = None
    levels: Sequence[str] = ()  # none for ordered categories whose order the file has lost
    is_ordered: bool = False
    is_verbatim: bool = False  # letter case counts, and a level such as NA is a value
    value_labels: dict[Cell, str] = field(default_factory=dict)  # the cells hold the codes
    missing_ranges: Sequence[tuple[float, float]] = ()
    is_nominal: bool = False  # as SPSS also calls any few numbers by default
    is_weight: bool = False
    as_date: Callable[[Cell], Cell] | None = None  # for cells that count days or seconds


@dataclass
class Grid:
    records: Iterator[Record]
    form: list[str] = field(default_factory=list)  # such as "comma-separated"
    headings: list[Heading] | None = None  # None if they are still to be found among the records
    separator: str | None = None  # None if cells have fixed places, so that no row can slip
    decimal: str | None = None  # the mark to assume if the numbers do not show it
    n_records: int = 0  # about how many, if known before reading
    line_word: str = "Line"
    letters: Sequence[str] = ()  # what a spreadsheet calls the columns
    sheet_rows: Iterable[Record] = ()  # a workbook's again, with dates as dates, to be copied
    # These two grow as the records are read.
    weights: dict[int, Cell] = field(default_factory=dict)  # by line
    warnings: list[str] = field(default_factory=list)


def is_empty(cells: Sequence[Cell]) -> bool:
    return cells.count("") == len(cells) or all(map(is_blank, cells))


def head_of(records: Iterable[Record]) -> list[Record]:
    return list(islice((record for record in records if not is_empty(record[1])), HEAD))


def filled(cells: Sequence[Cell]) -> list[int]:
    """The positions of the cells that are not blank."""
    return [at for at, cell in enumerate(cells) if cell != "" and not is_blank(cell)]


def span(cells: Sequence[Cell]) -> int:
    """The number of cells up to the last one that is filled."""
    return max(filled(cells), default=-1) + 1


def padded(cells: Sequence[Cell], width: int) -> list[Cell]:
    return [*cells[:width], *[""] * (width - len(cells))]


def names_found(head: Iterable[Record], expected: Collection[str]) -> list[int]:
    """How many of the `expected` column names each record holds. A whole name beats its parts."""
    wanted = set(map(key, expected))
    keys = [set(map(key, set(cells))) for _, cells in head]
    if not any(wanted & found for found in keys):
        wanted = {key(part) for name in expected for part in name.split(JOINT)}
    return [len(wanted & found) for found in keys]
