"""The record of a column of numbers: how they are written, and how large they are."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.data.tables.cells import Cell, Duration, counted, quote, tidy
from ordlab.data.tables.columns.table import RawColumn
from ordlab.data.tables.inference.non_answers import is_no_answer
from ordlab.data.tables.numerals import HOURS, bare_number, hours, labelled_point, open_end, parse
from ordlab.data.tables.record import ColumnRecord
from ordlab.data.tables.times import looks_like_date
from ordlab.data.tables.values.convert import missing_cells
from ordlab.data.tables.values.numbers import DecimalMarks, Numbers, doubtful
from ordlab.messages import Message, note, option

# A scale from 0 to 100, with some spellings of "missing".
MOST_POINTS = 105


def described(
    record: ColumnRecord, column: RawColumn, numbers: Numbers, marks: DecimalMarks
) -> ColumnRecord:
    """The record of a column with one number at least."""
    mark, had_doubtful = marks.of(column), bool(doubtful(column).any())
    known = numbers.values[~np.isnan(numbers.values)]
    powers = np.log10(np.abs(known[known != 0])) if known.any() else np.zeros(1)
    low, high = np.quantile(powers, [0.05, 0.95]).round(1).tolist()
    return replace(
        record,
        kind="numbers",
        mark=mark if had_doubtful else marks.known(column),
        had_doubtful=had_doubtful,
        magnitudes=(low, high),
        bounds=(-_rounded_up(-known.min()), _rounded_up(known.max())),
        unit=numbers.unit,
    )


def with_notation(record: ColumnRecord, column: RawColumn, is_asked: bool = False) -> ColumnRecord:
    """The record, knowing if the column holds durations, or a scale with labels at some points."""
    if _are_durations(column, is_asked):
        return replace(record, unit=HOURS)
    if len(column.distinct) <= MOST_POINTS and _has_labelled_points(record, column):
        return replace(record, has_labelled_points=True)
    return record


def _are_durations(column: RawColumn, is_asked: bool) -> bool:
    """Text such as 02:30:00 is a time of day, unless the file or another cell says otherwise."""
    start = [cell for cell in column.distinct[:20] if isinstance(cell, str) and cell]
    if not any(":" in cell or cell.startswith("P") for cell in start):
        return False
    if 2 * sum(not np.isnan(hours(cell)) for cell in start) < len(start):
        return False
    return is_asked or any(
        isinstance(cell, Duration) or hours(cell) > 24 or not looks_like_date(cell)
        for cell in column.distinct
        if not np.isnan(hours(cell))
    )


def _has_labelled_points(record: ColumnRecord, column: RawColumn) -> bool:
    """Whether all text is like "Very easy - 5", and fills in or ends a run of whole numbers."""
    cells = [column.distinct[at] for at in np.flatnonzero(~missing_cells(record, column))]
    values = np.array([bare_number(cell, ".") for cell in cells])
    bare, texts = values[~np.isnan(values)], [cells[at] for at in np.flatnonzero(np.isnan(values))]
    if not len(bare) or not texts or (bare % 1).any():
        return False
    points = np.array(list(map(labelled_point, texts)))
    if np.isnan(points).any() or any(open_end(at)[1] or is_no_answer(str(at)) for at in texts):
        return False
    beyond = np.maximum(points - bare.max(), bare.min() - points).max()
    is_new = len({*points.tolist()} - {*bare.tolist()}) == len(points)
    return bool(is_new and 0 < beyond <= max(2, np.ptp(bare) / 4))


def are_open_ends(column: RawColumn, numbers: Numbers) -> bool:
    """Whether all the column's text, such as "21 or over", stands for the ends of whole numbers."""
    known = numbers.values[~np.isnan(numbers.values)]
    if not len(known) or not 0 < numbers.is_text.sum() <= 6:
        return False
    ends = [open_end(column.distinct[at]) for at in np.flatnonzero(numbers.is_text)]
    low, high = known.min(), known.max()
    are_outside = all((side > 0 and at >= high) or (side < 0 and at <= low) for at, side in ends)
    return are_outside and not (known % 1).any()


def number_notes(
    record: ColumnRecord, column: RawColumn, numbers: Numbers, marks: DecimalMarks
) -> Iterator[Message]:
    name, values = column.name, numbers.values
    if record.unit:
        unit = (
            "percentages, read as fractions" if record.unit == "%" else f"numbers in {record.unit}"
        )
        yield note(f"Column {quote(name)} holds {unit}.", kind=f"unit {record.unit}", column=name)
    is_odd = (values < 0) & (bool(column.text) and not record.has_labelled_points)
    is_odd[is_odd] = [str(column.distinct[at]).strip()[-1] in "-)" for at in np.flatnonzero(is_odd)]
    if is_odd.any():
        text = f"{column.first(is_odd)} is read as a negative number, and others likewise."
        yield note(text, kind="minus", column=name)
    if record.has_open_ends or record.has_labelled_points:
        pairs = zip(column.distinct, values.tolist(), strict=True)
        ends = {at: value for at, value in pairs if not np.isnan(value) and _is_worded(at, record)}
        readings = ", ".join(f"{quote(cell)} as {tidy(value)}" for cell, value in ends.items())
        text = f"Column {quote(name)} holds numbers, with {readings}."
        yield note(text, kind="open ends", column=name)
    if count := column.counts[numbers.is_text].sum():
        text = f"{column.first(numbers.is_text)} is not a number."
        text += f" Read as missing: {counted(count, 'such cell')}."
        yield note(text, kind=f"text {name}", column=name)
    if record.had_doubtful and not marks.stated and name not in marks.evident:
        yield _decimal_mark_message(column, values, marks)


def _is_worded(cell: Cell, record: ColumnRecord) -> bool:
    return not np.isnan(open_end(cell)[0] if record.has_open_ends else labelled_point(cell))


def _decimal_mark_message(column: RawColumn, values: Floats, marks: DecimalMarks) -> Message:
    flagged, mark = doubtful(column), marks.of(column)
    value = parse(column.distinct[int(flagged.argmax())], mark)[0]
    others = np.abs(values[~flagged & ~np.isnan(values)])
    # 950 beside 1.200 suggests that the point stands between thousands.
    is_suspect = abs(value) < 1000 and len(others) and np.median(others) > 20 * abs(value)
    return Message(
        f"{column.first(flagged)} is read as {tidy(value)}.",
        f"If that is wrong, give {option('decimal', 'comma' if mark == '.' else 'point')}.",
        warns=bool(is_suspect),
        kind=f"doubtful {bool(is_suspect)}",
        column=column.name,
    )


def _rounded_up(value: float) -> float:
    """To two digits, so that a model file reveals nobody's exact value."""
    if abs(value) < 1e-300:
        return 0.0
    step = 10 ** (np.floor(np.log10(abs(value))) - 1)
    return float(np.ceil(value / step) * step)
