"""A column on its way from the input to the output, with what its file declares about it."""

import datetime
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np

from ordlab.data.tables.cells import tidy
from ordlab.data.tables.output.stored_times import time_reader


class MissingLetter(str):
    """One of Stata's or SAS's own missing values, spelt as `.a` or `.A`."""


@dataclass(frozen=True)
class Column:
    """One chunk of a column. A writer of the format that it came from takes `stored` as it is."""

    name: str
    stored: Any  # a list with None for blanks, or from Parquet an Arrow array
    origin: str = "text"  # or another format, as `format_of` names it
    read_as: str = ""  # a kind such as "numbers" or "ticks", if the model reads or predicts it
    decimal: str | None = "."  # the mark of the numbers in a text file, if it is known
    label: str = ""
    value_labels: dict[Any, str] = field(default_factory=dict)
    missing_ranges: Sequence[tuple[Any, Any]] = ()
    display_format: str = ""
    measure: str = "unknown"
    is_text: bool = False  # as its file declares
    is_single_precision: bool = False
    arrow_schema: Any = None  # that of the whole Parquet file

    @property
    def is_variable(self) -> bool:
        """Whether it is from SPSS, Stata or SAS."""
        return self.origin not in ("text", "workbook", "Parquet")

    def values(self) -> list[Any]:
        """As None, text, numbers, truth values, and the dates, times and durations of Python."""
        if self.origin == "text":
            return list(self.stored)
        if self.origin == "Parquet":
            return list(map(_portable, _from_arrow(self.stored)))
        values = self.stored
        if self.is_single_precision:
            values = [_shortest(value) if type(value) is float else value for value in values]
        if self.is_variable and (read := time_reader(self.origin, self.display_format)):
            values = [self._as_time(value, read) for value in values]
        return [whole(value) for value in values]

    def shown(self) -> list[Any]:
        """For a format without value labels: categories under their labels, as predictions are."""
        if self.read_as in ("", "numbers") or not self.value_labels:
            return self.values()
        uses = Counter(self.value_labels.values())
        labels = {
            code: tidy(label) if uses[label] == 1 else f"{tidy(label)} ({tidy(code)})"
            for code, label in self.value_labels.items()
            if tidy(label)
        }
        return [labels.get(value, value) for value in self.values()]

    def is_declared_missing(self, value: Any) -> bool:
        if isinstance(value, MissingLetter):
            return True
        is_comparable = isinstance(value, str if self.is_text else int | float)
        return is_comparable and any(low <= value <= high for low, high in self.missing_ranges)

    def _as_time(self, value: Any, read: Any) -> Any:
        if value is None or self.is_declared_missing(value):
            return value
        try:
            return read(value)
        except (OverflowError, ValueError):  # beyond the year 9999, so probably a code
            return value


def whole(value: Any) -> Any:
    """A workbook or a statistics program stores 3 as 3.0."""
    return int(value) if type(value) is float and value % 1 == 0 and abs(value) < 1e15 else value


def as_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, datetime.timedelta):  # in hours, as a spreadsheet shows it
        hours, rest = divmod(abs(value), datetime.timedelta(hours=1))
        minutes = (datetime.datetime.min + rest).time().isoformat()[3:]
        return f"{'-' * (value < datetime.timedelta())}{hours:02}:{minutes}"
    return format(value, "f") if isinstance(value, Decimal) else str(value)


def _shortest(value: float) -> float:
    """0.1 and not 0.10000000149."""
    return float(str(np.float32(value)))


def _from_arrow(array: Any) -> list[Any]:
    values = array.to_pylist()
    if array.type == "float":  # of single precision
        return [None if value is None else _shortest(value) for value in values]
    return list(values)


def _portable(value: Any) -> Any:
    """Text for what only Parquet can hold, such as a time zone or a list."""
    if isinstance(value, float):
        return None if math.isnan(value) else value
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    if isinstance(value, datetime.datetime | datetime.time) and value.tzinfo:
        return str(value)
    if hasattr(value, "to_pydatetime"):  # pandas holds those that count nanoseconds
        return str(value) if value.nanosecond else value.to_pydatetime()
    if hasattr(value, "to_pytimedelta"):
        return value.to_pytimedelta()
    is_plain = isinstance(value, str | int | Decimal | datetime.date | datetime.time)
    return value if value is None or is_plain or type(value) is datetime.timedelta else str(value)
