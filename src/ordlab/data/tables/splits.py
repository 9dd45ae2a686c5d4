"""The columns that say which rows belong together, and which are for testing."""

import numpy as np
import pandas as pd

from ordlab.core.arrays import Floats, Ints
from ordlab.data.tables import limits
from ordlab.data.tables.cells import key, listing, quote
from ordlab.data.tables.columns import categorise
from ordlab.data.tables.numbers import DecimalMarks, read_numbers
from ordlab.data.tables.table import RawColumn
from ordlab.data.tables.times import read_days
from ordlab.errors import InputError

TRAIN = frozenset({"train", "training"})
TEST = frozenset({"test", "testing"})


def read_groups(column: RawColumn, missing: frozenset[str]) -> Ints:
    return np.asarray(_complete(column, missing, "--group").codes, dtype=np.int64)


def read_test_masks(column: RawColumn, ranks: Ints, missing: frozenset[str]) -> Ints:
    """One split if the values are train and test, or else one for each fold that they name."""
    labels = _complete(column, missing, "--split-column")
    if column.among(TRAIN).any():
        if (other := ~column.among(TRAIN | TEST)).any():
            raise InputError(
                f"{column.first(other)} is neither train nor test. A --split-column holds "
                "these two words, or the names of folds."
            )
        names, masks = ["test"], column.among(TEST)[column.codes][None]
    else:
        names = sorted(labels.categories, key=lambda name: (len(name), key(name)))  # 2 before 10
        what = f"folds in column {quote(column.name)}"
        limits.check_limit(len(names), limits.FOLDS, what, "Did you mean --group?")
        masks = np.array([labels == name for name in names])
    for name, is_test in zip(names, masks, strict=True):
        if not is_test.any() or len(np.unique(ranks[~is_test])) < 2:
            raise InputError(
                f"Testing on {quote(name)} of --split-column {quote(column.name)} leaves no row "
                "to test on, or fewer than two grades to train on."
            )
    return masks.astype(np.int8)


def _complete(column: RawColumn, missing: frozenset[str], option: str) -> pd.Categorical:
    if (gaps := column.among(missing)).any():
        raise InputError(
            f"{column.first(gaps)} is missing, but {option} needs a value in each row."
        )
    labels, _ = categorise(column, missing)
    if len(labels.categories) < 2:
        raise InputError(
            f"{option} needs two values at least, but column {quote(column.name)} holds only "
            f"{listing(labels.categories)}."
        )
    return labels


def read_weights(column: RawColumn, marks: DecimalMarks, missing: frozenset[str]) -> Floats:
    numbers = read_numbers(column, marks.of(column), missing)
    faults = {"is not a number": numbers.is_text, "is missing": np.isnan(numbers.values)}
    for fault, flagged in (faults | {"is negative": numbers.values < 0}).items():
        if flagged.any():
            raise InputError(
                f"{column.first(flagged)} {fault}, but a weight is a number of 0 or more."
            )
    return numbers.values[column.codes]


def read_times(
    column: RawColumn, marks: DecimalMarks, missing: frozenset[str]
) -> tuple[Floats, bool]:
    _complete(column, missing, "--time")
    readings = [days for days in read_days(column.distinct) if not np.isnan(days).any()]
    if readings:
        if (np.argsort(readings[0]) != np.argsort(readings[-1])).any():
            raise InputError(
                f"{column.first(readings[0] != readings[-1])} could have its day or its month "
                "first. Write the dates as in 2024-01-31."
            )
        return readings[0][column.codes], True
    numbers = read_numbers(column, marks.of(column), missing)
    if (unread := np.isnan(numbers.values)).any():
        raise InputError(f"{column.first(unread)} is neither a date nor a number, as --time needs.")
    return numbers.values[column.codes], False
