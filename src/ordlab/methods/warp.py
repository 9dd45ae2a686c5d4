"""Evening out skewed columns, in which a few large values would decide all distances."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtri

from ordlab.core.arrays import Floats

MOST_KNOTS = 256


@dataclass
class Warp:
    """Blends standard scores with normal scores, the normal quantiles of the values' ranks."""

    centre: Floats
    scale: Floats
    knots: list[Floats]
    normal_scores: list[Floats]

    @classmethod
    def learn(cls, X: Floats, weights: Floats | None = None) -> Self:
        if weights is not None:
            X, weights = X[weights > 0], weights[weights > 0]
        knots, normal_scores = [], []
        for column in X.T:
            values, counts = np.unique(column, return_counts=True)
            if weights is not None:
                counts = np.bincount(values.searchsorted(column), weights)
            kept = np.linspace(0, len(values) - 1, min(len(values), MOST_KNOTS)).round().astype(int)
            knots.append(values[kept])
            normal_scores.append(ndtri((np.cumsum(counts) - counts / 2) / counts.sum())[kept])
        centre = np.average(X, axis=0, weights=weights)
        deviation = np.sqrt(np.average((X - centre) ** 2, axis=0, weights=weights))
        return cls(centre, np.where(np.ptp(X, axis=0), deviation, 1), knots, normal_scores)

    def __call__(self, X: Floats, strength: float) -> Floats:
        """Standard scores at a `strength` of 0, normal scores at 1."""
        warped = (X - self.centre) * ((1 - strength) / self.scale)
        for column, (knots, scores) in enumerate(zip(self.knots, self.normal_scores, strict=True)):
            warped[:, column] += strength * np.interp(X[:, column], knots, scores)
        return warped

    def undo(self, warped: Floats, strength: float) -> Floats:
        """The rows that give these warped ones. `strength` must be below 1."""
        X = np.empty_like(warped)
        for column, (knots, scores) in enumerate(zip(self.knots, self.normal_scores, strict=True)):
            slope = (1 - strength) / self.scale[column]
            images = (knots - self.centre[column]) * slope + strength * scores
            values = warped[:, column]
            beyond = values - np.clip(values, images[0], images[-1])
            X[:, column] = np.interp(values, images, knots) + beyond / slope
        return X
