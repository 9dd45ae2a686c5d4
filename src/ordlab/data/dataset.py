"""A table with a graded target, as every later stage sees it."""

from dataclasses import dataclass, field

import pandas as pd

from ordlab.core.arrays import Ints


@dataclass(frozen=True)
class Dataset:
    """Inputs are float64 or Categorical (of text) columns, with NaN where a value is missing."""

    inputs: pd.DataFrame
    ranks: Ints
    grades: list[str]  # the whole scale, lowest first
    target: str
    groups: Ints | None = None  # rows with equal numbers stay on one side of a split
    test_masks: Ints | None = None  # the user's own splits: (splits, rows), 1 for a test row
    notes: list[str] = field(default_factory=list)  # what was inferred while reading
