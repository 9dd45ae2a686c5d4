"""What each file format hands on: numbered records, among which the header is still to be found."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from ordlab.data.tables.cells import Cell, is_blank, key

# The line on which a record starts, counted from 1, and its cells.
Record = tuple[int, Sequence[Cell]]

# The header is looked for among this many records.
HEAD = 100


@dataclass
class Source:
    records: Iterator[Record]
    notes: list[str] = field(default_factory=list)
    n_lines: int = 0  # if known before reading
    decimal: str | None = None  # the mark to assume if no number gives it away
    categorical: list[str] = field(default_factory=list)  # columns that the file declares so
    is_grid: bool = False  # cells have fixed places, so a row of another length has not slipped


def is_empty(cells: Sequence[Cell]) -> bool:
    return all(map(is_blank, cells))


def head_of(records: Iterable[Record]) -> list[Record]:
    return list(islice((record for record in records if not is_empty(record[1])), HEAD))


def span(cells: Sequence[Cell]) -> int:
    """The number of cells up to the last one that is filled."""
    return next((end for end in range(len(cells), 0, -1) if not is_blank(cells[end - 1])), 0)


def names_found(head: Iterable[Record], expected: Collection[str]) -> list[int]:
    """How many of the `expected` column names each record holds."""
    wanted = set(map(key, expected))
    return [len(wanted.intersection(map(key, cells))) for _, cells in head]
