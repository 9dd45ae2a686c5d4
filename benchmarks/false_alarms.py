"""How often the warnings and the findings of `ordlab evaluate` are raised on real tables.

    python benchmarks/false_alarms.py

It needs the catalogue's data sets, by URL or from a mirror.
"""

import numpy as np

from ordlab import ProportionalOdds, TableEncoder
from ordlab.analysis.bootstrap import Resamples, confusion_metrics, interval
from ordlab.analysis.drift import column_drift, profile_of
from ordlab.catalogue.benchmark import published_dataset
from ordlab.catalogue.entries import default_config
from ordlab.data.diagnostics.findings import diagnose
from ordlab.data.diagnostics.training_rows import seen_in_training, trace_of

HALVINGS = 10
SAMPLES = 400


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
            seen += [name] * len(seen_in_training(trace_of(old), new))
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
                _, low, high = interval(values)
                held[name] += low <= true[name] <= high
        print(n_rows, "rows:", *(f"{name} {n / SAMPLES:.0%}" for name, n in held.items()))


if __name__ == "__main__":
    warnings_and_drift()
    interval_coverage()
