"""Fitted trees as plain arrays, which store without pickle, and their compiled predictors."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ordlab.core.arrays import Array, Floats
from ordlab.core.jit import compiled

LEAF = -1
BLOCK_ROWS = 512  # that stay in the processor's cache while all symmetric trees pass over them


def single_precision(X: Floats) -> Array:
    """The rows as scikit-learn's trees see them."""
    largest = np.finfo(np.float32).max
    return np.ascontiguousarray(np.clip(X, -largest, largest), dtype=np.float32)


@dataclass
class Trees:
    """The nodes of many trees, laid end to end."""

    roots: Array
    columns: Array  # the column that a node tests, or LEAF
    cuts: Floats  # a row goes left if its value is at most this
    children: Array  # left and right; for a leaf, its row of `values`
    values: Array  # shape (leaves, outputs)

    @classmethod
    def export(cls, fitted: Iterable[tuple[Any, Floats]]) -> Self:
        """From pairs of a scikit-learn `tree_` and its outputs, shape (nodes, outputs)."""
        roots, columns, cuts, children, values = [], [], [], [], []
        n_nodes = n_leaves = 0
        for tree, outputs in fitted:
            is_leaf = tree.children_left == tree.children_right
            links = np.column_stack([tree.children_left, tree.children_right]) + n_nodes
            links[is_leaf] = n_leaves + np.arange(is_leaf.sum())[:, None]
            roots.append(n_nodes)
            columns.append(np.where(is_leaf, LEAF, tree.feature).astype(np.int32))
            cuts.append(tree.threshold.copy())
            children.append(links.astype(np.int32))
            values.append(outputs[is_leaf].astype(np.float32))
            n_nodes += len(is_leaf)
            n_leaves += len(values[-1])
        return cls(np.array(roots), *map(np.concatenate, (columns, cuts, children, values)))

    def total(self, X: Floats) -> Floats:
        """The sum of the trees' outputs, shape (rows, outputs)."""
        rows = single_precision(X)
        return _total(rows, self.roots, self.columns, self.cuts, self.children, self.values)


# The arrays may come from a damaged model file, so indices are checked and the walk is bounded.
@compiled(boundscheck=True)
def _total(
    X: Array, roots: Array, columns: Array, cuts: Floats, children: Array, values: Array
) -> Floats:
    total = np.zeros((len(X), values.shape[1]))
    for root in roots:  # outermost, so that one tree at a time is in the processor's cache
        for row in range(len(X)):
            node = root
            while columns[node] != LEAF:
                child = children[node, int(X[row, columns[node]] > cuts[node])]
                if child <= node:
                    raise ValueError("The trees are damaged: a node points backwards.")
                node = child
            for output in range(values.shape[1]):
                total[row, output] += values[children[node, 0], output]
    return total


@dataclass
class SymmetricTrees:
    """Trees with one cut for each level, which many rows can descend at once, without branching."""

    columns: Array  # shape (trees, levels)
    cuts: Floats  # likewise; a row goes left if its value is at most this
    values: Array  # shape (trees, leaves from left to right, outputs)

    def total(self, X: Floats) -> Floats:
        """The sum of the trees' outputs, shape (rows, outputs)."""
        # The arrays may come from a damaged model file, and the compiled loop checks no index.
        n_trees, depth = self.columns.shape
        if (
            self.cuts.shape != (n_trees, depth)
            or self.values.shape[:-1] != (n_trees, 2**depth)
            or not 0 <= self.columns.min() <= self.columns.max() < X.shape[1]
        ):
            raise ValueError("The trees are damaged: their arrays do not fit together.")
        return _symmetric_total(single_precision(X), self.columns, self.cuts, self.values)


@compiled()
def _symmetric_total(X: Array, columns: Array, cuts: Floats, values: Array) -> Floats:
    total = np.zeros((len(X), values.shape[2]))
    for start in range(0, len(X), BLOCK_ROWS):
        block, sums = X[start : start + BLOCK_ROWS].T.copy(), total[start : start + BLOCK_ROWS]
        leaves = np.empty(len(sums), np.uint32)
        for tree in range(len(columns)):
            leaves[:] = 0
            for level in range(columns.shape[1]):
                tested, cut = block[columns[tree, level]], cuts[tree, level]
                for row in range(len(leaves)):
                    leaves[row] = 2 * leaves[row] + (tested[row] > cut)
            for row in range(len(leaves)):
                for output in range(values.shape[2]):
                    sums[row, output] += values[tree, leaves[row], output]
    return total
