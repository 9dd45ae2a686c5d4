"""How often the commands and their warnings conclude what is false, or miss what is true.

    python benchmarks/false_alarms.py simulated   # about seven CPU minutes
    python benchmarks/false_alarms.py odds        # as long again
    python benchmarks/false_alarms.py real        # needs the data sets, by URL or from a mirror

The first two write `results/false-alarms*.csv`, unless `--share` or `--seed` make it a trial run.
"""

import argparse
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from simulated import compare, diagnostics, evaluate, odds
from simulated.tables import DESIGNS, Claim, Design
from threadpoolctl import threadpool_limits

from ordlab import ProportionalOdds, TableEncoder
from ordlab.analysis.bootstrap import Resamples, confusion_metrics, interval
from ordlab.analysis.drift import column_drift, profile_of
from ordlab.catalogue.benchmark import published_dataset
from ordlab.catalogue.entries import default_config
from ordlab.data.diagnostics.findings import diagnose
from ordlab.data.diagnostics.training_rows import seen_in_training, trace_of

HALVINGS = 10
SAMPLES = 400

Trial = Callable[[Design, np.random.Generator], Iterator[Claim]]

# How many tables of each design a trial draws.
TRIALS: dict[Trial, int] = {
    compare.on_noise: 60,
    compare.on_ties: 60,
    compare.on_equal_columns: 30,
    compare.on_effect: 30,
    compare.on_categories: 10,
    compare.on_hard_grade: 20,
    evaluate.on_null: 60,
    evaluate.on_changes: 20,
    diagnostics.on_faults: 20,
}
SEED = 2025
RESULTS = Path(__file__).parent / "results" / "false-alarms.csv"


def claims(trial: Trial, design: str, n_tables: int, seed: int) -> pd.DataFrame:
    """A row for each claim on each table. Each trial and design has random numbers of its own."""
    random = np.random.default_rng([seed, zlib.crc32(f"{trial.__name__} {design}".encode())])
    made = [claim for _ in range(n_tables) for claim in trial(DESIGNS[design], random)]
    return pd.DataFrame(made, columns=Claim._fields).assign(design=design)


def simulated(trials: dict[Trial, int], share: float, seed: int) -> pd.DataFrame:
    """By sentence, truth and design: the number of `tables`, and on how many it was `made`."""
    parts = [
        claims(trial, design, max(round(share * n_tables), 1), seed)
        for trial, n_tables in trials.items()
        for design in DESIGNS
        if trial.__module__ == compare.__name__ or not DESIGNS[design].is_only_for_compare
    ]
    by_cell = pd.concat(parts).groupby(["sentence", "is_true", "design"])["is_made"]
    return by_cell.agg(tables="size", made="sum")


def print_rates(counts: pd.DataFrame) -> None:
    rates = (100 * counts["made"] / counts["tables"]).unstack().filter(list(DESIGNS))
    totals = counts.groupby(["sentence", "is_true"]).sum()
    rates = rates.assign(all=100 * totals["made"] / totals["tables"], tables=totals["tables"])
    for is_true, title in enumerate(["Made though false (%)", "Made when true (%)"]):
        shown = rates.xs(bool(is_true), level="is_true")
        print(f"\n{title}\n{shown.to_string(na_rep='', float_format='{:.1f}'.format)}")


def warnings_and_drift() -> None:
    """Each table as it is; then random halves, between which nothing has drifted."""
    names = list(default_config()["datasets"])
    random, n_drifted, seen = np.random.default_rng(0), 0, []
    for name in names:
        data = published_dataset(name)
        for warning in diagnose(data):
            print(f"{name:16}{warning.statement}")
        for _ in range(HALVINGS):
            rows = random.permutation(len(data.ranks))[:4000]
            old, new = data.take(rows[::2]), data.take(rows[1::2])
            n_drifted += any(drift.has_drifted for drift in column_drift(profile_of(old), new))
            seen += [name for said in seen_in_training(trace_of(old), new) if said.warns]
    print(f"{len(names)} tables. Of {HALVINGS * len(names)} random halvings:")
    print(f"drift in {n_drifted}, and training rows in {len(seen)} {sorted(set(seen))}")


def interval_coverage() -> None:
    """The held-out rows of one model stand for the population, from which tables are drawn."""
    data, random = published_dataset("whitewine"), np.random.default_rng(0)
    X, size = TableEncoder().fit_transform(data.inputs), len(data.grades)
    truth = data.ranks[1::2]
    predicted = ProportionalOdds().fit(X[::2], data.ranks[::2]).predict(X[1::2])

    def scores(rows: np.ndarray, seed: int) -> dict[str, np.ndarray]:
        draws = Resamples(len(rows), None, None, seed)
        return confusion_metrics(draws.confusions(truth[rows], predicted[rows], size))

    true = {name: values[0] for name, values in scores(np.arange(len(truth)), 0).items()}
    for n_rows in (30, 100, 300):
        held = dict.fromkeys(true, 0)
        for sample in range(SAMPLES):
            for name, values in scores(random.integers(len(truth), size=n_rows), sample).items():
                _, low, high = interval(values, n_rows)
                held[name] += low <= true[name] <= high
        print(n_rows, "rows:", *(f"{name} {n / SAMPLES:.0%}" for name, n in held.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", choices=["simulated", "odds", "real"], nargs="?", default="real")
    parser.add_argument("--share", type=float, default=1.0, help="of the simulated tables to draw")
    parser.add_argument("--seed", type=int, default=SEED)
    arguments = parser.parse_args()
    if arguments.tables == "real":
        warnings_and_drift()
        interval_coverage()
    else:
        is_odds = arguments.tables == "odds"
        with threadpool_limits(1):
            counts = simulated(odds.TRIALS if is_odds else TRIALS, arguments.share, arguments.seed)
        print_rates(counts)
        if (arguments.share, arguments.seed) == (1, SEED):
            counts.to_csv(RESULTS.with_stem("false-alarms-odds") if is_odds else RESULTS)
