"""Does a term, or a column with all its terms, add anything to the model?"""

from collections.abc import Collection
from contextlib import suppress
from functools import cache, cached_property

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from ordlab.core.arrays import Floats
from ordlab.odds.design import Design
from ordlab.odds.estimates import Estimates
from ordlab.odds.nested import Peak, can_refit, compare, refit
from ordlab.odds.newton import NotConvergedError
from ordlab.odds.variance import FEW_CLUSTERS, Test


class TermTests:
    def __init__(self, estimates: Estimates) -> None:
        self._estimates, self._design = estimates, estimates.design
        self.are_by_likelihood = estimates.sampling.clusters is None and can_refit(self._design)
        self._peak_without = cache(self._refit_without)

    def table(self) -> pd.DataFrame:
        """Each term is dropped from the model without the interactions that contain it (type II).

        Otherwise the test of a main effect would depend on the reference level of its partner.
        """
        design, rows = self._design, []
        for label in design.positions:
            containing = _containing(design, label)
            if self.are_by_likelihood:
                rows.append((label, *self._ratio_test(frozenset([label]), containing)))
                continue
            estimates = self._estimates
            if containing:
                estimates = Estimates.of(design.keeping(design.positions.keys() - containing))
            rows.append((label, *estimates.test(estimates.design.positions[label])))
        return pd.DataFrame(rows, columns=["term", *Test._fields])

    def of_columns(self) -> dict[str, float]:
        """The p by which the page judges each input, with all its terms. NaN if it has none."""
        design = self._design
        kept = [term for term in design.moving_terms if term.label in design.positions]
        return {
            name: self._cautious_p({term.label for term in kept if name in term.columns})
            for name in dict.fromkeys(name for term in kept for name in term.columns)
        }

    def of_interactions(self) -> dict[tuple[str, ...], float]:
        """The same for each set of inputs that share a term."""
        design = self._design
        kept = [term for term in design.moving_terms if term.label in design.positions]
        shared = {frozenset(term.columns): term.columns for term in kept if len(term.columns) > 1}
        return {
            names: self._cautious_p({term.label for term in kept if both <= set(term.columns)})
            for both, names in shared.items()
        }

    def _cautious_p(self, labels: Collection[str]) -> float:
        """The larger of Wald's and the likelihood ratio's: in small samples either can be low."""
        design = self._design
        terms = np.concatenate([design.positions[label] for label in labels])
        wald = self._estimates.test(terms, self._cautious_covariance)
        # With few clusters, the corrected likelihood ratio cannot show even a strong effect.
        has_few_clusters = 0 < design.sample.sampling.n_clusters < FEW_CLUSTERS
        if np.isnan(wald.p) or has_few_clusters or not can_refit(design):
            return wald.p
        ratio = self._ratio_test(frozenset(labels), frozenset())
        return float(np.nanmax([wald.p, ratio.p, self._between_groups_p(ratio, terms)]))

    @cached_property
    def _cautious_covariance(self) -> Floats:
        return self._estimates.sampling.cautious_covariance(self._estimates.fit)

    def _between_groups_p(self, ratio: Test, terms: Collection[int]) -> float:
        """A term that varies only between random intercepts has as many cases as there are groups.

        This is the F test that the likelihood ratio would give if the intercepts were observed.
        """
        subjects, X = self._design.sample.subjects, self._design.X
        if subjects is None:
            return np.nan
        first = np.unique(subjects, return_index=True)[1]
        is_between = (X[first[subjects]] == X).all(axis=0)
        if not is_between[list(terms)].any():
            return np.nan
        left = len(first) - 1 - is_between.sum()
        statistic = np.expm1(ratio.chi_square / len(first)) * left / ratio.df
        return float(fdtrc(ratio.df, left, statistic)) if left > 0 else 1.0

    def _ratio_test(self, dropped: frozenset[str], absent: frozenset[str]) -> Test:
        with suppress(NotConvergedError):
            smaller, larger = self._peak_without(absent | dropped), self._peak_without(absent)
            return compare(smaller, larger).test()
        return Test()

    def _refit_without(self, labels: frozenset[str]) -> Peak:
        if not labels:
            return Peak.of(self._estimates)
        return refit(self._design.keeping(self._design.positions.keys() - labels), self._estimates)


def _containing(design: Design, label: str) -> frozenset[str]:
    """The labels of the interactions that have all of this term's factors, and more."""
    factors = {
        term.label: {part.function or part.column for part in term.parts} for term in design.terms
    }
    return frozenset(other for other in factors if factors[label] < factors[other])
