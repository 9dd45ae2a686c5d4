"""Rows of cells under their column names, before any cell has a type."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array, Ints
from ordlab.data.tables.cells import (
    UNCALCULATED,
    Cell,
    key,
    listing,
    quote,
    shortened,
    suggestion,
    tidy,
    to_cell,
)
from ordlab.data.tables.formats.grid import Heading
from ordlab.errors import InputError
from ordlab.messages import option


@dataclass(frozen=True)
class RawColumn:
    """A column as its distinct cells, in order of appearance, so that each is read only once."""

    name: str
    heading: Heading
    distinct: list[Cell]
    codes: Ints  # for each row, its position in `distinct`
    lines: Ints
    line_word: str
    holds: Literal["codes", "labels"] | None = None  # if it is known which of a model's they are

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.distinct))

    @cached_property
    def keys(self) -> list[str]:
        return [key(cell) for cell in self.distinct]

    @cached_property
    def text(self) -> str:
        """The distinct cells that are text, a line each, so that one search covers them all."""
        return "\n".join([cell for cell in self.distinct if isinstance(cell, str)])

    @cached_property
    def readings(self) -> dict[str, tuple[Array, Array]]:
        """The cells' numbers and units under each decimal mark, kept by whoever parses them."""
        return {}

    @property
    def labelled(self) -> list[Cell]:
        """The distinct cells as their program shows them: by their value labels, or as dates."""
        labels, as_date = self.heading.value_labels, self.heading.as_date
        return [labels.get(cell) or (as_date(cell) if as_date else cell) for cell in self.distinct]

    def among(self, keys: frozenset[str]) -> Array:
        """Which of the distinct cells are a spelling of one of `keys`, or have one as a label.

        A key that is one of the labelled codes means that code, even if it is another's label.
        """
        if not keys:
            return np.zeros(len(self.distinct), dtype=bool)
        found = [word in keys for word in self.keys]
        if labels := self.heading.value_labels:
            others = keys - set(map(key, labels))
            named = {code for code, label in labels.items() if key(label) in others}
            found = [hit or cell in named for hit, cell in zip(found, self.distinct, strict=True)]
        return np.array(found, dtype=bool)

    def first(self, flagged: Array, among_rows: Array | bool = True) -> str:
        """Where the first of the flagged distinct cells is, as the start of a sentence."""
        row = int(np.argmax(flagged[self.codes] & among_rows))
        cell = quote(shortened(self.distinct[self.codes[row]]))
        return f"{self.line_word} {self.lines[row]}, column {quote(self.name)}: {cell}"

    def only_line(self, flagged: Array) -> int | None:
        """The line of the flagged cells, if there is just one and `skip_lines` could name it."""
        lines = self.lines[flagged[self.codes]]
        return int(lines[0]) if len(lines) == 1 and self.line_word == "Line" else None

    def start(self, n_rows: int) -> Self:
        codes = self.codes[:n_rows]
        return replace(self, distinct=self.distinct[: codes.max() + 1], codes=codes)

    def value_codes(self, missing: frozenset[str]) -> Ints:
        """For each row a number for its value, whatever its spelling, or -1 if it is missing."""
        place = {word: at for at, word in enumerate(sorted(set(self.keys) - missing))}
        return np.array([place.get(word, -1) for word in self.keys], dtype=np.int64)[self.codes]

    def calculated(self, may_drop: bool = False) -> Self:
        """This column, unless it has a formula whose result was never stored."""
        if UNCALCULATED in self.distinct:
            line = self.lines[np.argmax(self.codes == self.distinct.index(UNCALCULATED))]
            other = f", or give {option('drop', [self.name])}" if may_drop else ""
            raise InputError(
                f"{self.line_word} {line}, column {quote(self.name)} holds a formula that was "
                f"never calculated. Open the workbook in a spreadsheet and save it{other}."
            )
        return self


class Header:
    """A table's columns, found by any of their names."""

    def __init__(self, headings: Sequence[Heading], advice: str = "") -> None:
        self.headings = list(headings)
        self.names = numbered([heading.name for heading in headings])
        self.advice = advice  # a sentence to append if a name is not found
        # From the strictest way of naming a column to the loosest.
        self._indexes: list[dict[str, list[int]]] = [defaultdict(list) for _ in range(3)]
        exact, loose, other = self._indexes
        for at, (name, heading) in enumerate(zip(self.names, headings, strict=True)):
            for spelling in {name, heading.name} - {""}:
                exact[spelling].append(at)
                loose[key(spelling)].append(at)
            first = f"{name} (1)" if name == heading.name else ""
            for alias in set(map(key, [heading.label, first, *heading.aliases])) - {""}:
                other[alias].append(at)

    def positions(self, name: Cell) -> list[int]:
        exact, loose, other = self._indexes
        return exact.get(tidy(name)) or loose.get(key(name)) or other.get(key(name), [])

    def find(self, name: Cell, asked_by: str) -> list[int]:
        """As `positions`, but there must be one at least."""
        if found := self.positions(name):
            return found
        named = [name for name in self.names if name]
        raise InputError(
            f"There is no column {quote(name)} for {asked_by}.{suggestion(name, named)} "
            f"The columns are {listing(named, 30)}.{self.advice}"
        )

    def find_one(self, name: Cell, asked_by: str) -> int:
        first, *others = self.find(name, asked_by)
        if others:
            written = self.headings[first].name
            is_repeated = written == self.headings[others[0]].name
            choices = f"{written} (1)" if is_repeated else self.names[first], self.names[others[0]]
            raise InputError(
                f"Columns {first + 1} and {others[0] + 1} are both called {quote(name)}. "
                f"Choose one of {listing(choices)} for {asked_by}, or rename one."
            )
        return first


@dataclass(frozen=True)
class Table:
    header: Header
    cells: Array  # of `Cell`, shape (rows, columns)
    lines: Ints  # where each row is in the file
    decimal: str | None = None  # the mark to assume if the numbers do not show it
    line_word: str = "Line"
    weights: Array | None = None  # of `Cell`: those that an ARFF file gives its rows
    letters: Sequence[str] = ()  # what a spreadsheet calls the columns
    has_header: bool = True
    is_frame: bool = False  # then options that need a file do not apply
    read_as: dict[int, str] = field(default_factory=dict)  # by a model, for `predict` to write

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> Self:
        if not isinstance(frame, pd.DataFrame):
            raise InputError(f"Expected a pandas DataFrame, got {type(frame).__name__}.")
        headings = [_frame_heading(name, values) for name, values in frame.items()]
        cells = np.frompyfunc(to_cell, 1, 1)(frame.astype(object).to_numpy())
        return cls(Header(headings), cells, np.arange(len(frame)), ".", "Row", is_frame=True)

    @property
    def names(self) -> list[str]:
        """A name of its own for each column that has any, and "" for the others."""
        return self.header.names

    def __len__(self) -> int:
        return len(self.cells)

    def rows(self, chosen: Array) -> Self:
        if chosen.all():
            return self
        weights = None if self.weights is None else self.weights[chosen]
        return replace(self, cells=self.cells[chosen], lines=self.lines[chosen], weights=weights)

    def column(self, position: int) -> RawColumn:
        heading = self.header.headings[position]
        return self.raw(self.cells[:, position], self.names[position], heading)

    def raw(self, cells: Array, name: str, heading: Heading) -> RawColumn:
        codes, distinct = pd.factorize(cells)
        return RawColumn(name, heading, distinct.tolist(), codes, self.lines, self.line_word)


def numbered(names: list[str]) -> list[str]:
    """The names, with a second "Other" as "Other (2)"."""
    taken, distinct = set(names), []
    uses: Counter[str] = Counter()
    for name in names:
        uses[name] += 1
        while name and uses[name] > 1 and f"{name} ({uses[name]})" in taken:
            uses[name] += 1
        distinct.append(f"{name} ({uses[name]})" if name and uses[name] > 1 else name)
    return distinct


def _frame_heading(name: Any, values: pd.Series) -> Heading:
    if not isinstance(dtype := values.dtype, pd.CategoricalDtype):
        # pandas makes text of any numbers with a "?" among them. Only bare digits were meant so.
        is_text = pd.api.types.infer_dtype(values) == "string" and all(
            cell.isdecimal() for cell in values.dropna().unique()
        )
        return Heading(tidy(str(name)), kind="text" if is_text else None)
    levels = [tidy(to_cell(level)) for level in dtype.categories]
    return Heading(tidy(str(name)), kind="categories", levels=levels, is_ordered=dtype.ordered)
