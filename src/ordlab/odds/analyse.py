"""The whole analysis of one table."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ordlab.data.dataset import Dataset
from ordlab.data.tables.cells import counted, listing, quote
from ordlab.data.tables.record import Schema
from ordlab.errors import InputError
from ordlab.messages import option
from ordlab.odds import likelihood
from ordlab.odds.assumption import column_tests, ratios_by_step
from ordlab.odds.brant import BinaryFits
from ordlab.odds.design import Design, by_column
from ordlab.odds.diagnostics import odds_warnings, oversized_increments
from ordlab.odds.effects import effects
from ordlab.odds.estimates import Estimates
from ordlab.odds.result import Analysis, OddsRatios
from ordlab.odds.table import units_of
from ordlab.odds.variance import Test
from ordlab.options.table import TableOptions

# Per unit, a column that spreads more widely than this has a ratio that reads 1.00.
WIDE_SPREAD = 100
LARGEST_RATIO = 1000


def analyse(data: Dataset, schema: Schema, options: TableOptions) -> Analysis:
    design = Design.of(data, options.reference or {})
    per = _increments(options.per or {}, design)
    sampling = design.sampling
    fit = likelihood.fit(design.X, design.ranks, sampling.weights)
    estimates = Estimates(design, fit)
    binary = BinaryFits.fit(design)
    assumption = column_tests(design, binary)
    tests = [(column, *estimates.test(terms)) for column, terms in design.positions.items()]
    totals = np.bincount(design.ranks, sampling.weights)
    is_survey = data.weights is not None and data.weight_kind == "sampling"
    result = OddsRatios(
        target=data.target,
        grades=design.grades,
        ratios=estimates.ratios(per),
        thresholds=estimates.thresholds(),
        tests=pd.DataFrame(tests, columns=["column", *Test._fields]),
        assumption=assumption,
        overall_assumption=binary.test(np.arange(len(design.terms))),
        ratios_by_step=ratios_by_step(design, binary, per),
        effects=effects(estimates),
        rows_used=len(design.ranks),
        rows_left_out=len(data.ranks) - len(design.ranks),
        cases=float(design.cases.sum()),
        groups=0 if data.groups is None else sampling.n_clusters,
        log_likelihood=fit.log_likelihood,
        null_log_likelihood=float(totals @ np.log(totals / totals.sum())),
        aic=np.nan if is_survey else 2 * (len(fit.parameters) - fit.log_likelihood),
        method=_method(data, design),
        warnings=[
            *data.diagnostics,
            *odds_warnings(data, estimates, assumption),
            *oversized_increments(design, per),
        ],
        notes=list(map(str, data.notes)),
    )
    rescaled = {name: size for name, size in _legible(estimates).items() if name not in per}
    units = units_of(schema)
    return Analysis(
        result,
        _as_shown(estimates.ratios(rescaled | per), design, units),
        _as_shown(ratios_by_step(design, binary, rescaled | per), design, units),
        rescaled,
        {column: design.cases_by_level(column) for column in design.inputs},
        data.notes,
        data.labels,
    )


def _as_shown(table: pd.DataFrame, design: Design, units: dict[str, str]) -> pd.DataFrame:
    """With each number's unit, and a 0/1 column as a category."""
    indicators = list(filter(design.is_indicator, design.inputs))
    is_level = table["column"].isin(indicators) & table["per"].eq(1)
    return table.assign(
        level=table["level"].mask(is_level, "1"),
        reference=table["reference"].mask(is_level, "0"),
        unit=[units.get(column, "") for column in table["column"]],
    )


def _increments(given: Mapping[Any, Any], design: Design) -> dict[str, float]:
    per = by_column(given, design.inputs, option("per"), categorical=False)
    for column, increment in per.items():
        if not isinstance(increment, Real) or not 0 < float(increment) < np.inf:
            raise InputError(
                f"{option('per')} needs a number above 0 for {quote(column)}, not {increment!r}."
            )
    return {column: float(increment) for column, increment in per.items()}


def _legible(estimates: Estimates) -> dict[str, float]:
    """A power of ten for each numeric column whose odds ratio per unit would be unreadable."""
    design, increments = estimates.design, {}
    for term, coefficient in zip(design.terms, estimates.coefficients, strict=True):
        if term.level is not None:
            continue
        is_steep = term.spread < 1 and abs(coefficient) / term.spread > np.log(LARGEST_RATIO)
        if term.spread >= WIDE_SPREAD or is_steep or np.ptp(design.inputs[term.column]) < 1:
            increments[term.column] = 10 ** float(np.floor(np.log10(term.spread) + 1e-9))
    return increments


def _method(data: Dataset, design: Design) -> list[str]:
    rows, sentences = counted(len(design.ranks), "row"), []
    if design.complete.all():
        sentences.append(f"All {rows} are used; none has a missing value.")
    else:
        missing = data.inputs.isna().sum().items()
        where = ", ".join(f"{quote(name)} {count:,}" for name, count in missing if count)
        sentences.append(
            f"{rows} are used, and {(~design.complete).sum():,} left out for missing values "
            f"({where}). Nothing is imputed."
        )
    if unused := [grade for grade in data.grades if grade not in design.grades]:
        sentences.append(f"No row that is used has grade {listing(unused)}, so it is left out.")
    if len(design.grades) == 2:
        sentences.append("With two grades this is ordinary logistic regression.")
    if data.weights is not None and data.weight_kind == "counts":
        sentences.append(
            f"Weights are counts: the rows stand for {design.cases.sum():,.10g} cases."
        )
    elif data.weights is not None:
        sentences.append("Weights are sampling weights: only their proportions matter.")
    n_clusters = design.sampling.n_clusters
    if n_clusters:
        kind = "robust (sandwich)" if data.groups is None else f"clustered in {n_clusters:,} groups"
        t = f"t with {counted(n_clusters - 1, 'degree')} of freedom"
        return [*sentences, f"Standard errors are {kind}; confidence intervals and p use {t}."]
    return [*sentences, "Standard errors assume independent cases, with Wald confidence intervals."]
