"""Dates and durations as SPSS, Stata and SAS store them: as numbers with a display format."""

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from functools import partial
from typing import Any

_EPOCH_OF_SPSS, _EPOCH = datetime(1582, 10, 14), datetime(1960, 1, 1)
_DAY, _SECOND, _MILLISECOND = timedelta(days=1), timedelta(seconds=1), timedelta(milliseconds=1)

_FORMATS = {
    "SPSS": {datetime: "DATETIME20", date: "DATE11", time: "TIME8", timedelta: "TIME10"},
    "Stata": {datetime: "%tc", date: "%td", time: "%tcHH:MM:SS", timedelta: "%tcHH:MM:SS"},
}


def time_reader(program: str, display_format: str) -> Callable[[float], Any] | None:
    """What makes a date or a duration of a stored number, if the format says that it is one."""
    if program == "SPSS":
        if re.match("DATETIME|YMDHMS", display_format):
            return lambda n: _EPOCH_OF_SPSS + n * _SECOND
        if re.match("[AEJS]?DATE|MOYR|QYR|WKYR", display_format):
            return lambda n: (_EPOCH_OF_SPSS + n * _SECOND).date()
        return (lambda n: n * _SECOND) if re.match("[DM]?TIME", display_format) else None
    if program == "Stata":
        if re.match("%-?t[cC][Hh][HhMmSs:.]*$", display_format):
            return lambda n: n * _MILLISECOND
        if re.match("%-?t[cC]", display_format):
            return lambda n: _EPOCH + n * _MILLISECOND
        return (
            (lambda n: (_EPOCH + n * _DAY).date()) if re.match("%-?t?d", display_format) else None
        )
    if re.match("DATETIME|E8601DT", display_format):
        return lambda n: _EPOCH + n * _SECOND
    if re.match("DATE|YYMMDD|MMDDYY|DDMMYY", display_format):
        return lambda n: (_EPOCH + n * _DAY).date()
    return (lambda n: n * _SECOND) if re.match("TIME", display_format) else None


def time_writer(program: str, types: set[type]) -> tuple[str, Callable[[Any], Any]]:
    """The display format for values of these types, and what makes a number of each time."""
    kind = next((kind for kind in _FORMATS[program] if kind in types), None)
    if kind is None:
        return "", lambda value: value
    if program == "SPSS":
        return _FORMATS[program][kind], partial(_count, _EPOCH_OF_SPSS, _SECOND)
    return _FORMATS[program][kind], partial(_count, _EPOCH, _DAY if kind is date else _MILLISECOND)


def _count(epoch: datetime, unit: timedelta, value: Any) -> Any:
    if isinstance(value, time):
        value = datetime.combine(epoch, value)
    elif type(value) is date:
        value = datetime.combine(value, time())
    if isinstance(value, datetime):
        value -= epoch
    return value / unit if isinstance(value, timedelta) else value
