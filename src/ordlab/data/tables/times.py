"""Dates and times as people write them."""

import datetime
import re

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
_DAYS = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<first>\d\d?)(?P<gap>[-/.]) ?(?P<next>\d\d?)[-/.] ?(?P<year>\d{4}|\d\d)",
    r"(?P<year>(?:19|20)\d\d)[-/m](?P<month>0\d|1[0-2])",
    r"(?P<month>[01]?\d)/(?P<year>(?:19|20)\d\d)",
    rf"{_WEEKDAY}(?P<day>\d\d?){_ORDINAL}[-/ ]?{_MONTH}[-/, ]*(?P<year>\d{{4}}|\d\d)",
    rf"{_WEEKDAY}{_MONTH} (?P<day>\d\d?){_ORDINAL},? (?P<year>\d{{4}})",
    rf"{_MONTH}[- ]?(?P<year>\d{{4}}|\d\d)",
)
_PERIODS = (
    r"(?P<year>\d{4})[- ]?q(?P<quarter>[1-4])",
    r"q(?P<quarter>[1-4])[-/ ]?(?P<year>\d{4})",
    r"(?P<year>\d{4})-?w(?P<week>\d\d?)",
    r"(?P<year>\d{4})[-/](?:[1-9]\d|\d{4})",  # a season, such as 2023/24
)
_DATES = [re.compile(rf"{day}(?:[t ,]+{_CLOCK})?") for day in _DAYS]
_MOMENTS = _DATES + [re.compile(period) for period in _PERIODS]
_TIME_OF_DAY = re.compile(_CLOCK)

_DIGIT = re.compile(r"\d")

_EPOCH = datetime.date(1970, 1, 1)


def looks_like_date(cell: Cell) -> bool:
    text = key(cell)
    return _DIGIT.search(text) is not None and any(
        pattern.fullmatch(text) for pattern in (*_DATES, _TIME_OF_DAY)
    )


def read_days(cells: list[Cell]) -> tuple[Floats, Floats]:
    """Days since 1970, or NaN: if 01/02/2024 has its day first, and if it has its month first."""
    parts = [_parts(key(cell)) for cell in cells]
    day_first = np.array([_days(part, True) for part in parts], dtype=float)
    month_first = np.array([_days(part, False) for part in parts], dtype=float)
    return day_first, month_first


def _parts(text: str) -> dict[str, str]:
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _MOMENTS)), None)
    return {name: part for name, part in found.groupdict().items() if part} if found else {}


def _days(parts: dict[str, str], day_first: bool) -> float:
    if not parts or (parts.get("gap") == "." and not day_first):  # nobody writes 12.31.2024
        return np.nan
    try:
        return (_date(parts, day_first) - _EPOCH).days + _hours(parts) / 24
    except ValueError:
        return np.nan


def _date(parts: dict[str, str], day_first: bool) -> datetime.date:
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < 69 else 1900
    if "week" in parts:
        return datetime.date.fromisocalendar(year, int(parts["week"]), 1)
    day = int(parts.get("day", 1))
    if "first" in parts:
        day, month = (int(parts["first"]), int(parts["next"]))[:: 1 if day_first else -1]
    elif "quarter" in parts:
        month = 3 * int(parts["quarter"]) - 2
    elif "name" in parts:
        month = _MONTH_NUMBERS[parts["name"]]
    else:
        month = int(parts.get("month", 1))
    return datetime.date(year, month, day)


def _hours(parts: dict[str, str]) -> float:
    hour = int(parts.get("hour", 0))
    if "half" in parts:
        hour = hour % 12 + (12 if parts["half"] == "pm" else 0)
    seconds = 60 * int(parts.get("minute", 0)) + float(parts.get("second", "0").replace(",", "."))
    zone = parts.get("zone", "+0")
    ahead = int(zone) + int(zone[0] + parts.get("zone_minute", "0")) / 60
    return hour + seconds / 3600 - ahead
