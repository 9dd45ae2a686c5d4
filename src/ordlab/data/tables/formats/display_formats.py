"""What the display format of an SPSS, Stata or SAS variable says about its numbers."""

import math
import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ordlab.data.tables.cells import Cell, Duration

DAY = 86_400

# The formats of dates, and what their numbers count. The first pattern that fits holds.
_DATES = {
    "SPSS": {r"(DATETIME|YMDHMS)[\d.]*": "seconds", r"([AEJS]?DATE|QYR|MOYR|WKYR)\d*": "midnights"},
    "Stata": {
        r"%-?t[cC].*": "milliseconds",
        r"%-?t?d.*": "days",
        r"%-?tw.*": "weeks",
        r"%-?tm.*": "months",
        r"%-?tq.*": "quarters",
        r"%-?th.*": "half-years",
    },
    "SAS": {
        r"(TOD|TIMEAMPM|([BE]|IS)8601(TM|TZ|LZ)|NLTIM(E|AP))[\d.]*": "time of day",
        r"(DT(DATE|MONYY|WKDATX|YYQC)|DATETIME|(DATE|MDY)AMPM|([BE]|IS)8601(D[NTXZ]|LX)"
        r"|NLDATM[A-Z]*|[A-Z]{3}DFDT)[\d.]*": "seconds",
        r"(DATE|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|MONYY|YYMON|JULIAN|WEEK[UVW]"
        r"|(WEEK|WORD)DAT[EX]|([BE]|IS)8601DA|NLDATE[A-Z]*|[A-Z]{3}DF(DD|DE|MY|WDX|WKX)|MINGUO"
        r"|NENGO|YEAR|QTRR?|MONTH|(MON|DOW)NAME|(WEEK|JUL)?DAY)[\d.]*": "days",
    },
}
_DURATIONS = {
    "SPSS": r"D?TIME[\d.]*",
    "Stata": r"%-?t[cC][Hh][HhMmSs:.]*",
    "SAS": r"(TIME|HHMM)[\d.]*",
}
ORIGINS = {"SPSS": "1582-10-14", "Stata": "1960-01-01", "SAS": "1960-01-01"}
_MONTHS_IN = {"months": 1, "quarters": 3, "half-years": 6}


def is_zero_padded(display: str) -> bool:
    """Whether the format writes 7 as 007, as it does for codes."""
    return re.fullmatch(r"[NZ]\d+\.?|%0\d+\.0f", display) is not None


def unit_of(program: str, display: str) -> str | None:
    """What a date's number counts, "duration" for a length of time, or None for other numbers."""
    display = display if program == "Stata" else display.upper()
    if re.fullmatch(_DURATIONS[program], display):
        return "duration"
    return next(
        (unit for form, unit in _DATES[program].items() if re.fullmatch(form, display)), None
    )


def duration_reader(program: str, display: str) -> Callable[[Any], Cell] | None:
    if unit_of(program, display) != "duration":
        return None
    return partial(_duration, 1000 if program == "Stata" else 1, ORIGINS[program])


def date_reader(program: str, display: str) -> Callable[[Cell], Cell] | None:
    unit = unit_of(program, display)
    return partial(_date, unit, ORIGINS[program]) if unit and unit != "duration" else None


def _duration(per_second: int, origin: str, count: Any) -> Cell:
    if count is None or not math.isfinite(count):
        return ""
    if abs(count) / per_second > 3650 * DAY:  # a moment, of which the format shows only the clock
        return _date("seconds", origin, count / per_second)
    minutes, microseconds = divmod(round(abs(count) / per_second * 10**6), 60 * 10**6)
    seconds = f"{microseconds / 10**6:09.6f}".removesuffix(".000000")
    return Duration(f"{'-' * (count < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds}")


def _date(unit: str, origin: str, count: Cell) -> Cell:
    """As ISO text. NumPy's dates, unlike Python's, go on past the year 9999."""
    if isinstance(count, str) or not abs(count) < 1e15:
        return count
    start, whole = np.datetime64(origin), math.floor(count)
    if unit in _MONTHS_IN:
        return f"{start.astype('M8[M]') + np.timedelta64(whole * _MONTHS_IN[unit], 'M')}-01"
    if unit == "weeks":  # each of Stata's years has 52
        year = start.astype("M8[Y]") + np.timedelta64(whole // 52, "Y")
        return str(year + np.timedelta64(7 * (whole % 52), "D"))
    if unit in ("days", "midnights"):
        return str(start + np.timedelta64(whole if unit == "days" else whole // DAY, "D"))
    milliseconds = whole if unit == "milliseconds" else round(count * 1000)
    moment = str(start + np.timedelta64(milliseconds, "ms"))
    day, _, clock = (moment + "000").removesuffix(".000000").partition("T")
    return clock if unit == "time of day" else f"{day} {clock}"
