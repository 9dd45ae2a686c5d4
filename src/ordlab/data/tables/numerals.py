"""One cell as a number: decimal commas, thousands separators, signs and units."""

import math
import re
import unicodedata

from ordlab.data.tables.cells import Cell, key, tidy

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

# The ends of a scale of whole numbers: which end, and what it adds to the number that it names.
_N = r"(\d{1,9})(?: ?(?:years?|yrs?|times|hours?|days?))?"
_OPEN_ENDS = (
    (re.compile(rf"{_N} (?:or|and|&) (?:under|less|fewer|below|younger|lower)"), -1, 0),
    (re.compile(rf"{_N} ?(?:(?:or|and|&) (?:over|more|above|older|higher|up)|\+|plus)"), 1, 0),
    (re.compile(rf"(?:up to|at most|<=|≤) ?{_N}"), -1, 0),
    (re.compile(rf"(?:at least|>=|≥) ?{_N}"), 1, 0),
    (re.compile(rf"(?:under|below|(?:less|fewer|younger) than|<) ?{_N}"), -1, -1),
    (re.compile(rf"(?:over|above|(?:more|older) than|>) ?{_N}"), 1, 1),
)

# A point of a scale with its label: "Very easy - 5", "5 = very easy" or "Very easy (5)".
_WORDS = r"[^\d]*(?:[^\W\d_]{2}|[\u4e00-\u9fff])[^\d]*?"  # in Chinese, one character is a word
_POINT = r"(?P<point>[-+]?\d{1,3})"
_LABELLED_POINTS = (
    re.compile(rf"[(\[]?{_POINT}[-\s.:=)\](\N{{EN DASH}}\N{{EM DASH}}]+{_WORDS}"),
    re.compile(rf"{_WORDS}[-\s:=(\[\N{{EN DASH}}\N{{EM DASH}}]{_POINT}[)\]]?"),
)

HOURS = "hours"  # the unit of durations

# As Python, pandas and spreadsheets write a duration, and as ISO 8601 does.
_SECONDS = r"(?P<seconds>\d{1,9}(?:[.,]\d{1,9})?)"
_DURATIONS = (
    re.compile(
        rf"(?:(?P<days>-?\d{{1,9}}) days?,? \+?|(?P<sign>-))?"
        rf"(?P<hours>\d{{1,9}}):(?P<minutes>[0-5]\d)(?::{_SECONDS})?"
    ),
    re.compile(
        r"(?P<sign>-)?p(?:(?P<days>\d{1,9})d)?t(?=\d)(?:(?P<hours>\d{1,9})h)?"
        rf"(?:(?P<minutes>\d{{1,9}})m)?(?:{_SECONDS}s)?"
    ),
)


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


def is_number(cell: Cell) -> bool:
    return not (math.isnan(parse(cell, ".")[0]) and math.isnan(parse(cell, ",")[0]))


def bare_number(cell: Cell, mark: str) -> float:
    """The number in a cell without a unit, or NaN."""
    value, unit = parse(cell, mark)
    return math.nan if unit else value


def by_value(cell: Cell) -> tuple[float, str]:
    """A key that sorts numerals by their value, and before other text."""
    value = bare_number(cell, ".")
    return math.inf if math.isnan(value) else value, str(cell)


def hours(cell: Cell) -> float:
    """The length of a duration such as 26:30:00, or NaN."""
    for pattern in _DURATIONS:
        if found := pattern.fullmatch(key(cell)):
            days, whole, minutes, seconds = (
                float((found[name] or "0").replace(",", "."))
                for name in ("days", "hours", "minutes", "seconds")
            )
            return (24 * days + whole + minutes / 60 + seconds / 3600) * (
                -1 if found["sign"] else 1
            )
    return math.nan


def labelled_point(cell: Cell) -> float:
    """The number of a cell such as "Very easy - 5", or NaN."""
    text = key(cell).replace("\N{MINUS SIGN}", "-")
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _LABELLED_POINTS)), None)
    return float(found["point"]) if found else math.nan


def open_end(cell: Cell) -> tuple[float, int]:
    """The number for a cell such as "65 or over", and 1 for an upper end or -1 for a lower."""
    for pattern, side, step in _OPEN_ENDS:
        if found := pattern.fullmatch(key(cell)):
            return int(found[1]) + step, side
    return math.nan, 0
