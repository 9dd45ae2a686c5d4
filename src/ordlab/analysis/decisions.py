"""From probabilities to the grade that is best under the user's loss. Grades are ranks here."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from ordlab.core.arrays import Floats, Ints
from ordlab.core.probability import exceedance_of, grade_probabilities, median_rank
from ordlab.core.scorer import LOSS_SCORERS

# The rule for kappa divides by it. Below this there is little but noise to magnify.
LEAST_KAPPA = 0.1
KAPPA_ROUNDS = 6

# The metrics that take another's decision rule. No rule that grades each row on its own is optimal
# for the worst grade's error or for a rank correlation, and the RPS does not judge grades at all.
BORROWED_RULES = {
    "accuracy": "mze",
    "amae": "mmae",
    "max_mae": "mmae",
    "spearman": "mae",
    "kendall": "mae",
    "rps": "mae",
}


class Forecast(NamedTuple):
    ranks: Ints
    probabilities: Floats  # (rows, grades), the lowest grade first


class HeldOut(NamedTuple):
    """Training rows with the probabilities of models that had not seen them."""

    ranks: Ints
    probabilities: Floats
    weights: Floats | None
    groups: Ints | None = None

    @classmethod
    def of(
        cls,
        exceedance: Floats,
        ranks: Ints,
        weights: Floats | None = None,
        groups: Ints | None = None,
    ) -> Self:
        """From P(y > k) for all training rows, which is NaN for those that were never held out."""
        held = np.flatnonzero(~np.isnan(exceedance).any(axis=1))
        mass = None if weights is None else weights[held]
        units = None if groups is None else groups[held]
        return cls(ranks[held], grade_probabilities(exceedance[held]), mass, units)


@dataclass(frozen=True, eq=False)
class Loss:
    """What predictions are judged by: a key of `LOSS_SCORERS`, or "cost" with a cost matrix."""

    metric: str = "mae"
    costs: Floats | None = None  # [true grade, predicted grade]

    @property
    def higher_is_better(self) -> bool:
        return self.costs is None and LOSS_SCORERS[self.metric].sign > 0

    @property
    def decided_as(self) -> str:
        """The metric whose decision rule this loss takes."""
        return BORROWED_RULES.get(self.metric, self.metric)

    @property
    def scores_probabilities(self) -> bool:
        """Whether it judges the probabilities, in which case `score` and `by_row` do not apply."""
        return self.costs is None and LOSS_SCORERS[self.metric].needs_probabilities

    def score(self, truth: Ints, predicted: Ints, weights: Floats | None = None) -> float:
        if self.costs is not None:
            return float(np.average(self.costs[truth, predicted], weights=weights))
        scale = np.arange(max(truth.max(), predicted.max()) + 1)
        measure = LOSS_SCORERS[self.metric].metric
        return float(measure(truth, predicted, labels=scale, sample_weight=weights))

    def by_row(self, truth: Ints, predicted: Ints, weights: Floats | None = None) -> Floats:
        """The score plus each row's influence on it, so that a t-test of these tests the score.

        For an unweighted mean, such as the MAE, they are simply the rows' losses.
        """
        mass = np.ones(len(truth)) if weights is None else weights / weights.mean()
        score, distances = self.score(truth, predicted, weights), np.abs(truth - predicted)
        if self.costs is not None:
            influence = self.costs[truth, predicted] - score
        elif self.metric == "mmae":
            grade = np.unique(truth, return_inverse=True)[1]
            totals = np.bincount(grade, mass)
            errors = np.bincount(grade, mass * distances) / totals
            influence = (distances - errors[grade]) * len(truth) / (len(totals) * totals[grade])
        elif self.metric == "qwk":
            influence = _influence_on_kappa(truth, predicted, mass, score)
        elif self.metric in ("mae", "mze"):
            influence = (distances if self.metric == "mae" else distances > 0) - score
        else:
            influence = self._numerical_influence(truth, predicted, mass)
        return np.asarray(score + mass * influence)

    def _numerical_influence(self, truth: Ints, predicted: Ints, mass: Floats) -> Floats:
        """The slope of the score in the share of each row's cell of the confusion matrix."""
        cells, cell_of_row = np.unique(np.c_[truth, predicted], axis=0, return_inverse=True)
        shares, step = np.bincount(cell_of_row.ravel(), mass) / len(truth), 1e-7
        score_at = partial(self.score, cells[:, 0], cells[:, 1])
        nudged = np.array([score_at(shares + step * cell) for cell in np.eye(len(cells))])
        influence = ((nudged - score_at(shares)) / step)[cell_of_row.ravel()]
        return np.asarray(influence - np.average(influence, weights=mass))


@dataclass(frozen=True, eq=False)
class Rule:
    """The decision rule, which gives each row the grade with the least expected loss."""

    loss: Loss
    shares: Floats  # of each grade among the training rows
    kappa: float = 1.0

    @classmethod
    def learn(cls, loss: Loss, ranks: Ints, n_grades: int, weights: Floats | None = None) -> Self:
        totals = np.bincount(ranks, weights, n_grades)
        return cls(loss, totals / totals.sum())

    @property
    def needs_held_out(self) -> bool:
        return self.loss.metric == "qwk"

    def tuned(self, held_out: HeldOut) -> Self:
        """The rule for kappa depends on the kappa that it reaches, so the two are iterated.

        Kappa is one minus a ratio of two means, and this is Dinkelbach's method for a ratio.
        """
        if not self.needs_held_out or not len(held_out.ranks):
            return self
        rule = self
        for _ in range(KAPPA_ROUNDS):
            predicted = rule.decide(held_out.probabilities)
            reached = self.loss.score(held_out.ranks, predicted, held_out.weights)
            rule = replace(rule, kappa=float(np.fmax(reached, LEAST_KAPPA)))
        return rule

    def decide(self, probabilities: Floats) -> Ints:
        # Sums are rounded, so that a tie goes to the lower grade whatever the order of adding.
        match self.loss.decided_as:
            case "mae":
                return median_rank(exceedance_of(probabilities).round(12))
            case "qwk":
                return self._stretched_mean(probabilities)
        costs = self._costs()
        return np.asarray((probabilities @ (costs / costs.max())).round(12).argmin(axis=1))

    def constant(self) -> int:
        """The best single grade to give every row."""
        return int(self.decide(self.shares[None])[0])

    def forecast(self, estimator: Any, X: Floats) -> Forecast:
        """The grades and probabilities of an ordlab estimator, in one pass where that will do.

        Every method aims at the mean absolute error already, and so keeps its own rule for that.
        """
        exceedance = estimator.predict_exceedance(X)
        probabilities = grade_probabilities(exceedance)
        if self.loss.decided_as != "mae":
            return Forecast(self.decide(probabilities), probabilities)
        ranks = median_rank(exceedance) if estimator.predicts_median else estimator.predict_ranks(X)
        return Forecast(ranks, probabilities)

    def _costs(self) -> Floats:
        if self.loss.costs is not None:
            return self.loss.costs
        distances = grade_distances(len(self.shares))
        if self.loss.decided_as == "mze":
            return np.asarray(distances > 0, dtype=float)
        # In the MMAE a row counts as much as its grade is rare. An absent grade does not count.
        return np.asarray(distances / np.where(self.shares > 0, self.shares, np.inf)[:, None])

    def _stretched_mean(self, probabilities: Floats) -> Ints:
        """Kappa rewards spread, so the expected grade is moved away from the mean grade."""
        scale, seen = np.arange(len(self.shares)), np.flatnonzero(self.shares)
        mean = self.shares @ scale
        stretched = mean + (probabilities @ scale - mean) / self.kappa
        return np.asarray(np.rint(stretched).clip(seen[0], seen[-1]), dtype=np.int64)


def grade_distances(n_grades: int) -> Ints:
    return np.abs(np.subtract.outer(np.arange(n_grades), np.arange(n_grades)))


def _influence_on_kappa(truth: Ints, predicted: Ints, mass: Floats, kappa: float) -> Floats:
    """Kappa is one minus the mean squared distance over that of rows paired by chance."""
    if np.isnan(kappa):
        return np.full(len(truth), np.nan)

    def to_others(own: Ints, others: Ints) -> Floats:
        mean = np.average(others, weights=mass)
        return np.asarray((own - mean) ** 2 + np.average((others - mean) ** 2, weights=mass))

    paired = to_others(truth, predicted) + to_others(predicted, truth)
    by_chance = np.average(paired, weights=mass) / 2
    return np.asarray(((1 - kappa) * (paired - by_chance) - (truth - predicted) ** 2) / by_chance)
