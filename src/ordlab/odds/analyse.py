"""The whole analysis of one table."""

from collections.abc import Mapping
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ordlab.data.dataset import Dataset
from ordlab.data.tables.cells import quote
from ordlab.errors import InputError
from ordlab.messages import option
from ordlab.odds.assumption import FAILS, column_tests, ratios_by_step
from ordlab.odds.brant import BinaryFits
from ordlab.odds.contrasts import contrasts_of
from ordlab.odds.crude import crude_models, ratios_with_crude
from ordlab.odds.design import Design, by_column
from ordlab.odds.diagnostics import odds_warnings
from ordlab.odds.effects import Effects
from ordlab.odds.estimates import Estimates
from ordlab.odds.margins import margins_of
from ordlab.odds.method import method_of
from ordlab.odds.mixed import MixedFit
from ordlab.odds.nested import can_refit
from ordlab.odds.newton import NotConvergedError
from ordlab.odds.observed import observed_grades
from ordlab.odds.prediction import Predictor
from ordlab.odds.random_intercept import random_intercept_table
from ordlab.odds.result import Analysis, OddsRatios
from ordlab.odds.sample import is_survey
from ordlab.odds.table import Reading
from ordlab.odds.term_tests import TermTests
from ordlab.odds.variance import Test
from ordlab.options.table import TableOptions

# Per unit, a column that spreads more widely than this has a ratio that reads 1.00.
WIDE_SPREAD = 100
LARGEST_RATIO = 1000


class Regression:
    """The fitted models, from which come the result and what a page shows besides."""

    def __init__(self, data: Dataset, reading: Reading, options: TableOptions) -> None:
        self._design = design = Design.of(data, options)
        self._reading, self._options = reading, options
        self._per = _increments(options.per or {}, design)
        self._estimates = Estimates.of(design, is_profiled=options.intervals == "profile")
        self._crude = crude_models(self._estimates)
        self._binary = BinaryFits.fit(design)
        self._term_tests = TermTests(self._estimates)
        self._effects = Effects(self._estimates)

    def result(self) -> OddsRatios:
        design, estimates, per = self._design, self._estimates, self._per
        sample, data, fit = design.sample, design.sample.data, estimates.fit
        assumption = column_tests(estimates, self._binary)
        tests = [(label, *estimates.test(terms)) for label, terms in design.positions.items()]
        totals = np.bincount(sample.ranks, sample.sampling.weights)
        equation = self._effects.equation
        return OddsRatios(
            target=data.target,
            grades=sample.grades,
            ratios=ratios_with_crude(estimates, self._crude, per),
            thresholds=estimates.thresholds(),
            tests=pd.DataFrame(tests, columns=["column", *Test._fields]),
            assumption=assumption,
            overall_assumption=self._binary.test(np.arange(len(design.terms))),
            ratios_by_step=ratios_by_step(self._binary, per),
            rows_used=len(sample.ranks),
            rows_left_out=len(data.ranks) - len(sample.ranks),
            cases=float(sample.cases.sum()),
            groups=sample.n_groups,
            log_likelihood=float(fit.log_likelihood),
            null_log_likelihood=float(totals @ np.log(totals / totals.sum())),
            aic=np.nan if is_survey(data) else 2 * float(len(fit.parameters) - fit.log_likelihood),
            method=method_of(estimates, self._options),
            warnings=[*data.diagnostics, *odds_warnings(estimates, assumption, per)],
            notes=list(map(str, data.notes)),
            link=design.link.name,
            term_tests=self._term_tests.table(),
            contrasts=contrasts_of(estimates, self._effects, per),
            observed=observed_grades(design, sample.cases),
            random_sd=fit.random_sd if isinstance(fit, MixedFit) else np.nan,
            random_intercept=random_intercept_table(fit) if isinstance(fit, MixedFit) else None,
            _predictor=Predictor(
                self._reading, design.all_terms, design.levels, sample.grades, equation
            ),
            **margins_of(self._effects, self._effects.columns)._asdict(),
        )

    def analysis(self) -> Analysis:
        design, estimates, result = self._design, self._estimates, self.result()
        sample = design.sample
        rescaled = {name: at for name, at in _legible(estimates).items() if name not in self._per}
        per = rescaled | self._per
        ratios, by_step, contrasts = result.ratios, result.ratios_by_step, result.contrasts
        if rescaled:
            ratios = ratios_with_crude(estimates, self._crude, per)
            by_step = ratios_by_step(self._binary, per)
            contrasts = contrasts_of(estimates, self._effects, per)
        return Analysis(
            result=result,
            ratios=self._as_shown(ratios),
            ratios_by_step=self._as_shown(by_step),
            contrasts=self._as_shown(contrasts),
            probabilities=self._credible_probabilities(result),
            observed_weights=observed_grades(design, sample.sampling.weights),
            column_p=self._term_tests.of_columns(),
            interaction_p=self._term_tests.of_interactions(),
            per=per,
            rescaled=rescaled,
            levels={column: design.cases_by_level(column) for column in sample.inputs},
            plain=set(filter(design.is_plain, sample.inputs)),
            units=self._reading.units,
            is_adjusted=all(model is not estimates for model in self._crude),
            is_robust=sample.sampling.clusters is not None,
            tests_by_likelihood=self._term_tests.are_by_likelihood,
            noun=design.noun,
            scale=sample.data.grades,
            subject=str(self._options.random or ""),
            notes=sample.data.notes,
            labels=sample.data.labels,
        )

    def _as_shown(self, table: pd.DataFrame) -> pd.DataFrame:
        """With each number's unit, and a 0/1 column as a category."""
        two_values = self._design.sample.two_values
        indicators = [name for name, values in two_values.items() if values == (0, 1)]
        is_level = table["column"].isin(indicators) & table["per"].eq(1)
        shown = "odds_ratio" if "odds_ratio" in table else "coefficient"
        return table.assign(
            estimate=table.get(shown),
            crude=table.get(f"crude_{shown}"),
            level=table["level"].mask(is_level, "1"),
            reference=table["reference"].mask(is_level, "0"),
            unit=[self._reading.units.get(column, "") for column in table["column"]],
            above=table.get("above", ""),
            within=table.get("within", ""),
        )

    def _credible_probabilities(self, result: OddsRatios) -> pd.DataFrame:
        """Where the assumption fails, the model's own can run against the data, so it is freed."""
        design, tests = self._design, result.assumption
        failed = tests["column"][tests["verdict"] == FAILS]
        tables = [result.probabilities[~result.probabilities["column"].isin(failed)]]
        for column in failed if can_refit(design) else ():
            with suppress(NotConvergedError):
                effects = Effects(Estimates.of(design.freeing(design.freed | {column})))
                tables.append(margins_of(effects, {column} & {*effects.columns}).probabilities)
        table = pd.concat([at for at in tables if len(at)] or tables, ignore_index=True)
        return table[~table["column"].isin(table["column"][~table["estimate"].ge(0)])]


def analyse(data: Dataset, reading: Reading, options: TableOptions) -> Analysis:
    return Regression(data, reading, options).analysis()


def _increments(given: Mapping[Any, Any], design: Design) -> dict[str, float]:
    per = by_column(given, design.sample.inputs, option("per"), categorical=False)
    for column, increment in per.items():
        if not isinstance(increment, Real) or not 0 < float(increment) < np.inf:
            raise InputError(
                f"{option('per')} needs a number above 0 for {quote(column)}, not {increment!r}."
            )
    return {column: float(increment) for column, increment in per.items()}


def _legible(estimates: Estimates) -> dict[str, float]:
    """A power of ten for each numeric column whose odds ratio per unit would be unreadable."""
    design, increments = estimates.design, {}
    for term, coefficient in zip(design.coefficients, estimates.coefficients, strict=True):
        if len(term.parts) > 1 or not term.parts[0].is_number:
            continue
        is_steep = term.spread < 1 and abs(coefficient) / term.spread > np.log(LARGEST_RATIO)
        if term.spread >= WIDE_SPREAD or is_steep or np.ptp(design.sample.arrays[term.label]) < 1:
            increments[term.label] = 10 ** float(np.floor(np.log10(term.spread) + 1e-9))
    return increments
