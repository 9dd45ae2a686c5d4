"""Try to explain the misses on redwine and pasture: `python benchmarks/leads.py [NAME ...]`.

Each lead changes one thing that the paper leaves open, and is scored on the study's own splits.
All are reported, and none feeds back into a grid or a default. Those that look at test rows are
no fair results: they bound what such a slip could have gained.
"""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from threadpoolctl import threadpool_limits

from ordlab import MSOKL, OGMLVQ, OMLVQ
from ordlab.catalogue.benchmark import benchmark_split
from ordlab.catalogue.entries import default_config, recipe_for
from ordlab.catalogue.recipes import build_search
from ordlab.errors import DivergenceError
from ordlab.methods.kernel_learning.okl import C_GRID

Predictions = Iterator[tuple[str, str, Any]]  # the method, the lead, and the ranks of the test rows


def redwine(X: Any, y: Any, X_test: Any, y_test: Any) -> Predictions:
    """The leads start from the candidate that each learner's search chooses."""
    unit_range = MinMaxScaler().fit(X).transform
    for learner in (OMLVQ, OGMLVQ):
        name = learner.__name__
        recipe = recipe_for(default_config()["methods"][name.lower()], len(X))
        search = build_search(recipe, y.max() + 1, seed=0).fit(X, y)
        results, chosen = search.cv_results_, search.best_params_
        changes = {
            "as the search chose": {},
            "150 prototypes per class": {"prototypes_per_class": 150},
            "a prototype for every row": {"prototypes_per_class": len(X)},
            "300 epochs, with the paper's annealing": {"epochs": 300, "annealing": 1e-4},
            "a metric of rank 3": {"n_components": 3},
        }
        for lead, change in changes.items():
            for predicted in unless_diverged(learner, [chosen | change], X, y, X_test):
                yield name, lead, predicted
        for predicted in unless_diverged(learner, [chosen], unit_range(X), y, unit_range(X_test)):
            yield name, "inputs scaled to [0, 1]", predicted
        every = list(unless_diverged(learner, results["params"], X, y, X_test))
        yield name, "the point chosen on the test rows", closest(every, y_test)
    yield "Nearest neighbour", "", KNeighborsClassifier(1).fit(X, y).predict(X_test)
    yield "Random forest", "", RandomForestClassifier(random_state=0).fit(X, y).predict(X_test)


def unless_diverged(learner: Any, candidates: Any, X: Any, y: Any, X_test: Any) -> Iterator[Any]:
    for candidate in candidates:
        with suppress(DivergenceError):
            yield learner(**candidate, random_state=0).fit(X, y).predict(X_test)


def pasture(X: Any, y: Any, X_test: Any, y_test: Any) -> Predictions:
    changes = {
        "as in the study": {},
        "5 steps of ascent": {"max_iter": 5},
        "100 steps of ascent": {"max_iter": 100},
        "widths start at 1": {"start": 1.0},
        "widths start at 10": {"start": 10.0},
        "no rescaling": {"rescale": False},
    }
    for lead, change in changes.items():
        yield "MSOKL", lead, MSOKL(**change).fit(X, y).predict(X_test)
    X_all, y_all = np.vstack([X, X_test]), np.concatenate([y, y_test])
    scalers = {
        "inputs scaled to [0, 1]": MinMaxScaler().fit(X).transform,
        "standardised before splitting": StandardScaler().fit(X_all).transform,
    }
    for lead, scale in scalers.items():
        yield "MSOKL", lead, MSOKL().fit(scale(X), y).predict(scale(X_test))
    kernel = MSOKL().make_kernel().fit(X, y)
    every = [MSOKL(C).fit(X, y, learnt_kernel=kernel).predict(X_test) for C in C_GRID]
    yield "MSOKL", "C chosen on the test rows", closest(every, y_test)
    model = MSOKL().fit(X, y, learnt_kernel=MSOKL().make_kernel().fit(X_all, y_all))
    yield "MSOKL", "the kernel learnt with the test rows", model.predict(X_test)


def closest(predictions: list[Any], ranks: Any) -> Any:
    return min(predictions, key=lambda predicted: np.abs(predicted - ranks).mean())


STUDIES = {"redwine": (redwine, "lvq", 4), "pasture": (pasture, "kernel", 30)}


def main(dataset: str) -> None:
    leads, protocol, n_splits = STUDIES[dataset]
    rows = []
    for split in range(n_splits):
        X, y, X_test, y_test = benchmark_split(protocol, dataset, split)
        for method, lead, predicted in leads(X, y, X_test, y_test):
            errors = np.abs(predicted - y_test)
            rows.append((method, lead, np.mean(errors > 0), errors.mean()))
    table = pd.DataFrame(rows, columns=["method", "lead", "mze", "mae"])
    summary = table.groupby(["method", "lead"], sort=False).agg(
        splits=("mae", "size"), mze=("mze", "mean"), mae=("mae", "mean"), mae_sd=("mae", "std")
    )
    print(summary.round(3).to_string())
    summary.round(3).to_csv(Path(__file__).parent / "results" / f"leads-{dataset}.csv")


if __name__ == "__main__":
    with threadpool_limits(1):
        for name in sys.argv[1:] or STUDIES:
            main(name)
