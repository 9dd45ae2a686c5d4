"""Warnings about a fitted model: separation, collinearity, missing values and sparse data."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import compress

import numpy as np
import pandas as pd

from ordlab.core.arrays import Floats
from ordlab.data.tables.cells import abridged, counted, listing, quote
from ordlab.messages import Message, option, warning
from ordlab.odds import fitting
from ordlab.odds.assumption import FAILS
from ordlab.odds.design import Design
from ordlab.odds.equation import Equation
from ordlab.odds.estimates import Estimates
from ordlab.odds.mixed import MixedFit
from ordlab.odds.sample import Sample, missing_advice
from ordlab.odds.variance import FEW_CLUSTERS, Sampling
from ordlab.options.formula import as_written

MANY_LEFT_OUT = 0.05
SELECTION_LEVEL = 0.01
LARGE_INFLATION = 10
CASES_PER_RATIO = 10
FEWEST_CASES_OF_LEVEL = 10
FEW_EFFECTIVE_CLUSTERS = 10
FAR = 20  # typical distances from the median
FEW_OF_ALL = 0.1


def odds_warnings(
    estimates: Estimates, assumption: pd.DataFrame, per: Mapping[str, float]
) -> list[Message]:
    design = estimates.design
    return [
        *_separation(estimates),
        *_collinearity(design),
        *_derived_columns(design),
        *_near_collinearity(estimates),
        *_missing_values(design.sample),
        *_extreme_values(estimates),
        *_few_clusters(estimates),
        *_random_intercept(estimates),
        *_few_cases(design),
        *_rare_levels(design),
        *_oversized_increments(design, per),
        *_failed_assumption(design, assumption),
        *_negative_probabilities(estimates),
    ]


def _names_where(design: Design, flags: Iterable[bool]) -> str:
    return abridged(term.name for term in compress(design.coefficients, flags))


def _separation(estimates: Estimates) -> Iterator[Message]:
    design = estimates.design
    lost = list(compress(design.coefficients, ~estimates.determined))
    if not lost:
        return
    # One column that sorts all rows leaves the others undetermined too, through no fault of theirs.
    columns = list(dict.fromkeys(term.label for term in lost))
    alone = {column: how for column in columns if (how := _separates_alone(design, column))}
    cause = abridged(alone.values()) or f"taken together, {listing(columns)} separate the grades"
    remedy = (
        f"Name the column in {option('drop')} if it was derived from the grade, or merge rare "
        "levels or grades."
    )
    if not alone:
        remedy = f"Choose fewer columns with {option('columns')}, or merge rare levels or grades."
    for column in alone if estimates.determined.any() else ():
        if column in design.levels and _end_grade(design.sample, column, design.references[column]):
            remedy += (
                f" To compare the other levels of {quote(column)}, choose another reference level "
                f"in {option('reference')}."
            )
    if estimates.determined.any():
        rows = counted(int(estimates.fit.separated_rows.sum()), "row")
        result = f"There is no finite {design.noun} for {abridged(term.name for term in lost)}."
        remedy = f"The others are valid, though {rows} add little or nothing to them. {remedy}"
    else:
        result = f"No {design.noun} is finite."
    yield warning(f"Separation: {cause}. {result}", remedy, kind="separation")


def _separates_alone(design: Design, label: str) -> str:
    """In words, how the term does it. Empty if it does not."""
    if not fitting.fit(design.keeping([label]).likelihood).separated_rows.any():
        return ""
    for level in design.levels.get(label, ()):
        if grade := _end_grade(design.sample, label, level):
            return f"every row with {quote(label)} = {quote(level)} has grade {quote(grade)}"
    if design.is_freed(design.terms[design.positions[label][0]]):
        return f"at some values of {quote(label)}, a grade has no case"
    return f"{quote(label)} separates lower grades from higher ones"


def _end_grade(sample: Sample, column: str, level: str) -> str:
    """The lowest or the highest grade, if all rows of the level have it."""
    ranks = set(sample.ranks[sample.arrays[column] == level].tolist())
    return sample.grades[ranks.pop()] if ranks in ({0}, {len(sample.grades) - 1}) else ""


def _collinearity(design: Design) -> Iterator[Message]:
    collinear = {term: partners for term, partners in design.omitted.items() if partners}
    if collinear:
        relations = [
            f"{term.name} follows from {listing(dict.fromkeys(other.label for other in partners))}"
            for term, partners in collinear.items()
        ]
        yield warning(
            f"Collinear, and left out: {abridged(relations, separator='; ')}.",
            f"The {design.noun}s of the columns that stay take in the effect of what was left out. "
            f"Choose which to leave out with {option('drop')}.",
            kind="collinear",
        )
    if constant := [term.name for term in design.omitted if term not in collinear]:
        yield warning(
            f"No {design.noun} for {abridged(constant)}: it does not vary in the complete rows.",
            f"If missing values take those rows, name their column in {option('drop')}.",
            kind="constant",
        )


def _near_collinearity(estimates: Estimates) -> Iterator[Message]:
    design = estimates.design
    # The terms of a curve or an interaction overlap by design.
    inflation = {name: at for name, at in _inflation(design).items() if design.is_plain(name)}
    large = [item for item in inflation.items() if item[1] > LARGE_INFLATION]
    if factors := abridged(f"{quote(column)} {factor:,.0f}" for column, factor in large):
        yield warning(
            f"Some columns are nearly collinear (variance inflation: {factors}).",
            "Each estimate holds the other columns fixed, which these rows hardly allow, so it is "
            f"uncertain and may have either sign. Leave one of them out with {option('drop')}.",
            kind="nearly collinear",
        )
    if imprecise := _names_where(design, estimates.imprecise):
        yield warning(
            f"The {design.noun} of {imprecise} is not stated with a confidence interval: it would "
            "be extreme, or the interval vast.",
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
    weights = design.sample.sampling.weights
    covariance = np.atleast_2d(np.cov(X, rowvar=False, aweights=weights, bias=True))
    inverse = np.linalg.pinv(covariance, hermitian=True)
    factors = {}
    for column, terms in design.positions.items():
        own = np.ix_(terms, terms)
        logarithm = np.linalg.slogdet(covariance[own] @ inverse[own])[1]
        factors[column] = float(np.exp(logarithm / len(terms)))
    return factors


def _missing_values(sample: Sample) -> Iterator[Message]:
    data, complete = sample.data, sample.complete
    if complete.all():
        return
    cases: Floats = np.ones(len(complete))
    if data.weights is not None and data.weight_kind == "counts":
        cases = data.weights
    left_out = np.average(~complete, weights=cases)
    sizes = np.bincount(complete, cases)
    lower, kept = np.bincount(complete, data.ranks * cases) / sizes
    deviations = data.ranks - np.average(data.ranks, weights=cases)
    variance = np.average(deviations**2, weights=cases) * (1 / sizes).sum()
    sampling = Sampling(cases, data.groups)
    if data.groups is not None:  # a subject's rows tend to go missing together
        influences = cases * deviations * np.where(complete, 1 / sizes[1], -1 / sizes[0])
        variance = max(variance, sampling.sandwich(influences[:, None])[0, 0])
    is_uneven = sampling.p((lower - kept) / np.sqrt(variance)) < SELECTION_LEVEL
    if is_uneven or left_out > MANY_LEFT_OUT:
        statement = f"Missing values exclude {left_out:.1%} of the cases"
        if is_uneven:
            side = "lower" if lower < kept else "higher"
            statement += f", and those have {side} grades than the rest, by {abs(lower - kept):.2f}"
        risk = "The estimates describe the complete rows, and may not hold for the others."
        yield warning(f"{statement}.", f"{risk} {missing_advice(data.inputs)}", kind="gaps")


def _extreme_values(estimates: Estimates) -> Iterator[Message]:
    """Numbers whose ratio is all but decided by a handful of rows, far from the others."""
    design, found = estimates.design, []
    cases = design.sample.cases
    for term, values, at in zip(design.terms, design.X.T, design.places[0, :-1], strict=True):
        is_far = np.abs(values) > FAR
        if term.level is not None or not estimates.determined[at] or not is_far.any():
            continue
        shares = estimates.fit.information_by_row(int(at))
        if shares @ is_far > shares.sum() / 2 and cases @ is_far < FEW_OF_ALL * cases.sum():
            value = values[np.argmax(shares * is_far)] * term.spread + term.centre
            found.append(f"{term.name} ({value:,.10g}, where the median is {term.centre:,.10g})")
    if found:
        yield warning(
            f"A few extreme values decide the {design.noun} of {abridged(found)}.",
            f"It then says little about the other rows. Name codes in {option('missing')}, correct "
            "typos, or take the logarithm of a column that is this skewed.",
            kind="extreme values",
        )


def _few_clusters(estimates: Estimates) -> Iterator[Message]:
    design, n_clusters = estimates.design, estimates.sampling.n_clusters
    grouped = design.sample.n_groups > 0
    units = "groups" if grouped else "rows"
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
    counts = np.bincount(design.sample.ranks, design.sample.cases)
    total = counts.sum()
    effective = counts.min() if len(counts) == 2 else total - (counts**3).sum() / total**2
    if effective < CASES_PER_RATIO * len(design.coefficients):
        yield warning(
            f"{counted(len(design.coefficients), design.noun)} from {counts.sum():,.0f} cases "
            f"is a lot: with grades spread like these, they support about "
            f"{int(effective // CASES_PER_RATIO)}.",
            f"Their effects tend to be overstated. Choose fewer with {option('columns')}.",
            kind="few cases",
        )


def _rare_levels(design: Design) -> Iterator[Message]:
    rare, remedy = [], "Their confidence intervals and p-values are rough. Merge them with others."
    for column in design.own_positions:
        reference = design.references.get(column)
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


def _oversized_increments(design: Design, per: Mapping[str, float]) -> Iterator[Message]:
    for column, increment in per.items():
        low, high = design.sample.arrays[column].min(), design.sample.arrays[column].max()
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


def _failed_assumption(design: Design, assumption: pd.DataFrame) -> Iterator[Message]:
    if failed := assumption["column"][assumption["verdict"] == FAILS].tolist():
        claim = "odds are not proportional" if design.link.name == "logit" else "slopes differ"
        partial = option("partial", [*sorted(design.freed), *failed])
        yield warning(
            f"The {claim} for {listing(failed)}: the {design.noun} depends on the threshold.",
            f"The single {design.noun} is then an average, which can hide harm at one end of the "
            f"scale, and the probabilities that follow from it are off. Give {partial} for one at "
            "each threshold.",
            kind="not proportional",
        )


def _negative_probabilities(estimates: Estimates) -> Iterator[Message]:
    design, sample = estimates.design, estimates.design.sample
    if not design.freed:
        return
    equation = Equation.of(estimates)
    ends = np.where(equation.is_known(design.matrix), equation.ends(design.matrix), np.nan)
    is_negative = np.diff(ends) < 0
    # Where a level skips a middle grade, its thresholds cross without bound.
    for name in design.freed & {*design.levels, *sample.two_values}:
        codes = pd.factorize(sample.arrays[name])[0]
        has_grade = pd.crosstab(codes, sample.ranks).to_numpy() > 0
        is_skipped = has_grade.cumsum(axis=1) * has_grade[:, ::-1].cumsum(axis=1)[:, ::-1] > 0
        is_negative |= (is_skipped & ~has_grade)[codes, 1:-1]
    if is_negative.any():
        grades = compress(sample.grades[1:-1], map(np.any, is_negative.T))
        yield warning(
            f"The partial model gives grade {listing(grades)} a negative probability in "
            f"{counted(int(is_negative.any(axis=1).sum()), 'row')}: its thresholds cross there.",
            f"It is no valid model for those rows. Join rare grades with {option('merge')}, or "
            f"name fewer columns in {option('partial')}.",
            kind="negative probability",
        )


def _derived_columns(design: Design) -> Iterator[Message]:
    if not design.derived:
        return
    relations = [
        f"{quote(at.column)} is a function of {listing(at.columns)}" for at in design.derived
    ]
    notations = {each.column: each.notation for each in design.derived}
    labels = dict.fromkeys(term.label for term in design.all_terms)
    written = {name: as_written(name) for name in design.sample.inputs} | notations
    formula = " + ".join(written.get(label, label) for label in labels)
    yield warning(
        f"Column {abridged(relations, separator='; ')}.",
        f"One cannot change while the other stays, so no {design.noun} of theirs can be read "
        "alone, and the probabilities move them together. Say so with "
        f"{option('formula', formula)}.",
        kind="derived",
    )


def _random_intercept(estimates: Estimates) -> Iterator[Message]:
    if not isinstance(estimates.fit, MixedFit):
        return
    if not estimates.fit.random_sd:
        yield warning(
            "The variance of the random intercept is estimated at zero.",
            "The groups differ no more than chance would make them, so the estimates are those of "
            f"the model without {option('random')}.",
            kind="zero variance",
        )
    if (n_groups := estimates.design.sample.n_groups) < FEW_CLUSTERS:
        yield warning(
            f"The random intercept rests on only {n_groups} groups.",
            f"With under {FEW_CLUSTERS}, its standard deviation tends to be too small, and so do "
            "the confidence intervals of columns that are constant within a group.",
            kind="few groups",
        )
