"""Telling identifiers and dates, which say nothing about new rows, from numbers that do."""

import re

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.data.tables.cells import Cell, names_an_identifier

# Up to this many different values are never taken for identifiers by their number alone.
FEW = 20

_DATE_NAME = re.compile(r"(?<![a-z])(date|fecha|timestamp)(?![a-z])|datum", re.IGNORECASE)
# These may also name a quantity, so they count only over long numbers.
_LONG_CODE_NAME = re.compile(
    r"(.*[\W_])?((tele|cell)?phone|tel(efon)?|mobile|fax|ssn|iban|isbn|ean|barcode|serial|account"
    r"|(zip|post(al)?)[\W_]?code|zip|plz|seed|number|num|no|nr)\.?[\W_]?\d?",
    re.IGNORECASE,
)
_RANDOM_BOUNDS = sorted(
    [2.0**bits for bits in (30, 31, 32, 53, 63, 64)] + [10.0**n for n in range(8, 19)]
)


def names_a_long_code(name: str) -> bool:
    return _LONG_CODE_NAME.fullmatch(name) is not None


def are_day_numbers(name: str, values: Floats) -> bool:
    """Whether all are dates of this era, as a spreadsheet counts them or as in 20240131."""
    if not _DATE_NAME.search(name) or np.isnan(values).all():
        return False
    low, high = np.nanmin(values), np.nanmax(values)
    return bool(10_000 < low <= high < 70_000 or 19_000_000 < low <= high < 21_000_000)


def might_be_day_numbers(values: Floats) -> bool:
    """Whether the values are whole and many, and a spreadsheet's numbers for days since 2000."""
    known = values[~np.isnan(values)]
    are_in_range = len(known) > FEW and 36_526 <= known.min() <= known.max() < 51_000
    return bool(are_in_range and not (known % 1).any() and (known % 10 == 0).mean() < 0.6)


def are_identifiers(name: str, values: Floats, cells: list[Cell]) -> bool:
    """Whole numbers that count the rows, are named as identifiers, or are long or random codes."""
    known = values[~np.isnan(values)]
    distinct = np.unique(known)
    if len(distinct) < 2 or (distinct % 1).any():
        return False
    is_unique = len(distinct) == len(values)
    if names_an_identifier(name):
        return is_unique or len(distinct) > FEW
    if is_unique and len(values) > FEW and np.ptp(distinct) < 1.1 * len(values):
        return True
    are_many = len(distinct) > FEW or len(distinct) == len(known) > 5
    is_random = len(distinct) > FEW and _are_random_draws(distinct)
    return is_random or (are_many and _are_long_codes(name, distinct, cells))


def _are_random_draws(distinct: Floats) -> bool:
    """Whether they are spread evenly up to a generator's bound. Large amounts are skewed."""
    count, low, high = len(distinct), distinct[0], distinct[-1]
    slack = 7 / count  # a wider gap at an end comes once in a thousand columns
    if not any(
        bound * (1 - slack) < high <= bound and low < bound * (0.1 + slack)
        for bound in _RANDOM_BOUNDS
    ):
        return False
    # The distance of the Kolmogorov-Smirnov test, against its critical value at 0.3%.
    distance = np.abs((distinct - low) / (high - low) - np.linspace(0, 1, count)).max()
    return bool(distance < 1.8 / np.sqrt(count) and (distinct % 10 == 0).mean() < 0.5)


def _are_long_codes(name: str, distinct: Floats, cells: list[Cell]) -> bool:
    if distinct[0] < 0 or (distinct % 10 == 0).mean() > 0.5:  # amounts are often round
        return False
    n_digits = np.floor(np.log10(np.maximum(distinct, 1))) + 1
    is_even = (n_digits == np.median(n_digits)).mean() >= 0.9
    if names_a_long_code(name):
        return bool(np.median(n_digits) >= (5 if is_even else 7))
    texts = [cell.strip() for cell in cells[:200] if isinstance(cell, str)]
    if sum(bool(re.fullmatch(r"[0+]\d{8,}", text)) for text in texts) > min(len(cells), 200) / 2:
        return True
    is_grouped = any(re.search("[,.'$€£]", text) for text in texts)
    return bool(np.ptp(n_digits) == 0 and n_digits[0] >= 10 and not is_grouped)
