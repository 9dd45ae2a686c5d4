"""Is a column's odds ratio the same at every step of the scale? Brant's test.

Each step "above this grade or not" gets a logistic regression of its own, and a Wald test asks
whether a column's coefficients agree between them.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, pairwise
from typing import Self

import numpy as np
from scipy.special import expit

from ordlab.analysis.odds import likelihood
from ordlab.analysis.odds.likelihood import Fit
from ordlab.analysis.odds.variance import Sampling, Test
from ordlab.core.arrays import Array, Floats, Ints

MOST_STEPS = 10
FEWEST_CASES = 5  # on each side of a step
MOST_COMPARED = 400  # coefficients in one test

# The sandwich of a coefficient that rests on fewer clusters is too small to test with.
FEWEST_EFFECTIVE_CLUSTERS = 5


@dataclass(frozen=True)
class Steps:
    """`above[s]` is the rank that step s asks about, and `fits[s]` its regression."""

    X: Floats
    sampling: Sampling
    above: list[int]
    fits: list[Fit]

    @classmethod
    def fit(cls, X: Floats, ranks: Ints, cases: Floats, sampling: Sampling) -> Self:
        below = np.cumsum(np.bincount(ranks, cases))[:-1]
        above = np.flatnonzero(np.minimum(below, cases.sum() - below) >= FEWEST_CASES)
        if len(above) > MOST_STEPS:
            above = above[np.linspace(0, len(above) - 1, MOST_STEPS).round().astype(int)]
        if len(above) < 2:  # there is nothing to compare
            above = above[:0]
        fits = [likelihood.fit(X, (ranks > rank).astype(int), sampling.weights) for rank in above]
        return cls(X, sampling, above.tolist(), fits)

    @cached_property
    def usable(self) -> Array:
        """For each step and term, whether it has a coefficient and a standard error."""
        usable = np.zeros((len(self.fits), self.X.shape[1]), dtype=bool)
        for step, fit in enumerate(self.fits):
            for term in np.flatnonzero(fit.determined[:-1]):
                clusters = self.sampling.effective_clusters(fit, term)
                usable[step, term] = clusters >= FEWEST_EFFECTIVE_CLUSTERS
        return usable

    def test(self, terms: Ints) -> Test:
        """Each term is compared between the steps at which it is usable."""
        size = len(self.fits) * len(terms)
        places = np.arange(size).reshape(len(self.fits), len(terms))
        pairs = [
            pair
            for at, term in enumerate(terms)
            for pair in pairwise(places[self.usable[:, term], at])
        ]
        if not pairs or size > MOST_COMPARED:
            return Test()
        first, second = np.transpose(pairs)
        contrasts = np.eye(size)[second] - np.eye(size)[first]
        values = np.concatenate([fit.parameters[terms] for fit in self.fits])
        covariance = contrasts @ self._covariance(terms) @ contrasts.T
        return self.sampling.wald(contrasts @ values, covariance)

    @cached_property
    def _chances(self) -> list[Floats]:
        """For each step, each row's probability of lying above it."""
        chances = []
        for fit in self.fits:
            chance = expit(self.X @ fit.parameters[:-1] - fit.parameters[-1])
            chances.append(np.where(fit.separated_rows, 0.0, chance))  # certain: no variance
        return chances

    def _covariance(self, terms: Ints) -> Floats:
        """Of the terms' coefficients at all steps, step by step."""
        if self.sampling.clusters is not None:
            influences = np.hstack([fit.influences[:, terms] for fit in self.fits])
            return self.sampling.sandwich(influences)
        inverses = [fit.inverse_information[:, terms] for fit in self.fits]
        leverages = [self.X @ inverse[:-1] - inverse[-1] for inverse in inverses]
        blocks = np.zeros((len(self.fits), len(terms)) * 2)
        for low, high in combinations_with_replacement(range(len(self.fits)), 2):
            # Brant has the higher step's chance where this has the smaller one. They differ only
            # where two regressions cross, and there his can give a negative chi-square.
            first, second = self._chances[low], self._chances[high]
            shared = self.sampling.weights * (np.minimum(first, second) - first * second)
            blocks[low, :, high] = (leverages[low].T * shared) @ leverages[high]
            blocks[high, :, low] = blocks[low, :, high].T
        return blocks.reshape(len(self.fits) * len(terms), -1)
