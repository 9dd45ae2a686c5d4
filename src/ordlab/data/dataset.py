"""A table with a graded target, as every later stage sees it."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from ordlab.core.arrays import Floats, Ints
from ordlab.messages import Message

# The arrays whose last axis runs over the rows.
PER_ROW = ("ranks", "groups", "test_masks", "weights", "times", "lines", "strata")


@dataclass(frozen=True)
class Dataset:
    """Inputs are float64, Categorical (of text) or, for free text, string columns."""

    inputs: pd.DataFrame
    ranks: Ints
    grades: list[str]  # the whole scale, lowest first
    target: str
    groups: Ints | None = None  # rows with equal numbers stay on one side of a split
    test_masks: Ints | None = None  # the user's own splits: (splits, rows), 1 for a test row
    notes: list[Message] = field(default_factory=list)  # what was inferred while reading
    weights: Floats | None = None  # all above zero: a row of weight zero is left out
    weight_kind: str = "counts"  # or "sampling"
    times: Floats | None = None  # later rows have larger numbers; dates are days since 1970
    times_are_dates: bool = False
    lines: Ints | None = None  # where each row is in the user's file
    labels: dict[str, str] = field(default_factory=dict)  # longer names that the file gives columns
    dropped: dict[str, str] = field(default_factory=dict)  # why each column is no input
    # For dropped columns whose values repeat, as a subject's do: their codes, -1 where missing.
    identifiers: dict[str, Ints] = field(default_factory=dict)
    metric: str = "mae"  # what is tuned, decided and ranked by: a key of `METRICS`
    costs: Floats | None = None  # for the metric "cost": [true rank, predicted rank]
    is_stacked: bool = False  # each split has rows of its own, as ready-made files give them
    # For a user's table, the warnings of what could make a result on it misleading.
    diagnostics: list[Message] = field(default_factory=list)
    strata: Ints | None = None  # of a survey

    @property
    def messages(self) -> list[Message]:
        return self.notes + self.diagnostics

    def noting(self, *notes: Message) -> Self:
        return replace(self, notes=[*self.notes, *notes])

    def judged_by(self, metric: str | None) -> Self:
        """With an experiment's metric, if it has one, in place of the table's own."""
        return (
            self if metric is None or metric == "cost" else replace(self, metric=metric, costs=None)
        )

    def take(self, rows: Ints) -> Self:
        """The data set of these rows, which may repeat."""
        per_row = {name: getattr(self, name) for name in PER_ROW}
        return replace(
            self,
            inputs=self.inputs.iloc[rows].reset_index(drop=True),
            identifiers={name: codes[rows] for name, codes in self.identifiers.items()},
            **{name: values[..., rows] for name, values in per_row.items() if values is not None},
        )

    def once(self) -> Self:
        """Each row once, to count or describe: of stacked splits, the rows of the first."""
        if not self.is_stacked or self.test_masks is None:
            return self
        first = self.test_masks[:1]
        return replace(self, test_masks=first, is_stacked=False).take(np.flatnonzero(first >= 0))
