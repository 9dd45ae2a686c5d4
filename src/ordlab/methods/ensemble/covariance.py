"""The kernels of the Gaussian processes, and their gradients in the columns' scales."""

from dataclasses import dataclass

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.core.jit import compiled
from ordlab.methods.kernels.interface import LEAST_EXPONENT, squared_distances


@dataclass
class Covariance:
    """A kernel on z = x * scales, with k(x, x) = variance.

    The rough one is exp(-|z - z'|_1), which favours effects along single columns, as trees do.
    The smooth one is Matern's of order 3/2: (1 + r) exp(-r), with r = |z - z'|_2.
    """

    rough: bool
    variance: float
    scales: Floats

    def __call__(self, A: Floats, B: Floats) -> Floats:
        return self.with_decay(A, B)[0]

    def diagonal(self, A: Floats) -> Floats:
        return np.full(len(A), self.variance)

    def with_decay(self, A: Floats, B: Floats) -> tuple[Floats, Floats]:
        """The kernel's values, and the factor variance * exp(-distance) that gradients reuse."""
        A, B = A * self.scales, B * self.scales
        if self.rough:
            distances = _manhattan(np.ascontiguousarray(A), np.ascontiguousarray(B.T))
        else:
            distances = squared_distances(A, B)
            np.sqrt(distances, out=distances)
        decay = np.log(self.variance) - distances
        np.exp(np.maximum(decay, LEAST_EXPONENT, out=decay), out=decay)
        if self.rough:
            return decay, decay
        distances += 1
        distances *= decay
        return distances, decay

    def scale_gradient(self, X: Floats, weighted_decay: Floats) -> Floats:
        """The gradient of <W, K> / 2 in ln(scales), given the symmetric W * decay."""
        Z = X * self.scales
        if self.rough:
            return -_weighted_differences(
                np.ascontiguousarray(Z.T), np.ascontiguousarray(weighted_decay)
            )
        Z -= Z.mean(axis=0)
        return np.asarray(
            (Z * (weighted_decay @ Z)).sum(axis=0) - weighted_decay.sum(axis=1) @ Z**2
        )


@compiled(fastmath=True)
def _manhattan(A: Floats, columns: Floats) -> Floats:
    distances = np.zeros((len(A), columns.shape[1]))
    for row in range(len(A)):
        for column in range(len(columns)):
            value = A[row, column]
            for other in range(columns.shape[1]):
                distances[row, other] += abs(value - columns[column, other])
    return distances


@compiled(fastmath=True)
def _weighted_differences(columns: Floats, weights: Floats) -> Floats:
    """For each column z, the sum of weights[i, j] |z_i - z_j| over the pairs j < i."""
    sums = np.zeros(len(columns))
    for row in range(len(weights)):
        for column in range(len(columns)):
            value, total = columns[column, row], 0.0
            for other in range(row):
                total += weights[row, other] * abs(value - columns[column, other])
            sums[column] += total
    return sums
