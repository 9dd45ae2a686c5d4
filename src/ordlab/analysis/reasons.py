"""Feature attributions: which columns moved each row's grade, for any method."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array, Floats
from ordlab.data.encode import Column, Encoder, TextColumn

# Each value that is tried in every row costs one more prediction for each. The rest of a column's
# background values are tried in the typical row alone.
TRIED_IN_EVERY_ROW = 4
MOST_VALUES = 50
QUANTILES = (1 / 2, 1 / 6, 5 / 6)  # the middles of the three thirds

# In grades. A smaller effect would be printed as 0.00.
LEAST_EFFECT = 0.005


@dataclass(frozen=True)
class Usual:
    """A column's background values: a few that represent it in training, the typical one first.

    None stands for a missing value. A model may learn more from whether a column was measured than
    from what it measured, and only a comparison with missing values shows that.
    """

    values: list[Any]
    shares: list[float]

    @classmethod
    def learn(cls, column: Column, values: pd.Series, weights: Floats | None = None) -> Self:
        mass = pd.Series(1.0 if weights is None else weights, index=values.index)
        totals = mass.groupby(
            values, observed=True
        ).sum()  # in rising order, without missing values
        if totals.empty:
            return cls.filling(column)
        if column.is_quantity and len(totals) > TRIED_IN_EVERY_ROW:
            positions = np.searchsorted(totals.cumsum() / totals.sum(), QUANTILES)
            totals = pd.Series(totals.index[positions].tolist()).value_counts(sort=False)
        totals = totals.sort_values(ascending=False, kind="stable").iloc[: MOST_VALUES - 1]
        return cls._with_missing(totals.index.tolist(), totals, values, weights)

    @classmethod
    def of_text(cls, values: pd.Series, block: Floats, weights: Floats | None) -> Self:
        """No text is kept, but the mean of the encoded `block` in each third by score."""
        rows = np.flatnonzero(values.notna())
        mass = np.ones(len(values)) if weights is None else weights
        low, middle, high = np.array_split(rows[np.argsort(block[rows, 0], kind="stable")], 3)
        thirds = [third for third in (middle, low, high) if len(third)]
        means = [np.average(block[third], axis=0, weights=mass[third]).tolist() for third in thirds]
        totals = pd.Series([mass[third].sum() for third in thirds])
        return cls._with_missing(means, totals, values, weights)

    @classmethod
    def _with_missing(
        cls, kept: list[Any], totals: pd.Series, values: pd.Series, weights: Floats | None
    ) -> Self:
        missing = float(np.average(values.isna(), weights=weights))
        shares = (totals / totals.sum() * (1 - missing)).tolist()
        if missing:
            place = 0 if missing > 0.5 else 1
            kept.insert(place, None)
            shares.insert(place, missing)
        return cls(kept, shares)

    @classmethod
    def filling(cls, column: Column) -> Self:
        """The imputed value alone, which is all that a model file of format 1 holds."""
        return cls([column.fill], [1.0])


def learn_background(
    encoder: Encoder, inputs: pd.DataFrame, X: Floats, weights: Floats | None
) -> list[Usual]:
    return [
        Usual.of_text(inputs[column.name], X[:, block], weights)
        if isinstance(column, TextColumn)
        else Usual.learn(column, inputs[column.name], weights)
        for column, block in zip(encoder.columns, encoder.slices.values(), strict=True)
    ]


def effects(estimator: Any, encoder: Encoder, background: list[Usual], X: Floats) -> Floats:
    """By how many grades each column raises each row's expected grade, shape (rows, columns).

    A row's value is compared with the column's background values twice: within the row itself, and
    within a typical row. The first alone would credit nothing where either of two columns suffices
    to reach the end of the scale. Their mean is a cheap approximation of the Shapley value.
    """

    def expected_grades(rows: Floats, block: slice, values: Floats) -> Floats:
        changed = rows.copy()
        changed[:, block] = values
        return _expected_grades(estimator, changed)

    references = _references(encoder, background)
    as_given = _expected_grades(estimator, X)
    result = np.empty((len(X), len(background)))
    for at, block in enumerate(encoder.slices.values()):
        shares = np.array(background[at].shares)
        others = references[: len(shares), block]
        distinct, positions = np.unique(X[:, block], axis=0, return_inverse=True)
        tried = np.vstack([others, distinct])
        in_typical = expected_grades(np.tile(references[0], (len(tried), 1)), block, tried)
        in_typical -= shares @ in_typical[: len(others)]
        # The row's value against another, plus that one against all, is its value against all.
        in_row = [
            as_given - expected_grades(X, block, other) + in_typical[place]
            for place, other in enumerate(others[:TRIED_IN_EVERY_ROW])
        ]
        mean_in_row = np.average(in_row, axis=0, weights=shares[:TRIED_IN_EVERY_ROW])
        result[:, at] = (mean_in_row + in_typical[len(others) :][positions.ravel()]) / 2
    return result


def describe(columns: list[Column], inputs: pd.DataFrame, sizes: Floats, n_reasons: int) -> Array:
    """Each row's largest effects in words, shape (rows, n_reasons). Blank where they run out."""
    texts = np.full((len(inputs), n_reasons), "", dtype=object)
    values = inputs[[column.name for column in columns]].astype(object).to_numpy()
    largest = np.argsort(-np.abs(sizes).round(9), axis=1, kind="stable")[:, :n_reasons]
    for (row, place), at in np.ndenumerate(largest):
        if abs(size := sizes[row, at]) >= LEAST_EFFECT:
            verb = "raises" if size > 0 else "lowers"
            texts[row, place] = f"{_fact(columns[at], values[row, at])}: {verb} by {abs(size):.2f}"
    return texts


def _fact(column: Column, value: Any) -> str:
    if pd.isna(value):
        return f"{column.name} is missing"
    if isinstance(column, TextColumn):
        return f"the text of {column.name}"
    if column.levels is None:
        return f"{column.name} = {value:.12g}"
    is_known = value in column.levels
    return f"{column.name} = {value}{'' if is_known else f', taken as {column.fill}'}"


def _expected_grades(estimator: Any, X: Floats) -> Floats:
    return np.asarray(estimator.predict_exceedance(X).sum(axis=1))


def _references(encoder: Encoder, background: list[Usual]) -> Floats:
    """The background values as encoded rows, padded with the last. The first is typical."""
    padded = {
        column.name: (kind.values + kind.values[-1:] * MOST_VALUES)[:MOST_VALUES]
        for column, kind in zip(encoder.columns, background, strict=True)
    }
    texts = [column.name for column in encoder.columns if isinstance(column, TextColumn)]
    rows = encoder.encode(pd.DataFrame(padded | dict.fromkeys(texts, [None] * MOST_VALUES)))
    for name in texts:  # whose values are encoded already, unless they are missing
        for row, value in zip(rows[:, encoder.slices[name]], padded[name], strict=True):
            row[:] = row if value is None else value
    return rows
