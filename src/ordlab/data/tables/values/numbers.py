"""A column as numbers: its decimal mark, its unit and its missing values."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np

from ordlab.core.arrays import Array, Floats
from ordlab.data.tables.cells import MISSING_NUMBER, key, tidy
from ordlab.data.tables.columns.table import RawColumn
from ordlab.data.tables.numerals import HOURS, LARGEST, hours, labelled_point, open_end, parse
from ordlab.errors import InputError
from ordlab.messages import option

MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}

# Below this, squares vanish, so a number counts as 0.
SMALLEST = 1e-140

_THREE_DIGITS = re.compile(r"(?<!\d)[1-9]\d{0,2}[.,]\d{3}(?!\d)")
_THREE_DECIMALS = re.compile(r"[.,]\d{3}(?!\d)")  # quicker to rule out
_NOT_PLAIN = re.compile(r"[^-.0-9\n]")


@dataclass(frozen=True)
class Numbers:
    """What the distinct cells of a column hold."""

    values: Floats  # NaN where missing or text
    is_text: Array
    unit: str


def doubtful(column: RawColumn) -> Array:
    """Which of the distinct cells are one number with a decimal point, and another with a comma."""
    flagged = np.zeros(len(column.distinct), dtype=bool)
    for index, cell in _marked(column) if _THREE_DECIMALS.search(column.text) else ():
        if _THREE_DIGITS.fullmatch(cell.removeprefix("-")):
            flagged[index] = True
        elif _THREE_DIGITS.search(cell):
            flagged[index] = abs(parse(cell, ".")[0] - parse(cell, ",")[0]) > 0
    return flagged


def doubt(column: RawColumn, flagged: Array, has_options: bool = True) -> InputError:
    cell = column.distinct[int(flagged.argmax())]
    point, comma = (option("decimal", mark) for mark in ("point", "comma"))
    advice = f"Give {point} for the first, or {comma} for the second."
    return InputError(
        f"{column.first(flagged)} could be {tidy(parse(cell, '.')[0])} or "
        f"{tidy(parse(cell, ',')[0])}. {advice if has_options else 'Convert it to a number.'}"
    )


def _marked(column: RawColumn) -> Iterable[tuple[int, str]]:
    return (
        (index, cell)
        for index, cell in enumerate(column.distinct)
        if isinstance(cell, str) and ("." in cell or "," in cell)
    )


def evident_mark(column: RawColumn) -> str | None:
    """The decimal mark of the cells that are a number in only one way, as 1,5 is but not 1,500."""

    fitting = (
        [mark for mark in ".," if not math.isnan(parse(cell, mark)[0])]
        for _, cell in _marked(column)
    )
    tally = Counter(islice((marks[0] for marks in fitting if len(marks) == 1), 51))
    return max(".,", key=tally.__getitem__) if tally else None


class DecimalMarks:
    """Settles each column's decimal mark: by option, by its own numbers, or by the others'."""

    def __init__(self, stated: str | None, usual: str | None) -> None:
        self.stated, self.usual = MARKS[stated] if stated else None, usual
        self.evident: dict[str, str] = {}
        self._seen: Counter[str] = Counter()

    def observe(self, columns: Iterable[RawColumn]) -> None:
        for column in () if self.stated else columns:
            if column.name not in self.evident and (mark := evident_mark(column)):
                self.evident[column.name] = mark
                self._seen[mark] += 1

    @property
    def agreed(self) -> str | None:
        """The mark of all the columns that show one."""
        return next(iter(self._seen)) if len(self._seen) == 1 else None

    def is_alone(self, column: RawColumn) -> bool:
        """Whether this is the only column that shows a decimal comma."""
        return self.evident.get(column.name) == "," and self._seen[","] == 1

    def known(self, column: RawColumn) -> str | None:
        return self.stated or self.evident.get(column.name) or self.agreed

    def of(self, column: RawColumn) -> str:
        """The mark, or an error if it is unknown and a number depends on it."""
        if mark := self.known(column):
            return mark
        flagged = doubtful(column)
        if self.usual == ".":
            flagged[flagged] = ["," in str(column.distinct[at]) for at in np.flatnonzero(flagged)]
        if flagged.any():
            raise doubt(column, flagged)
        return "."


def read_numbers(
    column: RawColumn,
    mark: str,
    missing: frozenset[str],
    unit: str | None = None,
    open_ends: bool = False,
    labelled_points: bool = False,
) -> Numbers:
    """A number in another unit than `unit`, by default that of most rows, counts as text."""
    if mark not in column.readings:
        column.readings[mark] = _parsed(column, mark)
    values, units = (each.copy() for each in column.readings[mark])
    values[np.abs(values) < SMALLEST] = 0
    is_missing = np.isin(values, _missing_numbers(missing))
    for index in np.flatnonzero(np.isnan(values) | (units != "")):
        word = key(cell := column.distinct[index])
        is_missing[index] = word in missing or word in MISSING_NUMBER
        if open_ends and np.isnan(values[index]):
            values[index] = open_end(cell)[0]
        elif unit == HOURS and np.isnan(values[index]):
            values[index] = hours(cell)
        elif labelled_points:
            values[index], units[index] = labelled_point(cell), ""
    if column.heading.value_labels:
        is_missing |= column.among(missing)
    is_read = ~np.isnan(values) & ~is_missing
    if unit is None:
        unit = _usual_unit(units[is_read], column.counts[is_read])
    is_bare = units == ""
    if unit == "%":  # a typed 5 beside 7 kg is in kg, but beside 7% it could be 5% or 500%
        is_bare &= np.array([not isinstance(cell, str) for cell in column.distinct], dtype=bool)
    is_read &= (units == unit) | is_bare
    return Numbers(np.where(is_read, values, np.nan), ~is_read & ~is_missing, unit)


def _parsed(column: RawColumn, mark: str) -> tuple[Floats, Array]:
    """What `parse` gives for each distinct cell. The usual column needs only `float`."""
    if mark == "." and not _NOT_PLAIN.search(column.text):
        with suppress(ValueError, OverflowError):
            values = np.array([math.nan if cell == "" else float(cell) for cell in column.distinct])
            if not (np.abs(values) >= LARGEST).any():
                return values, np.full(len(values), "", dtype=object)
    parsed = [parse(cell, mark) for cell in column.distinct]
    return (
        np.array([value for value, _ in parsed], dtype=float),
        np.array([unit for _, unit in parsed], dtype=object),
    )


@lru_cache(maxsize=64)
def _missing_numbers(missing: frozenset[str]) -> list[float]:
    """Those of the missing codes that are numbers, such as -999."""
    return [value for word in missing if not math.isnan(value := parse(word, ".")[0])]


def _usual_unit(units: Array, counts: Array) -> str:
    named = units != ""
    tally: Counter[str] = Counter()
    for unit, count in zip(units[named], counts[named], strict=True):
        tally[unit] += count
    return next((unit for unit, count in tally.items() if count > counts.sum() / 2), "")
