"""Where training starts: the first prototypes (footnote 7 of the paper) and the first metric."""

import numpy as np

from ordlab.core.arrays import Floats, Ints
from ordlab.core.jit import compiled

KMEANS_ROUNDS = 10  # training moves the centres anyway
KMEANS_ROWS_PER_CENTRE = 200
RIDGE = 30.0
LEAN = 6.0  # leaves the other directions about 3% of the trace


@compiled(fastmath={"reassoc", "contract"})
def assign(rows: Floats, centres: Floats, first: int, last: int, owner: Ints, gap: Floats) -> None:
    """Hand each row to any of the centres `first` to `last` that is nearer than its `gap`."""
    for row in range(len(rows)):
        for centre in range(first, last + 1):
            squared = np.float32(0)
            for column in range(rows.shape[1]):
                squared += (rows[row, column] - centres[centre, column]) ** 2
            if squared < gap[row]:
                owner[row], gap[row] = centre, squared


@compiled()
def kmeans(rows: Floats, draws: Floats) -> Floats:
    """Lloyd's algorithm from a k-means++ start, with one centre per uniform number in `draws`.

    It returns fewer centres if there are fewer distinct rows. scikit-learn's `KMeans`, called
    once per class, would take longer than the rest of a small fit.
    """
    n_rows, n_columns = rows.shape
    centres = np.empty((len(draws), n_columns), np.float32)
    owner, gap = np.zeros(n_rows, np.int64), np.full(n_rows, 1e30)
    count = 0
    while count < len(draws) and gap.sum() > 0:
        row, remaining = 0, draws[count] * gap.sum()
        while row < n_rows - 1 and remaining >= gap[row]:
            remaining -= gap[row]
            row += 1
        for column in range(n_columns):
            centres[count, column] = rows[row, column]
        assign(rows, centres, count, count, owner, gap)
        count += 1
    for _ in range(KMEANS_ROUNDS):
        sizes = np.zeros(count, np.int64)
        for row in range(n_rows):  # running means; a centre without rows stays where it is
            centre = owner[row]
            sizes[centre] += 1
            share = np.float32(1 / sizes[centre])
            for column in range(n_columns):
                centres[centre, column] += share * (rows[row, column] - centres[centre, column])
            gap[row] = np.inf
        assign(rows, centres, 0, count - 1, owner, gap)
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
        return kmeans(rows[shuffled[: KMEANS_ROWS_PER_CENTRE * count]], random.random(count))
    return np.array([rows[shuffled[subset::count]].mean(axis=0) for subset in range(count)])


def first_omega(X: Floats, ranks: Ints, n_components: int) -> Floats:
    """The identity with a trace of one or, at a limited rank, a projection that keeps the grades.

    Its rows are then the directions in which the class means spread most, and after those,
    the ones in which the rows do. `X` is centred.
    """
    n_columns = X.shape[1]
    directions = np.eye(n_columns)
    if n_components < n_columns:
        scatter = 1e-3 * (X.T @ X).astype(float)
        for rank in np.unique(ranks):
            total = X[ranks == rank].sum(axis=0, dtype=float)
            scatter += np.outer(total, total) / np.count_nonzero(ranks == rank)
        directions = np.linalg.eigh(scatter)[1].T[::-1][:n_components]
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
