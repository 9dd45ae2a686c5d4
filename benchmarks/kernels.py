"""Kernel methods: the alignment's cost, and the large-table path with what it gives up."""

import resource
import sys
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from harness import Row, Split, Timing, cpu_seconds, limited, overhead, report, time_ours

from ordlab import MSOKL
from ordlab.catalogue.benchmark import benchmark_split
from ordlab.methods.kernels.alignment import alignment_and_gradient, ideal_factor


def made_up_split(n_rows: int, n_columns: int) -> Split:
    """Ten equally frequent grades of a noisy, curved function of the first five columns."""
    random = np.random.default_rng(0)
    X = random.normal(size=(n_rows + 10_000, n_columns))
    latent = X[:, 0] + np.sin(2 * X[:, 1]) + X[:, 2] * X[:, 3] / 2 + X[:, 4] ** 2 / 2
    latent += 0.3 * random.normal(size=len(X))
    y = np.argsort(np.argsort(latent)) * 10 // len(X)
    return X[:n_rows], y[:n_rows], X[n_rows:], y[n_rows:]


def alignment_rows(n_rows: int = 2000, n_columns: int = 32) -> list[Row]:
    X, y, _, _ = made_up_split(n_rows, n_columns)
    widths, ideal = np.full(n_columns, np.sqrt(n_columns)), ideal_factor(y)
    Z, square = X / widths, np.empty((n_rows, n_rows))
    transposed = Z.T.copy()

    def unavoidable() -> None:
        """The products for the distances, the value and the gradient, and the exponential."""
        np.exp(np.matmul(Z, transposed, out=square), out=square)
        np.matmul(square, ideal)
        np.matmul(square, Z)

    def ours() -> None:
        alignment_and_gradient(X, widths, ideal)

    seconds, reference = cpu_seconds(ours, 15), cpu_seconds(unavoidable, 15)
    tracemalloc.start()
    ours()
    arrays = tracemalloc.get_traced_memory()[1] / square.nbytes
    tracemalloc.stop()
    work = f"Alignment and gradient, {n_rows:,} x {n_columns}"
    return [
        overhead(f"{work}, against its products and exp", seconds, reference, at_most=2),
        limited(f"{work}, peak memory in n x n arrays", arrays, 3),
    ]


def fit_large_table() -> tuple[Timing, float]:
    MSOKL().fit(*made_up_split(300, 20)[:2])  # compiles the solver
    timing = time_ours(MSOKL().fit, made_up_split(100_000, 20))
    unit = 1 if sys.platform == "darwin" else 1024
    return timing, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def large_table_rows() -> list[Row]:
    # A process of its own, so that the peak memory is this fit's.
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        timing, gigabytes = process.submit(fit_large_table).result()
    return [
        limited("MSOKL, 100,000 x 20, ten grades", timing.seconds, 300, timing.error),
        limited("MSOKL, 100,000 x 20, peak memory in GB", gigabytes, 4),
    ]


def approximation_row(name: str, split: Split) -> Row:
    """Mini-batches and landmarks against neither. The ratio is of the two errors."""
    rough = time_ours(MSOKL(approximate=True, n_landmarks=1000).fit, split)
    exact = time_ours(MSOKL(approximate=False, n_landmarks=None).fit, split)
    ratio = rough.error / exact.error
    work = f"MSOKL, 5,000 rows of {name}, approximate against exact (ratio of MAE)"
    verdict = "met" if ratio <= 1.03 else "missed"
    figures = (rough.seconds, exact.seconds, ratio, False, "at most 1.03x", verdict)
    return Row(work, *figures, rough.error, exact.error)


def run() -> None:
    rows = [*large_table_rows(), *alignment_rows()]
    MSOKL().fit(*made_up_split(300, 20)[:2])
    for name in ("california", "census"):
        X, y, X_test, y_test = benchmark_split("lvq", name, 0)
        rows.append(approximation_row(name, (X[:5000], y[:5000], X_test, y_test)))
    report("kernels", rows)


if __name__ == "__main__":
    run()
