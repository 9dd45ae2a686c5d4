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


def open_end(cell: Cell) -> tuple[float, int]:
    """The number for a cell such as "65 or over", and 1 for an upper end or -1 for a lower."""
    for pattern, side, step in _OPEN_ENDS:
        if found := pattern.fullmatch(key(cell)):
            return int(found[1]) + step, side
    return math.nan, 0
