"""What a table's weights mean for training and for scores."""

from dataclasses import replace

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.data.dataset import Dataset
from ordlab.data.tables import limits
from ordlab.data.tables.cells import quote

# Counts are written out as rows up to about here. Beyond, a row stands for a batch of cases.
MOST_CASES = 50_000

SAMPLING = "A row counts in proportion to its weight, and lies on one side of each split."


def as_cases(data: Dataset, kind_is_stated: bool = False) -> Dataset:
    """The data set with rows that are fit to be split, drawn and counted.

    Counts become repeated rows. Holding out a whole row of a table of counts would take every
    such case from training, and so test the model on what it was taught cannot happen.
    Sampling weights stay, with a mean of one: their unit must not change a method's penalty.
    """
    weights = data.weights
    if weights is None:
        return data
    if data.weight_kind == "sampling":
        return _sampled(data, weights, f"Sampling weights. {SAMPLING}")
    if (weights != np.rint(weights)).any():
        note = f"The weights are not whole numbers, so they are sampling weights. {SAMPLING}"
        return _sampled(data, weights, note)
    is_doubtful = not kind_is_stated and weights.max() > 1 and looks_like_individuals(data)
    if is_doubtful and weights.sum() > MOST_CASES:
        note = (
            f"Warning: The weights add up to {weights.sum():,.0f}, but the rows look like single "
            "cases, so they were taken as sampling weights. Give --weight-kind counts if they are "
            "counts, or --weight-kind sampling to confirm."
        )
        return _sampled(data, weights, note)
    totals = zip(data.grades, np.bincount(data.ranks, weights, len(data.grades)), strict=True)
    scale = " < ".join(f"{quote(grade)} ({total:,.0f})" for grade, total in totals)
    notes = [
        f"The weights are counts, of {weights.sum():,.0f} cases: {scale}. "
        "For a survey's weights, give --weight-kind sampling."
    ]
    if is_doubtful:
        notes.append(
            "Warning: The rows look like single cases, but the weights were taken as counts. If "
            "they are not, copies of one case are both trained and tested on, and scores look "
            "better than they are. Give --weight-kind sampling, or counts to confirm."
        )
    return _written_out(replace(data, notes=data.notes + notes), weights)


def _sampled(data: Dataset, weights: Floats, note: str) -> Dataset:
    scaled = weights / weights.mean()
    return replace(data, weights=scaled, weight_kind="sampling", notes=[*data.notes, note])


def looks_like_individuals(data: Dataset) -> bool:
    """In a table of counts the same inputs recur, once for each grade."""
    return bool(data.inputs.duplicated(keep=False).mean() < 0.5)


def _written_out(data: Dataset, counts: Floats) -> Dataset:
    width = sum(
        values.nunique() if values.dtype == "category" else 1 for _, values in data.inputs.items()
    )
    most_rows = min(MOST_CASES, limits.ENCODED_CELLS // max(width, 1))
    batch = np.ceil(counts.sum() / most_rows)
    n_batches = np.ceil(counts / batch).astype(np.int64)
    cases = data.take(np.repeat(np.arange(len(counts)), n_batches))
    return replace(cases, weights=None if batch == 1 else np.repeat(counts / n_batches, n_batches))
