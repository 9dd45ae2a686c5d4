"""The column that orders the rows in time: choosing the one reading that fits all its cells."""

import re

import numpy as np

from ordlab.core.arrays import Floats, Ints
from ordlab.data.tables.cells import key, quote
from ordlab.data.tables.columns.table import RawColumn
from ordlab.data.tables.times import Reading, readings
from ordlab.data.tables.values.design import required_codes
from ordlab.data.tables.values.numbers import DecimalMarks, read_numbers
from ordlab.errors import InputError
from ordlab.messages import option

# Days of the month, mistaken for years, spread a column over more than this many days.
WIDEST_SPAN = 25 * 365

_HAS_YEAR = re.compile(r"^(19|20)\d\d[.,]|(19|20)\d\d?$")
_YEAR_DOT_MONTH = re.compile(r"(?:19|20)\d\d[.,]([1-9]|1[0-2])")
_PADDED_FRACTION = re.compile(r"^0\d[.,]\d\d$", re.MULTILINE)
_DAY_MONTH_YEAR = re.compile(r"\d\d?[-/.] ?\d\d?[-/.]|\d{7,8}")


def read_times(
    column: RawColumn, marks: DecimalMarks, missing: frozenset[str], stated: str | None
) -> tuple[Floats, bool]:
    """Numbers that rise with time, and whether they are days since 1970."""
    required_codes(column, missing, "time")
    marks.observe([column])
    is_declared = column.heading.kind == "dates"
    tried = list(readings(column.labelled if is_declared else column.distinct))
    values = read_numbers(column, marks.known(column) or ".", missing).values
    numbers = Reading("numbers", values, is_fallback=True)
    fitting = [each for each in [*tried, numbers] if not np.isnan(each.days).any()]
    if not fitting:
        unread = min((np.isnan(each.days) for each in [numbers, *tried]), key=np.count_nonzero)
        raise InputError(
            f"{column.first(unread)} is not a date or number like the others, which "
            f"{option('time', column.name)} needs."
        )
    chosen, *rivals = _likeliest(_as_stated(column, fitting, stated))
    for rival in rivals:
        if (differs := _ranks(rival.days) != _ranks(chosen.days)).any():
            names = dict.fromkeys(each.name for each in [chosen, *rivals])
            raise InputError(
                f"{column.first(differs & (rival.days != chosen.days))} could be read in several "
                f"ways, which sort the rows differently. Give "
                f"{' or '.join(option('dates', name) for name in names)}."
            )
    if stated != "numbers":
        _check_has_october(column)
    if stated != "numbers" and chosen is numbers and _PADDED_FRACTION.search(column.text):
        flagged = np.array([bool(_PADDED_FRACTION.match(str(at))) for at in column.distinct])
        raise InputError(
            f"{column.first(flagged)} is written like part of a date. Write the dates whole, as in "
            f"2023-10-31, or give {option('dates', 'numbers')} if they are none."
        )
    is_plain = fitting[-1] is numbers and (_ranks(values) == _ranks(chosen.days)).all()
    if is_plain and not is_declared:
        marks.of(column)  # which stops if a number depends on the decimal mark
        return values[column.codes], False
    return chosen.days[column.codes], True


def are_dates_in_disguise(column: RawColumn, values: Floats) -> bool:
    """Whether numbers such as 03.2023 or 31032023 are dates, which their values do not sort."""
    known = np.flatnonzero(~np.isnan(values))
    if len(known) < 5 or not all(_HAS_YEAR.search(str(column.distinct[at])) for at in known[:50]):
        return False
    found = readings([column.distinct[at] for at in known])
    dates = [each.days for each in found if not each.is_fallback]
    orders = [_ranks(days) for days in dates if not np.isnan(days).any()]
    return bool(orders) and all((order != _ranks(values[known])).any() for order in orders)


def _as_stated(column: RawColumn, fitting: list[Reading], stated: str | None) -> list[Reading]:
    if stated is None or not fitting[0].name:
        return fitting
    if chosen := [each for each in fitting if each.name == stated]:
        return chosen
    # That the day or the month comes first says nothing about 2023-14, nor about plain numbers.
    if not {each.name for each in fitting} & {"day-first", "month-first"} and stated != "numbers":
        return fitting
    if stated == "day-first" and not _DAY_MONTH_YEAR.match(key(column.distinct[0])):
        return fitting
    raise InputError(
        f"Column {quote(column.name)} does not fit {option('dates', stated)}, but it fits "
        f"{option('dates', fitting[0].name)}."
    )


def _likeliest(fitting: list[Reading]) -> list[Reading]:
    """Those that remain plausible beside the others, the likeliest first."""
    fitting = [each for each in fitting if not each.is_fallback] or fitting
    # Read as seasons, the weeks 2023-24 and 2023-25 would be one time.
    n_times = [(each.name, len(np.unique(each.days))) for each in fitting]
    most = dict(sorted(n_times))
    fitting = [each for each, (name, n) in zip(fitting, n_times, strict=True) if n == most[name]]
    if any(each.name == "year-first" for each in fitting):
        narrow = [
            each for each in fitting if each.name == "numbers" or np.ptp(each.days) < WIDEST_SPAN
        ]
        fitting = narrow if any(each.name != "numbers" for each in narrow) else fitting
    # A run of months is likelier than one of January days.
    if [each.name for each in fitting[:2]] == ["day-first", "month-first"]:
        fitting[:2] = sorted(fitting[:2], key=lambda each: -np.ptp(each.days))
    return fitting


def _check_has_october(column: RawColumn) -> None:
    """As a number, the month 2023.10 has become 2023.1."""
    found = [_YEAR_DOT_MONTH.fullmatch(word) for word in column.keys]
    months = {each[1] for each in found if each}
    if all(found) and "1" in months and "10" not in months and months & {"11", "12"}:
        flagged = np.array([each is not None and each[1] == "1" for each in found])
        raise InputError(
            f"{column.first(flagged)} could be January, or October without its last zero. Write "
            f"the months as in 2023-10, or give {option('dates', 'numbers')} if they are none."
        )


def _ranks(times: Floats) -> Ints:
    return np.unique(times, return_inverse=True)[1]
