"""From a table's columns to a standardised matrix, learnt from training rows alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ordlab.core.arrays import Floats


@dataclass(frozen=True)
class Column:
    """How one input column is filled in and expanded. `levels` is None for numbers."""

    name: str
    fill: float | str
    levels: list[str] | None = None

    @classmethod
    def learn(cls, name: str, values: pd.Series) -> Self:
        if not isinstance(values.dtype, pd.CategoricalDtype):
            return cls(name, float(values.mean()) if values.notna().any() else 0.0)
        counts = values.value_counts(sort=False)
        levels = [str(level) for level in counts.index[counts > 0]]
        return cls(name, str(counts.idxmax()) if levels else "", levels)

    @property
    def indicators(self) -> list[str]:
        """The levels that get a matrix column. Of two levels, the second says it all."""
        levels = self.levels or []
        return levels[1:] if len(levels) == 2 else levels

    @property
    def width(self) -> int:
        return 1 if self.levels is None else len(self.indicators)

    def expand(self, values: pd.Series) -> Floats:
        if self.levels is None:
            return np.asarray(values.astype(float).fillna(self.fill))[:, None]
        # A level that training did not see is as uninformative as a missing one.
        texts = values.astype(object).where(values.isin(self.levels), self.fill)
        positions = pd.Index(self.indicators, dtype=object).get_indexer(texts)
        return np.asarray(positions[:, None] == np.arange(self.width), dtype=float)


@dataclass(frozen=True)
class Encoder:
    """Fills gaps with the mean or mode, turns categories into indicators, and standardises."""

    columns: list[Column]
    mean: Floats
    scale: Floats

    @classmethod
    def learn(cls, inputs: pd.DataFrame) -> Self:
        columns = [Column.learn(name, inputs[name]) for name in inputs.columns]
        matrix = _expand(columns, inputs)
        # Compare the extremes: the deviation of a constant column may round to a tiny number.
        varies = matrix.max(axis=0) > matrix.min(axis=0)
        return cls(columns, matrix.mean(axis=0), np.where(varies, matrix.std(axis=0), 1.0))

    def encode(self, inputs: pd.DataFrame) -> Floats:
        return (_expand(self.columns, inputs) - self.mean) / self.scale

    @property
    def slices(self) -> dict[str, slice]:
        """The matrix columns of each input column."""
        ends = np.cumsum([column.width for column in self.columns]).tolist()
        return {
            column.name: slice(end - column.width, end)
            for column, end in zip(self.columns, ends, strict=True)
        }


def _expand(columns: list[Column], inputs: pd.DataFrame) -> Floats:
    return np.hstack([column.expand(inputs[column.name]) for column in columns])
