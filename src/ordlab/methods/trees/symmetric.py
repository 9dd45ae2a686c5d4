"""Boosting symmetric (oblivious) trees on histograms, with a leaf value for each threshold.

All nodes of a level share one cut. That regularises a tree, and makes a row's leaf a binary number
with one digit for each level.
"""

import math
from typing import NamedTuple

import numpy as np

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.folds import Split
from ordlab.core.jit import compiled
from ordlab.methods.trees.binning import Bins

SEARCH_ROWS = 50_000  # the most that a tree's cuts are chosen on; its leaf values use all rows

# Ridge penalties: in a cut's gain, on a leaf's common shift, and on each value's distance from it.
GAIN_PENALTY = 1.0
SHIFT_PENALTY = 1.0
SPREAD_PENALTY = 2.0

# In log-odds. Large weights swamp the penalties, and a Newton step could then be of any size.
LONGEST_STEP = 5.0


class Settings(NamedTuple):
    learning_rate: float
    depth: int
    n_columns: int  # that each level chooses from
    noise: float  # the standard deviation that is added to each cut's score


class Rows(NamedTuple):
    codes: Array  # shape (columns, rows)
    ranks: Ints
    weights: Floats
    odds: Floats  # of y > k. Unlike log-odds, they need no exponential for each row and tree


class Booster:
    """The trees of one split's training rows, and their loss on its held-out rows."""

    def __init__(
        self, bins: Bins, ranks: Ints, n_grades: int, split: Split, settings: Settings, seed: int
    ) -> None:
        self.bins, self.settings, self.random = bins, settings, np.random.default_rng(seed)
        train, weights = split.train, _or_ones(split.train_weights, split.train)
        if len(train) > SEARCH_ROWS:  # so that any run of rows is a random sample
            shuffled = self.random.permutation(len(train))
            train, weights = train[shuffled], weights[shuffled]
        at_most = np.bincount(ranks[train], weights, n_grades).cumsum()
        # Half a case on each side keeps the odds finite if the split lacks an end of the scale.
        odds = (at_most[-1] - at_most[:-1] + 0.5) / (at_most[:-1] + 0.5)
        self.intercepts: Floats = np.log(odds)
        self.train, self.held = (
            Rows(bins.codes.take(rows, axis=1), ranks[rows], mass, np.tile(odds, (len(rows), 1)))
            for rows, mass in [
                (train, weights),
                (split.held, _or_ones(split.held_weights, split.held)),
            ]
        )
        self.grown: list[tuple[Ints, Floats, Floats]] = []

    def grow(self, n_trees: int) -> Floats:
        """Add trees, and return the summed log loss of the held-out rows after each."""
        losses = np.empty(n_trees)
        for tree in range(n_trees):
            columns, bins = _choose_cuts(
                self.train, self._searched_rows(), self.bins.sizes, self.settings, self.random
            )
            leaves = _leaves(self.train.codes, columns, bins)
            steps = _newton_steps(self.train, leaves, 2**self.settings.depth)
            values = self.settings.learning_rate * steps
            factors = np.exp(values)
            _multiply(self.train.odds, factors, leaves)
            _multiply(self.held.odds, factors, _leaves(self.held.codes, columns, bins))
            losses[tree] = _log_loss(self.held)
            self.grown.append((columns, self.bins.cuts[columns, bins], values))
        return losses

    def _searched_rows(self) -> tuple[int, int]:
        """The start and the end of the next tree's block of rows. The blocks take turns."""
        n_rows = len(self.train.ranks)
        n_blocks = math.ceil(n_rows / SEARCH_ROWS)
        block = len(self.grown) % n_blocks
        return block * n_rows // n_blocks, (block + 1) * n_rows // n_blocks


def _or_ones(weights: Floats | None, rows: Ints) -> Floats:
    return np.ones(len(rows)) if weights is None else weights


@compiled()
def _choose_cuts(
    rows: Rows, span: tuple[int, int], sizes: Ints, settings: Settings, random: np.random.Generator
) -> tuple[Ints, Ints]:
    """The column and the bin of each level's cut, chosen on the rows in `span`.

    A cut's score is the root of its gain, in standard deviations of the residuals. Noise is added
    to it, once to choose within a column and afresh to choose between them, or columns with many
    cuts would win by their number of draws.
    """
    start, stop = span
    residuals, variance = _residuals(rows, start, stop)
    columns, bins = np.zeros(settings.depth, np.int64), np.zeros(settings.depth, np.int64)
    usable, leaves = np.flatnonzero(sizes > 1), np.zeros(stop - start, np.uint16)
    for level in range(settings.depth):
        best = -np.inf
        for draw in range(min(settings.n_columns, len(usable))):
            other = draw + int(random.random() * (len(usable) - draw))  # Fisher-Yates shuffle
            usable[draw], usable[other] = usable[other], usable[draw]
            column = usable[draw]
            codes = rows.codes[column, start:stop]
            gains = _gains(_histograms(codes, sizes[column], leaves, 2**level, residuals))
            cut, highest = 0, -np.inf
            for each in range(len(gains)):
                score = np.sqrt(gains[each] / variance) + settings.noise * random.standard_normal()
                if score > highest:
                    cut, highest = each, score
            score = np.sqrt(gains[cut] / variance) + settings.noise * random.standard_normal()
            if score > best:
                columns[level], bins[level], best = column, cut, score
        _descend(leaves, rows.codes[columns[level], start:stop], bins[level])
    return columns, bins


@compiled()
def _residuals(rows: Rows, start: int, stop: int) -> tuple[Floats, float]:
    """Each row's weight, followed by its weighted residuals; and their mean sum of squares."""
    residuals = np.empty((stop - start, 1 + rows.odds.shape[1]))
    squares = 1e-300  # never zero, even if every row is fitted exactly
    for row in range(start, stop):
        weight = residuals[row - start, 0] = rows.weights[row]
        for k in range(rows.odds.shape[1]):
            residual = 1 / (1 + rows.odds[row, k]) - (rows.ranks[row] <= k)
            residuals[row - start, 1 + k] = weight * residual
            squares += weight * residual**2
    return residuals, squares / rows.weights[start:stop].sum()


@compiled()
def _histograms(
    codes: Array, n_bins: int, leaves: Array, n_leaves: int, residuals: Floats
) -> Floats:
    """The sums of `residuals` in each leaf, over each bin and those below it."""
    width = residuals.shape[1]
    sums = np.zeros((n_leaves, n_bins, width))
    for row in range(len(codes)):
        leaf, code = leaves[row], codes[row]
        for k in range(width):
            sums[leaf, code, k] += residuals[row, k]
    for leaf in range(n_leaves):
        for below in range(n_bins - 1):
            for k in range(width):
                sums[leaf, below + 1, k] += sums[leaf, below, k]
    return sums


@compiled()
def _gains(sums: Floats) -> Floats:
    """The fall in the residuals' squared error if all leaves are cut above each bin."""
    n_leaves, n_bins, width = sums.shape
    gains, top = np.zeros(n_bins - 1), n_bins - 1
    for leaf in range(n_leaves):
        weight, gain = -1.0, 0.0
        for cut in range(top):
            if sums[leaf, cut, 0] != weight:  # an empty bin leaves the gain as it was
                weight, left, right = sums[leaf, cut, 0], 0.0, 0.0
                for k in range(1, width):
                    left += sums[leaf, cut, k] ** 2
                    right += (sums[leaf, top, k] - sums[leaf, cut, k]) ** 2
                rest = sums[leaf, top, 0] - weight
                gain = left / (weight + GAIN_PENALTY) + right / (rest + GAIN_PENALTY)
            gains[cut] += gain
    return gains


@compiled()
def _descend(leaves: Array, codes: Array, cut: int) -> None:
    for row in range(len(leaves)):
        leaves[row] = 2 * leaves[row] + (codes[row] > cut)


@compiled()
def _leaves(codes: Array, columns: Ints, bins: Ints) -> Array:
    leaves = np.zeros(codes.shape[1], np.uint16)
    for level in range(len(columns)):
        _descend(leaves, codes[columns[level]], bins[level])
    return leaves


@compiled()
def _newton_steps(rows: Rows, leaves: Array, n_leaves: int) -> Floats:
    """Each leaf's step in the log-odds of each threshold.

    The steps are shrunk towards a common shift, and not towards zero. So a leaf with few rows acts
    as under proportional odds, and a threshold with few rows on one side borrows from the others.
    """
    n_thresholds = rows.odds.shape[1]
    descent, curvature = np.zeros((n_leaves, n_thresholds)), np.zeros((n_leaves, n_thresholds))
    for row in range(len(leaves)):
        leaf, weight, rank = leaves[row], rows.weights[row], rows.ranks[row]
        for k in range(n_thresholds):
            at_most = 1 / (1 + rows.odds[row, k])
            descent[leaf, k] += weight * (at_most - (rank <= k))
            curvature[leaf, k] += weight * at_most * (1 - at_most)
    steps = np.empty_like(descent)
    for leaf in range(n_leaves):
        pull, resistance = 0.0, SHIFT_PENALTY
        for k in range(n_thresholds):
            share = SPREAD_PENALTY / (curvature[leaf, k] + SPREAD_PENALTY)
            pull += share * descent[leaf, k]
            resistance += share * curvature[leaf, k]
        for k in range(n_thresholds):
            step = descent[leaf, k] + SPREAD_PENALTY * pull / resistance
            step /= curvature[leaf, k] + SPREAD_PENALTY
            steps[leaf, k] = min(max(step, -LONGEST_STEP), LONGEST_STEP)
    return steps


@compiled()
def _multiply(odds: Floats, factors: Floats, leaves: Array) -> None:
    for row in range(len(leaves)):
        for k in range(odds.shape[1]):
            odds[row, k] *= factors[leaves[row], k]


@compiled()
def _log_loss(rows: Rows) -> float:
    total = 0.0
    for row in range(len(rows.ranks)):
        for k in range(rows.odds.shape[1]):
            against = 1 / rows.odds[row, k] if rows.ranks[row] > k else rows.odds[row, k]
            total += rows.weights[row] * np.log(1 + against)
    return total
