"""Is a column's odds ratio the same at every threshold? Brant's test.

Each threshold gets a logistic regression of "above this grade or not", and a Wald test asks
whether a column's coefficients agree between them.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, pairwise
from typing import Self

import numpy as np
from scipy.special import expit

from ordlab.core.arrays import Floats, Ints
from ordlab.odds import fitting
from ordlab.odds.design import Design
from ordlab.odds.estimates import Estimates
from ordlab.odds.fitting import Fit
from ordlab.odds.likelihood import Likelihood
from ordlab.odds.variance import Test

MOST_THRESHOLDS = 10
MOST_COMPARED = 400  # coefficients in one test

# With fewer the test rejects far too often.
FEWEST_CASES = 5  # below, between and above the thresholds that are compared
FEWEST_EFFECTIVE_CLUSTERS = 15


@dataclass(frozen=True)
class BinaryFits:
    """`fits[t]` is the logistic regression of whether the rank is above `above[t]`."""

    design: Design
    above: list[int]
    fits: list[Fit]

    @classmethod
    def fit(cls, design: Design) -> Self:
        """None for another link or a mixed model, whose estimates they would not match."""
        design = design.freeing(())
        if design.link.name != "logit" or design.sample.subjects is not None:
            return cls(design, [], [])
        ranks, cases = design.sample.ranks, design.sample.cases
        below = np.cumsum(np.bincount(ranks, cases))[:-1]
        above = np.flatnonzero(np.minimum(below, cases.sum() - below) >= FEWEST_CASES)
        if len(above) > MOST_THRESHOLDS:
            above = above[np.linspace(0, len(above) - 1, MOST_THRESHOLDS).round().astype(int)]
        if len(above) < 2:  # there is nothing to compare
            above = above[:0]
        weights = design.sample.sampling.weights
        fits = [fitting.fit(Likelihood.of(design.X, 1 * (ranks > at), weights)) for at in above]
        return cls(design, above.tolist(), fits)

    @cached_property
    def estimates(self) -> list[Estimates]:
        return [Estimates(self.design, fit) for fit in self.fits]

    @cached_property
    def compared(self) -> list[list[int]]:
        """For each term, the thresholds at which there is enough to compare its coefficients."""
        return [self._compared(term) for term in range(len(self.design.terms))]

    def _compared(self, term: int) -> list[int]:
        design, sample = self.design, self.design.sample
        counts = [
            np.bincount(sample.ranks, sample.cases * rows, len(sample.grades))
            for rows in design.sides(design.terms[term])
        ]
        below = np.cumsum(counts, axis=1).T
        thresholds, passed = [], 0
        for threshold, (rank, fit) in enumerate(zip(self.above, self.fits, strict=True)):
            if (
                np.minimum(below[rank] - passed, below[-1] - below[rank]).min() >= FEWEST_CASES
                and fit.determined[term]
                and self.estimates[threshold].effective_clusters[term] >= FEWEST_EFFECTIVE_CLUSTERS
            ):
                thresholds.append(threshold)
                passed = below[rank]
        return thresholds

    def test(self, terms: Ints) -> Test:
        """That the coefficients of each of these terms are equal."""
        size = len(self.fits) * len(terms)
        places = np.arange(size).reshape(len(self.fits), len(terms))
        pairs = [
            pair
            for at, term in enumerate(terms)
            for pair in pairwise(places[self.compared[term], at])
        ]
        if not pairs or size > MOST_COMPARED:
            return Test()
        first, second = np.transpose(pairs)
        contrasts = np.eye(size)[second] - np.eye(size)[first]
        values = np.concatenate([fit.parameters[terms] for fit in self.fits])
        covariance = contrasts @ self._covariance(terms) @ contrasts.T
        return self.design.sample.sampling.wald(contrasts @ values, covariance)

    @cached_property
    def _probabilities(self) -> list[Floats]:
        """For each threshold, each row's probability of lying above it."""
        # A separated row is certain, so it is given a probability that has no variance.
        X = self.design.X
        return [
            np.where(fit.separated_rows, 0.0, expit(X @ fit.parameters[:-1] - fit.parameters[-1]))
            for fit in self.fits
        ]

    def _covariance(self, terms: Ints) -> Floats:
        """Of the terms' coefficients at all thresholds, one threshold after another."""
        if self.design.sample.sampling.clusters is not None:
            influences = np.hstack([fit.influences[:, terms] for fit in self.fits])
            return self.design.sample.sampling.sandwich(influences)
        inverses = [fit.inverse_information[:, terms] for fit in self.fits]
        leverages = [self.design.X @ inverse[:-1] - inverse[-1] for inverse in inverses]
        blocks = np.zeros((len(self.fits), len(terms)) * 2)
        for low, high in combinations_with_replacement(range(len(self.fits)), 2):
            # Brant takes the higher threshold's probability, and we the smaller one. They differ
            # only where two regressions cross, and there his can give a negative chi-square.
            first, second = self._probabilities[low], self._probabilities[high]
            shared = self.design.sample.sampling.weights * (
                np.minimum(first, second) - first * second
            )
            blocks[low, :, high] = (leverages[low].T * shared) @ leverages[high]
            blocks[high, :, low] = blocks[low, :, high].T
        return blocks.reshape(len(self.fits) * len(terms), -1)
