"""The order of a category's levels: which is the default reference, and how they are listed."""

import re

import pandas as pd

from ordlab.data.tables.cells import key

# Words whose order a reader expects. This only sorts a listing, and changes no estimate.
SEQUENCES = (
    "none, very low, low, mid, middle, medium, moderate, intermediate, normal, high, very high",
    "none, absent, minimal, mild, moderate, severe, very severe, critical",
    "very small, small, medium, large, very large",
    "xxs, xs, s, m, l, xl, xxl",
    "very poor, very bad, poor, bad, fair, average, good, very good, excellent",
    "monday, tuesday, wednesday, thursday, friday, saturday, sunday",
    "mon, tue, wed, thu, fri, sat, sun",
    "jan, feb, mar, apr, may, jun, jul, aug, sep, oct, nov, dec",
    "january, february, march, april, may, june, july, august, september, october, november, "
    "december",
    "i, ii, iii, iv, v, vi, vii, viii, ix, x",
)
_BOUND = re.compile(r"(?:(<=?|≤|under|below|less than|up to)|>=?|≥|over|above|more than) ?(?=\d)")


def occurring_levels(values: pd.Series) -> list[str]:
    """The first is the default reference. Codes go by size, so that 2 comes before 10."""
    levels = values.cat.remove_unused_categories().cat.categories
    codes = pd.to_numeric(levels, errors="coerce")
    return list(levels if values.cat.ordered or codes.hasnans else levels[codes.argsort()])


def listed_levels(values: pd.Series) -> list[str]:
    """In natural order, as in Week 4, Week 12, unless the user or the file gave them an order."""
    levels = occurring_levels(values)
    words = [key(level) for level in levels]
    are_codes = not pd.to_numeric(pd.Index(levels), errors="coerce").hasnans
    if values.cat.ordered or are_codes or words != sorted(words):
        return levels
    for sequence in (text.split(", ") for text in SEQUENCES):
        if set(words) <= set(sequence):
            return sorted(levels, key=lambda level: sequence.index(key(level)))
    return sorted(levels, key=_by_numbers)


def _by_numbers(level: str) -> tuple[str | float, ...]:
    """Text and numbers in turn. "Under 18" comes just before 18, and "over 65" just after 65."""
    text, shift = key(level), 0.0
    if bound := _BOUND.match(text):
        text, shift = text[bound.end() :], -1e-9 if bound[1] else 1e-9
    pieces = re.split(r"(\d+(?:\.\d+)?)", text)
    return tuple(float(piece) + shift if at % 2 else piece for at, piece in enumerate(pieces))
