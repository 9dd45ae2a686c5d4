"""The rows that count: those with a grade, and with a weight above zero."""

from dataclasses import dataclass

import numpy as np

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.data.tables.cells import MISSING, UNCALCULATED, counted, quote
from ordlab.data.tables.convert import stated_gaps
from ordlab.data.tables.design import read_weights
from ordlab.data.tables.numbers import DecimalMarks
from ordlab.data.tables.reader import totals_line
from ordlab.data.tables.record import ColumnRecord
from ordlab.data.tables.table import Table
from ordlab.errors import InputError


@dataclass(frozen=True)
class Rows:
    table: Table
    weights: Floats | None
    notes: list[str]

    def keeping(self, kept: Array, reason: str) -> "Rows":
        if kept.all():
            return self
        table = self.table
        note = (
            f"Left out {counted(int((~kept).sum()), 'row')} {reason}, "
            f"the first on {table.line_word.lower()} {table.lines[~kept][0]}."
        )
        weights = None if self.weights is None else self.weights[kept]
        return Rows(table.rows(kept), weights, [*self.notes, note])


def weighted_rows(
    table: Table, target: int, record: ColumnRecord, weight: int | None, marks: DecimalMarks
) -> Rows:
    """The rows that may count, before the grades are known."""
    if len(table) == 0:
        raise InputError("The table has no rows.")
    rows = Rows(table, None, [])
    is_formula = table.cells[:, target] == UNCALCULATED
    if is_formula[-1] and is_formula.sum() == is_formula[-3:].sum() < len(table):
        rows = rows.keeping(~is_formula, "of formulas below the table")
    table = rows.table
    column = table.column(target).calculated()
    if weight is None and table.weights is None and not totals_line(table):
        return rows
    is_graded = ~(column.among(MISSING) | stated_gaps(record, column))[column.codes]
    if (line := totals_line(table)) is not None and is_graded[-1]:
        raise InputError(
            f"{table.line_word} {line} looks like a row of totals. Leave it out with "
            f"--skip-lines {line}, or move it up if it is a case like the others."
        )
    weights = read_weights(table, weight, marks, is_graded)
    if weights is None:
        return rows
    if not weights.any():
        raise InputError("Every row has a weight of 0.")
    source = "the ARFF file" if weight is None else f"column {quote(table.names[weight])}"
    weighted = Rows(table, weights, [*rows.notes, f"Weights from {source}."])
    return weighted.keeping(weights > 0, "of weight 0")


def scale_note(name: str, grades: list[str], ranks: Ints) -> str:
    counts = np.bincount(ranks, minlength=len(grades))
    scale = " < ".join(f"{quote(grade)} ({n:,})" for grade, n in zip(grades, counts, strict=True))
    return f"{len(ranks):,} rows graded by {quote(name)}: {scale}."
