"""The compiled likelihood of a model with a random intercept, by adaptive Gauss-Hermite quadrature.

A group's intercept is `sd * b`, where b is standard normal. Its likelihood is the integral over b
of exp(h(b)), with h(b) = sum(weight * log P(row | b)) - b**2 / 2. The nodes are centred on the mode
of h, and scaled by its curvature there (Liu and Pierce, 1994).
"""

import math

import numpy as np

from ordlab.core.arrays import Floats, Ints
from ordlab.core.jit import compiled

LINK_CODES = {"logit": 0, "probit": 1, "cloglog": 2, "loglog": 3, "cauchit": 4}
LOGIT, PROBIT, CLOGLOG, LOGLOG, CAUCHIT = range(5)

ABSENT = 1e50  # an end beyond this is no end
LEAST_PROBABILITY = 1e-300
LEAST_CURVATURE = 1e-3
MODE_TOLERANCE = 1e-9

Five = tuple[float, float, float, float, float]


@compiled(inline="always")
def _distribution(x: float, link: int) -> Five:
    """F(x), 1 - F(x), and the first three derivatives of F."""
    if abs(x) > ABSENT:
        return (1.0, 0.0, 0.0, 0.0, 0.0) if x > 0 else (0.0, 1.0, 0.0, 0.0, 0.0)
    if link == LOGIT:
        odds = math.exp(-abs(x))
        larger = 1 / (1 + odds)
        below, above = (larger, odds * larger) if x > 0 else (odds * larger, larger)
        density = below * above
        return below, above, density, density * (above - below), density * (1 - 6 * density)
    if link == PROBIT:
        tail = math.erfc(abs(x) / math.sqrt(2)) / 2
        below, above = (1 - tail, tail) if x > 0 else (tail, 1 - tail)
        density = math.exp(-x * x / 2) / math.sqrt(2 * math.pi)
        return below, above, density, -x * density, (x * x - 1) * density
    if link == CAUCHIT:
        share = 1 / (1 + x * x)
        density = share / math.pi
        below, above = math.atan2(1, -x) / math.pi, math.atan2(1, x) / math.pi
        return below, above, density, -2 * x * share * density, (6 * x * x - 2) * share**2 * density
    hazard = math.exp(min(x if link == CLOGLOG else -x, 100.0))
    survived, failed = math.exp(-hazard), -math.expm1(-hazard)
    density = hazard * survived
    slope, bend = (1 - hazard) * density, ((1 - hazard) ** 2 - hazard) * density
    if link == CLOGLOG:
        return failed, survived, density, slope, bend
    return survived, failed, density, -slope, bend


@compiled()
def _row(
    upper: float, lower: float, link: int
) -> tuple[float, float, float, float, float, float, float]:
    """P = F(upper) - F(lower), and over P its first, second and third derivatives by each end."""
    below_upper, above_upper, upper_1, upper_2, upper_3 = _distribution(upper, link)
    below_lower, above_lower, lower_1, lower_2, lower_3 = _distribution(lower, link)
    probability = above_lower - above_upper if upper + lower > 0 else below_upper - below_lower
    probability = max(probability, LEAST_PROBABILITY)
    over = 1 / probability
    return (
        probability,
        upper_1 * over,
        -lower_1 * over,
        upper_2 * over,
        -lower_2 * over,
        upper_3 * over,
        -lower_3 * over,
    )


@compiled()
def _mode(
    upper: Floats, lower: Floats, weights: Floats, sd: float, link: int
) -> tuple[float, float]:
    """Where h is highest, and its curvature there: Newton's method inside a shrinking bracket."""
    b, left, right, curvature = 0.0, -np.inf, np.inf, 1.0
    for _ in range(200):
        slope, curvature = -b, 1.0
        for row in range(len(upper)):
            _, up_1, low_1, up_2, low_2, _, _ = _row(upper[row] - sd * b, lower[row] - sd * b, link)
            slope -= sd * weights[row] * (up_1 + low_1)
            curvature -= sd * sd * weights[row] * (up_2 + low_2 - (up_1 + low_1) ** 2)
        curvature = max(curvature, LEAST_CURVATURE)
        longest = 3 / max(abs(sd), 1.0)
        step = min(max(slope / curvature, -longest), longest)
        if abs(step) < MODE_TOLERANCE:
            return b + step, curvature
        left, right = (b, right) if slope > 0 else (left, b)
        b = b + step if left < b + step < right else (left + right) / 2
    return b, curvature


@compiled()
def integrate(
    upper: Floats,
    lower: Floats,
    weights: Floats,
    starts: Ints,
    sd: float,
    link: int,
    nodes: Floats,
    log_node_weights: Floats,
    slopes: Floats,
    curvatures: Floats,
    at_nodes: Floats,
    posterior: Floats,
) -> float:
    """The log-likelihood. Group g has the rows from `starts[g]` to `starts[g + 1]`.

    The last four arrays start as zeros, and are filled:

    - `slopes[:, row]`: the exact derivatives by the upper end, the lower end and `sd`.
    - `curvatures[:, row]`: minus the posterior mean of the second derivatives, by upper twice,
      lower twice, both ends, upper and `sd`, lower and `sd`, and `sd` twice.
    - `at_nodes[row, :, node]`: the derivatives by the upper and the lower end, at each node.
    - `posterior[:, group, node]`: each node's probability, and its b.
    """
    total = 0.0
    bends = np.empty((np.diff(starts).max(), 3, len(nodes)))
    for group in range(len(starts) - 1):
        first, last = starts[group], starts[group + 1]
        mode, curvature = _mode(upper[first:last], lower[first:last], weights[first:last], sd, link)
        scale = 1 / math.sqrt(curvature)
        shares, places = posterior[0, group], posterior[1, group]

        highest = -np.inf
        for node in range(len(nodes)):
            b = places[node] = mode + scale * nodes[node]
            height = log_node_weights[node] - b * b / 2
            for row in range(first, last):
                weight = weights[row]
                p, up, low, up_2, low_2, _, _ = _row(upper[row] - sd * b, lower[row] - sd * b, link)
                height += weight * math.log(p)
                at_nodes[row, 0, node], at_nodes[row, 1, node] = weight * up, weight * low
                bends[row - first, 0, node] = weight * (up * up - up_2)
                bends[row - first, 1, node] = weight * (low * low - low_2)
                bends[row - first, 2, node] = weight * up * low
            shares[node], highest = height, max(highest, height)
        mass = 0.0
        for node in range(len(nodes)):
            shares[node] = math.exp(shares[node] - highest)
            mass += shares[node]
        total += highest + math.log(mass * scale)

        # Posterior means, and how the approximation changes with the nodes' centre and scale.
        by_mode, by_scale = 0.0, 1 / scale
        for node in range(len(nodes)):
            share = shares[node] = shares[node] / mass
            b = places[node]
            slope_of_h = -b
            for row in range(first, last):
                up, low = at_nodes[row, 0, node], at_nodes[row, 1, node]
                slope_of_h -= sd * (up + low)
                slopes[0, row] += share * up
                slopes[1, row] += share * low
                slopes[2, row] -= share * b * (up + low)
                of_upper = share * bends[row - first, 0, node]
                of_lower = share * bends[row - first, 1, node]
                cross = share * bends[row - first, 2, node]
                curvatures[0, row] += of_upper
                curvatures[1, row] += of_lower
                curvatures[2, row] += cross
                curvatures[3, row] -= b * (of_upper + cross)
                curvatures[4, row] -= b * (of_lower + cross)
                curvatures[5, row] += b * b * (of_upper + of_lower + 2 * cross)
            by_mode += share * slope_of_h
            by_scale += share * slope_of_h * nodes[node]
        by_curvature = -by_scale * scale**3 / 2
        _add_motion_of_nodes(
            upper, lower, weights, first, last, sd, link, mode, curvature, by_mode, by_curvature,
            slopes,
        )  # fmt: skip
    return total


@compiled()
def _add_motion_of_nodes(
    upper: Floats,
    lower: Floats,
    weights: Floats,
    first: int,
    last: int,
    sd: float,
    link: int,
    mode: float,
    curvature: float,
    by_mode: float,
    by_curvature: float,
    slopes: Floats,
) -> None:
    """The mode and the curvature depend on the parameters, which adds to the gradient.

    Let g1, g2 and g3 be the derivatives of the group's log-probability by a shift of both ends.
    The mode solves b = -sd * g1, and the curvature is 1 - sd**2 * g2.
    """
    by_end = np.empty((last - first, 4))  # of g1 by upper and lower, and then of g2
    g1 = 0.0
    for row in range(first, last):
        _, up, low, up_2, low_2, up_3, low_3 = _row(
            upper[row] - sd * mode, lower[row] - sd * mode, link
        )
        weight, own, second = weights[row], up + low, up_2 + low_2
        g1 += weight * own
        by_end[row - first, 0] = weight * (up_2 - up * own)
        by_end[row - first, 1] = weight * (low_2 - low * own)
        by_end[row - first, 2] = weight * (up_3 - up * second - 2 * own * (up_2 - up * own))
        by_end[row - first, 3] = weight * (low_3 - low * second - 2 * own * (low_2 - low * own))
    g2 = g3 = 0.0
    for row in range(last - first):
        g2 += by_end[row, 0] + by_end[row, 1]
        g3 += by_end[row, 2] + by_end[row, 3]
    # A change of h's slope moves the mode, and with it the curvature.
    by_slope = (by_mode + by_curvature * sd**3 * g3) / curvature
    for row in range(first, last):
        for end in range(2):
            of_g1, of_g2 = by_end[row - first, end], by_end[row - first, 2 + end]
            slopes[end, row] -= by_slope * sd * of_g1 + by_curvature * sd * sd * of_g2
    slopes[2, first] += by_slope * (sd * mode * g2 - g1) + by_curvature * sd * (
        sd * mode * g3 - 2 * g2
    )


@compiled()
def score_deviations(
    X: Floats,
    Z: Floats,
    ranks: Ints,
    n_thresholds: int,
    starts: Ints,
    at_nodes: Floats,
    posterior: Floats,
) -> Floats:
    """By parameter, group and node. Their products sum to the scores' posterior covariance.

    That is the information that is lost because the intercepts are not seen (Louis, 1982).
    """
    n_common, n_nodes = X.shape[1], at_nodes.shape[2]
    scores = np.zeros((n_common + Z.shape[1] * n_thresholds + 1, len(starts) - 1, n_nodes))
    for group in range(len(starts) - 1):
        for row in range(starts[group], starts[group + 1]):
            for node in range(n_nodes):
                up, low = at_nodes[row, 0, node], at_nodes[row, 1, node]
                for column in range(n_common):
                    scores[column, group, node] -= (up + low) * X[row, column]
                for column in range(Z.shape[1]):
                    at = n_common + column * n_thresholds + ranks[row]
                    if ranks[row] < n_thresholds:
                        scores[at, group, node] -= up * Z[row, column]
                    if ranks[row] > 0:
                        scores[at - 1, group, node] -= low * Z[row, column]
                scores[-1, group, node] -= (up + low) * posterior[1, group, node]
        roots = np.sqrt(posterior[0, group])
        for parameter in range(len(scores)):
            mean = 0.0
            for node in range(n_nodes):
                mean += posterior[0, group, node] * scores[parameter, group, node]
            for node in range(n_nodes):
                scores[parameter, group, node] -= mean
                scores[parameter, group, node] *= roots[node]
    return scores
