"""Finding a column's cells among the levels of its record, by label or by code."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from ordlab.core.arrays import Ints
from ordlab.data.tables.cells import Cell, key, match, quote
from ordlab.data.tables.columns.table import RawColumn
from ordlab.data.tables.numerals import bare_number
from ordlab.data.tables.record import ColumnRecord
from ordlab.errors import InputError
from ordlab.messages import option


def positions_among_levels(record: ColumnRecord, column: RawColumn) -> Ints:
    """For each distinct cell the position of its level, or -1."""
    as_labels = _positions(column.labelled, record.levels, record.is_ordered)
    if column.holds is None and (as_labels >= 0).all():
        return as_labels
    as_codes = _as_codes(record, column)
    match column.holds or labels_or_codes(record, column, "labels"):
        case "labels":
            return as_labels
        case "codes":
            return as_codes
    return np.where(as_labels >= 0, as_labels, as_codes)


def labels_or_codes(
    record: ColumnRecord, column: RawColumn, if_both_fit: str | None, has_options: bool = True
) -> Literal["labels", "codes"] | None:
    """Which of the two the whole column holds. None if no cell could be taken for the other.

    That can happen where labels are numerals too, as in 1 = "0", 2 = "1".
    """
    if not record.aliases and not column.heading.value_labels:
        return None
    as_labels = _positions(column.labelled, record.levels, record.is_ordered)
    as_codes = _as_codes(record, column)
    can_clash = any(record.aliases.get(key(level), level) != level for level in record.levels)
    clashes = (as_labels >= 0) & (as_codes >= 0) & (as_labels != as_codes)
    if not (can_clash or clashes.any()) or (as_labels == as_codes).all():
        return None
    if lead := int((as_labels >= 0).sum() - (as_codes >= 0).sum()):
        return "labels" if lead > 0 else "codes"
    if if_both_fit == "codes" and not column.heading.value_labels:
        return "codes"
    if if_both_fit or column.heading.value_labels or column.heading.kind == "categories":
        return "labels"
    flagged = (as_codes >= 0) & (as_labels != as_codes)
    at = column.codes[flagged[column.codes].argmax()]
    advice = "Give the labels, as a Categorical."
    if has_options:
        advice = f"Give {option('labelled_as', 'codes')} or {option('labelled_as', 'labels')}."
    raise InputError(
        f"{column.first(flagged)} could be a label, or the code that training labelled "
        f"{quote(record.levels[as_codes[at]])}. {advice}"
    )


def _as_codes(record: ColumnRecord, column: RawColumn) -> Ints:
    """By the record's aliases. A level without any is its own code."""
    place = {level: at for at, level in enumerate(record.levels)}
    positions = _positions(column.distinct, record.levels, record.is_ordered)
    labels = set(record.aliases.values())
    for at, (cell, word) in enumerate(zip(column.distinct, column.keys, strict=True)):
        own = record.levels[positions[at]] if positions[at] >= 0 else None
        # Under another label, a code no longer means what it did in training.
        if word in record.aliases and cell not in column.heading.value_labels:
            positions[at] = place[record.aliases[word]]
        elif own in labels and record.aliases.get(word) != own:
            positions[at] = -1
        elif own is None and isinstance(cell, str):  # format 2 stored binary text as b'abc'
            positions[at] = place.get(repr(cell.encode(errors="replace")), -1)
    return positions


def _positions(cells: Sequence[Cell], levels: list[str], is_ordered: bool) -> Ints:
    positions = np.array(match(cells, levels), dtype=np.int64)
    # A grade 2.5 may be written 2,5 or 2.50, and a spreadsheet turns the code 038.9 into a number.
    unmatched = np.flatnonzero(positions < 0).tolist()
    if by_value := [at for at in unmatched if is_ordered or isinstance(cells[at], float)]:
        scale = np.array([bare_number(level, ".") for level in levels])
        for at in by_value:
            (fitting,) = np.nonzero(np.isin(scale, [bare_number(cells[at], mark) for mark in ".,"]))
            positions[at] = fitting[0] if len(fitting) == 1 else -1
    return positions
