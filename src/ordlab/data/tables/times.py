"""Dates and times as people write them."""

import datetime
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.data.tables.cells import Cell, key

# In English, German, French and Spanish. Three letters or more of a name will do.
_MONTHS = (
    *("january januar jänner janvier enero", "february februar février fevrier febrero"),
    *("march märz mrz mars marzo", "april avril abril", "may mai mayo", "june juni juin junio"),
    *("july juli juillet julio", "august août aout agosto", "september septembre septiembre"),
    *("october oktober octobre octubre", "november novembre noviembre"),
    "december dezember décembre decembre diciembre",
)
_MONTH_NUMBERS = {
    name[:end]: number
    for number, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for end in range(3, len(name) + 1)
    if name[:end] != "jui"
}
_MONTH = rf"(?P<name>{'|'.join(_MONTH_NUMBERS)})\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_ORDINAL = r"(?:\.|st|nd|rd|th)?"
_CLOCK = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt|(?P<zone>[-+]\d\d):?(?P<zone_minute>\d\d)?)?"
)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_SHORT_YEAR = r"(?P<year>\d\d)"
_ANY_YEAR = r"(?P<year>\d{4}|\d\d)"
_D, _M, _W = (rf"(?P<{name}>\d\d?)" for name in ("day", "month", "week"))
_WEEK = rf"(?:[ck]?w|week) ?{_W}"
_DD, _MM = r"(?P<day>\d\d)", r"(?P<month>\d\d)"

# What can be read in only one way. A column may mix these with each other and with one of `_FORMS`.
_DAYS = (
    rf"(?P<year>\d{{4}})[-/._年] ?{_M}[-/._月] ?{_D}[.日]?",
    rf"{_WEEKDAY}{_D}{_ORDINAL}[-/ ]?{_MONTH}[-/, ]*{_ANY_YEAR}",
    rf"{_WEEKDAY}{_MONTH} {_D}{_ORDINAL},? (?P<year>\d{{4}})",
    rf"{_MONTH}[- ]?{_ANY_YEAR}",
    rf"{_YEAR}[- ]{_MONTH}(?:[- ]{_D})?",
    rf"{_YEAR}[m年]{_M}月?",
)
_PERIODS = (
    r"(?P<year>\d{4})[- ]?q(?P<quarter>[1-4])",
    rf"q(?P<quarter>[1-4])[-/ ]?{_ANY_YEAR}",
    rf"(?P<quarter>[1-4])q[-/ ]?{_ANY_YEAR}",
    rf"(?P<year>\d{{4}})[- ]?{_WEEK}",
    rf"{_WEEK}[-/ ](?P<year>\d{{4}})",
)

# The forms of which a column has one, by what comes first in them. Of those that sort a column
# alike, the earliest is taken.
_FORMS = (
    ("day-first", rf"{_D}[-/.] ?{_M}[-/.] ?{_ANY_YEAR}"),
    ("month-first", rf"{_M}[-/] ?{_D}[-/] ?{_ANY_YEAR}"),
    ("year-first", rf"{_SHORT_YEAR}[-/.]{_MM}[-/.]{_DD}"),
    ("day-first", rf"{_D}{_MM}{_YEAR}"),
    ("month-first", rf"{_M}{_DD}{_YEAR}"),
    ("year-first", rf"{_YEAR}{_MM}{_DD}"),
    ("year-first", rf"{_YEAR}[-/_]{_M}"),
    ("year-first", rf"{_YEAR}[.,]?{_MM}"),
    ("year-first", rf"{_YEAR}[.,]?(?P<month>[1-9]\d?)"),
    ("month-first", rf"{_M}[-/., ]?{_YEAR}"),
    ("month-first", rf"{_M}[.,](?P<year>(?:19|20)\d\d?)"),  # as a number, 3.2020 loses its zero
    ("year-first", r"(?P<year>\d{4})[-/](?P<end>\d\d|\d{4})"),  # a season, such as 2023/24
    ("year-first", rf"{_YEAR}[-/]{_W}"),
    ("week-first", rf"{_W}[-/.]?{_YEAR}"),
    ("month-first", rf"{_M}[-/]{_SHORT_YEAR}"),
    ("year-first", rf"{_SHORT_YEAR}[-/]{_MM}"),
)
# These count only where none of those fits, and then compete with reading plain numbers.
_RARE_FORMS = (
    ("month-first", rf"{_M}\.{_D}\.{_ANY_YEAR}"),
    ("day-first", rf"{_D}{_MM}{_SHORT_YEAR}"),
    ("month-first", rf"{_M}{_DD}{_SHORT_YEAR}"),
    ("year-first", rf"{_SHORT_YEAR}{_MM}{_DD}"),
    ("month-first", rf"{_MM}[.,]{_SHORT_YEAR}"),
    ("year-first", rf"{_YEAR}[.,](?P<week>[1-9]\d?)"),
    ("day-first", rf"{_YEAR}{_DD}{_MM}"),
)
# Any number from 1000 to 1299 fits these, so they count only in a column with leading zeros.
_PADDED_FORMS = (
    ("month-first", rf"{_MM}{_SHORT_YEAR}"),
    ("year-first", rf"{_SHORT_YEAR}{_MM}"),
)


def _timed(day: str) -> re.Pattern[str]:
    return re.compile(rf"{day}(?:[t ,]+{_CLOCK})?")


_PLAIN = [*map(_timed, _DAYS), *map(re.compile, _PERIODS)]
_LOOKS = [
    *_PLAIN[: len(_DAYS)],
    _timed(rf"\d\d?[-/.] ?\d\d?[-/.] ?{_ANY_YEAR}"),
    re.compile(r"(?:19|20)\d\d[-/](?:0\d|1[0-2])|[01]?\d[-/](?:19|20)\d\d"),
    re.compile(_CLOCK),
]
_DIGIT = re.compile(r"\d")
_EPOCH = datetime.date(1970, 1, 1)


class Reading(NamedTuple):
    name: str  # "" if every cell can be read in only one way
    days: Floats  # since 1970; NaN from the first cell on that does not fit
    is_fallback: bool = False


def looks_like_date(cell: Cell) -> bool:
    text = key(cell)
    return _DIGIT.search(text) is not None and any(pattern.fullmatch(text) for pattern in _LOOKS)


def readings(cells: Sequence[Cell]) -> Iterator[Reading]:
    """The cells as dates, in each form that a column may have."""
    texts = list(map(key, cells))
    plain = np.full(len(texts), np.nan)
    for at, text in enumerate(texts):
        if not text.isdecimal():
            plain[at] = _days(next(filter(None, (each.fullmatch(text) for each in _PLAIN)), None))
    yield Reading("", plain)
    if not len(others := np.flatnonzero(np.isnan(plain))):
        return
    is_padded = any(text.startswith("0") for text in texts)
    for name, form in _FORMS + _RARE_FORMS + _PADDED_FORMS * is_padded:
        days, pattern = plain.copy(), _timed(form)
        for at in others.tolist():
            days[at] = _days(pattern.fullmatch(texts[at]))
            if np.isnan(days[at]):
                break
        yield Reading(name, days, (name, form) not in _FORMS)


def _days(found: re.Match[str] | None) -> float:
    if found is None:
        return np.nan
    parts = {name: part for name, part in found.groupdict().items() if part}
    try:
        return (_date(parts) - _EPOCH).days + _hours(parts) / 24
    except (ValueError, OverflowError):
        return np.nan


def _date(parts: dict[str, str]) -> datetime.date:
    year = int(parts["year"].ljust(4, "0"))
    if len(parts["year"]) == 2:
        year = int(parts["year"]) + (2000 if int(parts["year"]) < 69 else 1900)
    if "end" in parts and not 0 < (int(parts["end"]) - year) % 10 ** len(parts["end"]) <= 20:
        raise ValueError("no span of years")
    if "week" in parts:
        if (week := int(parts["week"])) > 53:
            raise ValueError("no week")
        return datetime.date.fromisocalendar(year, 1, 1) + datetime.timedelta(weeks=week - 1)
    if "quarter" in parts:
        month = 3 * int(parts["quarter"]) - 2
    else:
        month = _MONTH_NUMBERS[parts["name"]] if "name" in parts else int(parts.get("month", 1))
    return datetime.date(year, month, int(parts.get("day", 1)))


def _hours(parts: dict[str, str]) -> float:
    hour = int(parts.get("hour", 0))
    if "half" in parts:
        hour = hour % 12 + (12 if parts["half"] == "pm" else 0)
    seconds = 60 * int(parts.get("minute", 0)) + float(parts.get("second", "0").replace(",", "."))
    zone = parts.get("zone", "+0")
    ahead = int(zone) + int(zone[0] + parts.get("zone_minute", "0")) / 60
    return hour + seconds / 3600 - ahead
