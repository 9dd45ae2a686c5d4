"""A low-rank feature map for any kernel, without an n x n matrix."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from ordlab.core.arrays import Floats
from ordlab.methods.kernels.interface import Kernel, kernel_product

# Directions with less variance than this share of the largest are rounding noise.
LEAST_EIGENVALUE = 1e-10


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """Maps x to `kernel(x, landmarks) @ projection - offset`.

    Distances between mapped rows approximate those in the kernel's feature space, and equal
    them between landmarks. The origin is the landmarks' mean, a shift that thresholds and
    prototypes absorb, and which makes the perceptron kernel positive definite. Columns come
    in order of falling variance. A direction w in the map is the kernel expansion
    `projection @ w` over the landmarks, less the constant `offset @ w`.
    """

    kernel: Kernel
    landmarks: Floats
    projection: Floats
    offset: Floats

    def __call__(self, X: Floats) -> Floats:
        features = kernel_product(self.kernel, X, self.landmarks, self.projection)
        features -= self.offset
        return features


def nystroem_map(
    kernel: Kernel, X: Floats, n_landmarks: int, random_state: Any = 0, rank: int | None = None
) -> FeatureMap:
    """The map spanned by up to `n_landmarks` distinct rows of X, cut to `rank` principal axes."""
    landmarks = draw_landmarks(X, n_landmarks, random_state)
    gram = kernel(landmarks, landmarks)
    means = gram.mean(axis=0)
    eigenvalues, eigenvectors = np.linalg.eigh(gram - means - means[:, None] + means.mean())
    floor = LEAST_EIGENVALUE * max(eigenvalues[-1], 1e-3 * np.abs(gram).max())
    kept = np.flatnonzero(eigenvalues > floor)[::-1][:rank]
    if len(kept) == 0:  # the kernel tells no rows apart: one constant feature
        return FeatureMap(kernel, landmarks, np.zeros((len(landmarks), 1)), np.zeros(1))
    projection = eigenvectors[:, kept] / np.sqrt(eigenvalues[kept])
    projection -= projection.mean(axis=0)  # zero already, but for rounding
    return FeatureMap(kernel, landmarks, projection, means @ projection)


def draw_landmarks(X: Floats, n_landmarks: int, random_state: Any) -> Floats:
    """Up to `n_landmarks` distinct rows, whatever the order of X."""
    distinct = np.unique(X, axis=0)
    if len(distinct) <= n_landmarks:
        return distinct
    order = check_random_state(random_state).permutation(len(distinct))
    return np.asarray(distinct[order[:n_landmarks]])
