"""From the target column to ranks on an ordered scale."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.data.tables import limits
from ordlab.data.tables.cells import MISSING, Cell, key, listing, quote, suggestion, tidy
from ordlab.data.tables.columns.table import RawColumn
from ordlab.data.tables.inference import categories, quantities
from ordlab.data.tables.inference.known_scales import known_order
from ordlab.data.tables.inference.non_answers import is_no_answer
from ordlab.data.tables.numerals import bare_number, labelled_point
from ordlab.data.tables.problems import MOST_WORDS
from ordlab.data.tables.record import ColumnRecord
from ordlab.data.tables.values.convert import missing_cells, numbers_of
from ordlab.data.tables.values.levels import positions_among_levels
from ordlab.data.tables.values.numbers import DecimalMarks
from ordlab.errors import InputError
from ordlab.messages import option
from ordlab.options.table import TableOptions

# A numeric target with more values than this is taken for a measurement.
MOST_NUMERIC_GRADES = 21

_PLAIN = re.compile(r"[-+\N{MINUS SIGN}]?[\d.,' ]*\d(e[-+]?\d+)?")


def target_record(
    column: RawColumn,
    record: ColumnRecord,
    options: TableOptions,
    marks: DecimalMarks,
    weights: Floats | None,
) -> ColumnRecord:
    """`record` with the grades as its levels."""
    heading, n_bins = column.heading, options.bins
    if options.order is not None:
        return _by_order(column, record, options.order)
    if not n_bins and heading.is_ordered and heading.levels:
        missing = set(record.missing)
        return _by_order(column, record, [at for at in heading.levels if key(at) not in missing])
    if not n_bins and heading.value_labels and len(column.distinct) <= MOST_NUMERIC_GRADES + 5:
        is_text = np.isnan([bare_number(cell, ".") for cell in column.distinct])
        if (is_text := is_text & ~missing_cells(record, column)).any():  # L, M, H have no order
            raise InputError(_text_advice(column, record, is_text, None))
        return _by_order(column, record, categories.labelled_scale(column, record))
    record = quantities.with_notation(record, column, is_asked=bool(n_bins))
    return _by_value(column, record, n_bins, marks, weights)


def ranks_of(record: ColumnRecord, column: RawColumn, mark: str | None, stated_in: str) -> Ints:
    """The rank of each row, or -1 without a grade. See `check_are_known` for `stated_in`."""
    if record.kind == "numbers":
        numbers = numbers_of(record, column, mark)
        is_missing = np.isnan(numbers.values) & ~numbers.is_text
        ranks = _ranks_of_values(record, numbers.values)
        if numbers.is_text.any():  # the name of a bin will do
            ranks[numbers.is_text] = positions_among_levels(record, column)[numbers.is_text]
    else:
        ranks = positions_among_levels(record, column)
        is_missing = missing_cells(record, column)
    check_are_known(column, (ranks < 0) & ~is_missing, record.levels, stated_in)
    return ranks[column.codes]


def check_are_known(column: RawColumn, unknown: Array, levels: list[str], stated_in: str) -> None:
    """`stated_in` is the option that gives the levels, or "" if a model does."""
    if not unknown.any():
        return
    labelled = column.labelled
    unlisted = list(dict.fromkeys(tidy(labelled[at]) for at in np.flatnonzero(unknown)))
    others = f" Nor is {listing(unlisted[1:])}." if unlisted[1:] else ""
    # A level with words more or less is another level, not a typo.
    alike = [level for level in levels if abs(len(level) - len(unlisted[0])) <= 3]
    typo = suggestion(unlisted[0], alike)
    scale = option(stated_in) if stated_in else "the model's grades"
    add = f", add it to {scale}," if stated_in else ","
    raise InputError(
        f"{column.first(unknown)} is not in {scale} ({listing(levels)}).{typo}{others} "
        f"Correct it{add} or list it in {option('missing')}."
    )


def check_order(order: Sequence[Cell], name: str) -> None:
    levels = [tidy(level) for level in order]
    if len(set(levels)) < len(levels) or "" in levels:
        noun = "grade" if name == "order" else "value"
        raise InputError(f"{option(name)} must name each {noun} once, but it is {listing(levels)}.")


def _by_order(column: RawColumn, record: ColumnRecord, order: Sequence[Cell]) -> ColumnRecord:
    limits.check_limit(len(order), limits.GRADES, "grades", f"Merge some, or use {option('bins')}.")
    check_order(order, "order")
    return categories.ordered(record, column, order)


def _by_value(
    column: RawColumn,
    record: ColumnRecord,
    n_bins: int | None,
    marks: DecimalMarks,
    weights: Floats | None,
) -> ColumnRecord:
    numbers = numbers_of(record, column, marks.of(column))
    is_text = numbers.is_text
    if n_bins is None and len(column.distinct) <= limits.GRADES and not record.has_labelled_points:
        # As a measurement "None" is missing and "2-" is negative, but as grades they are words.
        is_plain = np.array([bool(_PLAIN.fullmatch(word)) for word in column.keys])
        is_text = is_text | ~(is_plain | column.among(MISSING | set(record.missing)))
    if is_text.any():
        raise InputError(_text_advice(column, record, is_text, n_bins))
    values = numbers.values[column.codes]
    graded = ~np.isnan(values)
    if not graded.any():
        return record
    distinct, positions = np.unique(values[graded], return_inverse=True)
    counts = np.bincount(positions, None if weights is None else weights[graded])
    n_cases = max(len(positions), counts.sum())
    if n_bins is None and len(distinct) > min(MOST_NUMERIC_GRADES, max(n_cases / 2, 5)):
        raise InputError(
            f"Column {quote(column.name)} has {len(distinct):,} different numbers, from "
            f"{tidy(distinct[0])} to {tidy(distinct[-1])}, so it looks continuous. Cut it into "
            f"grades with, for example, {option('bins', 5)}. With as many bins as "
            "numbers, each is a grade."
        )
    limits.check_limit(n_bins or 0, limits.GRADES, "grades", f"Lower {option('bins')}.")
    starts = _bin_starts(counts, n_bins or len(distinct))
    lows, highs = distinct[starts], distinct[np.append(starts[1:], len(distinct)) - 1]
    record = quantities.described(record, column, numbers, marks)
    cuts = cuts_between(lows, highs) if n_bins else []
    return replace(record, levels=_range_names(lows, highs), is_ordered=True, cuts=cuts)


def cuts_between(lows: Floats, highs: Floats) -> list[float]:
    """A value above a cut is in the next bin."""
    middles = (highs[:-1] + lows[1:]) / 2
    return list(np.where(middles < lows[1:], middles, highs[:-1]).tolist())


def _ranks_of_values(record: ColumnRecord, values: Floats) -> Ints:
    if record.cuts:
        return np.where(np.isnan(values), -1, np.searchsorted(record.cuts, values))
    rank_of = {float(grade): rank for rank, grade in enumerate(record.levels)}
    return np.array([rank_of.get(value, -1) for value in values.tolist()], dtype=np.int64)


def _text_advice(
    column: RawColumn, record: ColumnRecord, is_text: Array, n_bins: int | None
) -> str:
    problem = f"{column.first(is_text)} is not a number"
    if n_bins is not None:
        return (
            f"{problem}, so {option('bins')} cannot cut it. Name it in {option('missing')}, or use "
            f"{option('order')} for text."
        )
    found = categories.levels_of(categories.spellings_in(column, record))
    what = f"grades in column {quote(column.name)}"
    advice = (
        f"The values found are {listing(found, limits.GRADES)}. List them in {option('order')}, "
        "lowest first."
    )
    advice += _likely_order(column, found)
    if column.counts[is_text].sum() >= len(column.codes) / 2:
        limits.check_limit(len(found), limits.GRADES, what, f"Check {option('target')}.")
        return f"The {what} are text, which has no order. {advice}"
    advice = f" Or is it a grade? {advice}" if len(found) <= limits.GRADES else ""
    if (line := column.only_line(is_text)) == column.lines[0] and line:
        advice = (
            f" If that line holds units or remarks, give {option('skip_lines', [line])}.{advice}"
        )
    words = [tidy(column.labelled[at]) for at in np.flatnonzero(is_text)[:MOST_WORDS]]
    codes = option("missing", {column.name: words})
    return f"{problem}. Correct it, or if it means that the grade is missing, give {codes}.{advice}"


def _likely_order(column: RawColumn, found: list[str]) -> str:
    """A question to append, if the wording or the file suggests an order."""
    answers = [level for level in found if not is_no_answer(level)]
    points = {level: labelled_point(level) for level in answers}
    order = list(column.heading.levels)
    if order == sorted(order):  # as pandas lists categories by default
        order = []
    if known := known_order(answers):
        order = known[0]
    elif len(set(points.values())) == len(points) and not np.isnan(list(points.values())).any():
        order = sorted(answers, key=points.__getitem__)
    likely = [level for level in order if level in answers]
    if len(likely) < max(len(answers), 2):
        return ""
    others = [level for level in found if level not in answers]
    missing = f" {option('missing', {column.name: others})}" if others else ""
    return f" Is it {option('order', likely)}{missing}?"


def _bin_starts(counts: Array, n_bins: int) -> Ints:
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
