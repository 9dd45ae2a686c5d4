"""From a table as it was read to the data set that is analysed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ordlab.data.arrange import arrange
from ordlab.data.dataset import Dataset
from ordlab.data.weights import looks_like_individuals
from ordlab.errors import InputError

OPTIONS_OF_PREDICTION = ("metric", "costs", "time", "split_column")


def prepare(data: Dataset, options: Mapping[str, Any]) -> Dataset:
    """Apply the options that are not about reading, and settle what the weights are."""
    for name in OPTIONS_OF_PREDICTION:
        if name in options:
            raise InputError(
                f"The option {name} is for prediction, and odds ratios do not take it."
            )
    data = arrange(data, options)
    # The note on gaps says that they are filled in. Here their rows are left out.
    notes = [note for note in data.notes if not note.startswith("Missing values")]
    if data.weights is None or "weight_kind" in options:
        return replace(data, notes=notes)
    if (data.weights % 1).any():
        notes.append("The weights are not whole numbers, so they are sampling weights.")
        return replace(data, notes=notes, weight_kind="sampling")
    if data.weights.max() > 1 and looks_like_individuals(data):
        notes.append(
            f"Warning: The rows look like single cases, but the weights were taken as counts of "
            f"{data.weights.sum():,.0f} cases in all. If they are a survey's, the intervals are "
            "too narrow. Give --weight-kind sampling, or counts to confirm."
        )
    return replace(data, notes=notes)
