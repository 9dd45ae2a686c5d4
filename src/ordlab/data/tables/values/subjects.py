"""Values that stand on one row of a subject and hold for all its rows, as in REDCap's exports."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array
from ordlab.data.tables.cells import MISSING, Cell
from ordlab.data.tables.columns.table import RawColumn, Table

BLANK = MISSING | {"."}  # as Stata and SAS export a missing number


def describes_subjects(column: RawColumn, subjects: Array, is_graded: Array) -> bool:
    """Whether each subject has one value, on rows without a grade or else on its first row alone.

    `subjects` are the `value_codes` of the group's column.
    """
    if len(column.distinct) > subjects.max() + len(BLANK):
        return False  # the usual column, without the price of its keys
    values = column.value_codes(BLANK)
    is_filled = (values >= 0) & (subjects >= 0)
    value_of = np.full(subjects.max() + 1, -1)
    value_of[subjects[is_filled]] = values[is_filled]
    if (value_of[subjects[is_filled]] != values[is_filled]).any():
        return False
    gaining = np.intersect1d(subjects[is_filled], subjects[is_graded & ~is_filled])
    if not (is_filled & is_graded).any():
        return len(gaining) > 0
    # A checkbox, or a test that few had, may be filled at a first visit alone by chance.
    is_later = pd.Series(subjects).duplicated().to_numpy()
    is_usual = len(gaining) >= max(len(np.unique(subjects[is_later])) / 2, 5)
    return is_usual and values.max() > 0 and not (is_filled & is_later).any()


class Carrier:
    """Fills the missing cells of a subject's rows. It remembers subjects from chunk to chunk."""

    def __init__(self) -> None:
        self._known: dict[int, dict[str, Cell]] = defaultdict(dict)

    def filled(self, table: Table, group: int, positions: Iterable[int]) -> Table:
        column, cells = table.column(group), table.cells.copy()
        subjects = [column.keys[code] for code in column.codes]
        for at in positions:
            values, known = table.column(at), self._known[at]
            is_missing = values.among(BLANK)[values.codes]
            for row in np.flatnonzero(~is_missing & ~column.among(MISSING)[column.codes]):
                known[subjects[row]] = cells[row, at]
            for row in np.flatnonzero(is_missing):
                cells[row, at] = known.get(subjects[row], cells[row, at])
        return replace(table, cells=cells)
