"""Toy problems that show what a decomposed kernel learns: the kernel paper's Figures 1 and 2."""

import numpy as np

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.methods.kernels.decomposed import DecomposedKernel
from ordlab.methods.kernels.interface import LearntKernel

ROWS_PER_CLASS = 40

# Each class is a Gaussian cloud: its centre, and its standard deviation along both axes.
UNEVEN_CLASSES = [
    ((-1.0, 0.0), (0.15, 0.7)),
    ((0.0, 0.0), (0.15, 0.7)),
    ((3.0, 0.0), (0.8, 0.35)),
    ((3.0, 2.2), (0.8, 0.35)),
]
CORNER_CLASSES = [
    ((0.0, 0.0), (0.45, 0.45)),
    ((3.0, 0.0), (0.45, 0.45)),
    ((3.0, 3.0), (0.45, 0.45)),
]


def illustrations() -> dict[str, Array]:
    """The ranks of both problems, and what was learnt from them.

    The first has `toy_rows` and `toy_widths`. The second has `sum_features`, whose columns
    are the leading empirical features of the kernels of its two binary tasks.
    """
    toy_rows, toy_ranks = _sample(UNEVEN_CLASSES)
    toy_kernel = DecomposedKernel().fit(toy_rows, toy_ranks)
    sum_rows, sum_ranks = _sample(CORNER_CLASSES)
    task_widths = DecomposedKernel().learn_widths(sum_rows, sum_ranks)[:-1]
    features = [_leading_feature(sum_rows, sum_ranks, widths) for widths in task_widths]
    return {
        "toy_rows": toy_rows,
        "toy_ranks": toy_ranks,
        "toy_widths": toy_kernel.widths_,
        "sum_ranks": sum_ranks,
        "sum_features": np.column_stack(features),
    }


def _sample(classes: list[tuple[tuple[float, float], tuple[float, float]]]) -> tuple[Floats, Ints]:
    random = np.random.default_rng(0)
    clouds = [random.normal(centre, sd, (ROWS_PER_CLASS, 2)) for centre, sd in classes]
    return np.vstack(clouds), np.repeat(np.arange(len(classes)), ROWS_PER_CLASS)


def _leading_feature(X: Floats, ranks: Ints, widths: Floats) -> Floats:
    """The one coordinate whose products best match the centred Gram matrix."""
    centring = np.eye(len(X)) - 1 / len(X)
    gram = LearntKernel(widths[None], np.ones(1))(X, X)
    values, vectors = np.linalg.eigh(centring @ gram @ centring)
    feature: Floats = vectors[:, -1] * np.sqrt(values[-1])
    return feature if feature @ ranks > 0 else -feature
