"""From a column's cells to its values, as its record says. Training and prediction share this."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array, Ints
from ordlab.data.tables.cells import MISSING, Cell, key, match, tidy
from ordlab.data.tables.columns.table import RawColumn
from ordlab.data.tables.record import NOT_TICKED, TICKED, ColumnRecord
from ordlab.data.tables.values.multi_select import split_ticks
from ordlab.data.tables.values.numbers import Numbers, parse, read_numbers


@dataclass(frozen=True)
class Converted:
    inputs: dict[str, Any]  # floats or a Categorical, under the name of each input
    is_foreign: Array  # which distinct cells are text among numbers, or a level not in the record
    numbers: Numbers | None = None


def convert(record: ColumnRecord, column: RawColumn, mark: str | None = None) -> Converted:
    """`mark` is the decimal mark of this file, if that is not the record's."""
    if record.kind == "numbers":
        numbers = numbers_of(record, column, mark)
        return Converted({record.name: numbers.values[column.codes]}, numbers.is_text, numbers)
    return _ticks(record, column) if record.kind == "ticks" else _categories(record, column)


def numbers_of(record: ColumnRecord, column: RawColumn, mark: str | None = None) -> Numbers:
    missing = MISSING | set(record.missing)
    mark = mark or record.mark or "."
    numbers = read_numbers(column, mark, missing, record.unit or None, record.has_open_ends)
    for low, high in record.missing_ranges:
        numbers.values[(low <= numbers.values) & (numbers.values <= high)] = np.nan
    return numbers


def positions_among_levels(record: ColumnRecord, column: RawColumn) -> Ints:
    """For each distinct cell the position of its level, or -1. A label goes before its code."""
    positions = np.array(match(column.labelled, record.levels), dtype=np.int64)
    if (positions >= 0).all():
        return positions
    place = {level: at for at, level in enumerate(record.levels)}
    scale = np.array(
        [_bare_number(level, ".") for level in record.levels] if record.is_ordered else []
    )
    by_code = match(column.distinct, record.levels)
    for at in np.flatnonzero(positions < 0):
        cell = column.distinct[at]
        # Under another label, a code no longer means what it did in training.
        if column.keys[at] in record.aliases and cell not in column.heading.value_labels:
            positions[at] = place[record.aliases[column.keys[at]]]
        elif by_code[at] >= 0:
            positions[at] = by_code[at]
        else:  # 2.5 may be written 2,5 or 2.50
            readings = [_bare_number(cell, mark) for mark in ".,"]
            (fitting,) = np.nonzero((scale == readings[0]) | (scale == readings[1]))
            positions[at] = fitting[0] if len(fitting) == 1 else -1
    return positions


def stated_gaps(record: ColumnRecord, column: RawColumn) -> Array:
    """Which distinct cells are one of the record's own missing codes."""
    gaps = column.among(frozenset(record.missing))
    for low, high in record.missing_ranges:
        gaps |= np.array([low <= _bare_number(cell, ".") <= high for cell in column.distinct], bool)
    return gaps


def _categories(record: ColumnRecord, column: RawColumn) -> Converted:
    """A level that the record lacks is kept, after the others. The encoder fills it in."""
    positions = np.where(
        stated := stated_gaps(record, column), -1, positions_among_levels(record, column)
    )
    is_gap = stated | ((positions < 0) & column.among(MISSING))
    is_foreign = (positions < 0) & ~is_gap
    if record.kind == "tick":
        positions[is_gap] = 0
    levels, labelled = {level: at for at, level in enumerate(record.levels)}, column.labelled
    for at in np.flatnonzero(is_foreign):
        positions[at] = levels.setdefault(tidy(labelled[at]), len(levels))
    values = pd.Categorical.from_codes(positions[column.codes], list(levels), record.is_ordered)
    return Converted({record.name: values}, is_foreign)


def _ticks(record: ColumnRecord, column: RawColumn) -> Converted:
    """One input for each option. A blank cell ticks none."""
    is_gap = stated_gaps(record, column) | column.among(MISSING - {""})
    option_of = {key(level): at for at, level in enumerate(record.levels)}
    # The last column is for options that the record lacks.
    ticked = np.zeros((len(column.distinct), len(record.levels) + 1), dtype=np.int8)
    for at, cell in enumerate(column.distinct):
        ticked[
            at, [option_of.get(key(part), -1) for part in split_ticks(cell, record.separator)]
        ] = 1
    ticked[is_gap] = -1
    inputs = {
        name: pd.Categorical.from_codes(ticked[column.codes, at], [NOT_TICKED, TICKED])
        for at, name in enumerate(input_names(record))
    }
    return Converted(inputs, ticked[:, -1] > 0)


def input_names(record: ColumnRecord) -> Sequence[str]:
    if record.kind != "ticks":
        return [record.name]
    return [f"{record.name}: {level}" for level in record.levels]


def _bare_number(cell: Cell, mark: str) -> float:
    value, unit = parse(cell, mark)
    return np.nan if unit else value
