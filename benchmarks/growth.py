"""How the time and memory of `compare`'s methods grow with ten times the rows, columns and grades.

Each runs as the catalogue sets it up, with its search. The "peer" is its own fit at the base size.
"""

import time
import tracemalloc
from collections.abc import Iterator

import numpy as np
from harness import Row, limited, overhead, report
from threadpoolctl import threadpool_limits

from ordlab.catalogue.entries import default_config, recipe_for
from ordlab.catalogue.recipes import build_search
from ordlab.cli.compare import METHODS

BASE_SIZE = {"n_rows": 400, "n_columns": 10, "n_grades": 4}


def fit_seconds(method: str, n_rows: int, n_columns: int, n_grades: int) -> float:
    random = np.random.default_rng(0)
    X = random.normal(size=(n_rows, n_columns))
    latent = X[:, 0] + np.sin(2 * X[:, 1]) + X[:, 2] * X[:, 3] + 0.3 * random.normal(size=n_rows)
    search = build_search(recipe_for(default_config()["methods"][method], n_rows), n_grades, 0)
    start = time.process_time()
    search.fit(X, latent.argsort().argsort() * n_grades // n_rows)
    return time.process_time() - start


def fit_cost(method: str, **size: int) -> dict[str, float]:
    """Tracing memory slows a fit down, so that is a fit of its own. It sees NumPy's arrays."""
    seconds = fit_seconds(method, **size)
    tracemalloc.start()
    fit_seconds(method, **size)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return {"seconds": seconds, "MB": peak / 1e6}


def growth(method: str) -> Iterator[Row]:
    fit_seconds(method, **BASE_SIZE)  # compiles
    before = fit_cost(method, **BASE_SIZE)
    for name, size in BASE_SIZE.items():
        after = fit_cost(method, **BASE_SIZE | {name: 10 * size})
        change = f"{size:,} to {10 * size:,} {name.removeprefix('n_')}"
        for unit in before:
            yield overhead(f"{method}, {change}, {unit}", after[unit], before[unit])


def run() -> None:
    with threadpool_limits(1):
        rows = [row for method in METHODS for row in growth(method)]
        seconds = fit_seconds("softolvq", 100_000, 20, 5)
    report("growth", [*rows, limited("softolvq, 100,000 x 20", seconds, 60)])


if __name__ == "__main__":
    run()
