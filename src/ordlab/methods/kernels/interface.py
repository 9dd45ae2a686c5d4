"""The one interface through which every kernel method sees its kernel."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from sklearn.base import clone

from ordlab.core.arrays import Floats, Ints
from ordlab.core.checks import check_positive
from ordlab.core.memory import memory_limit

KERNEL_NAMES = ("rbf", "linear", "perceptron")

# Entries of a block of kernel values: 2 MB, which stays in the processor's cache.
BLOCK_ENTRIES = 2**18

# exp(-200) is nothing beside 1, yet far from the denormal numbers that slow arithmetic down.
LEAST_EXPONENT = -200.0


class Kernel(Protocol):
    """A kernel that is ready to use."""

    def __call__(self, A: Floats, B: Floats) -> Floats:
        """k(a, b) for each row a of A and b of B, as a new array."""

    def diagonal(self, A: Floats) -> Floats:
        """k(a, a) for each row a of A."""


@dataclass(frozen=True)
class NamedKernel:
    """One of `KERNEL_NAMES`. Only "rbf" uses `gamma`.

    "perceptron", minus the distance, is positive definite only on vectors that sum to zero.
    """

    name: str
    gamma: float = 1.0

    def __call__(self, A: Floats, B: Floats) -> Floats:
        if self.name == "linear":
            return A @ B.T
        return self.of_squared_distances(squared_distances(A, B), overwrite=True)

    def of_squared_distances(self, squared: Floats, overwrite: bool = False) -> Floats:
        """The "rbf" or "perceptron" values, for callers that share distances between kernels."""
        values = squared if overwrite else np.empty_like(squared)
        if self.name == "perceptron":
            return np.negative(np.sqrt(squared, out=values), out=values)
        np.multiply(squared, -self.gamma, out=values)
        return np.exp(np.maximum(values, LEAST_EXPONENT, out=values), out=values)

    def diagonal(self, A: Floats) -> Floats:
        if self.name == "linear":
            return squared_norms(A)
        return np.full(len(A), float(self.name == "rbf"))


@dataclass(frozen=True, eq=False)
class LearntKernel:
    """A weighted sum of Gaussian kernels, each with one width per column.

    `DecomposedKernel.freeze` makes one. It is plain data, so `clone` keeps it, a model file can
    hold it, and a kernel method uses it as it is instead of learning it again.
    """

    widths: Floats
    weights: Floats

    def __call__(self, A: Floats, B: Floats) -> Floats:
        if A.shape[1] != self.widths.shape[1]:
            raise ValueError(
                f"The kernel was learnt on {self.widths.shape[1]} columns, but X has {A.shape[1]}."
            )
        gram = np.zeros((len(A), len(B)))
        origin = B.mean(axis=0)
        for component in np.flatnonzero(self.weights):
            widths = self.widths[component]
            left, right = distance_factors((A - origin) / widths, (B - origin) / widths)
            right *= -0.5
            for rows in row_blocks(len(A), len(B)):
                values = left[rows] @ right.T
                np.exp(np.clip(values, LEAST_EXPONENT, 0, out=values), out=values)
                values *= self.weights[component]
                gram[rows] += values
        return gram

    def diagonal(self, A: Floats) -> Floats:
        return np.full(len(A), self.weights.sum())


def resolve_kernel(
    kernel: Any,
    gamma: Any,
    X: Floats,
    ranks: Ints,
    weights: Floats | None = None,
) -> NamedKernel | LearntKernel:
    """Turn an estimator's `kernel` and `gamma` parameters into a kernel for its training rows.

    A `DecomposedKernel` is cloned and learnt on `X` and `ranks`, whether or not it was fitted.
    A `LearntKernel` is used as it is. Row `weights` count towards gamma="scale" and in learning.
    """
    if isinstance(kernel, LearntKernel):
        return kernel
    if hasattr(kernel, "freeze"):
        learner = clone(kernel)
        learner.expect_ranks(ranks.max() + 1)
        learnt: LearntKernel = learner.fit(X, ranks, sample_weight=weights).freeze()
        return learnt
    if not isinstance(kernel, str) or kernel not in KERNEL_NAMES:
        names = ", ".join(map(repr, KERNEL_NAMES))
        raise ValueError(f"kernel must be {names} or a DecomposedKernel, got {kernel!r}.")
    return NamedKernel(kernel, _resolve_gamma(gamma, X, weights))


def _resolve_gamma(gamma: Any, X: Floats, weights: Floats | None) -> float:
    if not (isinstance(gamma, str) and gamma == "scale"):
        check_positive('gamma, unless it is "scale",', gamma)
        return float(gamma)
    deviations = X - np.average(X, axis=0, weights=weights)
    total_variance = np.average(squared_norms(deviations), weights=weights)
    return float(1 / total_variance) if total_variance > 0 else 1.0


def squared_norms(A: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", A, A))


def distance_factors(A: Floats, B: Floats) -> tuple[Floats, Floats]:
    """Two matrices such that `left @ right.T` holds the squared distances, in a single product."""
    left = np.column_stack([A, squared_norms(A), np.ones(len(A))])
    right = np.column_stack([-2 * B, np.ones(len(B)), squared_norms(B)])
    return left, right


def squared_distances(A: Floats, B: Floats) -> Floats:
    origin = B.mean(axis=0)  # far from the origin the product would lose the distances' digits
    left, right = distance_factors(A - origin, B - origin)
    squared = left @ right.T
    np.maximum(squared, 0, out=squared)
    if A is B:
        np.fill_diagonal(squared, 0)
    return squared


def row_blocks(n_rows: int, n_columns: int) -> Iterator[slice]:
    """Cut the rows of a matrix into blocks of about `BLOCK_ENTRIES` entries."""
    step = max(BLOCK_ENTRIES // max(n_columns, 1), 64)
    return (slice(start, start + step) for start in range(0, n_rows, step))


def kernel_product(kernel: Kernel, A: Floats, B: Floats, coefficients: Floats) -> Floats:
    """`kernel(A, B) @ coefficients`, in memory that does not grow with the rows of A."""
    product = np.zeros((len(A), *coefficients.shape[1:]))
    if len(B):
        # A few blocks at a time, since each call first prepares B.
        for rows in row_blocks(len(A), len(B) // 8):
            product[rows] = kernel(A[rows], B) @ coefficients
    return product


def check_square_memory(n_rows: int, n_matrices: int, remedy: str) -> None:
    """Refuse, before they are allocated, n x n matrices that this machine cannot hold."""
    needed, limit = 8 * n_matrices * int(n_rows) ** 2, memory_limit()
    if needed > limit:
        raise ValueError(
            f"Kernel matrices of {n_rows:,} x {n_rows:,} would need {needed / 1e9:,.1f} GB, "
            f"but there are only {limit / 1e9:,.1f} GB of memory. {remedy}"
        )
