"""From the target column to ranks on an ordered scale."""

import re
from collections.abc import Sequence

import numpy as np

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.data.tables import limits
from ordlab.data.tables.cells import Cell, key, listing, match, quote, suggestion, tidy
from ordlab.data.tables.columns import categorise
from ordlab.data.tables.numbers import DecimalMarks, parse, read_numbers
from ordlab.data.tables.table import RawColumn
from ordlab.errors import InputError

# A numeric target with more values than this is taken for a measurement.
MOST_NUMERIC_GRADES = 21

_PLAIN = re.compile(r"[-+\N{MINUS SIGN}]?[\d.,' ]*\d(e[-+]?\d+)?")

# The rank of each row, which is -1 without a grade, and the names of the grades.
Graded = tuple[Ints, list[str]]


def grade_by_order(column: RawColumn, order: Sequence[Cell], missing: frozenset[str]) -> Graded:
    grades = [tidy(grade) for grade in order]
    limits.check_limit(len(grades), limits.GRADES, "grades", "Merge some, or use --bins.")
    if len(set(grades)) < len(grades) or "" in grades:
        raise InputError(f"--order must name each grade once, but it is {listing(grades)}.")
    ranks = np.array(match(column.distinct, grades))
    scale = np.array([_bare_number(grade, ".") for grade in grades])
    for index in np.flatnonzero(ranks < 0):  # 2.5 may be written 2,5 or 2.50
        readings = [_bare_number(column.distinct[index], mark) for mark in ".,"]
        (fitting,) = np.nonzero((scale == readings[0]) | (scale == readings[1]))
        ranks[index] = fitting[0] if len(fitting) == 1 else -1
    unknown = (ranks < 0) & ~column.among(missing)
    if unknown.any():
        strangers = list(dict.fromkeys(tidy(column.distinct[at]) for at in np.flatnonzero(unknown)))
        others = f" Nor is {listing(strangers[1:])}." if strangers[1:] else ""
        raise InputError(
            f"{column.first(unknown)} is not in --order ({listing(grades)})."
            f"{suggestion(strangers[0], grades)}{others} Mend it, add it to --order, or name it "
            "in --missing to leave such rows out."
        )
    return ranks[column.codes], grades


def grade_by_value(
    column: RawColumn, n_bins: int | None, marks: DecimalMarks, missing: frozenset[str]
) -> Graded:
    numbers = read_numbers(column, marks.of(column), missing)
    is_text = numbers.is_text
    if n_bins is None and len(column.distinct) <= limits.GRADES:
        # As a measurement "None" is missing and "2-" is negative, but as grades they are words.
        is_plain = np.array([bool(_PLAIN.fullmatch(key(cell))) for cell in column.distinct])
        is_text = is_text | ~(is_plain | column.among(missing))
    if is_text.any():
        raise InputError(_text_advice(column, is_text, n_bins, missing))
    values = numbers.values[column.codes]
    graded = ~np.isnan(values)
    distinct, positions, counts = np.unique(values[graded], return_inverse=True, return_counts=True)
    if n_bins is None and len(distinct) > min(MOST_NUMERIC_GRADES, max(len(positions) / 2, 5)):
        raise InputError(
            f"Column {quote(column.name)} has {len(distinct):,} different numbers, from "
            f"{tidy(distinct[0])} to {tidy(distinct[-1])}, so it looks continuous. Cut it into "
            "grades with --bins, such as --bins 5. With as many bins as numbers, each is a grade."
        )
    limits.check_limit(n_bins or 0, limits.GRADES, "grades", "Give fewer --bins.")
    starts = _bin_starts(counts, n_bins or len(distinct))
    ranks = np.full(len(values), -1)
    ranks[graded] = np.searchsorted(starts, positions, side="right") - 1
    ends = np.append(starts, len(distinct))[1:] - 1
    return ranks, _range_names(distinct[starts], distinct[ends])


def _bare_number(cell: Cell, mark: str) -> float:
    value, unit = parse(cell, mark)
    return np.nan if unit else value


def _text_advice(
    column: RawColumn, is_text: Array, n_bins: int | None, missing: frozenset[str]
) -> str:
    stray = f"{column.first(is_text)} is not a number"
    if n_bins is not None:
        return f"{stray}, so --bins cannot cut it. Name it in --missing, or use --order for text."
    found = categorise(column, missing)[0].categories
    what = f"grades in column {quote(column.name)}"
    if column.counts[is_text].sum() >= len(column.codes) / 2:
        limits.check_limit(len(found), limits.GRADES, what, "Is it the right --target?")
        return f"The {what} are text, which has no order. {_order_advice(found)}"
    advice = f" Or is it a grade? {_order_advice(found)}" if len(found) <= limits.GRADES else ""
    return f"{stray}. Mend it, or name it in --missing.{advice}"


def _order_advice(found: Sequence[str]) -> str:
    return (
        f"The values found are {listing(found, limits.GRADES)}. List them in --order, lowest first."
    )


def _bin_starts(counts: Ints, n_bins: int) -> Ints:
    """The first distinct value of each bin. Each takes its share of the rows still left."""
    if n_bins >= len(counts):
        return np.arange(len(counts))
    before = np.append(0, np.cumsum(counts))
    starts = [0]
    for left in range(n_bins, 1, -1):
        wanted = before[starts[-1]] + (before[-1] - before[starts[-1]]) / left
        nearest = int(np.abs(before - wanted).argmin())
        starts.append(int(np.clip(nearest, starts[-1] + 1, len(counts) - left + 1)))
    return np.array(starts)


def _range_names(lows: Floats, highs: Floats) -> list[str]:
    """Such as "25 to 87.5", with as few digits as tell all bounds apart."""
    if (lows == highs).all():
        return [tidy(low) for low in lows.tolist()]
    bounds = set(lows.tolist() + highs.tolist())
    for digits in range(6, 18):
        text = {bound: tidy(float(f"{bound:.{digits}g}")) for bound in bounds}
        if len(set(text.values())) == len(bounds):
            break
    pairs = zip(lows.tolist(), highs.tolist(), strict=True)
    return [text[low] if low == high else f"{text[low]} to {text[high]}" for low, high in pairs]
