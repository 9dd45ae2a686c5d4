"""Error and CPU time beside other libraries, on fixed splits of the development and test tables.

`python benchmarks/accuracy.py development METHOD ...` measures only those methods on those tables,
and keeps the others' rows. Run the test tables only once a change is final.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from accuracy_cases import TABLES, Case, cases_of
from accuracy_summary import results_file, summarise
from harness import HERE, ONE_CORE, peer_python
from threadpoolctl import threadpool_limits

from ordlab.catalogue.entries import recipe_for
from ordlab.catalogue.own import method_to_fit
from ordlab.catalogue.recipes import build_search
from ordlab.core.arrays import Array, Floats
from ordlab.core.probability import exceedance_of, median_rank
from ordlab.data.encode import Encoder

RELEASE = "82bb3b8"

OURS = (
    *("auto", "auto-quick", "auto-thorough", "softolvq", "gpor", "ogmlvq", "msokl", "svorim"),
    *("ordinalforest", "ordinalboosting", "cumulativeboosting", "proportionalodds", "median"),
)
PEERS = (
    *("release", "lightgbm", "tuned_lightgbm", "random_forest"),
    *("catboost", "cumulative_catboost"),
    *(f"skordinal-{name}" for name in ("SVOR", "REDSVM", "KDLOR", "LogisticAT", "ORBoost")),
)
METHODS = (*OURS, *PEERS)

# A method's grades for the test rows, its P(y > k) if it has any, and the CPU time of its fit.
Outcome = tuple[Array, Floats | None, float]


def fit_ours(method: str, case: Case) -> Outcome:
    name, _, effort = method.partition("-")
    entry = method_to_fit(name, None, 0, effort or None).entry
    inputs, ranks = case.data.inputs, case.data.ranks[~case.is_test]
    search = build_search(recipe_for(entry, len(ranks)), len(case.data.grades), case.split)
    start = time.process_time()
    encoder = Encoder.learn(inputs[~case.is_test], mark_gaps=True)
    model = search.fit(encoder.encode(inputs[~case.is_test]), ranks).best_estimator_
    seconds, X = time.process_time() - start, encoder.encode(inputs[case.is_test])
    return model.predict(X), model.predict_exceedance(X), seconds


def run_ours(method: str, tables: str) -> list[Outcome]:
    with threadpool_limits(1):
        fit_ours(method, cases_of(tables)[0])  # so that compiling is not timed
        return [fit_ours(method, case) for case in cases_of(tables)]


def run_peer(method: str, tables: str) -> Iterator[Outcome]:
    cases = cases_of(tables)
    budgets = np.zeros(len(cases))
    if method == "tuned_lightgbm":
        budgets = pd.read_csv(results_file(tables)).query("method == 'auto'")["seconds"]
    with tempfile.TemporaryDirectory() as name:
        folder, environment = Path(name), os.environ | ONE_CORE | {"PYTHONPATH": ""}
        for number, (case, budget) in enumerate(zip(cases, budgets, strict=True)):
            np.savez(folder / f"case-{number}.npz", **as_arrays(case), budget=budget)
        if method == "release":
            archive = subprocess.check_output(["git", "archive", RELEASE], cwd=HERE.parent)
            subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
            environment["PYTHONPATH"] = str(folder / "src")
        python = sys.executable if method == "release" else peer_python("accuracy")
        command = [python, HERE / "peers" / "accuracy_fit.py", method]
        subprocess.run(command, cwd=folder, env=environment, check=True)
        for number, case in enumerate(cases):
            with np.load(folder / f"result-case-{number}.npz") as result:
                yield *decided(case, result["predicted"]), float(result["seconds"])


def as_arrays(case: Case) -> dict[str, Array]:
    """Without pandas, whose version may differ. Ordered categories become numbers."""
    columns, nominal = [], []
    for _, values in case.data.inputs.items():
        is_category = isinstance(values.dtype, pd.CategoricalDtype)
        columns.append(values.cat.codes.where(values.notna()) if is_category else values)
        nominal.append(is_category and not values.cat.ordered)
    X = np.column_stack(columns).astype(float)
    return {"X": X, "nominal": np.array(nominal), "y": case.data.ranks, "is_test": case.is_test}


def decided(case: Case, predicted: Array) -> tuple[Array, Floats | None]:
    """A peer with probabilities predicts their median, as we do, since that is best for the MAE."""
    if predicted.ndim == 1:
        return predicted.astype(int), None
    probabilities = np.zeros((len(predicted), len(case.data.grades)))
    probabilities[:, np.unique(case.data.ranks[~case.is_test])] = predicted
    exceedance = exceedance_of(probabilities)
    return median_rank(exceedance), exceedance


def measure(tables: str, methods: Sequence[str]) -> None:
    path = results_file(tables)
    for method in methods:
        outcomes = run_ours(method, tables) if method in OURS else list(run_peer(method, tables))
        scores = [case.score(*each) for case, each in zip(cases_of(tables), outcomes, strict=True)]
        results = pd.DataFrame([{"method": method, **score} for score in scores])
        if path.exists():
            results = pd.concat([pd.read_csv(path).query("method != @method"), results])
        results.sort_values("method", kind="stable").to_csv(path, index=False, float_format="%.4g")
        print(tables, method, flush=True)
    summarise(tables)


def run() -> None:
    for tables in TABLES:
        measure(tables, METHODS)


if __name__ == "__main__":
    tables, *methods = sys.argv[1:] or [""]
    if tables not in TABLES or not set(methods) <= set(METHODS):
        sys.exit(f"Name {' or '.join(TABLES)}, and then any of {', '.join(METHODS)}.")
    measure(tables, methods or METHODS)
