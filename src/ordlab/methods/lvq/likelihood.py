"""The model behind `SoftOLVQ`, its penalised likelihood, and its regularisation path."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import minimize

from ordlab.core.arrays import Floats, Ints
from ordlab.core.probability import exceeds
from ordlab.core.weights import repeated_rows
from ordlab.methods.lvq.start import class_prototypes, rising_direction

LEAST_LOG_SHARE = -60.0  # keeps every probability above zero
MOST_ROWS_TO_CLUSTER = 10_000
CASES_PER_PROTOTYPE = 10
MOST_LOG_SCALE = 10.0  # far above any that fits, but a line search may try one that overflows

# At the start, the rows' spread along the leading direction and along all columns.
DIRECTION_SPREAD, COLUMN_SPREAD = 1.0, 0.7

# Penalties relative to alpha. The leading direction gets DIRECTION_PENALTY * sqrt(alpha), so that
# the strongest alpha leaves a model that is nearly linear, and not one that ignores the columns.
PROTOTYPE_PENALTY, SCALE_PENALTY, BIAS_PENALTY, DIRECTION_PENALTY = 1.0, 1.0, 0.03, 2.0


class Mixture(NamedTuple):
    """Prototypes whose responsibilities for a row are softmax(bias - squared distance).

    The metric is diag(scales²) + directions' directions.
    """

    prototypes: Floats
    log_scales: Floats
    directions: Floats
    biases: Floats

    def flat(self) -> Floats:
        return np.concatenate([part.ravel() for part in self])

    def with_values(self, flat: Floats) -> Self:
        pieces = np.split(flat, np.cumsum([part.size for part in self])[:-1])
        return type(self)(*(new.reshape(old.shape) for new, old in zip(pieces, self, strict=True)))

    def filled(self, *values: float | Floats) -> Floats:
        """A flat vector with one value for each part."""
        return np.concatenate(
            [(0 * part + x).ravel() for part, x in zip(self, values, strict=True)]
        )

    @property
    def squared_scales(self) -> Floats:
        return np.asarray(np.exp(2 * np.minimum(self.log_scales, MOST_LOG_SCALE)))

    def times_metric(self, rows: Floats) -> Floats:
        return rows * self.squared_scales + rows @ self.directions.T @ self.directions

    def shares(self, X: Floats) -> Floats:
        """Shape (prototypes, rows). A row's own squared length cancels, so logits are linear."""
        slopes = self.times_metric(self.prototypes)
        logits = (2 * slopes) @ X.T
        logits += (self.biases - (slopes * self.prototypes).sum(axis=1))[:, None]
        logits -= logits.max(axis=0)
        shares: Floats = np.exp(np.maximum(logits, LEAST_LOG_SHARE, out=logits), out=logits)
        shares /= shares.sum(axis=0)
        return shares


@dataclass
class Problem:
    """Training rows, and where their prototypes start."""

    X: Floats
    ranks: Ints
    weights: Floats
    n_grades: int
    start: Mixture
    prototype_ranks: Ints

    @classmethod
    def of(
        cls,
        X: Floats,
        ranks: Ints,
        weights: Floats,
        n_grades: int,
        per_grade: int,
        n_directions: int,
        seed: int,
    ) -> Self:
        random, cases = np.random.default_rng(seed), np.bincount(ranks, weights, n_grades)
        direction = rising_direction(X, ranks, weights)
        along, groups = X @ direction, []
        towards = (weights * along) @ X / (weights @ along**2 or 1)
        for rank in np.flatnonzero(cases):
            own = np.flatnonzero(ranks == rank)
            count = int(np.clip(cases[rank] // CASES_PER_PROTOTYPE, 1, per_grade))
            centres = _centres(X[own], weights[own], count, random)
            # Level with their grade's mean, or they would blur the order along the direction.
            offsets = np.average(along[own], weights=weights[own]) - centres @ direction
            groups.append(centres + np.outer(offsets, towards))
        sizes = [len(group) for group in groups]

        # A direction of exactly zero would have no gradient.
        directions = random.normal(0, 0.05 / np.sqrt(X.shape[1]), (n_directions, X.shape[1]))
        directions[0] = DIRECTION_SPREAD * direction
        spread = np.sqrt(np.average(X**2, axis=0, weights=weights).sum()) or 1
        log_scales = np.full(X.shape[1], np.log(COLUMN_SPREAD / spread))
        biases = np.repeat(np.log(cases[cases > 0] / sizes), sizes)
        start = Mixture(np.vstack(groups), log_scales, directions, biases)
        return cls(X, ranks, weights, n_grades, start, np.repeat(np.flatnonzero(cases), sizes))

    def __post_init__(self) -> None:
        self._is_above = exceeds(self.ranks, self.n_grades).T.astype(bool)
        # For each threshold, the prototypes above it, and then those below.
        above = exceeds(self.prototype_ranks, self.n_grades).T
        self._sides = np.vstack([above, 1 - above])
        self._is_right = np.vstack([self._is_above, ~self._is_above])
        # A row's losses at the thresholds are correlated, so their sum would outweigh the penalty.
        self._mass = self.weights / np.sqrt(self.n_grades - 1)

    def loss(self, mixture: Mixture) -> tuple[float, Floats]:
        """The log loss of every P(y > k), summed over the rows, and its flat gradient."""
        n_thresholds, shares = self.n_grades - 1, mixture.shares(self.X)
        probabilities = np.where(self._is_right, self._sides @ shares, np.inf)
        right = np.minimum(probabilities[:n_thresholds], probabilities[n_thresholds:])
        by_logit = self._sides.T @ (self._mass / probabilities)
        np.subtract(n_thresholds * self._mass, by_logit, out=by_logit)
        by_logit *= shares

        prototypes, _, directions, _ = mixture
        by_bias = by_logit.sum(axis=1)
        by_slope = 2 * by_logit @ self.X - by_bias[:, None] * prototypes
        gradient = Mixture(
            mixture.times_metric(by_slope - by_bias[:, None] * prototypes),
            2 * mixture.squared_scales * (by_slope * prototypes).sum(axis=0),
            directions @ prototypes.T @ by_slope + directions @ by_slope.T @ prototypes,
            by_bias,
        )
        return -float(np.log(right).sum(axis=0) @ self._mass), gradient.flat()

    def path(
        self, alphas: Iterable[float], iterations: int, first: Mixture | None = None
    ) -> Iterator[Mixture]:
        """The mixture for each alpha, each starting from the one before."""
        mixture = first or self.start
        for alpha in alphas:
            mixture = self._descend(mixture, alpha, iterations)
            yield mixture

    def _descend(self, mixture: Mixture, alpha: float, iterations: int) -> Mixture:
        by_direction = np.full((len(mixture.directions), 1), alpha)
        by_direction[0] = DIRECTION_PENALTY * np.sqrt(alpha)
        penalty = mixture.filled(
            PROTOTYPE_PENALTY * alpha, SCALE_PENALTY * alpha, by_direction, BIAS_PENALTY * alpha
        )
        prior_mean = self.start._replace(directions=0 * mixture.directions).flat()
        # A guess at each part's curvature, without which L-BFGS takes far longer.
        cases, (n_prototypes, n_columns) = self.weights.sum(), mixture.prototypes.shape
        curvature = mixture.filled(0.05 / n_prototypes, 0.1 / n_columns, 0.5, 0.2 / n_prototypes)
        unit = 1 / np.sqrt(penalty + cases * curvature)

        def penalised(scaled: Floats) -> tuple[float, Floats]:
            value, gradient = self.loss(mixture.with_values(unit * scaled))
            deviation = unit * scaled - prior_mean
            return value + penalty @ deviation**2 / 2, unit * (gradient + penalty * deviation)

        options = {"maxiter": iterations, "ftol": 1e-5, "maxcor": 6}
        found = minimize(
            penalised, mixture.flat() / unit, jac=True, method="L-BFGS-B", options=options
        )
        return mixture.with_values(unit * found.x)


def _centres(X: Floats, weights: Floats, count: int, random: np.random.Generator) -> Floats:
    if count == 1:
        return np.asarray(np.average(X, axis=0, weights=weights, keepdims=True))
    rows = X[repeated_rows(weights, MOST_ROWS_TO_CLUSTER, random)]
    return class_prototypes(rows.astype(np.float32), count, "kmeans", random)
