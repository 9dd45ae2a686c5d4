"""Warnings about a fitted model: separation, collinearity, missing values and sparse data."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import compress

import numpy as np
import pandas as pd
from scipy import stats

from ordlab.data.dataset import Dataset
from ordlab.data.tables.cells import abridged, counted, listing, quote
from ordlab.messages import Message, option, warning
from ordlab.odds import likelihood
from ordlab.odds.assumption import FAILS
from ordlab.odds.design import Design, is_categorical, missing_advice
from ordlab.odds.estimates import Estimates

MANY_LEFT_OUT = 0.05
SELECTION_LEVEL = 0.01
LARGE_INFLATION = 10
CASES_PER_RATIO = 10
FEWEST_CASES_OF_LEVEL = 10
FEW_CLUSTERS = 30
FEW_EFFECTIVE_CLUSTERS = 10
FAR = 20  # typical distances from the median
FEW_OF_ALL = 0.1


def odds_warnings(data: Dataset, estimates: Estimates, assumption: pd.DataFrame) -> list[Message]:
    design = estimates.design
    return [
        *_separation(estimates),
        *_collinearity(design),
        *_near_collinearity(estimates),
        *_missing_values(data, design),
        *_extreme_values(estimates),
        *_few_clusters(estimates, grouped=data.groups is not None),
        *_few_cases(design),
        *_rare_levels(design),
        *_failed_assumption(assumption),
    ]


def _names_where(design: Design, flags: Iterable[bool]) -> str:
    return abridged(term.name for term in compress(design.terms, flags))


def _separation(estimates: Estimates) -> Iterator[Message]:
    design = estimates.design
    lost = list(compress(design.terms, ~estimates.determined))
    if not lost:
        return
    # One column that sorts all rows leaves the others undetermined too, through no fault of theirs.
    columns = list(dict.fromkeys(term.column for term in lost))
    alone = {column: how for column in columns if (how := _separates_alone(design, column))}
    cause = abridged(alone.values()) or f"taken together, {listing(columns)} separate the grades"
    remedy = (
        f"Name the column in {option('drop')} if it was derived from the grade, or merge rare "
        "levels or grades."
    )
    if not alone:
        remedy = f"Choose fewer columns with {option('columns')}, or merge rare levels or grades."
    for column in alone if estimates.determined.any() else ():
        if _end_grade(design, column, design.terms[design.positions[column][0]].reference):
            remedy += (
                f" To compare the other levels of {quote(column)}, choose another reference level "
                f"in {option('reference')}."
            )
    if estimates.determined.any():
        rows = counted(int(estimates.fit.separated_rows.sum()), "row")
        result = f"There is no finite odds ratio for {abridged(term.name for term in lost)}."
        remedy = f"The others are valid, though {rows} add little or nothing to them. {remedy}"
    else:
        result = "No odds ratio is finite."
    yield warning(f"Separation: {cause}. {result}", remedy, kind="separation")


def _separates_alone(design: Design, column: str) -> str:
    """In words, how the column does it. Empty if it does not."""
    X = design.X[:, design.positions[column]]
    if not likelihood.fit(X, design.ranks, design.sampling.weights).separated_rows.any():
        return ""
    values = design.inputs[column]
    for level in values.unique().sort_values() if is_categorical(values) else ():
        if grade := _end_grade(design, column, level):
            return f"every row with {quote(column)} = {quote(level)} has grade {quote(grade)}"
    return f"{quote(column)} separates lower grades from higher ones"


def _end_grade(design: Design, column: str, level: str | None) -> str:
    """The lowest or the highest grade, if all rows of the level have it."""
    ranks = set(design.ranks[design.rows_of(column, level)].tolist())
    return design.grades[ranks.pop()] if ranks in ({0}, {len(design.grades) - 1}) else ""


def _collinearity(design: Design) -> Iterator[Message]:
    collinear = {term: partners for term, partners in design.omitted.items() if partners}
    if collinear:
        relations = [
            f"{term.name} follows from {listing(dict.fromkeys(other.column for other in partners))}"
            for term, partners in collinear.items()
        ]
        yield warning(
            f"Collinear, and left out: {abridged(relations, separator='; ')}.",
            "The odds ratios of the columns that stay take in the effect of what was left out. "
            f"Choose which to leave out with {option('drop')}.",
            kind="collinear",
        )
    if constant := [term.name for term in design.omitted if term not in collinear]:
        yield warning(
            f"No odds ratio for {abridged(constant)}: it does not vary in the complete rows.",
            f"Name in {option('drop')} the column whose missing values take those rows.",
            kind="constant",
        )


def _near_collinearity(estimates: Estimates) -> Iterator[Message]:
    design = estimates.design
    large = [item for item in _inflation(design).items() if item[1] > LARGE_INFLATION]
    if factors := abridged(f"{quote(column)} {factor:,.0f}" for column, factor in large):
        yield warning(
            f"Some columns are nearly collinear (variance inflation: {factors}).",
            "Each ratio holds the other columns fixed, which these rows hardly allow, so it is "
            f"uncertain and may have either sign. Leave one of them out with {option('drop')}.",
            kind="nearly collinear",
        )
    if imprecise := _names_where(design, estimates.imprecise):
        yield warning(
            f"The odds ratio of {imprecise} is not stated: it would "
            "be vast or next to 0, or its confidence interval would span a factor of a million.",
            "That comes of columns that nearly repeat each other, or nearly separate the grades. "
            f"Choose fewer columns with {option('columns')}.",
            kind="imprecise",
        )


def _inflation(design: Design) -> dict[str, float]:
    """By what factor the other columns raise the variance of a column's coefficients.

    For a category it is the geometric mean over its terms, which no choice of reference changes.
    """
    # One extreme row would make its columns look alike.
    X = design.X.clip(-1e3, 1e3)
    covariance = np.atleast_2d(np.cov(X, rowvar=False, aweights=design.sampling.weights, bias=True))
    inverse = np.linalg.pinv(covariance, hermitian=True)
    factors = {}
    for column, terms in design.positions.items():
        own = np.ix_(terms, terms)
        logarithm = np.linalg.slogdet(covariance[own] @ inverse[own])[1]
        factors[column] = float(np.exp(logarithm / len(terms)))
    return factors


def _missing_values(data: Dataset, design: Design) -> Iterator[Message]:
    if design.complete.all():
        return
    is_counted = data.weights is not None and data.weight_kind == "counts"
    cases = data.weights if is_counted else None
    left_out = np.average(~design.complete, weights=cases)
    mean_ranks = np.bincount(design.complete, data.ranks * (1 if cases is None else cases))
    sizes = np.bincount(design.complete, cases)
    lower, kept = mean_ranks / sizes
    variance = np.cov(data.ranks, aweights=cases, bias=True) * (1 / sizes).sum()
    is_uneven = 2 * stats.norm.sf(abs(lower - kept) / np.sqrt(variance)) < SELECTION_LEVEL
    if is_uneven or left_out > MANY_LEFT_OUT:
        statement = f"Missing values exclude {left_out:.1%} of the cases"
        if is_uneven:
            side = "lower" if lower < kept else "higher"
            statement += f", and those have {side} grades than the rest, by {abs(lower - kept):.2f}"
        risk = "The ratios describe the complete rows, and may not hold for the others."
        yield warning(f"{statement}.", f"{risk} {missing_advice(data.inputs)}", kind="gaps")


def _extreme_values(estimates: Estimates) -> Iterator[Message]:
    """Numbers whose ratio is all but decided by a handful of rows, far from the others."""
    design, found = estimates.design, []
    for at in np.flatnonzero(estimates.determined):
        is_far = np.abs(design.X[:, at]) > FAR
        shares = estimates.fit.information_by_row(int(at))
        if (
            shares @ is_far > shares.sum() / 2
            and design.cases @ is_far < FEW_OF_ALL * design.cases.sum()
        ):
            term = design.terms[at]
            value = design.inputs[term.column].iloc[np.argmax(shares * is_far)]
            found.append(f"{term.name} ({value:,.10g}, where the median is {term.centre:,.10g})")
    if found:
        yield warning(
            f"A few extreme values decide the ratio of {abridged(found)}.",
            f"It then says little about the other rows. Name codes in {option('missing')}, correct "
            "typos, or take the logarithm of a column that is this skewed.",
            kind="extreme values",
        )


def _few_clusters(estimates: Estimates, grouped: bool) -> Iterator[Message]:
    design, units = estimates.design, "groups" if grouped else "rows"
    n_clusters = design.sampling.n_clusters

    if 0 < n_clusters < FEW_CLUSTERS:
        advice = f"With under {FEW_CLUSTERS}, confidence intervals tend to be too narrow."
        if grouped:
            advice += (
                f" To adjust for a few sites, name their column in {option('categorical')} instead."
            )
        statement = f"The standard errors rest on only {n_clusters} {units}."
        yield warning(statement, advice, kind="few groups")
    withheld = estimates.determined & np.isnan(estimates.errors)
    if terms := _names_where(design, withheld):
        yield warning(
            f"There is no confidence interval for {terms}: nearly "
            f"all that is known of it comes from one or two {units}.",
            "That comes of rare levels, a rare reference level, extreme values, or a value that "
            f"only a few {units} have.",
            kind="few groups",
        )
    few = ~withheld & (estimates.effective_clusters < FEW_EFFECTIVE_CLUSTERS)
    if n_clusters >= FEW_CLUSTERS and (terms := _names_where(design, few)):
        statement = f"The estimate for {terms} rests on under {FEW_EFFECTIVE_CLUSTERS} {units}."
        yield warning(statement, "Their confidence intervals may be too narrow.", kind="few groups")


def _few_cases(design: Design) -> Iterator[Message]:
    # The effective sample size falls with ties in the grade. For two grades it is the rarer count.
    counts = np.bincount(design.ranks, design.cases)
    total = counts.sum()
    effective = counts.min() if len(counts) == 2 else total - (counts**3).sum() / total**2
    if effective < CASES_PER_RATIO * len(design.terms):
        yield warning(
            f"{counted(len(design.terms), 'odds ratio')} from {counts.sum():,.0f} cases "
            f"is a lot: with grades spread like these, they support about "
            f"{int(effective // CASES_PER_RATIO)}.",
            f"The ratios tend to lie too far from 1. Choose fewer with {option('columns')}.",
            kind="few cases",
        )


def _rare_levels(design: Design) -> Iterator[Message]:
    rare, remedy = [], "Their confidence intervals and p-values are rough. Merge them with others."
    for column, terms in design.positions.items():
        reference = design.terms[terms[0]].reference
        counts = {level: n for level, n in design.cases_by_level(column).items() if n}
        rare += [
            f"{quote(column)} = {quote(level)} ({count:g})"
            for level, count in counts.items()
            if count < FEWEST_CASES_OF_LEVEL
        ]
        if reference is None or len(counts) <= 2:
            continue
        commonest = max(counts, key=counts.__getitem__)
        if counts[reference] < FEWEST_CASES_OF_LEVEL <= counts[commonest]:
            remedy += f" For a steadier reference, give {option('reference', {column: commonest})}."
    if rare:
        yield warning(f"Some levels have few cases: {abridged(rare)}.", remedy, kind="rare levels")


def oversized_increments(design: Design, per: Mapping[str, float]) -> Iterator[Message]:
    for column, increment in per.items():
        low, high = design.inputs[column].min(), design.inputs[column].max()
        if increment > high - low > 0:
            advice = f"Lower {option('per')}."
            if low >= 0 and high <= 1:
                advice = (
                    "A workbook stores 45% as 0.45. For percentage points, give "
                    f"{option('per', {column: increment / 100})}."
                )
            yield warning(
                f"The increment {increment:g} is more than the whole range of {quote(column)}, "
                f"{low:,.7g} to {high:,.7g}.",
                advice,
                kind="increment",
            )


def _failed_assumption(assumption: pd.DataFrame) -> Iterator[Message]:
    if failed := assumption["column"][assumption["verdict"] == FAILS].tolist():
        yield warning(
            f"The odds are not proportional for {listing(failed)}: the ratio differs between "
            "thresholds.",
            "The single ratio is then an average. Report the ratio at each threshold beside "
            "it, above all if they lie on both sides of 1.",
            kind="not proportional",
        )
