"""Dates and durations as SPSS, Stata and SAS store them: as numbers with a display format."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from functools import partial
from typing import Any

from ordlab.data.tables.formats.display_formats import ORIGINS, unit_of

_EPOCH_OF_SPSS, _EPOCH = (datetime.fromisoformat(ORIGINS[name]) for name in ("SPSS", "Stata"))
_DAY, _SECOND, _MILLISECOND = timedelta(days=1), timedelta(seconds=1), timedelta(milliseconds=1)

_FORMATS = {
    "SPSS": {datetime: "DATETIME20", date: "DATE11", time: "TIME8", timedelta: "TIME10"},
    "Stata": {datetime: "%tc", date: "%td", time: "%tcHH:MM:SS", timedelta: "%tcHH:MM:SS"},
}


def time_reader(program: str, display_format: str) -> Callable[[float], Any] | None:
    """What makes a date or a duration of a stored number, if the format says that it is one."""
    maker = program.split()[0]
    epoch = datetime.fromisoformat(ORIGINS[maker])
    step = _MILLISECOND if maker == "Stata" else _SECOND
    readers: dict[str | None, Callable[[float], Any]] = {
        "duration": lambda n: n * step,
        "time of day": lambda n: (epoch + n * step).time(),
        "seconds": lambda n: epoch + n * step,
        "milliseconds": lambda n: epoch + n * step,
        "midnights": lambda n: (epoch + n * step).date(),
        "days": lambda n: (epoch + n * _DAY).date(),
    }
    return readers.get(unit_of(maker, display_format))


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
