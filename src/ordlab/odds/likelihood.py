"""Maximum likelihood for logit P(grade > k) = x'coefficients - threshold_k.

The likelihood is a product over margins and widths (see `core/cumulative_link.py`). So the model is
a logistic regression with one case for each margin, and a term that keeps the thresholds apart.
Where the data let some margins grow without bound (separation), no maximum exists. Leaving those
margins out gives exactly the limit that the other parameters tend to.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import expit, logit

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.cumulative_link import (
    margin_gradient,
    margin_log_likelihood,
    width_gradient,
    width_log_likelihood,
)
from ordlab.errors import InputError
from ordlab.odds.identification import independent_columns, null_space, unbounded_margins

MOST_ITERATIONS = 300
DAMPINGS = (0.0, *10.0 ** np.arange(-15, 10))
LEAST_GAIN = 1e-12  # in log-likelihood, with weights that average 1
ROUNDING = 1e-13
LEAST_OVERLAP = 1e-5  # with the null space, for a parameter to count as undetermined


@dataclass(frozen=True)
class Margins:
    """`matrix @ parameters` gives the margins. The parameters are coefficients, then thresholds."""

    matrix: Floats
    rows: Ints  # the row of the table that each margin belongs to
    widths: Floats  # `widths @ parameters` gives the width of each grade with two thresholds
    width_of_row: Ints  # an index into `widths` for a row with two margins, else -1
    weights: Floats  # of the table's rows

    @classmethod
    def of(cls, X: Floats, ranks: Ints, weights: Floats) -> Self:
        top = ranks.max()
        eye = np.eye(top)
        lower, upper = np.flatnonzero(ranks > 0), np.flatnonzero(ranks < top)
        matrix = np.block([[X[lower], -eye[ranks[lower] - 1]], [-X[upper], eye[ranks[upper]]]])
        widths = np.hstack([np.zeros((top - 1, X.shape[1])), np.diff(eye, axis=0)])
        width_of_row = np.where(ranks < top, ranks - 1, -1)
        return cls(matrix, np.r_[lower, upper], widths, width_of_row, weights)

    def select(self, margins: Array, parameters: Array) -> Self:
        rows = self.rows[margins]
        has_both = np.bincount(rows, minlength=len(self.weights)) == 2
        matrix, widths = (self.matrix[np.ix_(margins, parameters)], self.widths[:, parameters])
        used, width_of_row = np.unique(self.width_of_row[has_both], return_inverse=True)
        positions = np.full(len(self.weights), -1)
        positions[has_both] = width_of_row
        return type(self)(matrix, rows, widths[used], positions, self.weights)

    @cached_property
    def width_weights(self) -> Floats:
        totals = np.bincount(self.width_of_row + 1, self.weights, len(self.widths) + 1)
        return totals[1:].astype(float)

    def log_likelihood(self, parameters: Floats) -> float:
        values = self.widths @ parameters
        if (values <= 0).any():
            return -np.inf
        by_margins = self.weights[self.rows] @ margin_log_likelihood(self.matrix @ parameters)
        return float(by_margins + self.width_weights @ width_log_likelihood(values))

    def gradient(self, parameters: Floats) -> Floats:
        margin_slopes, width_slopes = self._slopes(parameters)
        by_margins = (self.weights[self.rows] * margin_slopes) @ self.matrix
        return np.asarray(by_margins + (self.width_weights * width_slopes) @ self.widths)

    def scores(self, parameters: Floats) -> Floats:
        """Each row's contribution to the gradient."""
        margin_slopes, width_slopes = self._slopes(parameters)
        by_width = np.vstack([width_slopes[:, None] * self.widths, np.zeros(len(parameters))])
        scores = by_width[self.width_of_row]
        np.add.at(scores, self.rows, margin_slopes[:, None] * self.matrix)
        return np.asarray(scores * self.weights[:, None])

    def information(self, parameters: Floats) -> Floats:
        """The observed information: the negative Hessian of the log-likelihood."""
        by_margin, by_width = self._curvatures(parameters)
        of_margins = (self.matrix.T * (self.weights[self.rows] * by_margin)) @ self.matrix
        of_widths = (self.widths.T * (self.width_weights * by_width)) @ self.widths
        return np.asarray(of_margins + of_widths)

    def information_by_row(self, parameters: Floats, direction: Floats) -> Floats:
        """Each row's part of direction' information direction."""
        by_margin, by_width = self._curvatures(parameters)
        parts = by_margin * (self.matrix @ direction) ** 2
        of_widths = np.r_[by_width * (self.widths @ direction) ** 2, 0][self.width_of_row]
        of_margins = np.bincount(self.rows, parts, len(of_widths))
        return np.asarray(self.weights * (of_margins + of_widths))

    def _slopes(self, parameters: Floats) -> tuple[Floats, Floats]:
        return margin_gradient(self.matrix @ parameters), width_gradient(self.widths @ parameters)

    def _curvatures(self, parameters: Floats) -> tuple[Floats, Floats]:
        margin_slopes, width_slopes = self._slopes(parameters)
        return margin_slopes * expit(self.matrix @ parameters), width_slopes * (1 + width_slopes)


@dataclass(frozen=True)
class Fit:
    """The maximum, or under separation the limit, of the likelihood.

    `margins` has the bounded margins and the `free` parameters only. The other parameters are held
    at 0, which is arbitrary: only values for which `determines` is true are identified.
    """

    margins: Margins
    parameters: Floats
    free: Array
    undetermined: Floats  # columns that span the directions in which the likelihood is flat
    separated_rows: Array

    @cached_property
    def log_likelihood(self) -> float:
        return self.margins.log_likelihood(self.parameters[self.free])

    @cached_property
    def inverse_information(self) -> Floats:
        inverse = np.zeros((len(self.free), len(self.free)))
        information = self.margins.information(self.parameters[self.free])
        inverse[np.ix_(self.free, self.free)] = _inverse(information)
        return inverse

    @cached_property
    def influences(self) -> Floats:
        """How far each row moves each parameter, to first order."""
        scores = self.margins.scores(self.parameters[self.free])
        return np.asarray(scores @ self.inverse_information[self.free])

    def information_by_row(self, parameter: int) -> Floats:
        direction = self.inverse_information[self.free, parameter]
        return self.margins.information_by_row(self.parameters[self.free], direction)

    def determines(self, combinations: Floats) -> Array:
        """Whether the data identify each entry of `combinations @ parameters`."""
        overlap = np.linalg.norm(combinations @ self.undetermined, axis=1)
        return np.asarray(overlap < LEAST_OVERLAP)

    @cached_property
    def determined(self) -> Array:
        return self.determines(np.eye(len(self.free)))


def fit(X: Floats, ranks: Ints, weights: Floats) -> Fit:
    """`X` has no collinear columns, and every rank from 0 to the highest occurs."""
    margins = Margins.of(X, ranks, weights)
    shares_below = np.cumsum(np.bincount(ranks, weights))[:-1] / weights.sum()
    parameters = _maximise(margins, np.r_[np.zeros(X.shape[1]), logit(shares_below)])
    unbounded = unbounded_margins(margins.matrix, parameters)
    separated_rows = np.isin(np.arange(len(X)), margins.rows[unbounded])
    if not unbounded.any():
        everything = np.ones(len(parameters), dtype=bool)
        return Fit(margins, parameters, everything, np.zeros((len(parameters), 0)), separated_rows)

    bounded = margins.matrix[~unbounded]
    free, flat = independent_columns(bounded), null_space(bounded)
    # Slide back along the flat directions, which changes none of the bounded margins.
    parameters -= flat @ np.linalg.lstsq(flat[~free], parameters[~free])[0]
    margins = margins.select(~unbounded, free)
    parameters[free], parameters[~free] = _maximise(margins, parameters[free]), 0
    return Fit(margins, parameters, free, flat, separated_rows)


def _maximise(margins: Margins, parameters: Floats) -> Floats:
    """Newton's method, with Levenberg's damping where a full step lowers the likelihood.

    A row far on the wrong side of a threshold has a large gradient and no curvature, so Newton's
    direction is useless at any length. Damping adds the curvature that rows have on a threshold.
    """
    steepest = (margins.matrix.T * margins.weights[margins.rows]) @ margins.matrix / 4
    value, least_gain = margins.log_likelihood(parameters), LEAST_GAIN * margins.weights.mean()
    for _ in range(MOST_ITERATIONS):
        gradient, information = margins.gradient(parameters), margins.information(parameters)
        step, cautious = (_inverse(information + share * steepest) @ gradient for share in (0, 1))
        if max(gradient @ step, gradient @ cautious) <= least_gain:
            return np.asarray(parameters + step)
        for damping in DAMPINGS:
            step = _inverse(information + damping * steepest) @ gradient
            if damping < 1 and gradient @ step < gradient @ cautious:
                continue  # a direction without curvature was lost to rounding
            reached = margins.log_likelihood(parameters + step)
            if reached - value >= gradient @ step / 10 - ROUNDING * abs(value):
                parameters, value = parameters + step, reached
                break
    raise InputError(
        "The proportional odds model does not converge on this table. Look for extreme values or "
        "weights, and for columns that nearly repeat each other."
    )


def _inverse(information: Floats) -> Floats:
    """Scaled to a unit diagonal first, so that no parameter is lost for being on another scale."""
    roots = np.sqrt(np.diag(information))
    scale = np.outer(*[np.where(roots > 0, roots, 1.0)] * 2)
    return np.asarray(np.linalg.pinv(information / scale, rcond=1e-14, hermitian=True) / scale)
