"""Rows of cells under their column names, before any cell has a type."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array, Ints
from ordlab.data.tables.cells import Cell, key, listing, quote, suggestion, tidy, to_cell
from ordlab.errors import InputError


@dataclass(frozen=True)
class RawColumn:
    """A column as its distinct cells, in order of appearance, so that each is read only once."""

    name: str
    distinct: list[Cell]
    codes: Ints  # for each row, its position in `distinct`
    lines: Ints
    line_word: str

    @property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.distinct))

    def among(self, keys: frozenset[str]) -> Array:
        """Which of the distinct cells are a spelling of one of `keys`."""
        return np.array([key(cell) in keys for cell in self.distinct], dtype=bool)

    def first(self, flagged: Array) -> str:
        """Where the first of the flagged distinct cells is, as the start of a sentence."""
        row = int(np.argmax(flagged[self.codes]))
        cell = quote(self.distinct[self.codes[row]])
        return f"{self.line_word} {self.lines[row]}, column {quote(self.name)}: {cell}"


@dataclass(frozen=True)
class Table:
    names: list[str]  # "" for a column without one
    cells: Array  # of `Cell`, shape (rows, columns)
    lines: Ints  # where each row is in the file
    decimal: str | None = None  # see `Source`
    categorical: list[str] = field(default_factory=list)
    line_word: str = "Line"

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> Self:
        if not isinstance(frame, pd.DataFrame):
            raise InputError(f"Expected a pandas DataFrame, got {type(frame).__name__}.")
        names = [tidy(str(name)) for name in frame.columns]
        cells = np.frompyfunc(to_cell, 1, 1)(frame.astype(object).to_numpy())
        declared = [
            name
            for name, dtype in zip(names, frame.dtypes, strict=True)
            if isinstance(dtype, pd.CategoricalDtype)
        ]
        return cls(names, cells, np.arange(len(frame)), ".", declared, "Row")

    def __len__(self) -> int:
        return len(self.cells)

    def rows(self, chosen: Array) -> Self:
        return replace(self, cells=self.cells[chosen], lines=self.lines[chosen])

    def column(self, position: int) -> RawColumn:
        codes, distinct = pd.factorize(self.cells[:, position])
        return RawColumn(self.names[position], distinct.tolist(), codes, self.lines, self.line_word)

    def positions(self, name: Cell) -> list[int]:
        """The columns called `name`. Its exact spelling goes before others."""
        text = tidy(name)
        exact = [position for position, found in enumerate(self.names) if found == text]
        return exact or [at for at, found in enumerate(self.names) if key(found) == key(text)]

    def find(self, name: Cell, option: str) -> list[int]:
        """As `positions`, but there must be one at least."""
        if found := self.positions(name):
            return found
        named = [name for name in self.names if name]
        raise InputError(
            f"There is no column {quote(name)} for {option}.{suggestion(name, named)} "
            f"The columns are {listing(named, 30)}.{self.header_advice()}"
        )

    def only(self, positions: Sequence[int]) -> int:
        if len(positions) > 1:
            raise InputError(
                f"Columns {positions[0] + 1} and {positions[1] + 1} are both called "
                f"{quote(self.names[positions[0]])}. Rename one of them."
            )
        return positions[0]

    def header_advice(self) -> str:
        """A sentence to append if the names do not look like names."""
        if len(self.names) == 1:
            return " If these are several columns, give their --separator."
        if sum(not any(map(str.isalpha, name)) for name in self.names) >= len(self.names) / 2:
            return " The table needs a row of column names; --header-line says where it is."
        return ""
