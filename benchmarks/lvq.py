"""LVQ beside sklvq and sklearn-lvq, ordinal steps beside nominal ones, and growth with size."""

import tracemalloc
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from harness import (
    Row,
    Split,
    Timing,
    compare,
    compile_seconds,
    cpu_seconds,
    geometric_mean,
    overhead,
    report,
    time_ours,
    time_peer,
)

from ordlab import GMLVQ, OGMLVQ, OMLVQ
from ordlab.catalogue.benchmark import benchmark_split

EPOCHS = {"boston": 100, "california": 6, "bank": 10}  # our default: 30,000 steps
# The solvers that take all rows at once. Those that take one at a time are far slower.
SOLVERS = ["waypoint-gradient-descent", "lbfgs", "sklearn-lvq"]
PEER_LIMIT = 20
REPEATS = 9

BASE_SIZE = {"n_rows": 20_000, "n_columns": 10, "n_classes": 5}
FIRST_FIT = "from ordlab import GMLVQ\nGMLVQ().fit([[0], [1], [2], [3]], [0, 0, 1, 1])"


def time_learner(learner: Any, split: Split, **parameters: Any) -> Timing:
    return time_ours(learner(random_state=0, **parameters).fit, split, REPEATS)


def same_epochs(splits: dict[str, Split], prototypes: int) -> Iterator[Row]:
    """Stochastic descent, a row at a time, in both libraries."""
    work, rows = f"GMLVQ, same epochs, {prototypes} per class", []
    for name, split in splits.items():
        ours = time_learner(GMLVQ, split, prototypes_per_class=prototypes, epochs=EPOCHS[name])
        peer = time_peer(
            "sklvq",
            "gmlvq_fit",
            split,
            PEER_LIMIT,
            solver="steepest-gradient-descent",
            prototypes=prototypes,
            max_runs=EPOCHS[name],
            batch_size=1,
            step_size=[0.1, 0.01],
        )
        rows.append(compare(f"{work}: {name}", ours, peer))
    yield from rows
    yield geometric_mean(f"{work}: geometric mean", rows, at_least=500)


def time_to_error(
    work: str, split: Split, peer: Timing, prototypes: int, at_least: float | None
) -> Row:
    """Double our epochs until the test error is no higher than the peer's."""
    if peer.error is None:
        ours = time_learner(GMLVQ, split, prototypes_per_class=prototypes)
        return compare(f"{work} (default epochs)", ours, peer, at_least)
    for epochs in (1, 2, 4, 8, 16, 32):
        ours = time_learner(GMLVQ, split, prototypes_per_class=prototypes, epochs=epochs)
        if ours.error is not None and ours.error <= peer.error:
            return compare(f"{work} (epochs: {epochs})", ours, peer, at_least)
    row = compare(f"{work} (not reached in {epochs} epochs)", ours, peer, at_least)
    return replace(row, ratio=None, verdict="missed" if at_least else "")


def solvers(name: str, split: Split) -> Iterator[Row]:
    """Both sides have the same prototypes and otherwise their defaults.

    One per class is the peers' default, and two are ours. The fastest solver counts.
    """
    for prototypes in (1, 2):
        run_peer = partial(
            time_peer, "sklvq", "gmlvq_fit", split, PEER_LIMIT, prototypes=prototypes
        )
        peers = {solver: run_peer(solver=solver) for solver in SOLVERS}
        for place, solver in enumerate(sorted(peers, key=lambda solver: peers[solver].seconds)):
            work = f"GMLVQ, {prototypes} per class, to the error of {solver}: {name}"
            yield time_to_error(work, split, peers[solver], prototypes, 30 if place == 0 else None)


def ordinal_steps(name: str, split: Split) -> Iterator[Row]:
    """Here the peer is our GMLVQ. Fits are long, so that their steps are all that counts."""
    epochs = 3 * EPOCHS[name]
    steps = epochs * len(split[0])
    timings = {
        learner: time_learner(learner, split, prototypes_per_class=3, epochs=epochs)
        for learner in (GMLVQ, OGMLVQ, OMLVQ)
    }
    nominal = timings.pop(GMLVQ)
    for learner, ours in timings.items():
        work = f"{learner.__name__} step over GMLVQ step, microseconds: {name}"
        row = overhead(work, 1e6 * ours.seconds / steps, 1e6 * nominal.seconds / steps, at_most=3)
        yield replace(row, our_mae=ours.error, peer_mae=nominal.error)


def fit_cost(n_rows: int, n_columns: int, n_classes: int) -> dict[str, float]:
    random = np.random.default_rng(0)
    X = random.normal(size=(n_rows, n_columns))
    latent = X[:, :2].sum(axis=1) + 0.3 * random.normal(size=n_rows)
    ranks = latent.argsort().argsort() * n_classes // n_rows
    model = OGMLVQ(epochs=5, random_state=0)
    seconds = cpu_seconds(lambda: model.fit(X, ranks), repeats=3)
    tracemalloc.start()
    cpu_seconds(lambda: model.fit(X, ranks))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return {"seconds": seconds, "MB": peak / 1e6}


def growth() -> Iterator[Row]:
    """Here the peer is our own fit at the base size."""
    before = fit_cost(**BASE_SIZE)
    for name, size in BASE_SIZE.items():
        after = fit_cost(**BASE_SIZE | {name: 10 * size})
        change = f"{size:,} to {10 * size:,} {name.removeprefix('n_')}"
        for unit in before:
            yield overhead(f"OGMLVQ growth, {change}, {unit}", after[unit], before[unit])


def run() -> None:
    rows = [Row("LVQ loop, compiling (once)", compile_seconds(FIRST_FIT))]
    splits = {name: benchmark_split("lvq", name) for name in EPOCHS}
    GMLVQ().fit(*splits["boston"][:2])  # so that no timing below includes compiling
    for prototypes in (1, 3):
        rows += same_epochs(splits, prototypes)
    for measure in (solvers, ordinal_steps):
        for name, split in splits.items():
            rows += measure(name, split)
    report("lvq", [*rows, *growth()])


if __name__ == "__main__":
    run()
