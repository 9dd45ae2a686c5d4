"""Kernel label decompositions (Perez-Ortiz, Gutierrez and Hervas-Martinez 2014)."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.base import BaseEstimator, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_X_y, validate_data

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.checks import check_choice, check_integer, check_positive
from ordlab.core.frames import naming_the_column
from ordlab.core.labels import to_ranks
from ordlab.core.renamed import stored_as
from ordlab.core.scales import Graded, read_scale
from ordlab.core.weights import as_counts, read_weights, take, weighted_median
from ordlab.methods.kernels.alignment import alignment_and_gradient, centred_products, ideal_factor
from ordlab.methods.kernels.ascent import ascend
from ordlab.methods.kernels.batches import diagonal_surplus, draw_batches, draw_table
from ordlab.methods.kernels.combination import best_combination
from ordlab.methods.kernels.interface import LearntKernel, check_square_memory

MOST_EXACT_ROWS = 1000
MEDIAN_ROWS = 1000


class Problem(NamedTuple):
    """What a kernel is aligned with. There are `weights` only if one batch holds all rows."""

    X: Floats
    tasks: list[Array]
    batches: list[Ints]
    weights: Floats | None


@dataclass(eq=False, repr=False, kw_only=True)
class DecomposedKernel(Graded, BaseEstimator):
    """A sum of Gaussian kernels, one learnt for each threshold and one for the grades.

    Task k separates the lowest k grades from the rest, and the last task has the original
    labels. Each gets the widths that best align a Gaussian kernel with it (eq. 4), and a
    quadratic programme weights the kernels. Give it to any kernel method as `kernel`, which
    then learns it on its own training rows; or fit it, and call it for a Gram matrix.

    Parameters
    ----------
    multiscale : bool, default=True
        Learn one width per column. If False, each task has a single width.
    start : float, optional
        The width to start from. By default the root of half the median squared distance.
    max_iter : int, default=15
        The number of gradient steps. Early stopping is what keeps the widths from overfitting.
    approximate : bool or "auto", default="auto"
        Align on mini-batches, at a cost that is bounded for any number of rows. "auto" does so
        above 1,000 rows.
    classes : array-like, optional
        An alias of `order`.
    random_state : int, RandomState or None, default=0
        Seeds the mini-batches.
    order : array-like, optional
        The whole scale, lowest grade first.

    Attributes
    ----------
    widths_ : ndarray of shape (n_classes, n_features)
        One row per task. The narrower a width, the more that column matters to the task.
    kernel_weights_ : ndarray of shape (n_classes,)
        They sum to one. A threshold with no training rows on one side has weight zero.
    alignments_ : ndarray of shape (n_classes,)
        The centred alignment of each kernel with its own task, on the training rows.

    Examples
    --------
    >>> from ordlab import DecomposedKernel
    >>> X, y = [[row / 10, row % 2] for row in range(30)], [1] * 10 + [2] * 10 + [3] * 10
    >>> kernel = DecomposedKernel().fit(X, y)
    >>> kernel.widths_.argmin(axis=1)  # the first column decides every task
    array([0, 0, 0])
    >>> kernel(X[:2], X).shape
    (2, 30)
    """

    multiscale: bool = True
    start: float | None = None
    max_iter: int = 15
    approximate: bool | str = "auto"
    classes: Any = None
    random_state: Any = 0
    order: Any = None

    kernel_weights_ = stored_as("weights_", "Each kernel's share of the sum.")

    def fit(self, X: Any, y: Any, widths: Any = None, sample_weight: Any = None) -> Self:
        """Learn the widths, unless `widths` from `learn_widths` are given, and then the weights."""
        problem = self._read(X, y, sample_weight)
        validate_data(self, X, skip_check_array=True)
        if widths is None:
            widths = self._learn_widths(problem)
        self.widths_ = _check_widths(widths, (len(problem.tasks), problem.X.shape[1]))
        self.kernel_weights_, self.alignments_ = _combine(problem, self.widths_)
        return self

    def learn_widths(self, X: Any, y: Any, sample_weight: Any = None) -> Floats:
        """Run only the first stage of `fit`, and return the widths. The kernel stays unchanged."""
        return self._learn_widths(self._read(X, y, sample_weight))

    def with_learnt(self, widths: Any, weights: Any, alignments: Any = None) -> Self:
        """A fitted copy that has these widths and weights. Unknown alignments are NaN."""
        shares = np.array(weights, dtype=float)
        if shares.ndim != 1 or not (shares >= 0).all() or not np.isclose(shares.sum(), 1):
            raise ValueError(f"weights must be non-negative and sum to one, got {weights!r}.")
        kernel: Self = clone(self)
        kernel.n_features_in_ = np.atleast_2d(widths).shape[1]
        kernel.widths_ = _check_widths(widths, (len(shares), kernel.n_features_in_))
        kernel.kernel_weights_ = shares
        kernel.alignments_ = np.full(len(shares), np.nan if alignments is None else alignments)
        return kernel

    def freeze(self) -> LearntKernel:
        """The learnt kernel as plain data, which a kernel method uses without learning again."""
        check_is_fitted(self, "kernel_weights_")
        return LearntKernel(self.widths_, self.kernel_weights_)

    def __call__(self, A: Any, B: Any) -> Floats:
        """The Gram matrix between the rows of A and of B."""
        return self.freeze()(self._check_rows(A), self._check_rows(B))

    def diagonal(self, A: Any) -> Floats:
        """k(a, a) for each row a of A."""
        return self.freeze().diagonal(self._check_rows(A))

    def _check_rows(self, X: Any) -> Floats:
        return np.asarray(validate_data(self, X, dtype=np.float64, reset=False))

    def _read(self, X: Any, y: Any, sample_weight: Any) -> Problem:
        check_choice("multiscale", self.multiscale, (True, False))
        check_choice("approximate", self.approximate, ("auto", True, False))
        check_integer("max_iter", self.max_iter, least=0)
        if self.start is not None:
            check_positive("start", self.start)
        with naming_the_column(self, X):
            rows, labels = check_X_y(X, y, dtype=np.float64, order="C", estimator=self)
        scale, _ = read_scale(y, labels, self.stated_scale())
        ranks = to_ranks(labels, scale)
        if np.ptp(ranks) == 0:
            raise ValueError(f"y has only one class, {labels[0]}, so there is nothing to align to.")
        rows, ranks, weights = read_weights(sample_weight, None, ranks, scale.tolist()).present(
            rows, ranks
        )
        if not (len(rows) > MOST_EXACT_ROWS if self.approximate == "auto" else self.approximate):
            check_square_memory(len(rows), 1, "Set approximate=True.")
            everything = [np.arange(len(rows))]
            return Problem(rows, _tasks(ranks, len(scale)), everything, as_counts(weights))
        if weights is not None:
            drawn = draw_table(ranks, weights, self.random_state)
            rows, ranks = rows[drawn], ranks[drawn]
        batches = draw_batches(ranks, self.random_state)
        return Problem(rows, _tasks(ranks, len(scale)), batches, None)

    def _learn_widths(self, problem: Problem) -> Floats:
        X, tasks, batches, weights = problem
        start = self.start or _median_width(X[np.concatenate(batches)], weights)
        log_start = np.full(X.shape[1] if self.multiscale else 1, np.log(start))
        widths = np.empty((len(tasks), X.shape[1]))
        for index, labels in enumerate(tasks):
            widths[index] = np.exp(_align(problem, labels, log_start, self.max_iter))
        return widths

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def _tasks(ranks: Ints, n_classes: int) -> list[Array]:
    """The labels of D_1 .. D_(K-1) in the paper's Table 1, then the original ones."""
    return [*(ranks > rank for rank in range(n_classes - 1)), ranks]


def _median_width(X: Floats, weights: Floats | None) -> float:
    sample = slice(None, None, -(-len(X) // MEDIAN_ROWS))
    squared, pairs = pdist(X[sample], "sqeuclidean"), None
    if (weights := take(weights, sample)) is not None:
        # The repeats of a row are at no distance from each other.
        among_repeats = np.maximum(weights * (weights - 1) / 2, 0).sum()
        pairs = np.r_[np.outer(weights, weights)[np.triu_indices(len(weights), 1)], among_repeats]
        squared = np.r_[squared, 0]
    if not np.isfinite(squared).all():
        raise ValueError("X is too large for its distances to be computed. Standardise it.")
    if not squared.any():
        return 1.0
    # Where most rows are equal, only the others tell the scale.
    apart = squared > 0
    median = weighted_median(squared, pairs) or weighted_median(squared[apart], take(pairs, apart))
    return float(np.sqrt(median / 2))


def _align(problem: Problem, labels: Array, log_start: Floats, n_steps: int) -> Floats:
    """The logarithms of widths that raise the mean alignment over the batches (eq. 4)."""
    X, _, batches, weights = problem
    parts = [
        (X[rows], ideal_factor(labels[rows], weights), diagonal_surplus(len(rows), len(X)))
        for rows in batches
        if (labels[rows] != labels[rows[0]]).any()
    ]

    def objective(log_widths: Floats) -> tuple[float, Floats]:
        widths = np.exp(log_widths)
        results = [
            alignment_and_gradient(rows, widths, ideal, surplus, weights)
            for rows, ideal, surplus in parts
        ]
        value, gradient = (np.mean(column, axis=0) for column in zip(*results, strict=True))
        return value, gradient if len(log_widths) > 1 else gradient.sum(keepdims=True)

    return ascend(objective, log_start, n_steps) if parts else log_start


def _combine(problem: Problem, widths: Floats) -> tuple[Floats, Floats]:
    """The weight of each kernel, and its alignment with its own task."""
    X, tasks, batches, row_weights = problem
    posed = [index for index, labels in enumerate(tasks) if (labels != labels[0]).any()]
    gram, overlaps = np.zeros((2, len(posed), len(posed)))
    for rows in batches:
        ideals = [ideal_factor(tasks[index][rows], row_weights) for index in posed]
        surplus = diagonal_surplus(len(rows), len(X))
        batch_gram, batch_overlaps = centred_products(
            X[rows], widths[posed], ideals, surplus, row_weights
        )
        gram += batch_gram / len(batches)
        overlaps += batch_overlaps / len(batches)
    weights, alignments = np.zeros(len(tasks)), np.zeros(len(tasks))
    weights[posed] = best_combination(gram, overlaps[:, -1])
    norms = np.sqrt(np.diag(gram))
    alignments[posed] = np.diag(overlaps) / np.where(norms > 0, norms, 1)
    return weights, alignments


def _check_widths(widths: Any, shape: tuple[int, int]) -> Floats:
    checked = np.array(widths, dtype=float)
    if checked.shape != shape:
        raise ValueError(f"widths has shape {checked.shape}, expected (grades, columns) = {shape}.")
    if not (np.isfinite(checked) & (checked > 0)).all():
        raise ValueError("widths must be positive and finite.")
    return checked
