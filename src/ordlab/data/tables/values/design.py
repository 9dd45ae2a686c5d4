"""The columns that are no inputs but say how rows count: groups, splits and weights."""

import numpy as np

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.data.tables import limits
from ordlab.data.tables.cells import MISSING, quote, tidy
from ordlab.data.tables.columns.table import RawColumn, Table
from ordlab.data.tables.formats.grid import Heading
from ordlab.data.tables.values.numbers import DecimalMarks, read_numbers
from ordlab.errors import InputError
from ordlab.messages import option

TRAIN = frozenset({"train", "training"})
TEST = frozenset({"test", "testing"})


def read_test_masks(column: RawColumn, ranks: Ints, missing: frozenset[str]) -> Ints:
    """One split if the values are train and test, or else one for each fold that they name."""
    folds = required_codes(column, missing, "split_column")
    if column.among(TRAIN).any():
        if (other := ~column.among(TRAIN | TEST)).any():
            raise InputError(
                f"{column.first(other)} is neither train nor test. The column of "
                f"{option('split_column')} holds these two words, or the names of folds."
            )
        names, masks = ["test"], column.among(TEST)[column.codes][None]
    else:
        words = sorted(set(column.keys))
        what = f"folds in column {quote(column.name)}"
        limits.check_limit(len(words), limits.FOLDS, what, f"Did you mean {option('group')}?")
        names = sorted(words, key=len)  # 2 before 10
        masks = np.array([folds == words.index(name) for name in names])
    for name, is_test in zip(names, masks, strict=True):
        if not is_test.any() or len(np.unique(ranks[~is_test])) < 2:
            raise InputError(
                f"Testing on {quote(name)} of {option('split_column', column.name)} "
                "leaves no row to test on, or fewer than two grades to train on."
            )
    return masks.astype(np.int8)


def read_weights(
    table: Table, position: int | None, marks: DecimalMarks, is_graded: Array
) -> Floats | None:
    """From a column, or else those of an ARFF file. A row without a grade needs none."""
    if position is not None:
        column = table.column(position).calculated()
    elif table.weights is not None:
        column = table.raw(table.weights, "row weight", Heading(""))
    else:
        return None
    marks.observe([column])
    numbers = read_numbers(column, marks.of(column), MISSING)
    matters = np.bincount(column.codes[is_graded], minlength=len(column.distinct)) > 0
    faults = {"is not a number": numbers.is_text, "is missing": np.isnan(numbers.values)}
    for fault, flagged in (faults | {"is negative": numbers.values < 0}).items():
        if (flagged & matters).any():
            place = column.first(flagged, among_rows=is_graded)
            raise InputError(f"{place} {fault}, but a weight is a number of 0 or more.")
    return np.where(is_graded, numbers.values[column.codes], 1.0)


def required_codes(column: RawColumn, missing: frozenset[str], needed_by: str) -> Ints:
    """The column's `value_codes`, for an option that needs a value in every row."""
    if (is_missing := column.among(missing)).any():
        raise InputError(
            f"{column.first(is_missing)} is missing, but {option(needed_by)} needs a value in "
            "each row."
        )
    codes = column.value_codes(missing)
    if not codes.any():
        raise InputError(
            f"{option(needed_by)} needs two values at least, but column {quote(column.name)} "
            f"holds only {quote(tidy(column.distinct[0]))}."
        )
    return codes
