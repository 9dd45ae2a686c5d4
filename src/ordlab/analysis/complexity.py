"""Ho and Basu's (2002) measures of how hard each binary task of an ordinal problem is."""

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

from ordlab.core.arrays import Array, Floats, Ints

MEASURES = ("F1", "F3", "L1", "N1")

# The kernel paper states neither this cost nor its scaling. With both, L1 is as it prints it
# for machine.
LINEAR_COST = 0.05


def complexity_measures(X: Floats, ranks: Ints, n_classes: int) -> list[dict[str, float]]:
    """F1, F3, L1 and N1 of each task "the first k grades against the rest", k = 1 .. K - 1.

    Each column is first scaled to [0, 1]. High F1 and F3 and low L1 and N1 mark an easy task.
    A task with an empty side gives NaN.
    """
    X = minmax_scale(X)
    edges = _spanning_tree(X)
    measures = []
    for threshold in range(n_classes - 1):
        low = ranks <= threshold
        if low.all() or not low.any():
            measures.append(dict.fromkeys(MEASURES, np.nan))
            continue
        measures.append(
            {
                "F1": _fisher_ratio(X[low], X[~low]),
                "F3": _feature_efficiency(X[low], X[~low]),
                "L1": _linear_error(X, low),
                "N1": _boundary_share(edges, low),
            }
        )
    return measures


def _fisher_ratio(first: Floats, second: Floats) -> float:
    """The largest squared difference of the means of one column, over the summed variances."""
    varies = np.ptp(np.vstack([first, second]), axis=0) > 0
    first, second = first[:, varies], second[:, varies]
    squared = (first.mean(axis=0) - second.mean(axis=0)) ** 2
    with np.errstate(divide="ignore"):  # a column that is constant on each side is infinitely good
        return float(np.max(squared / (first.var(axis=0) + second.var(axis=0)), initial=0.0))


def _feature_efficiency(first: Floats, second: Floats) -> float:
    """The largest share of rows that one column puts outside the range common to both sides."""
    start = np.maximum(first.min(axis=0), second.min(axis=0))
    end = np.minimum(first.max(axis=0), second.max(axis=0))
    rows = np.vstack([first, second])
    return float(((rows < start) | (rows > end)).mean(axis=0).max())


def _linear_error(X: Floats, low: Array) -> float:
    """The mean distance of a linear SVM's output from the labels -1 and +1."""
    labels = np.where(low, 1, -1)
    machine = SVC(kernel="linear", C=LINEAR_COST, tol=1e-6).fit(X, labels)
    return float(np.abs(machine.decision_function(X) - labels).mean())


def _spanning_tree(X: Floats) -> Ints:
    """The two ends of each edge of the minimum spanning tree, shape (2, rows - 1)."""
    # SciPy reads a zero as no edge. Adding one to all lengths keeps equal rows, and the tree.
    return np.array(minimum_spanning_tree(squareform(pdist(X) + 1)).nonzero())


def _boundary_share(edges: Ints, low: Array) -> float:
    """The share of rows that the tree joins to a row of the other side."""
    crossing = low[edges[0]] != low[edges[1]]
    return len(np.unique(edges[:, crossing])) / len(low)
