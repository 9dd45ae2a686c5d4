"""Error and CPU time beside other libraries, on fixed splits of the development tables.

`python benchmarks/accuracy.py METHOD ...` measures only those methods, and keeps the others' rows.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from accuracy_summary import PROCESSORS, RESULTS, summarise
from harness import HERE, ONE_CORE, peer_python
from llvmlite.binding import get_host_cpu_name
from sklearn.metrics import cohen_kappa_score
from threadpoolctl import threadpool_limits

from ordlab.catalogue.benchmark import published_dataset
from ordlab.catalogue.entries import default_config, recipe_for
from ordlab.catalogue.own import method_to_fit
from ordlab.catalogue.recipes import build_search
from ordlab.core.arrays import Array, Floats
from ordlab.core.probability import exceedance_of, exceeds, median_rank
from ordlab.data.dataset import Dataset
from ordlab.data.encode import Encoder
from ordlab.data.split import draw_test_mask, split_seed
from ordlab.metrics import mmae

SPLITS = 5
MOST_TRAINING_ROWS = 1_000
RELEASE = "959edb0"

OURS = (
    *("auto", "auto-quick", "auto-thorough", "softolvq", "gpor", "ogmlvq", "msokl", "svorim"),
    *("ordinalforest", "ordinalboosting", "cumulativeboosting", "proportionalodds"),
)
PEERS = (
    *("release", "lightgbm", "tuned_lightgbm", "random_forest"),
    *("catboost", "cumulative_catboost"),
    *(f"skordinal-{name}" for name in ("SVOR", "REDSVM", "KDLOR", "LogisticAT", "ORBoost")),
)

# A method's grades for the test rows, its P(y > k) if it has any, and the CPU time of its fit.
Outcome = tuple[Array, Floats | None, float]


@dataclass
class Case:
    table: str
    split: int
    data: Dataset
    is_test: Array

    def score(self, predicted: Array, exceedance: Floats | None, seconds: float) -> dict:
        truth, scale = self.data.ranks[self.is_test], np.arange(len(self.data.grades))
        squares = np.nan if exceedance is None else (exceedance - exceeds(truth, len(scale))) ** 2
        return {
            "table": self.table,
            "split": self.split,
            "mae": np.abs(predicted - truth).mean(),
            "mmae": mmae(truth, predicted, labels=scale),
            "qwk": cohen_kappa_score(truth, predicted, labels=scale, weights="quadratic"),
            "rps": np.sum(squares) / len(truth),
            "seconds": seconds,
        }


@cache
def cases() -> list[Case]:
    found, study = [], default_config()["studies"]["development-tables"]
    for name in study["experiments"]["development"]["datasets"]:
        data = published_dataset(name)
        n_train = min(round(0.75 * len(data.ranks)), MOST_TRAINING_ROWS)
        for split in range(SPLITS):
            rule, seed = {"train_rows": n_train, "stratify": False}, split_seed(0, name, split)
            found.append(Case(name, split, data, draw_test_mask(data.ranks, None, rule, seed)))
    return found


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


def run_ours(method: str) -> list[Outcome]:
    with threadpool_limits(1):
        fit_ours(method, cases()[0])  # so that compiling is not timed
        return [fit_ours(method, case) for case in cases()]


def run_peer(method: str) -> Iterator[Outcome]:
    budgets = np.zeros(len(cases()))
    if method == "tuned_lightgbm":
        budgets = pd.read_csv(RESULTS).query("method == 'auto'")["seconds"]
    with tempfile.TemporaryDirectory() as name:
        folder, environment = Path(name), os.environ | ONE_CORE | {"PYTHONPATH": ""}
        for number, (case, budget) in enumerate(zip(cases(), budgets, strict=True)):
            np.savez(folder / f"case-{number}.npz", **as_arrays(case), budget=budget)
        if method == "release":
            archive = subprocess.check_output(["git", "archive", RELEASE], cwd=HERE.parent)
            subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
            environment["PYTHONPATH"] = str(folder / "src")
        python = sys.executable if method == "release" else peer_python("accuracy")
        command = [python, HERE / "peers" / "accuracy_fit.py", method]
        subprocess.run(command, cwd=folder, env=environment, check=True)
        for number, case in enumerate(cases()):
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


def note_processor(method: str) -> None:
    noted = dict(pd.read_csv(PROCESSORS).to_numpy()) if PROCESSORS.exists() else {}
    rows = sorted((noted | {method: get_host_cpu_name()}).items())
    pd.DataFrame(rows, columns=["method", "processor"]).to_csv(PROCESSORS, index=False)


def run(methods: Sequence[str] = (*OURS, *PEERS)) -> None:
    for method in methods:
        outcomes = run_ours(method) if method in OURS else list(run_peer(method))
        scores = [case.score(*each) for case, each in zip(cases(), outcomes, strict=True)]
        results = pd.DataFrame([{"method": method, **score} for score in scores])
        if RESULTS.exists():
            results = pd.concat([pd.read_csv(RESULTS).query("method != @method"), results])
        results = results.sort_values("method", kind="stable")
        results.to_csv(RESULTS, index=False, float_format="%.4g")
        note_processor(method)
        print(method, flush=True)
    summarise()


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - {*OURS, *PEERS}:
        sys.exit(f"Unknown: {', '.join(unknown)}. Choose from {', '.join([*OURS, *PEERS])}.")
    run(sys.argv[1:] or (*OURS, *PEERS))
