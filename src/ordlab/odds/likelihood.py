"""The likelihood of a cumulative link model, with its derivatives.

    P(grade <= k) = F(threshold_k - x'coefficients - z'coefficients_k)

`X` holds the terms that have one coefficient, and `Z` those that have one for each threshold. The
thresholds are themselves such coefficients, of a last column of -1 in `Z`. The parameters are those
of `X`, and then for each column of `Z` one for each threshold.

A row's grade is an interval of F, with an upper and a lower end.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.odds.links import FAR, LOGIT, Interval, Link
from ordlab.odds.newton import Derivatives


@dataclass(frozen=True)
class Likelihood:
    """Every rank from 0 to the highest occurs. Rows that are sorted by rank are quickest."""

    X: Floats
    Z: Floats
    ranks: Ints
    weights: Floats
    link: Link
    # Which rows have each end. The lowest and highest grade lack one, as do separated rows.
    has_upper: Array
    has_lower: Array

    @classmethod
    def of(
        cls, X: Floats, ranks: Ints, weights: Floats, link: Link = LOGIT, Z: Floats | None = None
    ) -> Self:
        Z = np.column_stack([*([] if Z is None else Z.T), np.full(len(X), -1.0)])
        X, Z = np.asfortranarray(X), np.asfortranarray(Z)
        return cls(X, Z, ranks, weights, link, ranks < ranks.max(), ranks > 0)

    @cached_property
    def n_thresholds(self) -> int:
        return int(self.ranks.max())

    @property
    def n_parameters(self) -> int:
        return int(self.X.shape[1] + self.Z.shape[1] * self.n_thresholds)

    def start(self) -> Floats:
        """The maximum where all coefficients are 0."""
        totals = np.bincount(self.ranks, self.weights)
        thresholds = self.link.quantile(np.cumsum(totals)[:-1] / totals.sum())
        return np.append(np.zeros(self.n_parameters - self.n_thresholds), thresholds)

    def ends(self, parameters: Floats, absent: float = FAR) -> tuple[Floats, Floats]:
        """The upper and the lower end of each row's interval."""
        upper = self.X @ -parameters[: self.X.shape[1]]
        lower = upper.copy()
        for at, below, above in self._thresholds:
            upper[below] -= self.Z[below] @ parameters[at]
            lower[above] -= self.Z[above] @ parameters[at]
        return np.where(self.has_upper, upper, absent), np.where(self.has_lower, lower, -absent)

    def derivatives(self, parameters: Floats) -> Derivatives | None:
        upper, lower = self.ends(parameters)
        if (upper <= lower).any():
            return None
        with np.errstate(all="ignore"):  # a step that goes too far is refused just below
            value, *parts = (self.weights * part for part in self.link.interval(upper, lower))
            found = Derivatives(value.sum(), self.chain(*parts[:2]), self.chain_twice(*parts[2:]))
        return found if np.isfinite(found.value + found.information.sum()) else None

    def chain(self, by_upper: Floats, by_lower: Floats) -> Floats:
        """From derivatives by the rows' ends to those by the parameters."""
        gradient = np.empty(self.n_parameters)
        gradient[: self.X.shape[1]] = (by_upper + by_lower) @ self.X
        for at, below, above in self._thresholds:
            gradient[at] = by_upper[below] @ self.Z[below] + by_lower[above] @ self.Z[above]
        return -gradient

    def chain_twice(self, upper: Floats, lower: Floats, cross: Floats) -> Floats:
        """From the curvatures at the rows' ends to the information."""
        X, Z, common = self.X, self.Z, slice(self.X.shape[1])
        matrix = np.zeros((self.n_parameters, self.n_parameters))
        with_upper, with_lower = Z.T * (upper + cross), Z.T * (lower + cross)
        matrix[common, common] = (X.T * (upper + lower + 2 * cross)) @ X
        of_upper, of_lower, of_both = Z.T * upper, Z.T * lower, Z.T * cross
        previous = None
        for at, below, above in self._thresholds:
            matrix[at, common] = with_upper[:, below] @ X[below] + with_lower[:, above] @ X[above]
            matrix[common, at] = matrix[at, common].T
            matrix[at, at] = of_upper[:, below] @ Z[below] + of_lower[:, above] @ Z[above]
            if previous:
                matrix[at, previous] = matrix[previous, at] = of_both[:, below] @ Z[below]
            previous = at
        return matrix

    @cached_property
    def steepest(self) -> Floats:
        upper, lower = (self.weights * has / 4 for has in (self.has_upper, self.has_lower))
        return self.chain_twice(upper, lower, np.zeros(len(upper)))

    def interval(self, parameters: Floats) -> Interval:
        return self.link.interval(*self.ends(parameters))

    def by_row(self, by_upper: Floats, by_lower: Floats) -> Floats:
        """As `chain`, before the sum over the rows."""
        parts = np.zeros((len(self.X), self.n_parameters), order="F")
        parts[:, : self.X.shape[1]] = self.X * -(by_upper + by_lower)[:, None]
        for at, below, above in self._thresholds:
            parts[below, at] = self.Z[below] * -by_upper[below, None]
            parts[above, at] = self.Z[above] * -by_lower[above, None]
        return parts

    def scores(self, parameters: Floats) -> Floats:
        """Each row's contribution to the gradient."""
        interval = self.interval(parameters)
        return self.by_row(self.weights * interval.by_upper, self.weights * interval.by_lower)

    @cached_property
    def _thresholds(self) -> list[tuple[slice, slice | Ints, slice | Ints]]:
        """For each threshold: its parameters, and the rows of the grades just below and above."""
        rows = [_rows_where(self.ranks == rank) for rank in range(self.n_thresholds + 1)]
        return [
            (slice(self.X.shape[1] + at, None, self.n_thresholds), rows[at], rows[at + 1])
            for at in range(self.n_thresholds)
        ]


def _rows_where(flags: Array) -> slice | Ints:
    """A slice if they are adjacent, which spares a copy."""
    rows = np.flatnonzero(flags)
    return slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] < len(rows) else rows
