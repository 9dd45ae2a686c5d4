"""Which prototypes a row moves, and how hard. Equations are Fouad and Tino's (2012).

For a row x, every learner picks some prototypes w and gives each a *force* f, positive to
attract and negative to repel. The updates then have one form (sections 3.3 and 3.4):

    w     += prototype_rate * f * Lambda (x - w)
    Omega -= metric_rate * sum of f * Omega (x - w) (x - w)'

So the learners differ only in their `*_forces` function. Each of these reads the squared
distances, fills `chosen` and `forces`, and returns how many prototypes it chose.
An index is cast to unsigned where numba's test for a negative one would slow a loop.
"""

from typing import Any, NamedTuple

import numpy as np

from ordlab.core.arrays import Floats, Ints
from ordlab.core.jit import compiled

# For the parts of a step, which allocate nothing and so need not count references to arrays.
# Without fastmath, the compiler neither reorders sums nor fuses them with products.
INLINED: dict[str, Any] = {
    "fastmath": False,
    "forceinline": True,
    "_nrt": False,
    "no_cpython_wrapper": True,
}
inlined = compiled(**INLINED)

# Smaller numbers count as zero: their products would be denormal, which is slow on many CPUs.
NEGLIGIBLE = np.float32(1e-12)

PLACE = 2**32 - 1  # the bits of a `sort_key` that hold the place


class Rule(NamedTuple):
    """Which learner to run, and the settings of the ordinal ones."""

    generalized: bool
    ordinal: bool = False
    l_min: int = 0
    radius: float = 0.0  # in distances to the row's own class; 0 for the mean rule
    sigma: float = 1.0
    sigma_prime: float = 0.0  # 0 for each row's radius


@inlined
def exp_of_minus(value: float) -> float:
    """exp(-value) to six digits, as exp(-value / 256) ** 256. The library's varies by processor."""
    x = -min(value, 30.0) / 256
    power = (1 + x) + x * x * ((1 / 2 + x * (1 / 6)) + x * x * (1 / 24 + x * (1 / 120)))
    for _ in range(8):
        power *= power
    return power if power > NEGLIGIBLE else 0.0


@inlined
def sort_key(squared: np.float32, place: int) -> int:
    """A distance's bits, which sort as it does, and then its place. Minima need no branch then."""
    return (int(np.int64(np.float32(squared).view(np.int32))) << 32) | place


@inlined
def nearest(squared: Floats, start: int, stop: int) -> int:
    least = sort_key(squared[start], start)
    for index in range(start + 1, stop):
        least = min(least, sort_key(squared[np.uint64(index)], index))
    return least & PLACE


@inlined
def append_within(
    squared: Floats, start: int, stop: int, limit: np.float32, chosen: Ints, count: int
) -> int:
    for index in range(start, stop):  # without a branch to mispredict
        chosen[np.uint64(count)] = index
        count += squared[np.uint64(index)] <= limit
    return count


@inlined
def mlvq_forces(squared: Floats, start: int, stop: int, chosen: Ints, forces: Floats) -> int:
    """Section 2.1. The prototypes from `start` to `stop` are those of the row's class."""
    chosen[0] = nearest(squared, 0, len(squared))
    forces[0] = 1.0 if start <= chosen[0] < stop else -1.0
    return 1


@inlined
def pair_forces(
    correct: np.float32, incorrect: np.float32, alpha_plus: np.float32, alpha_minus: np.float32
) -> tuple[np.float32, np.float32]:
    """2 gamma alpha for both prototypes of a pair, from their squared distances."""
    total = alpha_plus * correct + alpha_minus * incorrect  # eq. 14
    if total < NEGLIGIBLE:
        return np.float32(0), np.float32(0)
    shared = np.float32(4) * alpha_plus * alpha_minus / (total * total)
    return shared * incorrect, -shared * correct  # eqs. 16 and 18


@inlined
def gmlvq_forces(squared: Floats, start: int, stop: int, chosen: Ints, forces: Floats) -> int:
    """Section 2.2: the nearest prototype of the row's class, and the nearest of any other."""
    correct = nearest(squared, start, stop)
    own = squared[correct]
    for index in range(start, stop):
        squared[index] = np.inf
    incorrect = nearest(squared, 0, len(squared))
    chosen[0], chosen[1] = correct, incorrect
    forces[0], forces[1] = pair_forces(own, squared[incorrect], np.float32(1), np.float32(1))
    return 2


@inlined
def mean_distance_outside(squared: Floats, start: int, stop: int, roots: Floats) -> float:
    """`roots` is scratch space. Taken apart from their sum, the roots vectorise."""
    for index in range(len(squared)):
        roots[index] = np.sqrt(squared[index])
    below = above = np.float32(0)
    for index in range(start):
        below += roots[index]
    for index in range(stop, len(squared)):
        above += roots[np.uint64(index)]
    return float((below + above) / max(len(squared) - (stop - start), 1))


@inlined
def move_nearest_first(squared: Floats, chosen: Ints, start: int, stop: int, count: int) -> None:
    """Order the first `count` of `chosen[start:stop]` by distance (eq. 13)."""
    for place in range(start, start + count):
        least = sort_key(squared[chosen[place]], place)
        for other in range(place + 1, stop):
            least = min(least, sort_key(squared[np.uint64(chosen[np.uint64(other)])], other))
        best = least & PLACE
        chosen[place], chosen[best] = chosen[best], chosen[place]


@inlined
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
        squared_radius = mean_distance_outside(squared, start, stop, forces) ** 2
    limit = np.float32(squared_radius * (1 + 1e-6))  # rounding must not drop one on the sphere
    count = append_within(squared, 0, start, limit, chosen, n_correct)  # eq. 9
    count = append_within(squared, stop, len(squared), limit, chosen, count)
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
    decay = 1 / (width + NEGLIGIBLE)
    for place in range(count):
        loss = abs(rank - prototype_ranks[chosen[place]])  # eq. 5
        if place < n_correct:
            forces[place] = rank_weights[loss]  # eq. 10
        else:  # eq. 11
            forces[place] = -rank_weights[worst - loss] * exp_of_minus(
                decay * squared[chosen[place]]
            )
    return count, squared_radius


@inlined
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


@compiled(fastmath=False)
def weights_by_loss(n_losses: int, sigma: float) -> Floats:
    """Eq. 10, for each number of steps between two grades."""
    rank_weights = np.empty(n_losses, np.float32)
    for loss in range(n_losses):
        rank_weights[loss] = exp_of_minus(loss * loss / (2 * sigma * sigma))
    return rank_weights


@compiled(fastmath=False)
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
