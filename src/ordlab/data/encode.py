"""From a table's columns to a standardised matrix, learnt from training rows alone.

This module does not import scikit-learn, which jobs that only read data would have to wait for.
`TableEncoder` wraps it as a transformer.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from ordlab.core.arrays import Floats
from ordlab.core.checks import check_weights
from ordlab.data.texts import is_text

# For each column of free text, the scores of its filled cells.
Scores = dict[str, Floats]


class Feature(NamedTuple):
    """What one column of the matrix stands for."""

    column: str
    level: str | None = None  # the category that it indicates, if any
    is_gap: bool = False  # whether it indicates that the value is missing
    measure: str = ""  # what it says of a text

    @property
    def name(self) -> str:
        if self.is_gap:
            return f"{self.column} is missing"
        if self.measure:
            return f"{self.column}: {self.measure}"
        return self.column if self.level is None else f"{self.column} = {self.level}"


@dataclass(frozen=True)
class Column:
    """How one input column is imputed and encoded. `levels` is None unless it has categories.

    Stored models lack the later fields, so their defaults must give the first encoding.
    """

    name: str
    fill: float | str
    levels: list[str] | None = None
    ordered: bool = False  # one matrix column, which holds the position among `levels`
    marks_gaps: bool = False  # a last matrix column tells where the value was missing

    @classmethod
    def learn(
        cls, name: str, values: pd.Series, weights: Floats | None = None, mark_gaps: bool = False
    ) -> Self:
        if values.dtype == np.float64 and weights is None and len(values):
            mean = float(values.to_numpy().mean())
            if not np.isnan(mean):  # the usual column, without pandas' price for each call
                return cls(name, mean)
        known = values.notna().to_numpy()
        marks_gaps = bool(mark_gaps and known.any() and not known.all())
        mass = None if weights is None else weights[known]
        if not isinstance(values.dtype, pd.CategoricalDtype):
            if not known.any():
                return cls(name, 0.0)
            mean = values.mean() if mass is None else np.average(values[known], weights=mass)
            return cls(name, float(mean), marks_gaps=marks_gaps)
        if not known.any():
            return cls(name, "", [])
        declared = [str(level) for level in values.cat.categories]
        counts = np.bincount(values.cat.codes[known], mass, len(declared))
        if values.cat.ordered:
            # Levels without rows keep their place, so that they lie between their neighbours.
            median = np.searchsorted(counts.cumsum(), counts.sum() / 2)
            return cls(name, declared[median], declared, ordered=True, marks_gaps=marks_gaps)
        seen = [level for level, count in zip(declared, counts, strict=True) if count]
        return cls(name, declared[counts.argmax()], seen, marks_gaps=marks_gaps)

    @property
    def is_number(self) -> bool:
        return self.levels is None and not isinstance(self, TextColumn)

    @property
    def is_quantity(self) -> bool:
        """Whether the first matrix column rises with the value: a number or an ordered level."""
        return self.levels is None or self.ordered

    @property
    def indicators(self) -> list[str]:
        """The levels that get a matrix column. Of two levels, the second says it all."""
        levels = [] if self.is_quantity else self.levels or []
        return levels[1:] if len(levels) == 2 else levels

    @property
    def features(self) -> list[Feature]:
        features = [Feature(self.name)] if self.is_quantity else []
        features += [Feature(self.name, level) for level in self.indicators]
        return features + [Feature(self.name, is_gap=True)] * self.marks_gaps

    @property
    def width(self) -> int:
        return self.is_quantity + len(self.indicators) + self.marks_gaps

    def expand_levels(self, values: pd.Series) -> Floats:
        """The block of a category, without its missing-value indicator."""
        levels = self.levels or []
        # A level that training did not see is imputed, but is not marked as missing.
        texts = values.astype(object).where(values.isin(levels), self.fill)
        if self.ordered:
            return np.asarray(pd.Index(levels, object).get_indexer(texts), float)[:, None]
        positions = pd.Index(self.indicators, dtype=object).get_indexer(texts)
        return np.asarray(positions[:, None] == np.arange(len(self.indicators)), dtype=float)

    def decode(self, block: Floats) -> list[Any]:
        """The number or the nearest level for each row of an unscaled block; None if missing."""
        if not self.marks_gaps:
            return self._decode_filled(block)
        values, missing = self._decode_filled(block[:, :-1]), block[:, -1] > 0.5
        return [None if is_gap else value for value, is_gap in zip(values, missing, strict=True)]

    def _decode_filled(self, block: Floats) -> list[Any]:
        if self.levels is None:
            return list(block[:, 0].tolist())
        if not self.levels:  # training saw no value at all
            return [self.fill] * len(block)
        if self.ordered or len(self.levels) == 2:
            nearest = block[:, 0].round().clip(0, len(self.levels) - 1)
        else:
            nearest = block.argmax(axis=1)
        return [self.levels[int(position)] for position in nearest]


@dataclass(frozen=True, eq=False)
class TextColumn(Column):
    """Free text, as its score and the logarithms of its numbers of characters and words."""

    scorer: Any = None  # a `TextScorer`. An encoder that was learnt without grades scores 0
    # The least, mean and greatest lengths of training. A missing text gets the mean. Others are
    # clipped, or a method could let an unusual length outweigh all that the words say.
    lengths: Any = ((0.0, 0.0),) * 3

    @classmethod
    def of(cls, name: str, values: pd.Series, scorer: Any, mark_gaps: bool) -> Self:
        texts = values.dropna()
        if texts.empty:
            return cls(name, "", scorer=scorer)
        each = _log_lengths(texts)
        lengths = np.array([each.min(axis=0), each.mean(axis=0), each.max(axis=0)])
        lengths[1] = lengths[1].clip(lengths[0], lengths[2])  # a constant must not vary by rounding
        marks_gaps = mark_gaps and len(texts) < len(values)
        return cls(name, "", marks_gaps=marks_gaps, scorer=scorer, lengths=lengths)

    @property
    def features(self) -> list[Feature]:
        features = [Feature(self.name, measure=each) for each in ("score", "characters", "words")]
        return features + [Feature(self.name, is_gap=True)] * self.marks_gaps

    @property
    def width(self) -> int:
        return len(self.features)

    def expand_texts(self, values: pd.Series, scores: Floats | None) -> Floats:
        least, mean, greatest = self.lengths
        block, filled = np.tile([0.0, *mean], (len(values), 1)), values.notna().to_numpy()
        if filled.any():
            block[filled, 1:] = _log_lengths(values[filled]).clip(least, greatest)
            if self.scorer is not None:
                block[filled, 0] = self.scorer.scores(values[filled]) if scores is None else scores
        return block


def _log_lengths(texts: pd.Series) -> Floats:
    return np.asarray(np.log1p([(len(text), len(text.split())) for text in texts]))


@dataclass(frozen=True)
class Encoder:
    """Imputes missing values, encodes categories as one-hot or ordinal, and standardises."""

    columns: list[Column]
    mean: Floats
    scale: Floats

    @classmethod
    def learn(
        cls,
        inputs: pd.DataFrame,
        weights: Any = None,
        *,
        mark_gaps: bool = False,
        scorers: dict[str, Any] | None = None,
        scores: Scores | None = None,
    ) -> Self:
        """Learn from columns of floats or Categoricals of text. A weight counts as repeated rows.

        With `mark_gaps`, each column with missing values in these rows gets an indicator of them.
        The `scorers` of free text, and these rows' `scores`, come from `encode_training`.
        """
        if weights is not None:
            weights = check_weights(weights, len(inputs))
            inputs, weights = inputs[weights > 0], weights[weights > 0]
        columns = [
            TextColumn.of(name, values, (scorers or {}).get(name), mark_gaps)
            if is_text(values)
            else Column.learn(name, values, weights, mark_gaps)
            for name, values in inputs.items()
        ]
        matrix = _expand(columns, inputs, scores or {})
        mean = np.average(matrix, axis=0, weights=weights)
        deviation = np.sqrt(np.average((matrix - mean) ** 2, axis=0, weights=weights))
        # Compare the extremes: the deviation of a constant column may round to a tiny number.
        varies = matrix.max(axis=0) > matrix.min(axis=0)
        return cls(columns, mean, np.where(varies, deviation, 1.0))

    def encode(self, inputs: pd.DataFrame, scores: Scores | None = None) -> Floats:
        return (_expand(self.columns, inputs, scores or {}) - self.mean) / self.scale

    @property
    def features(self) -> list[Feature]:
        """What each matrix column stands for."""
        return [feature for column in self.columns for feature in column.features]

    @property
    def slices(self) -> dict[str, slice]:
        """The matrix columns of each input column."""
        ends = np.cumsum([column.width for column in self.columns]).tolist()
        return {
            column.name: slice(end - column.width, end)
            for column, end in zip(self.columns, ends, strict=True)
        }


def _expand(columns: list[Column], inputs: pd.DataFrame, scores: Scores) -> Floats:
    """Numbers go all together, since pandas takes seconds over thousands of single columns."""
    numbers = [column for column in columns if column.is_number]
    values = inputs[[column.name for column in numbers]].astype(float).to_numpy()
    filled = np.where(np.isnan(values), [column.fill for column in numbers], values)
    next_number, blocks = iter(filled.T), []
    for column in columns:
        if column.is_number:
            blocks.append(next(next_number))
        elif isinstance(column, TextColumn):
            blocks.append(column.expand_texts(inputs[column.name], scores.get(column.name)))
        else:
            blocks.append(column.expand_levels(inputs[column.name]))
        if column.marks_gaps:
            blocks.append(inputs[column.name].isna().to_numpy(float))
    return np.ascontiguousarray(np.column_stack(blocks))
