"""What a column does to the probability of each grade, averaged over the table's rows."""

from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ordlab.core.arrays import Array, Floats
from ordlab.odds.coding import quantiles
from ordlab.odds.design import Design
from ordlab.odds.equation import Equation
from ordlab.odds.estimates import Estimates
from ordlab.odds.terms import matrix_of

# Where a number is set: the tails are left out, since few rows lie there.
PERCENTILES = np.array([5, 10, 17.5, 25, 37.5, 50, 62.5, 75, 82.5, 90, 95])
QUARTILES = np.array([25, 50, 75])
FEW_VALUES = 6  # a number with no more is shown at each
MOST_COMBINATIONS = 48  # of the values of a column's partners in interactions
SLOPE_STEP = 1e-4  # of a number's typical distance from its median


class Mean(NamedTuple):
    """For each grade a mean probability, or a change in it, with its gradient by the parameters."""

    values: Floats
    gradients: Floats

    def minus(self, other: "Mean") -> "Mean":
        return Mean(self.values - other.values, self.gradients - other.gradients)


class Effects:
    """The mean probabilities if all rows had one value in a column, and kept their other values.

    The column moves with all its terms. Separated rows, whose grade the model is sure of, are not
    averaged over.
    """

    def __init__(self, estimates: Estimates) -> None:
        design, fit = estimates.design, estimates.fit
        self.design, self.equation, self._estimates = design, Equation.of(estimates), estimates
        rows = ~fit.separated_rows
        if design.freed:  # such a row may be sure of one threshold alone
            rows = fit.likelihood.has_upper | fit.likelihood.has_lower
        self._matrix = design.matrix if rows.all() else design.matrix[rows]
        self._inputs = {name: values[rows] for name, values in design.sample.arrays.items()}
        weights = design.sample.sampling.weights[rows]
        self._weights = weights / max(weights.sum(), 1e-300)
        widths = np.diff(np.eye(len(fit.parameters))[design.places[:, -1]], axis=0)
        self._is_sound = rows.any() and (bool(design.freed) or fit.determines(widths).all())

    @property
    def columns(self) -> list[str]:
        """Those that can be moved: not one that was computed from others."""
        moved = {name for term in self.design.moving_terms for name in term.columns}
        return [name for name in self.design.own_positions if name in moved and self._is_sound]

    def at_values(self, column: str, within: Mapping[str, Any]) -> dict[Any, Mean]:
        """At each value to show of a column, with the columns in `within` set as well."""
        if not (values := self._sound_values(column)):
            return {}
        moved = self._terms_with(column, *within)
        matrix, inputs, weights = self._pooled(moved, {column, *within})
        means = {}
        for value in values:
            setting = inputs | dict(within) | {column: value}
            mean = self._mean(self._with(matrix, moved, setting), weights)
            if not np.isnan(mean.values).all():
                means[value] = mean
        return means

    def changes(self, column: str, means: Mapping[Any, Mean]) -> dict[str, Mean]:
        """Each level against the reference, the higher of two values against the lower, or a slope.

        `means` are the column's `at_values`.
        """
        design = self.design
        if column in design.levels:
            base = means.get(design.references[column])
            others = (level for level in means if level != design.references[column])
            return {level: means[level].minus(base) for level in others} if base else {}
        if design.sample.two_values.get(column) == (0, 1):
            return {"": means[1].minus(means[0])} if len(means) == 2 else {}
        return self._slope(column) if means else {}

    def has_error(self, column: str) -> bool:
        """Whether the coefficients that a column moves all have a standard error."""
        places = self.design.places[:, :-1][:, self._is_moved(column)[self.equation.kept]]
        return not np.isin(places, self.equation.unsound).any()

    def _slope(self, column: str) -> dict[str, Mean]:
        """The mean over the rows of the derivative at each one's own value."""
        moved, values = self._terms_with(column), self._inputs[column]
        parts = [part for at in moved for part in self.design.moving_terms[at].parts]
        if any(at.function and column in at.columns and not at.function.is_smooth for at in parts):
            return {}
        distances = np.abs(values - np.median(values))
        step = SLOPE_STEP * np.median(distances[distances > 0] if distances.any() else 1.0)
        if values.min() > 0:  # stay inside a logarithm's domain
            step = np.minimum(step, SLOPE_STEP * values)
        low, high = values - step, values + step
        weights = self._weights / np.where(high > low, high - low, np.inf)
        before, after = (
            self._mean(self._with(self._matrix, moved, self._inputs | {column: at}), weights)
            for at in (low, high)
        )
        return {"": after.minus(before)}

    def _mean(self, matrix: Floats, weights: Floats) -> Mean:
        equation = self.equation
        below, density, by_sd = equation.cumulative(matrix)
        density = density.T * weights
        sums, by_sd = np.column_stack([density @ matrix, density.sum(axis=1)]), weights @ by_sd
        gradients = np.vstack(
            [equation.gradients(sums[[at]], by_sd[[at]], at) for at in range(len(sums))]
        )
        totals = weights @ below
        if equation.undetermined.size or equation.unseen.size:
            totals[~equation.is_known(matrix).all(axis=0)] = np.nan
        shares = np.diff(totals, prepend=0, append=weights.sum())
        return Mean(shares, np.diff(gradients, axis=0, prepend=0, append=0))

    def _is_moved(self, *columns: str) -> Array:
        return np.array(
            [not set(at.columns).isdisjoint(columns) for at in self.design.moving_terms]
        )

    def _terms_with(self, *columns: str) -> list[int]:
        return list(np.flatnonzero(self._is_moved(*columns)))

    def _with(self, matrix: Floats, moved: list[int], inputs: Mapping[str, Any]) -> Floats:
        matrix = matrix.copy(order="F")
        terms = [self.design.moving_terms[at] for at in moved]
        matrix[:, moved] = matrix_of(terms, inputs, len(matrix))
        return matrix

    def _pooled(self, moved: list[int], fixed: set[str]) -> tuple[Floats, dict[str, Any], Array]:
        """Rows whose other columns add up alike are pooled, which makes large tables quick."""
        others = self._matrix.copy(order="F")
        others[:, moved] = 0
        ends = self.equation.ends(others)[:, : None if self.design.freed else 1]
        partners = {name for at in moved for name in self.design.moving_terms[at].columns} - fixed
        pools = np.zeros(len(others), dtype=int)
        for key in (*ends.round(2).T, *(self._inputs[name] for name in partners)):
            codes = pd.factorize(key)[0]
            pools = pd.factorize(pools * (codes.max() + 1) + codes)[0]
        weights, rows = np.bincount(pools, self._weights), np.arange(len(pools))
        averaging = sparse.csr_array((self._weights / weights[pools], (pools, rows)))
        one_row = np.empty(len(weights), dtype=int)
        one_row[pools] = rows
        return averaging @ others, {name: self._inputs[name][one_row] for name in partners}, weights

    def _sound_values(self, column: str) -> list[Any]:
        design, estimates = self.design, self._estimates
        values = values_to_show(design, column, PERCENTILES)
        if not design.is_plain(column) or column in design.freed:
            return values
        terms = design.positions[column]
        is_sound = (estimates.determined & ~estimates.imprecise)[design.places[0, terms]]
        if not is_sound.any() or self._matrix[:, self.equation.kept][:, terms[~is_sound]].any():
            return []
        if column not in design.levels:
            return values
        sound = {design.references[column], *(design.terms[at].level for at in terms[is_sound])}
        return [level for level in values if level in sound]


def values_to_show(design: Design, column: str, percentiles: Floats) -> list[Any]:
    """A category's levels, a number's two values, or else its percentiles."""
    sample = design.sample
    if column in design.levels or column in sample.two_values:
        return list(design.levels.get(column) or sample.two_values[column])
    numbers = sample.arrays[column]
    values = np.unique(quantiles(numbers, percentiles / 100, sample.sampling.weights))
    return values.tolist() if len(values) > 1 else [float(numbers.min()), float(numbers.max())]


def partner_values(design: Design, column: str) -> Iterator[dict[str, Any]]:
    """The combinations within which a column's effect is shown. Without partners, an empty one."""
    partners = design.partners_of(column)
    choices = product(*(_held_at(design, name) for name in partners))
    for values in islice(choices, MOST_COMBINATIONS):
        yield dict(zip(partners, values, strict=True))


def _held_at(design: Design, column: str) -> list[Any]:
    """Each value of a number that has few, as the weeks of a trial's visits, or its quartiles."""
    values = pd.unique(design.sample.arrays[column])
    if column not in design.levels and len(values) <= FEW_VALUES:
        return sorted(values.tolist())
    return values_to_show(design, column, QUARTILES)


def value_text(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:,.7g}"


def within_text(within: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value_text(value)}" for name, value in within.items())
