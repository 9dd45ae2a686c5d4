"""Giving each column one type, as Parquet, SPSS and Stata need, without changing a value.

The type is known only after the last row, so the chunks wait in a temporary file.
"""

import datetime
import math
import pickle
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import IO, Any

import numpy as np

from ordlab.data.tables.cells import MISSING, key
from ordlab.data.tables.output.column import Column, MissingLetter, as_text

# Text that is a number and nothing more, unlike 007 or +49171.
_PLAIN = re.compile(r"-?(?:0|[1-9]\d*)(?:([.,])\d+)?(?:[eE]-\d\d?)?", re.ASCII)

# A spreadsheet keeps no more digits of a number.
_DIGITS = 15

# Types that one column can have together, and the one that holds them all.
_WIDER = {(int, float): float, (datetime.date, datetime.datetime): datetime.datetime}


@dataclass
class Contents:
    """What has been seen in a column."""

    types: set[type] = field(default_factory=set)
    missing_words: set[str] = field(default_factory=set)  # such as "NA", and "" for a blank
    has_point_zero: bool = False  # a number is written as 250.0
    is_quantity: bool = False  # the model reads it as numbers, so their spelling means nothing

    def add(self, column: Column, values: list[Any]) -> None:
        self.is_quantity = column.read_as == "numbers"
        if column.read_as in ("ticks", "text") or column.is_text:
            self.types.add(str)
        if str in self.types:
            return
        for kind, value in set(zip(map(type, values), values, strict=True)):
            if value is None or (kind is str and key(value) in MISSING):
                self.missing_words.add((value or "").strip())
            elif kind is str and column.origin == "text":
                self._add_numeral(value, column.decimal)
            elif kind is not MissingLetter:
                self.types.add(type(as_number(value)))

    def _add_numeral(self, text: str, mark: str | None) -> None:
        number = _parsed(text, mark)
        if not self.is_quantity and number is not None:
            spellings = [repr(number)]
            if type(number) is float:
                spellings.append(np.format_float_positional(number, trim="0"))
                self.has_point_zero |= number.is_integer()
            if text.strip().replace(",", ".") not in spellings:  # 250.10 may be a code
                number = None
        self.types.add(str if number is None else type(number))

    @property
    def type(self) -> Any:
        """Text, unless another type keeps each value, and keeps different ones apart."""
        words = self.missing_words
        if not self.types:
            return str if words - {""} and not self.is_quantity else float
        if not self.is_quantity and (len(words) > 1 or (self.has_point_zero and int in self.types)):
            return str
        if len(self.types) == 1:
            return next(iter(self.types))
        return next((wider for pair, wider in _WIDER.items() if self.types == set(pair)), str)


class Spool:
    """The chunks of an output. With `shows_labels`, categories are under their value labels."""

    def __init__(self, file: IO[bytes], shows_labels: bool) -> None:
        self._file, self._shows_labels = file, shows_labels
        self._contents: list[Contents] = []
        self._n_chunks = 0
        self.columns: list[Column] = []  # of the last chunk, for their names and declarations

    def add(self, columns: list[Column]) -> None:
        self.columns = columns
        self._contents = self._contents or [Contents() for _ in columns]
        for contents, column in zip(self._contents, columns, strict=True):
            contents.add(column, self._values(column))
        pickle.dump(columns, self._file)
        self._n_chunks += 1

    @property
    def types(self) -> list[Any]:
        return [contents.type for contents in self._contents]

    def chunks(self) -> Iterator[list[Column]]:
        self._file.seek(0)
        for _ in range(self._n_chunks):
            yield pickle.load(self._file)

    def typed(self, column: Column, kind: Any) -> list[Any]:
        """The values as `kind`, with None for those that are missing. Missing codes stay."""
        values = self._values(column)
        if kind is str:
            return [as_text(value) or None for value in values]
        if column.origin == "text":
            return [_parsed(v, column.decimal) if type(v) is str else v for v in values]
        return [None if type(value) is str else _widened(value, kind) for value in values]

    def _values(self, column: Column) -> list[Any]:
        return column.shown() if self._shows_labels else column.values()


def as_number(value: Any) -> Any:
    """A number as an int or a float, or as text if a spreadsheet would change it."""
    if isinstance(value, Decimal):
        return float(value) if Decimal(repr(float(value))) == value else as_text(value)
    if type(value) is int:
        return value if abs(value) < 10**_DIGITS else str(value)
    return str(value) if type(value) is float and not math.isfinite(value) else value


def _widened(value: Any, kind: Any) -> Any:
    if kind is datetime.datetime and type(value) is datetime.date:
        return datetime.datetime.combine(value, datetime.time())
    return as_number(value)


def _parsed(text: str, mark: str | None) -> int | float | None:
    plain = _PLAIN.fullmatch(text.strip())
    if plain is None or plain[1] not in (mark, None) or len(plain[0]) >= 25:
        return None
    if plain[1] is None and "e" not in text.lower():
        return int(text) if len(plain[0]) <= _DIGITS else None
    return float(text.replace(",", "."))
