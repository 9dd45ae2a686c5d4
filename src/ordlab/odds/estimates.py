"""A fit's coefficients and thresholds in the table's units. What it cannot give is NaN."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.messages import option
from ordlab.odds import fitting
from ordlab.odds.design import Design
from ordlab.odds.fitting import Fit
from ordlab.odds.mixed import fit_mixed
from ordlab.odds.profile import profile_interval
from ordlab.odds.terms import Term
from ordlab.odds.variance import Sampling, Test

# Why a term has no estimate, or no interval.
CONSTANT = "does not vary in the rows used"
COLLINEAR = "collinear"
SEPARATED = "separation"
IMPRECISE = "nearly separated or collinear"
FEW_CLUSTERS = "too few groups or rows"
NO_PROFILE = "the profile has no limit"

# For a typical difference in the column. Beyond either, the model is all but undetermined.
WIDEST_ERROR = 3.5  # the interval spans a factor of a million
LARGEST_COEFFICIENT = np.log(10_000)
FEWEST_EFFECTIVE_CLUSTERS = 2.9  # three, but for unevenness
LARGEST_EXPONENT = 700


@dataclass(frozen=True)
class Estimates:
    """Arrays have an entry for each of the design's coefficients, on the scale of its matrix."""

    design: Design
    fit: Fit
    is_profiled: bool = False

    @classmethod
    def of(cls, design: Design, is_profiled: bool = False) -> Self:
        fit, subjects = fitting.fit(design.likelihood), design.sample.subjects
        return cls(design, fit if subjects is None else fit_mixed(fit, subjects), is_profiled)

    @property
    def sampling(self) -> Sampling:
        return self.design.sample.sampling

    @cached_property
    def covariance(self) -> Floats:
        return self.sampling.covariance(self.fit)

    @cached_property
    def determined(self) -> Array:
        return self.fit.determined[: len(self.design.coefficients)]

    @cached_property
    def effective_clusters(self) -> Floats:
        count = self.sampling.effective_clusters
        return np.array(
            [count(self.fit, at) if ok else np.inf for at, ok in enumerate(self.determined)]
        )

    @cached_property
    def coefficients(self) -> Floats:
        return np.where(self.determined, self.fit.parameters[: len(self.determined)], np.nan)

    @cached_property
    def errors(self) -> Floats:
        errors = np.sqrt(np.diag(self.covariance).clip(0))[: len(self.determined)]
        is_sound = self.determined & (self.effective_clusters >= FEWEST_EFFECTIVE_CLUSTERS)
        return np.where(is_sound, errors, np.nan)

    @cached_property
    def imprecise(self) -> Array:
        """Judged by the model's error as well: near separation the sandwich can shrink.

        The terms of a curve or an interaction are not judged, since they overlap by design.
        """
        by_model = np.sqrt(np.diag(self.fit.inverse_information))[: len(self.determined)]
        is_wide = np.fmax(by_model, self.errors) > WIDEST_ERROR
        is_huge = np.abs(self.coefficients) > LARGEST_COEFFICIENT
        is_plain = [self.design.is_plain(term.label) for term in self.design.coefficients]
        return np.asarray(self.determined & (is_wide | is_huge) & np.array(is_plain, dtype=bool))

    @cached_property
    def limits(self) -> Floats:
        """The lower and the upper confidence limits."""
        limits = self.coefficients + np.outer([-1, 1], self.sampling.margin_of_error(self.errors))
        for at in np.flatnonzero(self.determined & ~self.imprecise) if self.is_profiled else ():
            limits[:, at] = profile_interval(self.fit, int(at))
        return np.asarray(limits)

    def ratios(self, per: Mapping[str, float]) -> pd.DataFrame:
        """A row for each coefficient, and for each omitted term."""
        design, terms = self.design, self.design.coefficients
        scales = np.array([term.increment(per) / term.spread for term in terms])
        notes = np.select(
            [~self.determined, self.imprecise, np.isnan(self.errors), np.isnan(sum(self.limits))],
            [SEPARATED, IMPRECISE, FEW_CLUSTERS, NO_PROFILE],
            "",
        )
        figures = self.figures(
            self.coefficients * scales, self.errors * scales, self.limits * scales, notes
        )
        found: dict[Term, list[dict[str, Any]]] = {
            term: [{"note": COLLINEAR if partners else CONSTANT}]
            for term, partners in design.omitted.items()
        }
        for term, *values in zip(terms, *figures.values(), strict=True):
            row = dict(zip(figures, values, strict=True), above=term.above or "")
            found.setdefault(replace(term, above=None), []).append(row)
        rows = [
            {
                "column": term.label,
                "level": term.level or "",
                "above": "",
                "reference": term.reference or "",
                "per": np.nan if term.is_indicator else term.increment(per),
                "cases": design.cases_of(term),
                **row,
            }
            for term in design.all_terms
            for row in found[term]
        ]
        *first, coefficient, error, note = figures
        names = ["column", "level", *first, "reference", "per", "cases", coefficient, error, note]
        return pd.DataFrame(rows, columns=names + ["above"] * bool(design.freed))

    def figures(
        self, coefficients: Floats, errors: Floats, limits: Floats, notes: Array
    ) -> dict[str, Any]:
        """The columns of a table of estimates. Only the logit link has odds ratios."""
        shown = np.where(notes == IMPRECISE, np.nan, [coefficients, *limits])
        first = {"low": shown[1], "high": shown[2]}
        if self.design.link.name == "logit":
            overflows = (np.abs(shown) > LARGEST_EXPONENT).any(axis=0)
            notes = np.where(overflows, f"too large: lower {option('per')}", notes)
            ratios = np.exp(np.where(overflows, np.nan, shown))
            first = dict(zip(["odds_ratio", *first], ratios, strict=True))
        p = self.sampling.p(coefficients / errors)
        last = {"coefficient": coefficients, "standard_error": errors, "note": notes.tolist()}
        return first | {"p": p} | last

    def thresholds(self) -> pd.DataFrame:
        """For a row with every term at 0: numbers are 0, and categories at their reference."""
        grades, places = self.design.sample.grades, self.design.places
        shift = [term.centre / term.spread for term in self.design.terms]
        lines = np.zeros((len(places), len(self.fit.parameters)))
        np.put_along_axis(lines, places, np.array([[*shift, 1.0]]), axis=1)
        values = np.where(self.fit.determines(lines), lines @ self.fit.parameters, np.nan)
        errors = np.sqrt(((lines @ self.covariance) * lines).sum(axis=1).clip(0))
        # A threshold's error is built from those of the coefficients, and is no sounder.
        errors[np.isnan(values) | np.isnan(self.errors[self.determined]).any()] = np.nan
        margins = self.sampling.margin_of_error(errors)
        return pd.DataFrame(
            {
                "below": grades[:-1],
                "above": grades[1:],
                "threshold": values,
                "standard_error": errors,
                "low": values - margins,
                "high": values + margins,
            }
        )

    def test(self, terms: Ints, covariance: Floats | None = None) -> Test:
        """Wald's, that the coefficients of all these columns of the matrix are 0."""
        at = np.unique(self.design.places[:, terms])
        if np.isnan(self.errors[at]).any():
            return Test()
        covariance = self.covariance if covariance is None else covariance
        return self.sampling.wald(self.coefficients[at], covariance[np.ix_(at, at)])
