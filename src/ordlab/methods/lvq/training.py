"""The compiled training loop of all four learners. `forces.py` states its updates.

The *image* of a point is Omega times it, an *offset* is x - w, and a *pull* is f * Omega (x - w).
Mapping all prototypes anew after each row would be most of the work. But a row changes Omega only
by a few outer products, so on wide tables the images are corrected instead.

Every sum has a fixed order (see `lanes.py`), so a seed gives the same model on any processor.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ordlab.core.arrays import Floats, Ints
from ordlab.core.jit import compiled
from ordlab.methods.lvq.forces import (
    INLINED,
    NEGLIGIBLE,
    Rule,
    gmlvq_forces,
    mlvq_forces,
    ordinal_forces,
    weights_by_loss,
)
from ordlab.methods.lvq.lanes import (
    LANES,
    entry,
    load,
    repeat,
    store,
    store_sums,
    total,
    zero_below,
)

CALLS = (mlvq_forces, load)
inlined = compiled(CALLS, **INLINED)

# Corrected images gather rounding errors. At this many steps' worth they are computed afresh.
MOST_DRIFT = 64.0

CACHE_LINE = 64  # bytes


class Work(NamedTuple):
    """What the loop writes to, padded with zeros to whole vectors and to blocks of four rows."""

    prototypes: Floats
    points: Floats  # the prototypes again, one to a column
    images: Floats  # of the points
    omega: Floats
    stepped: Floats  # Omega after a row's updates, before its trace is set back to one
    image: Floats  # of one point, in a matrix of one row
    squared: Floats  # distances from the row, in a matrix of one row
    chosen: Ints
    forces: Floats
    pulls: Floats
    offsets: Floats  # times the metric's rate


class Online:
    """Training a row at a time, in single precision.

    Prototypes are sorted by rank, and those of rank k are `starts[k]` to `starts[k + 1]`.
    """

    def __init__(
        self, X: Floats, ranks: Ints, prototypes: Floats, starts: Ints, omega: Floats, rule: Rule
    ) -> None:
        self._shape = omega.shape
        n_prototypes, n_columns = prototypes.shape
        width, n_points = _round_up(n_columns, LANES), _round_up(n_prototypes, LANES)
        n_components = _round_up(len(omega), 4)
        self._work = Work(
            prototypes=_padded(n_prototypes, width, prototypes),
            points=_padded(n_columns, n_points, prototypes.T),
            images=_padded(n_components, n_points),
            omega=_padded(n_components, width, omega),
            stepped=_padded(n_components, width),
            image=_padded(1, n_components),
            squared=_padded(1, n_points),
            chosen=np.zeros(n_prototypes + 1, np.int64),
            forces=np.zeros(n_prototypes + 1, np.float32),
            offsets=_padded(n_prototypes + 1, width),
            pulls=_padded(n_prototypes + 1, n_components),
        )
        prototype_ranks = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        rank_weights = weights_by_loss(len(starts), rule.sigma)
        rows, ranks = _padded(len(X), width, X), np.array(ranks, np.int64)
        self._problem = rows, ranks, prototype_ranks, starts, rule, rank_weights

    def train(self, orders: Sequence[Ints], rates: Floats) -> None:
        """One epoch for each order of the rows, with its rates for the prototypes and for Omega."""
        ends = np.cumsum([0, *map(len, orders)])
        rates = np.array(rates, np.float32)
        train_epochs(*self._problem, np.concatenate(orders), ends, rates, self._work)

    def state(self) -> tuple[Floats, Floats]:
        """The prototypes and Omega."""
        n_components, n_columns = self._shape
        return self._work.prototypes[:, :n_columns], self._work.omega[:n_components, :n_columns]


def _round_up(count: int, multiple: int) -> int:
    return -(-count // multiple) * multiple


def _padded(n_rows: int, width: int, corner: Floats | None = None) -> Floats:
    """A matrix that starts on a cache line, so that no vector straddles two."""
    memory = np.zeros(n_rows * width + CACHE_LINE, np.float32)
    start = -memory.ctypes.data % CACHE_LINE // memory.itemsize
    matrix = memory[start : start + n_rows * width].reshape(n_rows, width)
    if corner is not None:
        matrix[: len(corner), : corner.shape[1]] = corner
    return matrix


@inlined
def map_row(omega: Floats, rows: Floats, row: int, image: Floats) -> None:
    """`image = omega @ rows[row]`."""
    for k in range(0, len(omega), 4):
        a = b = c = d = repeat(np.float32(0))
        for column in range(0, omega.shape[1], LANES):
            values = load(rows, (row, column))
            a = a + values * load(omega, (k, column))
            b = b + values * load(omega, (k + 1, column))
            c = c + values * load(omega, (k + 2, column))
            d = d + values * load(omega, (k + 3, column))
        store_sums(image, (0, k), (a, b, c, d))


@inlined
def map_points(omega: Floats, points: Floats, images: Floats) -> None:
    """`images = omega @ points`."""
    for k in range(0, len(omega), 4):
        for point in range(0, points.shape[1], LANES):
            a = b = c = d = repeat(np.float32(0))
            for column in range(len(points)):
                values = load(points, (column, point))
                a = a + values * entry(omega, (k, column))
                b = b + values * entry(omega, (k + 1, column))
                c = c + values * entry(omega, (k + 2, column))
                d = d + values * entry(omega, (k + 3, column))
            store(images, (k, point), a)
            store(images, (k + 1, point), b)
            store(images, (k + 2, point), c)
            store(images, (k + 3, point), d)


@inlined
def squared_distances(image: Floats, images: Floats, squared: Floats) -> None:
    """Eq. 1, without the root."""
    for point in range(0, images.shape[1], LANES):
        sums = repeat(np.float32(0))
        for k in range(0, len(images), 4):
            a = entry(image, (0, k)) - load(images, (k, point))
            b = entry(image, (0, k + 1)) - load(images, (k + 1, point))
            c = entry(image, (0, k + 2)) - load(images, (k + 2, point))
            d = entry(image, (0, k + 3)) - load(images, (k + 3, point))
            sums = sums + ((a * a + b * b) + (c * c + d * d))
        store(squared, (0, point), sums)


@inlined
def find_pulls(count: int, work: Work) -> None:
    for place in range(count):
        index, force = np.uint64(work.chosen[place]), work.forces[place]
        for k in range(len(work.images)):
            work.pulls[place, k] = force * (work.image[0, k] - work.images[k, index])


@inlined
def step_pair(
    X: Floats, row: int, place: int, prototype_rate: np.float32, metric_rate: np.float32, work: Work
) -> None:
    """Move two of the chosen prototypes, and take their terms from `stepped`, in one pass."""
    prototypes, omega, pulls = work.prototypes, work.omega, work.pulls
    first, second = work.chosen[place], work.chosen[place + 1]
    so_far = omega if place == 0 else work.stepped
    for column in range(0, omega.shape[1], LANES):
        x = load(X, (row, column))
        first_offset = repeat(metric_rate) * (x - load(prototypes, (first, column)))
        second_offset = repeat(metric_rate) * (x - load(prototypes, (second, column)))
        store(work.offsets, (place, column), first_offset)
        store(work.offsets, (place + 1, column), second_offset)
        first_move = second_move = repeat(np.float32(0))
        for k in range(len(omega)):
            first_pull, second_pull = entry(pulls, (place, k)), entry(pulls, (place + 1, k))
            first_move = first_move + first_pull * load(omega, (k, column))
            second_move = second_move + second_pull * load(omega, (k, column))
            change = first_pull * first_offset + second_pull * second_offset
            store(work.stepped, (k, column), load(so_far, (k, column)) - change)
        for index, move in ((first, first_move), (second, second_move)):
            moved = load(prototypes, (index, column)) + repeat(prototype_rate) * move
            store(prototypes, (index, column), moved)


@inlined
def normalise(stepped: Floats, omega: Floats) -> np.float32:
    """Set Omega to `stepped` times the factor that gives Lambda a trace of one, and return that."""
    sums = repeat(np.float32(0))
    for column in range(0, omega.shape[1], LANES):
        for k in range(0, len(omega), 4):
            a, b = load(stepped, (k, column)), load(stepped, (k + 1, column))
            c, d = load(stepped, (k + 2, column)), load(stepped, (k + 3, column))
            sums = sums + ((a * a + b * b) + (c * c + d * d))
    scale = np.float32(np.float32(1) / np.sqrt(total(sums)))
    for k in range(len(omega)):
        for column in range(0, omega.shape[1], LANES):
            values = zero_below(load(stepped, (k, column)), repeat(NEGLIGIBLE))
            store(omega, (k, column), values * repeat(scale))
    return scale


@inlined
def correct_images(work: Work, place: int, scale: np.float32) -> None:
    """Follow a pair's change to Omega: `images -= pulls.T @ offsets @ points`, and scale."""
    points, images, offsets, pulls = work.points, work.images, work.offsets, work.pulls
    for point in range(0, points.shape[1], LANES):
        first = second = repeat(np.float32(0))
        for column in range(len(points)):
            first = first + entry(offsets, (place, column)) * load(points, (column, point))
            second = second + entry(offsets, (place + 1, column)) * load(points, (column, point))
        for k in range(len(images)):
            change = entry(pulls, (place, k)) * first + entry(pulls, (place + 1, k)) * second
            store(images, (k, point), (load(images, (k, point)) - change) * repeat(scale))


@inlined
def is_cheaper_to_correct(count: int, work: Work) -> bool:
    """Whether correcting the images beats computing them afresh. The costs are per column."""
    n_components, width = work.omega.shape
    n_vectors = work.points.shape[1] // LANES
    return bool(count * (3 * n_vectors + width // LANES + 4) < n_vectors * n_components)


@inlined
def update(
    X: Floats,
    row: int,
    count: int,
    prototype_rate: np.float32,
    metric_rate: np.float32,
    drift: float,
    work: Work,
) -> float:
    """Apply the forces. Returns the images' drift, which is infinite if they are out of date."""
    if count % 2:  # the last one's partner is itself, with no force
        work.chosen[count], work.forces[count] = work.chosen[count - 1], 0
    n_paired = count + count % 2
    find_pulls(n_paired, work)
    for place in range(0, n_paired, 2):
        step_pair(X, row, place, prototype_rate, metric_rate, work)
    scale = normalise(work.stepped, work.omega)
    for place in range(count):
        index = np.uint64(work.chosen[place])
        for column in range(len(work.points)):
            work.points[column, index] = work.prototypes[index, column]
    if not is_cheaper_to_correct(n_paired, work):
        return np.inf
    for place in range(0, n_paired, 2):
        correct_images(work, place, scale if place + 2 == n_paired else np.float32(1))
    for place in range(count):
        map_row(work.omega, work.prototypes, work.chosen[place], work.image)
        for k in range(len(work.images)):
            work.images[k, np.uint64(work.chosen[place])] = work.image[0, k]
    return float(drift * scale + 1)


@compiled(CALLS, fastmath=False, _nrt=False)
def train_epochs(
    X: Floats,
    ranks: Ints,
    prototype_ranks: Ints,
    starts: Ints,
    rule: Rule,
    rank_weights: Floats,
    order: Ints,
    ends: Ints,
    rates: Floats,
    work: Work,
) -> None:
    """Epoch e visits the rows `order[ends[e] : ends[e + 1]]`."""
    chosen, forces, squared = work.chosen, work.forces, work.squared[0, : len(prototype_ranks)]
    for epoch in range(len(rates)):
        drift = np.inf
        for step in range(ends[epoch], ends[epoch + 1]):
            if not drift < MOST_DRIFT:
                map_points(work.omega, work.points, work.images)
                drift = 0.0
            row, rank = order[step], ranks[order[step]]
            map_row(work.omega, X, row, work.image)
            squared_distances(work.image, work.images, work.squared)
            if rule.ordinal:
                count = ordinal_forces(
                    squared, rank, prototype_ranks, starts, rule, rank_weights, chosen, forces
                )
            elif rule.generalized:
                count = gmlvq_forces(squared, starts[rank], starts[rank + 1], chosen, forces)
            else:
                count = mlvq_forces(squared, starts[rank], starts[rank + 1], chosen, forces)
            if count > 0:
                drift = update(X, row, count, rates[epoch, 0], rates[epoch, 1], drift, work)
