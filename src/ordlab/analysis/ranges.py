"""Prediction intervals over the grades, by conformal prediction.

An interval grows outwards from the predicted grade while each further grade adds enough
probability. One cutoff for all rows gives the least mean width for a coverage. The cutoff is
calibrated on held-out rows, so the coverage does not rely on the probabilities being right.
"""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ordlab.analysis.decisions import Forecast, HeldOut, Rule
from ordlab.analysis.precision import effective_size
from ordlab.analysis.training import Rows
from ordlab.core.arrays import Floats, Ints

# A score that recurs, as it does in a table of few columns, must not lose a tie to rounding.
TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class Ranges:
    """Calibrates prediction intervals: the held-out rows' conformity scores, in rising order."""

    scores: Floats
    shares: Floats  # of the rows, or of their weight, up to and including each score
    n_rows: float  # the effective sample size, in which a group counts as one row

    @classmethod
    def learn(cls, held_out: HeldOut, predicted: Ints) -> Self:
        ranks, probabilities, weights, groups = held_out
        if not len(ranks):
            return cls(np.empty(0), np.empty(0), 0.0)
        weights = np.ones(len(ranks)) if weights is None else weights
        scores = conformity_scores(Forecast(predicted, probabilities))[np.arange(len(ranks)), ranks]
        distinct, positions = np.unique(scores, return_inverse=True)
        shares = np.bincount(positions, weights).cumsum() / weights.sum()
        return cls(distinct, shares, effective_size(len(ranks), weights, groups))

    def can_promise(self, coverage: float) -> bool:
        """If not, there were too few held-out rows, and every interval is the whole scale."""
        return self.n_rows + TOLERANCE >= rows_needed(coverage)

    def bounds(self, forecast: Forecast, coverage: float) -> tuple[Ints, Ints]:
        """The lowest and the highest rank of each row's prediction interval."""
        inside = conformity_scores(forecast) >= self._cutoff(coverage) - TOLERANCE
        highest = inside.shape[1] - 1 - inside[:, ::-1].argmax(axis=1)
        return inside.argmax(axis=1), highest

    def as_wide_as(self, other: Self) -> Self:
        """A calibration that gives, at every coverage, the wider of the two's intervals."""
        scores = np.union1d(self.scores, other.scores)
        shares = [
            np.r_[0, ranges.shares][np.searchsorted(ranges.scores, scores, side="right")]
            for ranges in (self, other)
        ]
        return replace(self, scores=scores, shares=np.maximum(*shares))

    def _cutoff(self, coverage: float) -> float:
        if not self.can_promise(coverage):
            return 0.0
        # The new row counts among the rows, and may have the lowest score of all.
        may_miss = 1 - coverage * (self.n_rows + 1) / self.n_rows
        first_kept = np.searchsorted(self.shares[:-1], may_miss + TOLERANCE, side="right")
        return float(self.scores[first_kept])


def learn_ranges(estimator: Any, rule: Rule, held_out: HeldOut, rows: Rows) -> Ranges:
    """Calibrate the prediction intervals of an estimator that was fitted to `rows`.

    Where rows mostly repeat, a grade is in or out for a whole kind of row at once, and the folds'
    noise could leave it out. The intervals must then cover the training rows themselves too.
    """
    ranges = Ranges.learn(held_out, rule.decide(held_out.probabilities))
    distinct, kinds = np.unique(rows.X, axis=0, return_inverse=True)
    if 2 * len(distinct) > len(rows.X):
        return ranges
    predicted, probabilities = rule.forecast(estimator, distinct)
    seen = HeldOut(rows.ranks, probabilities[kinds.ravel()], rows.weights)
    return ranges.as_wide_as(Ranges.learn(seen, predicted[kinds.ravel()]))


def rows_needed(coverage: float) -> int:
    return max(math.ceil(coverage / (1 - coverage) - TOLERANCE), 1)


def conformity_scores(forecast: Forecast) -> Floats:
    """For each row and grade, the highest cutoff at which the interval still includes the grade.

    The score is 1 at the predicted grade and falls to either side, so any cutoff gives adjacent
    grades. It is the grade's probability, unless an unlikely grade lies before a likelier one:
    then both get their mean, since an interval cannot have the second without the first.
    """
    ranks, probabilities = forecast
    top = probabilities.shape[1] - 1
    above = _upwards(ranks, probabilities)
    below = _upwards(top - ranks, probabilities[:, ::-1])[:, ::-1]
    return np.minimum(above, below)


def _upwards(start: Ints, probabilities: Floats) -> Floats:
    """The decreasing isotonic fit to the probabilities above `start`, and 1 up to there."""
    n_grades = probabilities.shape[1]
    fit = np.ones(probabilities.shape)
    # The fit at a grade is the least, over first grades, of the best mean of a run through it.
    for first in range(1, n_grades):
        rows = start < first
        means = probabilities[rows, first:].cumsum(axis=1) / np.arange(1, n_grades - first + 1)
        best = np.maximum.accumulate(means[:, ::-1], axis=1)[:, ::-1]
        fit[rows, first:] = np.minimum(fit[rows, first:], best)
    return fit
