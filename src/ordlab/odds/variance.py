"""How rows were sampled, and what follows for standard errors and tests."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from ordlab.core.arrays import Floats, Ints
from ordlab.odds.fitting import Fit

CONFIDENCE = 0.95
LEVEL = 1 - CONFIDENCE
FEW_CLUSTERS = 30
MOST_WORK = 2e9  # clusters times cubed parameters: up to 2,000 clusters


class Test(NamedTuple):
    """A Wald or likelihood-ratio test. All is NaN where there can be none."""

    chi_square: float = np.nan
    df: float = np.nan
    p: float = np.nan


def chi_square_test(chi_square: float, df: float) -> Test:
    chi_square = max(chi_square, 0.0)
    return Test(chi_square, df, float(special.chdtrc(df, chi_square))) if df else Test()


@dataclass(frozen=True)
class Sampling:
    """`clusters` numbers the units that were drawn independently, as 0, 1, 2 and so on.

    With None, a row of weight w is w independent cases, and errors come from the model. Otherwise
    they come from how much the clusters disagree (the sandwich), with Stata's factor G / (G - 1).

    `strata` has the stratum of each cluster. Clusters then disagree only within a stratum, and one
    that lost all its rows to missing values still counts there, as in R's `survey`.
    """

    weights: Floats
    clusters: Ints | None = None
    strata: Ints | None = None

    @cached_property
    def n_clusters(self) -> int:
        return 0 if self.clusters is None else int(np.count_nonzero(np.bincount(self.clusters)))

    @cached_property
    def n_strata(self) -> int:
        return 1 if self.strata is None else len(np.unique(self.strata[self.clusters]))

    @property
    def df(self) -> int:
        """The degrees of freedom of the sandwich."""
        return self.n_clusters - self.n_strata

    def p(self, ratios: Floats) -> Floats:
        """Two-sided, of estimates over their standard errors."""
        low = -np.abs(ratios)
        tail = special.ndtr(low) if self.clusters is None else special.stdtr(self.df, low)
        return np.asarray(2 * tail)

    def margin_of_error(self, errors: Floats) -> Floats:
        share = 1 - LEVEL / 2
        factor = special.ndtri(share) if self.clusters is None else special.stdtrit(self.df, share)
        return np.asarray(errors * factor)

    def covariance(self, fit: Fit) -> Floats:
        return fit.inverse_information if self.clusters is None else self.sandwich(fit.influences)

    def cautious_covariance(self, fit: Fit) -> Floats:
        """The usual one is too small with few cases or clusters for each parameter.

        Cases lose a degree of freedom to each. Clusters get Mancl and DeRouen's (2001) correction.
        """
        n_cases, n_parameters = self.weights.sum(), len(fit.parameters)
        if self.clusters is None:
            return np.asarray(self.covariance(fit) * n_cases / max(n_cases - n_parameters, 1))
        if self.n_clusters * max(n_parameters, 100) ** 3 > MOST_WORK:
            return self.covariance(fit)
        inflated = self.sandwich(fit.influences_of_leaving_out(self.clusters))
        return inflated * (1 - 1 / self.n_clusters)

    def sandwich(self, influences: Floats) -> Floats:
        totals = self._sum_by_cluster @ influences
        if self.strata is None:
            return np.asarray(totals.T @ totals * self.n_clusters / self.df)
        sizes = np.bincount(self.strata)
        means = _summing(self.strata, len(sizes)) @ totals / sizes[:, None]
        deviations = (totals - means[self.strata]) * np.sqrt(sizes / (sizes - 1))[self.strata, None]
        return np.asarray(deviations.T @ deviations)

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
            return chi_square_test(chi_square, df)
        left = self.df + 1 - df
        return Test(chi_square, df, special.fdtrc(df, left, chi_square / df * left / self.df))

    def design_effects(self, kept: Floats, every: Floats) -> Floats:
        """By what factors weights and clusters raise the variance of the scores that are tested.

        Both are the rows' scores at the smaller model: of its own parameters, and of the larger
        model's. The clusters' scores are compared with the rows' own, and not with the information,
        which keeps the factors from collapsing where a cell of the table is empty.
        """
        roots = np.sqrt(self.weights)[:, None]
        kept, every = _orthonormal(kept / roots), _orthonormal(every / roots)
        added = _orthonormal(every - kept @ (kept.T @ every), least=0.5)
        return np.linalg.eigvalsh(self.sandwich(added * roots))

    def likelihood_ratio(self, chi_square: float, df: int, effects: Floats | None) -> Test:
        """With design effects, Rao and Scott's (1984) second-order correction, and an F test."""
        if effects is None:
            return chi_square_test(chi_square, df)
        if not effects.sum() > 0:
            return Test()
        chi_square = max(chi_square, 0.0) / effects.mean()
        evenness = effects.mean() ** 2 / (effects**2).mean()
        return Test(chi_square, df, float(special.fdtrc(df * evenness, self.df, chi_square / df)))

    @cached_property
    def _sum_by_cluster(self) -> sparse.csr_array:
        assert self.clusters is not None
        return _summing(self.clusters, self.n_clusters if self.strata is None else len(self.strata))


def _summing(codes: Ints, n_codes: int) -> sparse.csr_array:
    rows = np.arange(len(codes))
    return sparse.csr_array((np.ones(len(rows)), (codes, rows)), shape=(n_codes, len(rows)))


def _orthonormal(matrix: Floats, least: float | None = None) -> Floats:
    """A basis of the columns' span. Without `least`, a column's length does not matter."""
    if least is None:
        matrix = matrix / np.maximum(np.linalg.norm(matrix, axis=0), 1e-100)
    values, vectors = np.linalg.eigh(matrix.T @ matrix)
    kept = values > (least or 1e-11)
    return np.asarray(matrix @ (vectors[:, kept] / np.sqrt(values[kept])))
