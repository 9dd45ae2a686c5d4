"""Fitted trees as plain arrays, which store without pickle, and their compiled predictor."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ordlab.core.arrays import Array, Floats
from ordlab.core.jit import compiled

LEAF = -1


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

    @classmethod
    def symmetric(cls, columns: Array, cuts: Floats, values: Floats) -> Self:
        """From trees that have one column and one cut for each level, shape (trees, levels).

        `values` has shape (trees, leaves, outputs), with the leaves from left to right.
        """
        n_trees, depth = columns.shape
        n_leaves, trees = 2**depth, np.arange(n_trees)[:, None, None]
        levels = np.repeat(np.arange(depth + 1), 2 ** np.arange(depth + 1))  # of a tree's nodes
        roots = len(levels) * trees
        branches = roots + np.arange(1, len(levels)).reshape(-1, 2)  # as in a binary heap
        leaves = n_leaves * trees + np.arange(n_leaves).repeat(2).reshape(-1, 2)
        return cls(
            roots.ravel(),
            np.c_[columns, np.full(n_trees, LEAF)][:, levels].ravel().astype(np.int32),
            np.c_[cuts, np.zeros(n_trees)][:, levels].ravel(),
            np.concatenate([branches, leaves], axis=1).reshape(-1, 2).astype(np.int32),
            values.reshape(n_trees * n_leaves, -1).astype(np.float32),
        )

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
