"""The rank-normal transform, for skewed columns whose outliers would dominate all distances."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtri

from ordlab.core.arrays import Floats
from ordlab.core.jit import compiled

MOST_KNOTS = 256


@dataclass
class Warp:
    """A blend of standardisation and the rank-normal transform. Model files store this name."""

    centre: Floats
    scale: Floats
    knots: list[Floats]
    normal_scores: list[Floats]

    @classmethod
    def learn(cls, X: Floats, weights: Floats | None = None) -> Self:
        if weights is not None:
            X, weights = X[weights > 0], weights[weights > 0]
        knots, normal_scores = [], []
        mass = np.ones(len(X)) if weights is None else weights
        for column in X.T:
            order = column.argsort()
            values, shares = _knots(column[order], mass[order])
            knots.append(values)
            normal_scores.append(ndtri(shares))
        centre = np.average(X, axis=0, weights=weights)
        deviation = np.sqrt(np.average((X - centre) ** 2, axis=0, weights=weights))
        return cls(centre, np.where(np.ptp(X, axis=0), deviation, 1), knots, normal_scores)

    def __call__(self, X: Floats, strength: float) -> Floats:
        """Standard scores at a `strength` of 0, normal scores at 1."""
        transformed = (X - self.centre) * ((1 - strength) / self.scale)
        if strength == 0:
            return transformed
        for column, (knots, scores) in enumerate(zip(self.knots, self.normal_scores, strict=True)):
            transformed[:, column] += strength * np.interp(X[:, column], knots, scores)
        return transformed

    def undo(self, transformed: Floats, strength: float) -> Floats:
        """The inverse transform. `strength` must be below 1."""
        X = np.empty_like(transformed)
        for column, (knots, scores) in enumerate(zip(self.knots, self.normal_scores, strict=True)):
            slope = (1 - strength) / self.scale[column]
            images = (knots - self.centre[column]) * slope + strength * scores
            values = transformed[:, column]
            beyond = values - np.clip(values, images[0], images[-1])
            X[:, column] = np.interp(values, images, knots) + beyond / slope
        return X


@compiled()
def _knots(rising: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Evenly spaced distinct values, and the share of the weight up to the middle of each."""
    values, middles = np.empty(len(rising)), np.empty(len(rising))
    count, below, total = 0, 0.0, 0.0
    for row in range(len(rising)):
        total += weights[row]
        if row == len(rising) - 1 or rising[row + 1] > rising[row]:
            values[count], middles[count] = rising[row], (below + total) / 2
            count, below = count + 1, total
    n_knots = min(count, MOST_KNOTS)
    knots, shares = np.empty(n_knots), np.empty(n_knots)
    for knot in range(n_knots):
        place = round(knot * ((count - 1) / max(n_knots - 1, 1)))
        knots[knot], shares[knot] = values[place], middles[place] / total
    return knots, shares
