"""From a table to the rows and terms of a regression."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.data.dataset import Dataset
from ordlab.data.tables.cells import counted, listing, match, quote, suggestion, tidy, to_cell
from ordlab.errors import InputError
from ordlab.messages import option
from ordlab.odds.identification import eliminate
from ordlab.odds.levels import listed_levels, occurring_levels
from ordlab.odds.variance import Sampling

MOST_TERMS = 500
MOST_CELLS = 40_000_000


@dataclass(frozen=True)
class Term:
    """A number, or one level of a category against the reference level.

    The matrix holds (value - centre) / spread, so that units and outliers do not harm the fit.
    """

    column: str
    level: str | None = None
    reference: str | None = None
    centre: float = 0.0
    spread: float = 1.0

    @property
    def name(self) -> str:
        return quote(self.column) + ("" if self.level is None else f" = {quote(self.level)}")


@dataclass(frozen=True)
class Design:
    """The complete cases, which have no missing value. `X` has a column for each of `terms`."""

    complete: Array  # which rows of the table these are
    inputs: pd.DataFrame
    ranks: Ints
    grades: list[str]  # those that occur
    cases: Floats  # how many cases each row stands for
    sampling: Sampling
    X: Floats
    all_terms: list[Term]  # in the table's order
    omitted: dict[Term, list[Term]]  # each with the terms that it follows from; none if constant
    levels: dict[str, list[str]]  # of each category, as they are listed

    @classmethod
    def of(cls, data: Dataset, references: Mapping[Any, Any]) -> Self:
        complete = data.inputs.notna().all(axis=1).to_numpy()
        inputs = data.inputs[complete]
        seen, ranks = np.unique(data.ranks[complete], return_inverse=True)
        if len(seen) < 2:
            left = f"{counted(len(ranks), 'row')} of {counted(len(seen), 'grade')}"
            raise InputError(f"Only {left} would be complete. {missing_advice(data.inputs)}")
        cases, sampling = _sampling(data, complete)
        chosen = by_column(references, inputs, option("reference"), categorical=True)
        terms = [
            term
            for name in inputs
            for term in _terms(data.inputs[name], inputs[name], cases, chosen.get(name))
        ]
        _check_size(data, len(terms), len(seen) - 1, cases)
        X = np.column_stack([_values(term, inputs[term.column]) for term in terms])
        kept, omitted = _collinear(X, terms)
        if not kept.any():
            raise InputError(f"No column varies in complete rows. {missing_advice(data.inputs)}")
        grades = [data.grades[rank] for rank in seen]
        levels = {
            term.column: listed_levels(data.inputs[term.column]) for term in terms if term.level
        }
        for term in terms:  # a reference that the user chose goes first
            if term.reference and term.column in chosen:
                levels[term.column].sort(key=term.reference.__ne__)
        return cls(
            complete, inputs, ranks, grades, cases, sampling, X[:, kept], terms, omitted, levels
        )

    @cached_property
    def terms(self) -> list[Term]:
        return [term for term in self.all_terms if term not in self.omitted]

    @cached_property
    def positions(self) -> dict[str, Ints]:
        """The columns of `X` that belong to each column of the table."""
        names = np.array([term.column for term in self.terms], dtype=object)
        return {name: np.flatnonzero(names == name) for name in dict.fromkeys(names)}

    def rows_of(self, column: str, level: str | None) -> Array:
        values = self.inputs[column]
        return np.asarray(values.notna() if level is None else values == level)

    def sides(self, term: Term) -> list[Array]:
        """The two sets of rows that a term compares, or all rows if it has more than two values."""
        if term.level is not None:
            return [self.rows_of(term.column, level) for level in (term.reference, term.level)]
        values = self.inputs[term.column].to_numpy()
        ends = [values == values.min(), values == values.max()]
        return ends if (ends[0] | ends[1]).all() else [self.rows_of(term.column, None)]

    def cases_of(self, column: str, level: str | None) -> float:
        """Those of a level, or of a 0/1 column its ones."""
        if self.is_indicator(column):
            return float(self.cases @ self.inputs[column])
        return float(self.cases @ self.rows_of(column, level))

    def is_indicator(self, column: str) -> bool:
        values = self.inputs[column]
        return not is_categorical(values) and bool(((values == 0) | (values == 1)).all())

    def cases_by_level(self, column: str) -> dict[str, float]:
        """For a category, or a number with two values. Empty for any other number."""
        if column in self.levels:
            return {level: self.cases_of(column, level) for level in self.levels[column]}
        values = self.inputs[column].to_numpy()
        ends = {tidy(float(end)): values == end for end in (values.min(), values.max())}
        if not np.any(list(ends.values()), axis=0).all():
            return {}
        return {name: float(self.cases @ rows) for name, rows in ends.items()}


def is_categorical(values: pd.Series) -> bool:
    return isinstance(values.dtype, pd.CategoricalDtype)


def quantiles(values: Floats, shares: Any, weights: Floats) -> Floats:
    """Values that occur, so that counts give what their rows written out would."""
    return np.asarray(np.quantile(values, shares, weights=weights, method="inverted_cdf"))


def by_column(
    given: Mapping[Any, Any], inputs: pd.DataFrame, asked_by: str, categorical: bool
) -> dict[str, Any]:
    """The values of an option under the table's own names for their columns."""
    names, values = list(inputs), {}
    for (asked, value), at in zip(given.items(), match(map(to_cell, given), names), strict=True):
        if at < 0:
            raise InputError(
                f"There is no input {quote(asked)} for {asked_by}.{suggestion(asked, names)} "
                f"The inputs are {listing(names, 30)}."
            )
        if is_categorical(inputs[names[at]]) != categorical:
            raise InputError(
                f"{asked_by} is for categories, but {quote(asked)} holds numbers. If they are "
                f"codes, give {option('categorical', [names[at]])}."
                if categorical
                else f"{asked_by} is for numbers, but {quote(asked)} holds categories."
            )
        values[names[at]] = value
    return values


def missing_advice(inputs: pd.DataFrame) -> str:
    missing = inputs.isna().sum().sort_values(ascending=False, kind="stable").iloc[:5]
    worst = ", ".join(f"{quote(name)} ({n:,})" for name, n in missing.items() if n)
    advice = f"To get a column's rows back, name it in {option('drop')}."
    return f"Most missing values are in {worst}. {advice}" if worst else ""


def _sampling(data: Dataset, complete: Array) -> tuple[Floats, Sampling]:
    ones = np.ones(complete.sum())
    cases = weights = ones if data.weights is None else data.weights[complete]
    clusters = None
    if data.weights is not None and data.weight_kind == "sampling":
        cases, weights, clusters = ones, weights / weights.mean(), np.arange(len(ones))
    if data.groups is not None:
        clusters = np.unique(data.groups[complete], return_inverse=True)[1]
        if not clusters.any():
            raise InputError(f"The complete rows are all in one group. Omit {option('group')}.")
    return cases, Sampling(weights, clusters)


def _terms(everywhere: pd.Series, used: pd.Series, cases: Floats, reference: Any) -> list[Term]:
    name = str(used.name)
    if not is_categorical(used):
        values = used.to_numpy()
        centre = float(quantiles(values, 0.5, cases))
        away = values != centre
        spread = quantiles(abs(values[away] - centre), 0.5, cases[away]) if away.any() else 1.0
        return [Term(name, centre=centre, spread=float(spread))]
    present = occurring_levels(used)
    if reference is not None and match([to_cell(reference)], present) == [-1]:
        raise InputError(
            f"The level in {option('reference')} cannot be used: no complete row has "
            f"{quote(name)} = {quote(to_cell(reference))}. The levels are {listing(present, 30)}."
        )
    base = present[0 if reference is None else match([to_cell(reference)], present)[0]]
    return [Term(name, level, base) for level in listed_levels(everywhere) if level != base]


def _values(term: Term, column: pd.Series) -> Floats:
    values = (column - term.centre) / term.spread if term.level is None else column == term.level
    return np.asarray(values, dtype=float)


def _check_size(data: Dataset, n_terms: int, n_thresholds: int, cases: Floats) -> None:
    remedy = f"Name the columns that you need in {option('columns')}."
    for name, n_levels in data.inputs.select_dtypes("category").nunique().items():
        if n_levels > n_terms / 2:
            remedy += f" {quote(name)} alone has {counted(n_levels, 'level')}."
    if n_terms > MOST_TERMS or len(cases) * (n_terms + n_thresholds) > MOST_CELLS:
        raise InputError(
            f"{counted(n_terms, 'odds ratio')} from {counted(len(cases), 'row')} is beyond the "
            f"limit of {MOST_TERMS} ratios, or {MOST_CELLS:,} rows times parameters. {remedy}"
        )
    if n_terms + n_thresholds >= cases.sum():
        raise InputError(
            f"{counted(round(cases.sum()), 'complete case')} cannot give "
            f"{counted(n_terms, 'odds ratio')} and {counted(n_thresholds, 'threshold')}. "
            f"{remedy} {missing_advice(data.inputs)}".strip()
        )


def _collinear(X: Floats, terms: list[Term]) -> tuple[Array, dict[Term, list[Term]]]:
    """Of collinear terms the last is left out, as in R and Stata."""
    independent, combinations = eliminate(np.column_stack([np.ones(len(X)), X]))
    kept = independent[1:]  # the first column is the constant
    omitted = {
        terms[at]: [terms[other] for other in np.flatnonzero(combination[1:]) if other != at]
        for at, combination in zip(np.flatnonzero(~kept), combinations.T, strict=True)
    }
    return kept, omitted
