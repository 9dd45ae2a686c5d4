"""How rows were sampled, and what follows for standard errors and tests."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse, stats

from ordlab.core.arrays import Floats, Ints
from ordlab.odds.likelihood import Fit

CONFIDENCE = 0.95


class Test(NamedTuple):
    """A Wald test. All is NaN where there can be none."""

    chi_square: float = np.nan
    df: float = np.nan
    p: float = np.nan


@dataclass(frozen=True)
class Sampling:
    """`clusters` numbers the units that were drawn independently, as 0, 1, 2 and so on.

    With None, a row of weight w is w independent cases, and errors come from the model. Otherwise
    they come from how much the clusters disagree (the sandwich), with Stata's factor G / (G - 1).
    """

    weights: Floats
    clusters: Ints | None = None

    @property
    def n_clusters(self) -> int:
        return 0 if self.clusters is None else int(self.clusters.max()) + 1

    @property
    def distribution(self) -> stats.rv_continuous:
        """That of an estimate over its standard error."""
        return stats.norm() if self.clusters is None else stats.t(self.n_clusters - 1)

    def margin_of_error(self, errors: Floats) -> Floats:
        return np.asarray(errors * self.distribution.isf((1 - CONFIDENCE) / 2))

    def covariance(self, fit: Fit) -> Floats:
        return fit.inverse_information if self.clusters is None else self.sandwich(fit.influences)

    def sandwich(self, influences: Floats) -> Floats:
        rows = np.arange(len(influences))
        totals = sparse.csr_array((np.ones(len(rows)), (self.clusters, rows))) @ influences
        return np.asarray(totals.T @ totals * self.n_clusters / (self.n_clusters - 1))

    def effective_clusters(self, fit: Fit, parameter: int) -> float:
        """How many equal clusters would hold the information on a parameter as evenly as these do.

        A treatment that one clinic of fifty gives rests on about one cluster, and the sandwich then
        finds no disagreement to measure.
        """
        if self.clusters is None:
            return np.inf
        shares = np.bincount(self.clusters, fit.information_by_row(parameter))
        return float(shares.sum() ** 2 / (shares**2).sum())

    def wald(self, values: Floats, covariance: Floats) -> Test:
        """Test that all `values` are 0. With clusters, by an F test that allows for few."""
        df, errors = len(values), np.sqrt(np.diag(covariance).clip(0))
        if not df or not (errors > 0).all():
            return Test()
        correlation = covariance / np.outer(errors, errors)
        if np.linalg.eigvalsh(correlation)[0] < 1e-10:  # as with fewer clusters than values
            return Test()
        chi_square = float(values / errors @ np.linalg.solve(correlation, values / errors))
        if self.clusters is None:
            return Test(chi_square, df, stats.chi2.sf(chi_square, df))
        left = self.n_clusters - df
        ratio = chi_square / df * left / (self.n_clusters - 1)
        return Test(chi_square, df, stats.f.sf(ratio, df, left))
