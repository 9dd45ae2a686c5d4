"""A fit's coefficients and thresholds in the table's units. What it cannot give is NaN."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.messages import option
from ordlab.odds.design import Design
from ordlab.odds.likelihood import Fit
from ordlab.odds.variance import Test

# Why a term has no odds ratio, or no interval.
CONSTANT = "does not vary in the rows used"
COLLINEAR = "collinear"
SEPARATED = "separation"
IMPRECISE = "nearly separated or collinear"
FEW_CLUSTERS = "too few groups or rows"

# For a typical difference in the column. Beyond either, the model is all but undetermined.
WIDEST_ERROR = 3.5  # the interval spans a factor of a million
LARGEST_COEFFICIENT = np.log(10_000)
FEWEST_EFFECTIVE_CLUSTERS = 2.9  # three, but for unevenness
LARGEST_EXPONENT = 700


@dataclass(frozen=True)
class Estimates:
    """Arrays have an entry for each of the design's terms, on the scale of its matrix."""

    design: Design
    fit: Fit

    @cached_property
    def covariance(self) -> Floats:
        return self.design.sampling.covariance(self.fit)

    @cached_property
    def determined(self) -> Array:
        return self.fit.determined[: len(self.design.terms)]

    @cached_property
    def effective_clusters(self) -> Floats:
        count = self.design.sampling.effective_clusters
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
        """Judged by the model's error as well: near separation the sandwich can shrink."""
        by_model = np.sqrt(np.diag(self.fit.inverse_information))[: len(self.determined)]
        is_wide = np.fmax(by_model, self.errors) > WIDEST_ERROR
        is_huge = np.abs(self.coefficients) > LARGEST_COEFFICIENT
        return np.asarray(self.determined & (is_wide | is_huge))

    def ratios(self, per: Mapping[str, float]) -> pd.DataFrame:
        """A row for each term, the omitted ones too."""
        design, terms = self.design, self.design.terms
        increments = np.array([per.get(term.column, 1.0) / term.spread for term in terms])
        coefficients, errors = self.coefficients * increments, self.errors * increments
        margins = design.sampling.margin_of_error(errors)
        overflows = np.abs(coefficients) + np.nan_to_num(margins) > LARGEST_EXPONENT
        shown = np.where(self.imprecise | overflows, np.nan, coefficients)
        table = pd.DataFrame(
            {
                "odds_ratio": np.exp(shown),
                "low": np.exp(shown - margins),
                "high": np.exp(shown + margins),
                "p": 2 * design.sampling.distribution.sf(np.abs(coefficients) / errors),
                "coefficient": coefficients,
                "standard_error": errors,
                "note": np.select(
                    [~self.determined, self.imprecise, overflows, np.isnan(errors)],
                    [SEPARATED, IMPRECISE, f"too large: lower {option('per')}", FEW_CLUSTERS],
                    "",
                ),
            }
        )
        found = dict(zip(terms, table.to_dict("records"), strict=True))
        found |= {
            term: {"note": COLLINEAR if partners else CONSTANT}
            for term, partners in design.omitted.items()
        }
        rows = [
            {
                "column": term.column,
                "level": term.level or "",
                "reference": term.reference or "",
                "per": per.get(term.column, 1.0) if term.level is None else np.nan,
                "cases": design.cases_of(term.column, term.level),
                **found[term],
            }
            for term in design.all_terms
        ]
        order = ["column", "level", "odds_ratio", "low", "high", "p", "reference", "per", "cases"]
        return pd.DataFrame(rows)[[*order, "coefficient", "standard_error", "note"]]

    def thresholds(self) -> pd.DataFrame:
        """For a row with every number at 0 and every category at its reference."""
        grades = self.design.grades
        shift = [term.centre / term.spread for term in self.design.terms]
        lines = np.hstack([np.tile(shift, (len(grades) - 1, 1)), np.eye(len(grades) - 1)])
        values = np.where(self.fit.determines(lines), lines @ self.fit.parameters, np.nan)
        errors = np.sqrt(((lines @ self.covariance) * lines).sum(axis=1).clip(0))
        # A threshold's error is built from those of the coefficients, and is no sounder.
        errors[np.isnan(values) | np.isnan(self.errors[self.determined]).any()] = np.nan
        margins = self.design.sampling.margin_of_error(errors)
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

    def test(self, terms: Ints) -> Test:
        """That the coefficients of all these terms are 0."""
        if np.isnan(self.errors[terms]).any():
            return Test()
        covariance = self.covariance[np.ix_(terms, terms)]
        return self.design.sampling.wald(self.coefficients[terms], covariance)
