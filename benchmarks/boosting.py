"""The time and memory of CumulativeBoosting on a million rows."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from harness import Row, limited, report, time_ours
from sklearn.datasets import make_friedman1

from ordlab import CumulativeBoosting

ROWS, TEST_ROWS = 1_000_000, 20_000


def fit_large_table() -> list[Row]:
    """Friedman's first function has so little noise that boosting hardly stops early."""
    X, latent = make_friedman1(ROWS + TEST_ROWS, 20, noise=1.0, random_state=0)
    y = np.digitize(latent, np.quantile(latent, [0.2, 0.4, 0.6, 0.8]))
    model = CumulativeBoosting().fit(X[:300], y[:300])  # compiles
    timing = time_ours(model.fit, (X[:ROWS], y[:ROWS], X[ROWS:], y[ROWS:]))
    unit = 1 if sys.platform == "darwin" else 1024
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
    work = "CumulativeBoosting, 1,000,000 x 20, five grades"
    return [
        limited(work, timing.seconds, 120, timing.error),
        limited(f"{work}, peak memory in GB", gigabytes, 3),
        Row(f"{work}, rounds", len(model.validation_loss_)),
    ]


def run() -> None:
    # A process of its own, so that the peak memory is this fit's.
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        report("boosting", process.submit(fit_large_table).result())


if __name__ == "__main__":
    run()
