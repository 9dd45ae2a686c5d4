"""What a table's weights mean for training and for scores."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ordlab.core.arrays import Floats, Ints
from ordlab.data.dataset import Dataset
from ordlab.data.rows import row_hashes
from ordlab.data.tables import limits
from ordlab.data.texts import copy_groups, is_own_text, text_columns
from ordlab.messages import note

# Counts are written out as rows up to about here. Beyond, a row stands for a batch of cases.
MOST_CASES = 50_000


def as_cases(data: Dataset, *, is_training: bool = True) -> Dataset:
    """The data set with rows that are fit to be split, drawn and counted.

    Counts become repeated rows. Holding out a whole row of a table of counts would take every
    such case from training, and so test the model on what it was taught cannot happen.
    Sampling weights stay, with a mean of one: their unit must not change a method's penalty.
    """
    if data.weights is None:
        return data
    if data.weight_kind == "sampling":
        return replace(data, weights=data.weights / data.weights.mean())
    cases, rows = _written_out(data, data.weights)
    return _with_texts_grouped(cases, data.inputs, rows) if is_training else cases


def _written_out(data: Dataset, counts: Floats) -> tuple[Dataset, Ints]:
    """The cases, and the row that each comes from."""
    width = sum(
        values.nunique() if values.dtype == "category" else 1 for _, values in data.inputs.items()
    )
    most_rows = min(MOST_CASES, limits.ENCODED_CELLS // max(width, 1))
    batch = np.ceil(counts.sum() / most_rows)
    n_batches = np.ceil(counts / batch).astype(np.int64)
    rows = np.repeat(np.arange(len(counts)), n_batches)
    weights = None if batch == 1 else np.repeat(counts / n_batches, n_batches)
    return replace(data.take(rows), weights=weights), rows


def _with_texts_grouped(cases: Dataset, inputs: pd.DataFrame, rows: Ints) -> Dataset:
    """A text would give away the grade of its copies, and no new row will have it."""
    is_own = [is_own_text(inputs[name]) for name in text_columns(inputs)]
    if cases.groups is not None or not np.any(is_own) or len(rows) == len(inputs):
        return cases
    groups = copy_groups(row_hashes(inputs)[rows], np.any(is_own, axis=0)[rows])
    text = "The cases of a row with free text stay together, on one side of every split."
    return replace(cases, groups=groups).noting(note(text))
