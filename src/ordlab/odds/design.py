"""From a table to the rows and terms of a regression."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.data.dataset import Dataset
from ordlab.data.tables.cells import counted, listing, match, quote, suggestion, tidy, to_cell
from ordlab.errors import InputError
from ordlab.messages import option
from ordlab.odds.coding import standardised, terms_of
from ordlab.odds.derived import Derived, find_derived
from ordlab.odds.formula import inputs_named, parse
from ordlab.odds.identification import eliminate
from ordlab.odds.levels import listed_levels, occurring_levels
from ordlab.odds.likelihood import Likelihood
from ordlab.odds.links import LINKS, Link
from ordlab.odds.sample import Sample, missing_advice
from ordlab.odds.terms import Part, Term, is_categorical, matrix_of
from ordlab.options.table import TableOptions

MOST_TERMS = 500
MOST_CELLS = 40_000_000


@dataclass(frozen=True)
class Design:
    """A model, before it is fitted. `X` has a column for each of `terms`."""

    sample: Sample
    link: Link
    all_terms: list[Term]  # in the order of the table or the formula
    matrix: Floats  # of all terms
    omitted: dict[Term, list[Term]]  # each with the terms that it follows from; none if constant
    levels: dict[str, list[str]]  # of each category, as they are listed
    references: dict[str, str]
    derived: list[Derived]
    freed: frozenset[str] = frozenset()  # the columns with a coefficient for each threshold

    @classmethod
    def of(cls, data: Dataset, options: TableOptions) -> Self:
        names = list(data.inputs)
        products = parse(options.formula, names) if options.formula else [(at,) for at in names]
        used = {name for each in products for at in each for name in getattr(at, "columns", [at])}
        data = replace(data, inputs=data.inputs[[name for name in names if name in used]])
        sample = Sample.of(data, is_mixed=options.random is not None)
        levels, references = _levels(data.inputs, sample.inputs, options.reference or {})
        terms = list(terms_of(products, sample.arrays, levels, references))
        _check_size(data, len(terms), sample)
        matrix = matrix_of(terms, sample.arrays, len(sample.ranks))
        for at, values in enumerate(matrix.T):
            term = terms[at] = standardised(terms[at], values, sample.cases)
            matrix[:, at] = (values - term.centre) / term.spread
        omitted = _collinear(matrix, terms)
        if len(omitted) == len(terms):
            raise InputError(f"No column varies in complete rows. {missing_advice(data.inputs)}")
        link = LINKS[options.link or "logit"]
        design = cls(sample, link, terms, matrix, omitted, levels, references, [])
        plain = [at for at, term in enumerate(design.terms) if design.is_plain(term.label)]
        derived = find_derived([design.terms[at] for at in plain], design.X[:, plain])
        design = replace(design, derived=derived, freed=design._named_in_partial(options.partial))
        _check_size(data, len(design.coefficients), sample)
        return design

    def keeping(self, labels: Collection[str], *, with_omitted: bool = False) -> Self:
        """The model of these terms alone. `with_omitted` judges anew which are collinear."""
        candidates = self.all_terms if with_omitted else self.terms
        terms = [term for term in candidates if term.label in labels]
        matrix = self.matrix[:, [self._column_of[term] for term in terms]]
        omitted = _collinear(matrix, terms) if self.omitted.keys() & terms else {}
        return replace(self, all_terms=terms, matrix=matrix, omitted=omitted, derived=[])

    def freeing(self, columns: Collection[str]) -> Self:
        return replace(self, freed=frozenset(columns))

    @property
    def noun(self) -> str:
        """What the estimates are called."""
        return "odds ratio" if self.link.name == "logit" else "coefficient"

    @cached_property
    def terms(self) -> list[Term]:
        return [term for term in self.all_terms if term not in self.omitted]

    @cached_property
    def X(self) -> Floats:
        if not self.omitted:
            return self.matrix
        return self.matrix[:, [self._column_of[term] for term in self.terms]]

    @cached_property
    def positions(self) -> dict[str, Ints]:
        """The columns of `X` under each label."""
        labels = np.array([term.label for term in self.terms], dtype=object)
        return {label: np.flatnonzero(labels == label) for label in dict.fromkeys(labels)}

    @cached_property
    def own_positions(self) -> dict[str, Ints]:
        """The columns of `X` that depend on one input alone, by that input."""
        found: dict[str, list[int]] = {name: [] for term in self.terms for name in term.columns}
        for at, term in enumerate(self.terms):
            if len(term.columns) == 1:
                found[term.columns[0]].append(at)
        return {name: np.array(positions, dtype=int) for name, positions in found.items()}

    def is_freed(self, term: Term) -> bool:
        return len(term.columns) == 1 and term.columns[0] in self.freed

    @cached_property
    def coefficients(self) -> list[Term]:
        """The term of each parameter but the thresholds, in the likelihood's order."""
        freed = filter(self.is_freed, self.terms)
        return [
            *(term for term in self.terms if not self.is_freed(term)),
            *(replace(term, above=grade) for term in freed for grade in self.sample.grades[:-1]),
        ]

    @cached_property
    def places(self) -> Ints:
        """For each threshold, the parameter of each term, and last that of the threshold itself."""
        n_thresholds = len(self.sample.grades) - 1
        is_freed = np.array([*map(self.is_freed, self.terms), True])
        places = np.empty((n_thresholds, len(is_freed)), dtype=int)
        places[:, ~is_freed] = np.arange(n_common := (~is_freed).sum())
        own = np.arange(is_freed.sum() * n_thresholds).reshape(-1, n_thresholds)
        places[:, is_freed] = n_common + own.T
        return places

    @cached_property
    def likelihood(self) -> Likelihood:
        is_freed = np.array([self.is_freed(term) for term in self.terms], dtype=bool)
        X, Z = (self.X[:, ~is_freed], self.X[:, is_freed]) if is_freed.any() else (self.X, None)
        return Likelihood.of(X, self.sample.ranks, self.sample.sampling.weights, self.link, Z)

    @cached_property
    def moving_terms(self) -> list[Term]:
        """All terms, with a column that was computed by hand as the function that it is."""
        parts = {each.column: (Part(function=each),) for each in self.derived}
        return [replace(term, parts=parts.get(term.label, term.parts)) for term in self.all_terms]

    def is_plain(self, label: str) -> bool:
        """Whether it names an input that enters the model by itself, and in no other term."""
        return label in self._plain

    def partners_of(self, column: str) -> list[str]:
        """The inputs that it interacts with."""
        together = (term.columns for term in self.moving_terms if column in term.columns)
        return list(dict.fromkeys(name for names in together for name in names if name != column))

    def cases_by_level(self, column: str) -> dict[str, float]:
        """For a category, or a number with two values. Empty for any other number."""
        values = self.levels.get(column) or self.sample.two_values.get(column) or ()
        inputs, cases = self.sample.arrays[column], self.sample.cases
        return {tidy(value): float(cases @ (inputs == value)) for value in values}

    def cases_of(self, term: Term) -> float:
        """Those that have the term's levels, and a 1 in its 0/1 columns."""
        rows = np.ones(len(self.sample.cases))
        for part in term.parts:
            if part.level is not None or self.sample.two_values.get(part.column) == (0, 1):
                rows *= part.values(self.sample.arrays, {})
        return float(self.sample.cases @ rows)

    def sides(self, term: Term) -> list[Array]:
        """The two sets of rows that a term compares, or all rows if it has more than two values."""
        if term.reference is not None:
            values = self.sample.arrays[term.label]
            return [values == level for level in (term.reference, term.level)]
        values = self.matrix[:, self._column_of[term]]
        ends = [values == values.min(), values == values.max()]
        return ends if (ends[0] | ends[1]).all() else [np.ones(len(values), dtype=bool)]

    @cached_property
    def _column_of(self) -> dict[Term, int]:
        return {term: at for at, term in enumerate(self.all_terms)}

    @cached_property
    def _plain(self) -> set[str]:
        others = [at for at in self.moving_terms if len(at.parts) > 1 or at.parts[0].function]
        involved = {name for term in others for name in (term.label, *term.columns)}
        return {term.label for term in self.all_terms} - involved

    def _named_in_partial(self, asked: Collection[Any]) -> frozenset[str]:
        if asked and len(self.sample.grades) == 2:
            raise InputError(
                f"Two grades have one threshold, so {option('partial')} frees nothing."
            )
        inputs = list(self.sample.inputs)
        names = [at for each in asked for at in inputs_named(tidy(each), inputs, option("partial"))]
        for name in names:
            if not len(self.own_positions.get(name, ())):
                raise InputError(
                    f"{option('partial')} frees a column's own terms, and {quote(name)} has none: "
                    "it is collinear, or stands in interactions alone."
                )
        return frozenset(names)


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


def _levels(
    everywhere: pd.DataFrame, used: pd.DataFrame, asked: Mapping[Any, Any]
) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Each category's levels as listed, and its reference. One that was chosen is listed first."""
    chosen = by_column(asked, used, option("reference"), categorical=True)
    levels, references = {}, {}
    for name in used.select_dtypes("category"):
        present, levels[name] = occurring_levels(used[name]), listed_levels(everywhere[name])
        reference = to_cell(chosen.get(name, present[0]))
        if (at := match([reference], present)[0]) < 0:
            raise InputError(
                f"The level in {option('reference')} cannot be used: no complete row has "
                f"{quote(name)} = {quote(reference)}. The levels are {listing(present, 30)}."
            )
        references[name] = present[at]
        if name in chosen:
            levels[name].sort(key=present[at].__ne__)
    return levels, references


def _check_size(data: Dataset, n_terms: int, sample: Sample) -> None:
    cases, n_thresholds = sample.cases, len(sample.grades) - 1
    remedy = f"Name the columns that you need in {option('columns')}."
    for name, n_levels in data.inputs.select_dtypes("category").nunique().items():
        if n_levels > n_terms / 2:
            remedy += f" {quote(name)} alone has {counted(n_levels, 'level')}."
    if n_terms > MOST_TERMS or len(cases) * (n_terms + n_thresholds) > MOST_CELLS:
        raise InputError(
            f"{counted(n_terms, 'coefficient')} from {counted(len(cases), 'row')} is beyond the "
            f"limit of {MOST_TERMS}, or {MOST_CELLS:,} rows times parameters. {remedy}"
        )
    if n_terms + n_thresholds >= cases.sum():
        raise InputError(
            f"{counted(round(cases.sum()), 'complete case')} cannot give "
            f"{counted(n_terms, 'coefficient')} and {counted(n_thresholds, 'threshold')}. "
            f"{remedy} {missing_advice(data.inputs)}".strip()
        )


def _collinear(X: Floats, terms: list[Term]) -> dict[Term, list[Term]]:
    """Of collinear terms the last is left out, as in R and Stata."""
    independent, combinations = eliminate(np.column_stack([np.ones(len(X)), X]))
    left_out = np.flatnonzero(~independent[1:])  # the first column is the constant
    return {
        terms[at]: [terms[other] for other in np.flatnonzero(combination[1:]) if other != at]
        for at, combination in zip(left_out, combinations.T, strict=True)
    }
