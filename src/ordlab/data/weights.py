"""What a table's weights mean for training and for scores."""

from dataclasses import replace

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.data.dataset import Dataset
from ordlab.data.tables import limits

# Counts are written out as rows up to about here. Beyond, a row stands for a batch of cases.
MOST_CASES = 50_000


def as_cases(data: Dataset) -> Dataset:
    """The data set with rows that are fit to be split, drawn and counted.

    Counts become repeated rows. Holding out a whole row of a table of counts would take every
    such case from training, and so test the model on what it was taught cannot happen.
    Sampling weights stay, with a mean of one: their unit must not change a method's penalty.
    """
    if data.weights is None:
        return data
    if data.weight_kind == "sampling":
        return replace(data, weights=data.weights / data.weights.mean())
    return _written_out(data, data.weights)


def _written_out(data: Dataset, counts: Floats) -> Dataset:
    width = sum(
        values.nunique() if values.dtype == "category" else 1 for _, values in data.inputs.items()
    )
    most_rows = min(MOST_CASES, limits.ENCODED_CELLS // max(width, 1))
    batch = np.ceil(counts.sum() / most_rows)
    n_batches = np.ceil(counts / batch).astype(np.int64)
    cases = data.take(np.repeat(np.arange(len(counts)), n_batches))
    return replace(cases, weights=None if batch == 1 else np.repeat(counts / n_batches, n_batches))
