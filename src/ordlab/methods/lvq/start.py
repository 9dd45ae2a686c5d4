"""Where training starts: the first prototypes (footnote 7 of the paper) and the first metric."""

from typing import Any

import numpy as np

from ordlab.core.arrays import Floats, Ints
from ordlab.core.jit import compiled
from ordlab.methods.lvq.linear import lengths, orthogonal_rows, product

KMEANS_ROUNDS = 10  # training moves the centres anyway
KMEANS_ROWS_PER_CENTRE = 200
RIDGE = 30.0
LEAN = 6.0  # leaves the other directions about 3% of the trace


@compiled(fastmath=False)
def assign(
    columns: Floats, centres: Floats, first: int, last: int, owner: Ints, gap: Floats
) -> None:
    """Hand each row to any of the centres `first` to `last` that is nearer than its `gap`.

    The rows are innermost, so the loops vectorise without reordering a sum.
    """
    n_columns, n_rows = columns.shape
    squared = np.empty(n_rows, np.float32)
    for centre in range(first, last + 1):
        for row in range(n_rows):
            squared[row] = 0
        for column in range(n_columns):
            value = centres[centre, column]
            for row in range(n_rows):
                squared[row] += (columns[column, row] - value) * (columns[column, row] - value)
        for row in range(n_rows):
            owner[row] = centre if squared[row] < gap[row] else owner[row]
            gap[row] = min(squared[row], gap[row])


@compiled(fastmath=False)
def kmeans(rows: Floats, columns: Floats, draws: Floats) -> Floats:
    """Lloyd's algorithm from a k-means++ start, with one centre per uniform number in `draws`.

    `columns` is the transpose of `rows`. There are fewer centres if there are fewer distinct rows.
    scikit-learn's `KMeans`, called once per class, would take longer than the rest of a small fit.
    """
    n_rows, n_columns = rows.shape
    centres = np.empty((len(draws), n_columns), np.float32)
    owner, gap = np.empty(n_rows, np.int32), np.empty(n_rows, np.float32)
    for row in range(n_rows):
        owner[row], gap[row] = 0, 1e30
    zero: Any = np.int64(0)  # a literal would compile `assign` once more
    count = zero
    while count < len(draws):
        total = 0.0
        for row in range(n_rows):
            total += gap[row]
        if not total > 0:
            break
        row, remaining = 0, draws[count] * total
        while row < n_rows - 1 and remaining >= gap[row]:
            remaining -= gap[row]
            row += 1
        for column in range(n_columns):
            centres[count, column] = rows[row, column]
        assign(columns, centres, count, count, owner, gap)
        count += 1
    sizes = np.empty(count, np.int32)
    for _ in range(KMEANS_ROUNDS):
        for centre in range(count):
            sizes[centre] = 0
        for row in range(n_rows):  # running means; a centre without rows stays where it is
            centre = owner[row]
            sizes[centre] += 1
            share = np.float32(1 / sizes[centre])
            for column in range(n_columns):
                centres[centre, column] += share * (rows[row, column] - centres[centre, column])
            gap[row] = np.inf
        assign(columns, centres, zero, count - 1, owner, gap)
    return centres[:count]


def class_prototypes(rows: Floats, count: int, init: str, random: np.random.Generator) -> Floats:
    """At most `count` prototypes for the rows of one class, and never more than rows."""
    count = min(count, len(rows))
    if count == 0:
        return rows[:0]
    if count == 1:
        return np.asarray(rows.mean(axis=0, keepdims=True))
    shuffled = random.permutation(len(rows))
    if init == "kmeans":
        sample = rows[shuffled[: KMEANS_ROWS_PER_CENTRE * count]]
        return kmeans(sample, np.ascontiguousarray(sample.T), random.random(count))
    # The shuffled rows go to the subsets in turn, and rows of zeros fill the last turn.
    turns = np.zeros((-(-len(rows) // count) * count, rows.shape[1]), rows.dtype)
    turns[: len(rows)] = rows[shuffled]
    sizes = np.bincount(np.arange(len(rows)) % count).astype(rows.dtype)
    return np.asarray(turns.reshape(-1, count, rows.shape[1]).sum(axis=0) / sizes[:, None])


def first_omega(X: Floats, ranks: Ints, n_components: int) -> Floats:
    """The identity with a trace of one or, at a limited rank, a projection that keeps the grades.

    Its rows are then the directions in which the class means spread most, and after those,
    the ones in which the rows do. `X` is centred.
    """
    n_columns = X.shape[1]
    directions = np.eye(n_columns)
    if n_components < n_columns:
        scatter = 1e-3 * product(X.T, X) + 1e-9 * directions  # which leaves no direction null
        for rank in np.unique(ranks):
            total = X[ranks == rank].sum(axis=0, dtype=float)
            scatter += np.outer(total, total) / np.count_nonzero(ranks == rank)
        scaled = orthogonal_rows(scatter)  # its eigenvectors, times their eigenvalues
        leading = scaled[np.argsort(-lengths(scaled), kind="stable")[:n_components]]
        directions = leading / lengths(leading)[:, None]
    return np.ascontiguousarray(directions / np.sqrt(n_components), dtype=np.float32)


def rising_direction(X: Floats, ranks: Ints, weights: Floats) -> Floats:
    """The ridge regression of the ranks, scaled so that the rows spread by one along it."""
    roots = np.sqrt(weights)
    rows, targets = X * roots[:, None], (ranks - np.average(ranks, weights=weights)) * roots
    ridge = RIDGE * np.eye(min(X.shape))
    if len(X) < X.shape[1]:
        direction = rows.T @ np.linalg.solve(rows @ rows.T + ridge, targets)
    else:
        direction = np.linalg.solve(rows.T @ rows + ridge, rows.T @ targets)
    return np.asarray(direction / (np.sqrt(((rows @ direction) ** 2).sum() / weights.sum()) or 1))


def leaning(omega: Floats, direction: Floats) -> Floats:
    """Omega with most of its trace moved to one direction."""
    lean = np.outer(omega @ direction, direction)
    leant = omega + LEAN * lean / (np.linalg.norm(lean) or 1)
    return np.asarray(leant / np.linalg.norm(leant), dtype=np.float32)
