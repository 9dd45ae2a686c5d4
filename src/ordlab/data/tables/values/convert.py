"""From a column's cells to its values, as its record says. Training and prediction share this."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array
from ordlab.data.tables.cells import MISSING, key, tidy
from ordlab.data.tables.columns.table import RawColumn
from ordlab.data.tables.numerals import bare_number
from ordlab.data.tables.record import NOT_TICKED, TICKED, ColumnRecord
from ordlab.data.tables.values.levels import positions_among_levels
from ordlab.data.tables.values.multi_select import split_options
from ordlab.data.tables.values.numbers import Numbers, read_numbers
from ordlab.data.texts import TEXT


@dataclass(frozen=True)
class Converted:
    inputs: dict[str, Any]  # floats, a Categorical or strings, under the name of each input
    is_foreign: Array  # which distinct cells are text among numbers, or a level not in the record
    numbers: Numbers | None = None


def convert(record: ColumnRecord, column: RawColumn, mark: str | None = None) -> Converted:
    """`mark` is the decimal mark of this file, if that is not the record's."""
    if record.kind == "numbers":
        numbers = numbers_of(record, column, mark)
        return Converted({record.name: numbers.values[column.codes]}, numbers.is_text, numbers)
    if record.kind == "text":
        return _texts(record, column)
    return _multi_select(record, column) if record.kind == "ticks" else _categories(record, column)


def numbers_of(record: ColumnRecord, column: RawColumn, mark: str | None = None) -> Numbers:
    missing = MISSING | set(record.missing)
    mark = mark or record.mark or "."
    if record.kind == "numbers" and record.aliases and column.text:
        code_of = {word: float(at) for word, at in record.aliases.items() if word not in missing}
        cells = [
            code_of.get(word, at) for word, at in zip(column.keys, column.distinct, strict=True)
        ]
        column = replace(column, distinct=cells)
    numbers = read_numbers(
        column, mark, missing, record.unit or None, record.has_open_ends, record.has_labelled_points
    )
    for low, high in record.missing_ranges:
        numbers.values[(low <= numbers.values) & (numbers.values <= high)] = np.nan
    return numbers


def stated_missing(record: ColumnRecord, column: RawColumn) -> Array:
    """Which distinct cells are one of the record's own missing codes."""
    flagged = column.among(frozenset(record.missing))
    for low, high in record.missing_ranges:
        flagged |= np.array(
            [low <= bare_number(cell, ".") <= high for cell in column.distinct], bool
        )
    return flagged


def missing_cells(record: ColumnRecord, column: RawColumn) -> Array:
    """Which distinct cells are missing, by a usual word or by one of the record's codes."""
    return np.asarray(column.among(MISSING) | stated_missing(record, column))


def _texts(record: ColumnRecord, column: RawColumn) -> Converted:
    texts = np.array([tidy(cell) for cell in column.labelled], dtype=object)
    texts[missing_cells(record, column)] = None
    return Converted({record.name: pd.array(texts[column.codes], TEXT)}, np.zeros(len(texts), bool))


def _categories(record: ColumnRecord, column: RawColumn) -> Converted:
    """A level that the record lacks is kept, after the others. The encoder imputes it."""
    stated = stated_missing(record, column)
    positions = np.where(stated, -1, positions_among_levels(record, column))
    is_missing = stated | ((positions < 0) & column.among(MISSING))
    is_foreign = (positions < 0) & ~is_missing
    if record.kind == "tick":
        positions[is_missing] = 0
    levels, labelled = {level: at for at, level in enumerate(record.levels)}, column.labelled
    for at in np.flatnonzero(is_foreign):
        positions[at] = levels.setdefault(tidy(labelled[at]), len(levels))
    values = pd.Categorical.from_codes(positions[column.codes], list(levels), record.is_ordered)
    return Converted({record.name: values}, is_foreign)


def _multi_select(record: ColumnRecord, column: RawColumn) -> Converted:
    """One input for each option. A blank cell selects none."""
    is_missing = stated_missing(record, column) | column.among(MISSING - {""})
    option_of = {key(level): at for at, level in enumerate(record.levels)}
    # The last column is for options that the record lacks.
    selected = np.zeros((len(column.distinct), len(record.levels) + 1), dtype=np.int8)
    for at, cell in enumerate(column.distinct):
        options = split_options(cell, record.separator)
        selected[at, [option_of.get(key(part), -1) for part in options]] = 1
    selected[is_missing] = -1
    inputs = {
        f"{record.name}: {level}": pd.Categorical.from_codes(codes, [NOT_TICKED, TICKED])
        for level, codes in zip(record.levels, selected[column.codes, :-1].T, strict=True)
    }
    return Converted(inputs, selected[:, -1] > 0)
