"""The record of a column of numbers: how they are written, and how large they are."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.data.tables.cells import counted, quote, tidy
from ordlab.data.tables.columns.table import RawColumn
from ordlab.data.tables.record import ColumnRecord
from ordlab.data.tables.values.numbers import (
    DecimalMarks,
    Numbers,
    doubt,
    doubtful,
    open_end,
    parse,
)
from ordlab.messages import Message, note, option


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


def are_open_ends(column: RawColumn, numbers: Numbers) -> bool:
    """Whether all the column's text, such as "21 or over", stands for the ends of whole numbers."""
    known = numbers.values[~np.isnan(numbers.values)]
    if not len(known) or not 0 < numbers.is_text.sum() <= 6:
        return False
    ends = [open_end(column.distinct[at]) for at in np.flatnonzero(numbers.is_text)]
    return (
        all(
            (side > 0 and value >= known.max()) or (side < 0 and value <= known.min())
            for value, side in ends
        )
        and not (known % 1).any()
    )


def mark_for_new_rows(record: ColumnRecord, column: RawColumn, marks: DecimalMarks) -> str:
    """The decimal mark of a later table, which may have been saved in another country.

    A number such as 8.500 is read as in training, unless the file shows the other mark and the
    number then has the size that it had in training. If neither settles it, the reading stops.
    """
    shown = marks.evident.get(column.name)
    if marks.stated:
        return marks.stated
    if (written := marks.known(column)) and record.mark in (written, None):
        return written
    flagged = doubtful(column)
    if not flagged.any():
        return shown or record.mark or "."
    cells = [str(column.distinct[at]) for at in np.flatnonzero(flagged)]
    usual = None if any("," in cell for cell in cells) else marks.usual
    remembered = record.mark if record.had_doubtful else None
    backed = [mark for mark in (shown, remembered, marks.agreed, record.mark, usual) if mark]
    if fitting := _mark_that_fits(cells, record.magnitudes):
        backed = [mark for mark in backed if mark == fitting]
    elif shown and remembered and shown != remembered:
        backed = []
    if not backed:
        raise doubt(column, flagged)
    return backed[0]


def number_remarks(
    record: ColumnRecord, column: RawColumn, numbers: Numbers, marks: DecimalMarks
) -> Iterator[Message]:
    name, values = column.name, numbers.values
    if record.unit:
        unit = (
            "percentages, read as fractions" if record.unit == "%" else f"numbers in {record.unit}"
        )
        yield note(f"Column {quote(name)} holds {unit}.", kind=f"unit {record.unit}", column=name)
    is_odd = values < 0
    is_odd[is_odd] = [str(column.distinct[at]).strip()[-1] in "-)" for at in np.flatnonzero(is_odd)]
    if is_odd.any():
        text = f"{column.first(is_odd)} is read as a negative number, and others likewise."
        yield note(text, kind="minus", column=name)
    if record.has_open_ends:
        ends = {cell: value for cell in column.distinct if not np.isnan(value := open_end(cell)[0])}
        readings = ", ".join(f"{quote(cell)} as {value}" for cell, value in ends.items())
        yield note(
            f"Column {quote(name)} holds numbers, with {readings}.", kind="open ends", column=name
        )
    if count := column.counts[numbers.is_text].sum():
        text = f"{column.first(numbers.is_text)} is not a number."
        text += f" Read as missing: {counted(count, 'such cell')}."
        yield note(text, kind=f"text {name}", column=name)
    if record.had_doubtful and not marks.stated and name not in marks.evident:
        yield _doubt_remark(column, values, marks)


def _doubt_remark(column: RawColumn, values: Floats, marks: DecimalMarks) -> Message:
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


def _mark_that_fits(cells: list[str], magnitudes: tuple[float, float] | None) -> str | None:
    """The mark under which the cells lie clearly nearer to the numbers of training."""
    if magnitudes is None:
        return None
    misses = {}
    for mark in ".,":
        powers = np.log10([abs(parse(cell, mark)[0]) for cell in cells[:1000]])
        misses[mark] = np.abs(powers - powers.clip(*magnitudes)).mean()
    return min(misses, key=misses.__getitem__) if abs(misses["."] - misses[","]) > 1 else None


def _rounded_up(value: float) -> float:
    """To two digits, so that a model gives away nobody's exact value."""
    if abs(value) < 1e-300:
        return 0.0
    step = 10 ** (np.floor(np.log10(abs(value))) - 1)
    return float(np.ceil(value / step) * step)
