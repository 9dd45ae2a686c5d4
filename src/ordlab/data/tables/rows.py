"""The rows that count: those with a grade, and with a weight above zero."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.data.dataset import Dataset
from ordlab.data.tables.cells import UNCALCULATED, counted, quote
from ordlab.data.tables.columns.reader import totals_line
from ordlab.data.tables.columns.table import Table
from ordlab.data.tables.inference.weight_kind import weight_kind
from ordlab.data.tables.record import ColumnRecord
from ordlab.data.tables.values.convert import missing_cells
from ordlab.data.tables.values.design import read_weights
from ordlab.data.tables.values.numbers import DecimalMarks
from ordlab.errors import InputError
from ordlab.messages import Message, note, option


@dataclass(frozen=True)
class Rows:
    table: Table
    weights: Floats | None
    notes: list[Message]
    weight_kind: str | None = None

    def keeping(self, kept: Array, reason: str) -> "Rows":
        if kept.all():
            return self
        table = self.table
        left_out = note(
            f"Left out {counted(int((~kept).sum()), 'row')} {reason}, "
            f"the first on {table.line_word.lower()} {table.lines[~kept][0]}."
        )
        weights = None if self.weights is None else self.weights[kept]
        return replace(self, table=table.rows(kept), weights=weights, notes=[*self.notes, left_out])

    def dataset(self, inputs: pd.DataFrame, ranks: Ints, grades: list[str], target: str) -> Dataset:
        data = Dataset(inputs, ranks, grades, target, notes=self.notes, lines=self.table.lines)
        return replace(data, weights=self.weights, weight_kind=self.weight_kind or "counts")


def weighted_rows(
    table: Table,
    target: int,
    record: ColumnRecord,
    weight: int | None,
    marks: DecimalMarks,
    known_kind: str | None,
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
    is_graded = ~missing_cells(record, column)[column.codes]
    if (line := totals_line(table)) is not None and is_graded[-1]:
        how = "" if table.is_frame else f" with {option('skip_lines', [line])}"
        raise InputError(
            f"{table.line_word} {line} looks like a row of totals. Leave it out{how}, or move it "
            "up if it is a case like the others."
        )
    weights = read_weights(table, weight, marks, is_graded)
    if weights is None:
        return rows
    if not weights.any():
        raise InputError("Every row has a weight of 0.")
    source = "the ARFF file" if weight is None else f"column {quote(table.names[weight])}"
    kind, message = weight_kind(
        table.rows(is_graded), target, weight, weights[is_graded], known_kind
    )
    notes = [*rows.notes, note(f"Weights from {source}."), *filter(None, [message])]
    return Rows(table, weights, notes, kind).keeping(weights > 0, "of weight 0")


def scale_note(name: str, grades: list[str], ranks: Ints, rows: Rows) -> Message:
    def scale(weights: Floats | None) -> str:
        totals = zip(grades, np.bincount(ranks, weights, len(grades)), strict=True)
        return " < ".join(f"{quote(grade)} ({total:,.0f})" for grade, total in totals)

    text = f"{len(ranks):,} rows graded by {quote(name)}: {scale(None)}."
    if rows.weights is not None and rows.weight_kind == "counts":
        text += f" They stand for {rows.weights.sum():,.0f} cases: {scale(rows.weights)}."
    return note(text)
