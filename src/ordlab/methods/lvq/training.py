"""The compiled training loop of all four learners. Equations are Fouad and Tino's (2012).

For a row x, every learner picks some prototypes w and gives each a *force* f, positive to
attract and negative to repel. The updates then have one form (sections 3.3 and 3.4):

    w     += prototype_rate * f * Lambda (x - w)
    Omega -= metric_rate * sum of f * Omega (x - w) (x - w)'

So the learners differ only in their `*_forces` function. Each of these reads the squared
distances, fills `chosen` and `forces`, and returns how many prototypes it chose.
"""

from typing import NamedTuple

import numpy as np

from ordlab.core.arrays import Floats, Ints
from ordlab.core.jit import compiled

# Sums may be reordered, which lets them vectorise. NaN and infinity keep their meaning.
fast = compiled(fastmath={"reassoc", "contract", "arcp", "nsz"})

# Smaller numbers count as zero: their products would be denormal, which is slow on many CPUs.
NEGLIGIBLE = np.float32(1e-12)

LANES = 16  # single-precision numbers in the widest vector register


class Rule(NamedTuple):
    """Which learner to run, and the settings of the ordinal ones."""

    generalized: bool
    ordinal: bool = False
    l_min: int = 0
    radius: float = 0.0  # in distances to the row's own class; 0 for the mean rule
    sigma: float = 1.0
    sigma_prime: float = 0.0  # 0 for each row's radius


@fast
def nearest(squared: Floats, start: int, stop: int) -> int:
    best, least = start, squared[start]
    for index in range(start + 1, stop):
        if squared[index] < least:
            best, least = index, squared[index]
    return best


@fast
def mlvq_forces(squared: Floats, start: int, stop: int, chosen: Ints, forces: Floats) -> int:
    """Section 2.1. The prototypes from `start` to `stop` are those of the row's class."""
    chosen[0] = nearest(squared, 0, len(squared))
    forces[0] = 1.0 if start <= chosen[0] < stop else -1.0
    return 1


@fast
def pair_forces(
    correct: float, incorrect: float, alpha_plus: float, alpha_minus: float
) -> tuple[float, float]:
    """2 gamma alpha for both prototypes of a pair, from their squared distances."""
    total = alpha_plus * correct + alpha_minus * incorrect  # eq. 14
    if total < NEGLIGIBLE:
        return 0.0, 0.0
    shared = 4 * alpha_plus * alpha_minus / total**2
    return shared * incorrect, -shared * correct  # eqs. 16 and 18


@fast
def gmlvq_forces(squared: Floats, start: int, stop: int, chosen: Ints, forces: Floats) -> int:
    """Section 2.2: the nearest prototype of the row's class, and the nearest of any other."""
    correct = nearest(squared, start, stop)
    own = squared[correct]
    for index in range(start, stop):
        squared[index] = np.inf
    incorrect = nearest(squared, 0, len(squared))
    chosen[0], chosen[1] = correct, incorrect
    forces[0], forces[1] = pair_forces(own, squared[incorrect], 1.0, 1.0)
    return 2


@fast
def mean_distance_outside(squared: Floats, start: int, stop: int) -> float:
    total = np.float32(0)
    for index in range(len(squared)):
        total += np.float32(0) if start <= index < stop else np.sqrt(squared[index])
    return float(total / max(len(squared) - (stop - start), 1))


@fast
def move_nearest_first(squared: Floats, chosen: Ints, start: int, stop: int, count: int) -> None:
    """Order the first `count` of `chosen[start:stop]` by distance (eq. 13)."""
    for place in range(start, start + count):
        best, least = place, squared[chosen[place]]
        for other in range(place + 1, stop):
            if squared[chosen[other]] < least:
                best, least = other, squared[chosen[other]]
        chosen[place], chosen[best] = chosen[best], chosen[place]


@fast
def ordinal_weights(
    squared: Floats,
    rank: int,
    prototype_ranks: Ints,
    starts: Ints,
    rule: Rule,
    rank_weights: Floats,
    chosen: Ints,
    forces: Floats,
) -> tuple[int, float]:
    """Sections 3.1 to 3.4: fill `forces` with alpha, negative for the incorrect prototypes.

    The correct ones come first in `chosen`. A generalized learner has as many of each, in pairs.
    Returns their number, and the row's squared radius.
    """
    lowest, highest = max(rank - rule.l_min, 0), min(rank + rule.l_min, len(starts) - 2)  # eq. 6
    n_correct, own = 0, 0.0
    for grade in range(lowest, highest + 1):
        if starts[grade] < starts[grade + 1]:
            chosen[n_correct] = nearest(squared, starts[grade], starts[grade + 1])  # eq. 8
            if grade == rank:
                own = squared[chosen[n_correct]]
            n_correct += 1

    start, stop = starts[lowest], starts[highest + 1]
    if rule.radius > 0:
        squared_radius = rule.radius**2 * own
    else:
        squared_radius = mean_distance_outside(squared, start, stop) ** 2
    limit = np.float32(squared_radius * (1 + 1e-6))  # rounding must not drop one on the sphere
    count = n_correct
    for index in range(len(squared)):  # eq. 9, without a branch to mispredict
        chosen[count] = index
        count += (squared[index] <= limit) & ((index < start) | (index >= stop))
    # Prototypes are sorted by rank, so the largest loss is at one end.
    worst = max(
        rank - prototype_ranks[chosen[n_correct]], prototype_ranks[chosen[count - 1]] - rank
    )

    if rule.generalized:
        pairs = min(n_correct, count - n_correct)
        move_nearest_first(squared, chosen, 0, n_correct, pairs)
        move_nearest_first(squared, chosen, n_correct, count, pairs)
        for pair in range(pairs):
            chosen[pairs + pair] = chosen[n_correct + pair]
        n_correct, count = pairs, 2 * pairs

    width = 2 * (rule.sigma_prime**2 if rule.sigma_prime > 0 else squared_radius)
    decay = np.float32(-1 / (width + NEGLIGIBLE))
    for place in range(count):
        loss = abs(rank - prototype_ranks[chosen[place]])  # eq. 5
        if place < n_correct:
            forces[place] = rank_weights[loss]  # eq. 10
        else:  # eq. 11
            forces[place] = -rank_weights[worst - loss] * np.exp(decay * squared[chosen[place]])
    return count, squared_radius


@fast
def ordinal_forces(
    squared: Floats,
    rank: int,
    prototype_ranks: Ints,
    starts: Ints,
    rule: Rule,
    rank_weights: Floats,
    chosen: Ints,
    forces: Floats,
) -> int:
    count, _ = ordinal_weights(
        squared, rank, prototype_ranks, starts, rule, rank_weights, chosen, forces
    )
    if rule.generalized:
        for pull in range(count // 2):
            push = count // 2 + pull
            forces[pull], forces[push] = pair_forces(
                squared[chosen[pull]], squared[chosen[push]], forces[pull], -forces[push]
            )
    return count


@fast
def weights_by_loss(n_losses: int, sigma: float) -> Floats:
    """Eq. 10, for each number of steps between two grades."""
    rank_weights = np.empty(n_losses, np.float32)
    for loss in range(n_losses):
        rank_weights[loss] = np.exp(-(loss**2) / (2 * sigma**2))
    return rank_weights


@fast
def ordinal_pairs(
    squared: Floats, ranks: Ints, shares: Floats, prototype_ranks: Ints, starts: Ints, rule: Rule
) -> tuple[Ints, Floats, float]:
    """The terms of eq. 15, for the batch solver, from all rows' squared distances.

    A term is a row with a correct and an incorrect prototype, and has the ratio of their alphas.
    Last comes what the terms would add up to if each incorrect prototype lay on its row's radius.
    """
    most = len(ranks) * min(2 * rule.l_min + 1, len(starts))
    terms, ratios, n_terms = np.empty((most, 3), np.int64), np.empty(most, np.float32), 0
    rank_weights = weights_by_loss(len(starts), rule.sigma)
    width = squared.shape[1] + 1
    chosen, alphas = np.zeros(width, np.int64), np.empty(width, np.float32)
    at_radius = 0.0
    for row, rank in enumerate(ranks):
        count, squared_radius = ordinal_weights(
            squared[row], rank, prototype_ranks, starts, rule, rank_weights, chosen, alphas
        )
        for pull in range(count // 2):
            push = count // 2 + pull
            terms[n_terms, 0], terms[n_terms, 1] = row, chosen[pull]
            terms[n_terms, 2] = chosen[push]
            ratios[n_terms] = -alphas[push] / (alphas[pull] + NEGLIGIBLE)
            correct = squared[row, chosen[pull]]
            total = correct + ratios[n_terms] * squared_radius + NEGLIGIBLE
            at_radius += shares[row] * (2 * correct / total - 1)
            n_terms += 1
    return terms[:n_terms], ratios[:n_terms], at_radius


@fast
def normalise(omega: Floats, change: Floats, rate: np.float32) -> None:
    """Take `rate * change` from the flat `omega`, and bring the trace of Lambda back to one."""
    trace = np.float32(0)
    for index in range(len(omega)):
        omega[index] -= rate * change[index]
        trace += omega[index] ** 2
    scale = np.float32(1) / np.sqrt(trace)
    for index in range(len(omega)):
        omega[index] = np.float32(0) if abs(omega[index]) < NEGLIGIBLE else omega[index] * scale


@fast
def squared_distances(images: Floats, squared: Floats) -> None:
    """From the last column of `images` to every column (eq. 1, without the root)."""
    n_components, width = images.shape
    for index in range(width):
        squared[index] = 0
    for block in range(n_components // 4):  # four rows a pass quarter the stores
        for index in range(width):
            total = squared[index]
            for row in range(4):
                total += (images[4 * block + row, -1] - images[4 * block + row, index]) ** 2
            squared[index] = total
    for component in range(n_components // 4 * 4, n_components):
        for index in range(width):
            squared[index] += (images[component, -1] - images[component, index]) ** 2


@fast
def pair_products(
    pulls: Floats, offsets: Floats, omega: Floats, moves: Floats, change: Floats
) -> None:
    """`pulls @ omega` and `pulls.T @ offsets` for two rows, too few to repay calls to BLAS."""
    n_components, n_columns = omega.shape
    for column in range(n_columns):
        moves[0, column] = moves[1, column] = 0
    for component in range(n_components):
        first, second = pulls[0, component], pulls[1, component]
        for column in range(n_columns):
            entry = omega[component, column]
            moves[0, column] += first * entry
            moves[1, column] += second * entry
            change[component, column] = first * offsets[0, column] + second * offsets[1, column]


@fast
def aligned_zeros(n_rows: int, width: int) -> Floats:
    """A matrix that starts on a cache line, so that no vector straddles two."""
    memory = np.zeros(n_rows * width + LANES, np.float32)
    start = LANES - np.int64(memory.ctypes.data) // memory.itemsize % LANES
    return memory[start : start + n_rows * width].reshape(n_rows, width)


@fast
def train_epoch(
    X: Floats,
    ranks: Ints,
    order: Ints,
    prototypes: Floats,
    prototype_ranks: Ints,
    starts: Ints,
    omega: Floats,
    rule: Rule,
    prototype_rate: float,
    metric_rate: float,
) -> None:
    """Update `prototypes` and `omega` in place, once for each row in `order`.

    Numbers are in single precision. Prototypes are sorted by rank, and those of rank k are
    `starts[k]` to `starts[k + 1]`.
    """
    n_prototypes, n_columns = prototypes.shape
    n_components = len(omega)
    rank_weights = weights_by_loss(len(starts), rule.sigma)

    # One column for each prototype and the last for the row, so that one matrix product
    # maps them all. The padding between them makes whole vectors.
    width = (n_prototypes // LANES + 1) * LANES
    points = aligned_zeros(n_columns, width)
    for index in range(n_prototypes):
        for column in range(n_columns):
            points[column, index] = prototypes[index, column]
    images = aligned_zeros(n_components, width)
    padded = np.empty(width, np.float32)
    squared = padded[:n_prototypes]
    chosen, forces = np.zeros(width, np.int64), np.empty(width, np.float32)
    pulls = np.empty((n_prototypes, n_components), np.float32)
    offsets, moves = np.empty_like(prototypes), np.empty_like(prototypes)
    change = np.empty_like(omega)
    flat_omega, flat_change = omega.reshape(-1), change.reshape(-1)

    for row in order:
        for column in range(n_columns):
            points[column, -1] = X[row, column]
        np.dot(omega, points, images)
        squared_distances(images, padded)

        rank = ranks[row]
        if rule.ordinal:
            count = ordinal_forces(
                squared, rank, prototype_ranks, starts, rule, rank_weights, chosen, forces
            )
        elif rule.generalized:
            count = gmlvq_forces(squared, starts[rank], starts[rank + 1], chosen, forces)
        else:
            count = mlvq_forces(squared, starts[rank], starts[rank + 1], chosen, forces)
        if count == 0:
            continue

        # An offset is x - w, and a pull is f * Omega (x - w).
        for place in range(count):
            index, force = chosen[place], forces[place]
            for component in range(n_components):
                pulls[place, component] = force * (images[component, -1] - images[component, index])
            for column in range(n_columns):
                offsets[place, column] = X[row, column] - prototypes[index, column]
        if count == 2:
            pair_products(pulls, offsets, omega, moves, change)
        else:
            np.dot(pulls[:count], omega, moves[:count])
            np.dot(pulls[:count].T, offsets[:count], change)
        for place in range(count):
            index = chosen[place]
            for column in range(n_columns):
                prototypes[index, column] += np.float32(prototype_rate) * moves[place, column]
                points[column, index] = prototypes[index, column]
        normalise(flat_omega, flat_change, np.float32(metric_rate))
