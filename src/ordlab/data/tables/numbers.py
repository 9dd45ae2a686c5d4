"""Numbers as people write them: decimal commas, thousands separators, signs and units."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ordlab.core.arrays import Array, Floats
from ordlab.data.tables.cells import MISSING_NUMBER, Cell, key, tidy
from ordlab.data.tables.table import RawColumn
from ordlab.errors import InputError

MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}

# Beyond this, squares and their sums overflow.
LARGEST = 1e100

_SWAP_MARKS = str.maketrans(",.", ".,")
_LOOKALIKES = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{RIGHT SINGLE QUOTATION MARK}", "--'")

# With a decimal point. Groups of two digits are the Indian way: 12,34,567.
_NUMBER = re.compile(
    r"""(?P<sign>[-+]?)\ ?(?P<currency>[$€£¥₹]?)\ ?(?P<late_sign>-?)
    (?P<digits>
        (?: [1-9]\d{0,2} (?P<gap>[,'\ ]) (?:\d{2,3}(?P=gap))* \d{3} | \d+ ) (?:\.\d*)? | \.\d+
    )
    (?P<exponent>[eE][-+]?\d+)? (?P<last_sign>-?)
    \ ?(?P<unit>(?:[%$€£¥₹]|°?[^\W\d_]{1,10}[23]?(?:/[^\W_]{1,6})?|°)?)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Numbers:
    """What the distinct cells of a column hold."""

    values: Floats  # NaN where missing or text
    is_text: Array
    unit: str


def parse(cell: Cell, mark: str) -> tuple[float, str]:
    """The number in a cell and its unit, given the decimal mark. NaN if there is no number."""
    if isinstance(cell, str) and mark == ",":
        cell = cell.translate(_SWAP_MARKS)
    try:
        value, unit = float(cell), ""
    except (ValueError, OverflowError):
        return _parse_dressed(str(cell))
    is_plain = abs(value) < LARGEST and not (isinstance(cell, str) and "_" in cell)
    return value if is_plain else math.nan, unit


def _parse_dressed(text: str) -> tuple[float, str]:
    text = unicodedata.normalize("NFKC", tidy(text)).translate(_LOOKALIKES)
    if text.startswith("(") and text.endswith(")"):  # as accountants write a loss
        text = "-" + text[1:-1]
    found = _NUMBER.fullmatch(text)
    if found is None:
        return math.nan, ""
    sign = found["sign"] + found["late_sign"] + found["last_sign"]
    unit = found["currency"] + found["unit"]
    value = float(re.sub("[,' ]", "", found["digits"]) + (found["exponent"] or ""))
    if len(sign) > 1 or value >= LARGEST:
        return math.nan, ""
    # A workbook stores 45% as 0.45, and its export must read the same.
    value = float(f"{value / 100:.15g}") if unit == "%" else value
    return -value if sign == "-" else value, unit


def _marked(column: RawColumn) -> Iterable[tuple[int, str]]:
    return (
        (index, cell)
        for index, cell in enumerate(column.distinct)
        if isinstance(cell, str) and ("." in cell or "," in cell)
    )


def evident_mark(column: RawColumn) -> str | None:
    """The decimal mark of the cells that are a number in only one way, as 1,5 is but not 1,500."""

    def votes() -> Iterable[str]:
        for _, cell in _marked(column):
            fitting = [mark for mark in ".," if not math.isnan(parse(cell, mark)[0])]
            if len(fitting) == 1:
                yield fitting[0]

    tally = Counter(islice(votes(), 51))
    return max(".,", key=tally.__getitem__) if tally else None


class DecimalMarks:
    """Settles each column's decimal mark: by option, by its own numbers, or by the others'."""

    def __init__(self, stated: str | None, usual: str | None) -> None:
        self._stated, self._usual = MARKS[stated] if stated else None, usual
        self.evident: dict[str, str] = {}

    def observe(self, columns: Iterable[RawColumn]) -> None:
        for column in () if self._stated else columns:
            if column.name not in self.evident and (mark := evident_mark(column)):
                self.evident[column.name] = mark

    def known(self, column: RawColumn) -> str | None:
        others = set(self.evident.values())
        agreed = others.pop() if len(others) == 1 else None
        return self._stated or self.evident.get(column.name) or agreed

    def of(self, column: RawColumn) -> str:
        """The mark, or an error if it is unknown and a number depends on it."""
        if mark := self.known(column):
            return mark
        for index, cell in _marked(column):
            with_point, with_comma = parse(cell, ".")[0], parse(cell, ",")[0]
            is_usual = self._usual == "." and "," not in cell
            if abs(with_point - with_comma) > 0 and not is_usual:
                raise InputError(
                    f"{column.first(np.arange(len(column.distinct)) == index)} could be "
                    f"{tidy(with_point)} or {tidy(with_comma)}. Give --decimal point for the "
                    "first, or --decimal comma for the second."
                )
        return "."


def read_numbers(
    column: RawColumn, mark: str, missing: frozenset[str], unit: str | None = None
) -> Numbers:
    """A number in another unit than `unit`, by default that of most rows, counts as text."""
    parsed = [parse(cell, mark) for cell in column.distinct]
    values = np.array([value for value, _ in parsed], dtype=float)
    units = np.array([found for _, found in parsed], dtype=object)
    codes = [parse(word, ".")[0] for word in missing]  # such as -999
    is_missing = np.isin(values, codes)
    for index in np.flatnonzero(np.isnan(values) | (units != "")):
        word = key(column.distinct[index])
        is_missing[index] = word in missing or word in MISSING_NUMBER
    is_number = ~np.isnan(values) & ~is_missing
    if unit is None:
        unit = _usual_unit(units[is_number], column.counts[is_number])
    is_bare = units == ""
    if unit == "%":  # a typed 5 beside 7 kg is in kg, but beside 7% it could be 5% or 500%
        is_bare &= np.array([not isinstance(cell, str) for cell in column.distinct], dtype=bool)
    is_number &= (units == unit) | is_bare
    return Numbers(np.where(is_number, values, np.nan), ~is_number & ~is_missing, unit)


def _usual_unit(units: Array, counts: Array) -> str:
    named = units != ""
    tally: Counter[str] = Counter()
    for unit, count in zip(units[named], counts[named], strict=True):
        tally[unit] += count
    return next((unit for unit, count in tally.items() if count > counts.sum() / 2), "")
