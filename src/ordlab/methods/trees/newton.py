"""The Newton step of boosting, taken with one regression tree."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor
from sklearn.utils import check_random_state

from ordlab.core.arrays import Array, Floats
from ordlab.core.checks import check_integer, check_positive
from ordlab.methods.trees.arrays import Trees, single_precision

LEAF_PENALTY = 1.0
LEAST_CURVATURE = 1e-6


@dataclass
class NewtonTrees:
    """Grows the trees of one boosted score, and keeps that score on the training rows.

    `settings` is the estimator, whose `learning_rate`, `max_depth` and `subsample` apply.
    """

    X: Array
    weights: Floats | None
    settings: Any
    random: np.random.RandomState

    def __post_init__(self) -> None:
        self.score = np.zeros(len(self.X))
        self.grown: list[tuple[Any, Floats]] = []

    def step(self, descent: Floats, curvature: Floats) -> None:
        """Add a tree, given each row's negative gradient and second derivative of the loss."""
        drawn = self._draw()
        curvature = np.maximum(curvature, LEAST_CURVATURE)
        # Random cuts need no sorting, and many such trees add up to a smoother score.
        learner = ExtraTreeRegressor(max_depth=self.settings.max_depth, random_state=self.random)
        with config_context(skip_parameter_validation=True):
            learner.fit(self.X, descent / curvature, curvature * drawn, check_input=False)
        tree = learner.tree_
        mass = tree.weighted_n_node_samples
        steps = self.settings.learning_rate * tree.value[:, 0, 0] * mass / (mass + LEAF_PENALTY)
        self.score += steps[tree.apply(self.X)]
        self.grown.append((tree, steps[:, None]))

    def _draw(self) -> Array:
        """Each row's weight in a tree's subsample. A weight's repeats are drawn independently."""
        chance = self.settings.subsample
        drawn: Array = self.random.random_sample(len(self.X)) < chance
        if self.weights is None:
            return drawn if drawn.any() else ~drawn
        repeats, fractions = np.divmod(self.weights, 1)
        drawn = self.random.binomial(repeats.astype(np.int64), chance) + fractions * drawn
        return drawn if drawn.any() else self.weights

    def export(self) -> Trees:
        return Trees.export(self.grown)


def start_boosting(
    settings: Any, X: Floats, n_scores: int, weights: Floats | None = None
) -> list[NewtonTrees]:
    """Check the estimator's settings, and return `n_scores` scores of zero."""
    check_integer("n_estimators", settings.n_estimators)
    check_integer("max_depth", settings.max_depth)
    for name in ("learning_rate", "subsample"):
        value = getattr(settings, name)
        check_positive(name, value)
        if value > 1:
            raise ValueError(f"{name} must be at most 1, got {value!r}.")
    rows, random = single_precision(X), check_random_state(settings.random_state)
    return [NewtonTrees(rows, weights, settings, random) for _ in range(n_scores)]
