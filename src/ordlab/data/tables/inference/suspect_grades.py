"""Doubts about the target's scale: a lost order, or a grade that stands for "no answer"."""

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.data.tables.cells import counted, folded, match, quote, tidy
from ordlab.data.tables.columns.table import RawColumn
from ordlab.data.tables.inference import suspect_values
from ordlab.data.tables.inference.categories import lost_order
from ordlab.data.tables.inference.identifiers import FEW
from ordlab.data.tables.inference.non_answers import non_answers_among, odd_end
from ordlab.data.tables.inference.quantities import number_notes
from ordlab.data.tables.numerals import HOURS
from ordlab.data.tables.record import ColumnRecord
from ordlab.data.tables.values.convert import numbers_of
from ordlab.data.tables.values.levels import positions_among_levels
from ordlab.data.tables.values.numbers import DecimalMarks
from ordlab.data.texts import as_measured
from ordlab.messages import Message, option, warning

# The inputs are looked at in so many rows and encoded columns at most.
MOST_ROWS, MOST_COLUMNS = 2000, 60

# A difference counts if it is this many times its standard error.
CLEAR = 3.0


def notes_on_grades(
    column: RawColumn,
    record: ColumnRecord,
    ranks: Ints,
    inputs: pd.DataFrame,
    shared_codes: list[str],
    marks: DecimalMarks,
) -> list[Message]:
    """For a scale that the user did not state."""
    if record.kind != "numbers" and (found := _warnings_on_labels(column, record, ranks, inputs)):
        return found
    if record.kind != "numbers" and not column.heading.value_labels:
        return []
    numbers = numbers_of(record, column)
    messages = folded(
        suspect_values.warnings_on(column, numbers.values, shared_codes, not record.cuts)
    )
    if record.kind == "numbers" and not (messages or record.cuts):
        messages = _warnings_on_labels(column, record, ranks, inputs)
    if record.has_labelled_points or record.unit == HOURS:
        messages += number_notes(record, column, numbers, marks)
    heading = column.heading
    if heading.kind == "categories" and heading.is_ordered and not (heading.levels or record.cuts):
        messages.append(
            lost_order(column.name, record.levels, option("order", record.levels[::-1]))
        )
    return messages


def _warnings_on_labels(
    column: RawColumn, record: ColumnRecord, ranks: Ints, inputs: pd.DataFrame
) -> list[Message]:
    counts = dict(zip(record.levels, np.bincount(ranks, minlength=len(record.levels)), strict=True))
    used = [level for level in record.levels if counts[level]]
    code_of = {label: code for code, label in column.heading.value_labels.items()}
    if suspects := non_answers_among(used):
        why = f"is labelled {quote(suspects[0])}"
    elif (end := odd_end(record.levels)) in used and end:
        suspects, why = [end], f"is labelled {quote(end)}, unlike the steps of the scale"
    elif (at := _end_out_of_line(inputs, ranks)) is not None:
        suspects = [used[at]]
        why = f"is the end of the scale, {quote(used[at])}, but its rows are more like the middle's"
    else:
        return []
    flagged = np.isin(positions_among_levels(record, column), match(suspects, record.levels))
    codes = [tidy(code_of.get(level, level)) for level in suspects]
    n_rows = sum(counts[level] for level in suspects)
    statement = f"{column.first(flagged)} {why} ({counted(n_rows, 'row')}), and counts as a grade."
    advice = f'If it means "no answer", give {option("missing", {column.name: codes})}.'
    return [warning(statement, advice)]


def _end_out_of_line(inputs: pd.DataFrame, ranks: Ints) -> int | None:
    """-1 or 0, if the inputs clearly put the top or the bottom grade short of its neighbour."""
    step = -(-len(ranks) // MOST_ROWS)
    used, positions = np.unique(ranks[::step], return_inverse=True)
    if len(used) < 4 or len(used) < len(np.unique(ranks)):
        return None
    matrix = _standardised(inputs.iloc[::step, :MOST_COLUMNS])
    top = len(used) - 1
    for end, towards in ((-1, positions), (0, top - positions)):
        scores = _scores(matrix, towards, towards < top)
        last, neighbour, far = (scores[towards == at] for at in (top, top - 1, 0))
        # A real end may equal its neighbour, but does not fall back along the inputs' trend.
        has_fallen = neighbour.mean() - last.mean() > (neighbour.mean() - far.mean()) / 4
        if has_fallen and _is_above(neighbour, far) and _is_above(neighbour, last):
            return end
    return None


def _standardised(inputs: pd.DataFrame) -> Floats:
    """With an indicator for each category, and the mean for a missing number."""
    parts = [
        values.to_numpy()[:, None]
        if values.dtype == float
        else values.cat.codes.to_numpy()[:, None] == np.arange(len(values.cat.categories))[:FEW]
        for values in (as_measured(values) for _, values in inputs.items())
    ]
    matrix = np.hstack(parts, dtype=float)[:, :MOST_COLUMNS]
    is_known = ~np.isnan(matrix)
    matrix = matrix - np.nansum(matrix, axis=0) / np.maximum(is_known.sum(axis=0), 1)
    matrix[~is_known] = 0
    spread = matrix.std(axis=0)
    return np.asarray(matrix / np.where(spread > 0, spread, 1))


def _scores(matrix: Floats, ranks: Ints, is_fitted: Array) -> Floats:
    """Each row's rank as a ridge regression predicts it that did not see that row."""
    centred = matrix - matrix[is_fitted].mean(axis=0)
    X, y = centred[is_fitted], ranks[is_fitted] - ranks[is_fitted].mean()
    # Not @: waking the threads of BLAS would cost more than reading the table.
    inverse = np.linalg.inv(np.einsum("ij,ik", X, X) + X.shape[1] * np.eye(X.shape[1]))
    solver = np.einsum("ij,jk", X, inverse)
    scores = np.einsum("ij,j", centred, np.einsum("ij,i", solver, y))
    leverage = (X * solver).sum(axis=1)
    scores[is_fitted] = (scores[is_fitted] - leverage * y) / (1 - leverage)
    return np.asarray(scores)


def _is_above(higher: Floats, lower: Floats) -> bool:
    if min(len(higher), len(lower)) < 8:
        return False
    error = np.sqrt(higher.var(ddof=1) / len(higher) + lower.var(ddof=1) / len(lower))
    return bool(higher.mean() - lower.mean() > CLEAR * error)
