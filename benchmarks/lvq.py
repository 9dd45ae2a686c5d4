"""LVQ beside sklvq and sklearn-lvq, and ordinal steps beside nominal ones."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from harness import (
    Row,
    Split,
    Timing,
    compare,
    compile_seconds,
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
ITERATIONS = (*range(1, 31), *range(35, 101, 5))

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


def time_to_error(work: str, split: Split, peer: Timing, prototypes: int) -> Row:
    """The fewest iterations of our L-BFGS whose test error is no higher than the peer's.

    That picks on the test rows, so it measures speed, and is no claim about accuracy.
    """
    X, y, X_test, y_test = split
    settings = {"solver": "lbfgs", "prototypes_per_class": prototypes}
    if peer.error is None:
        return compare(f"{work} (our default)", time_learner(GMLVQ, split, **settings), peer)
    errors = {}
    for count in ITERATIONS:
        model = GMLVQ(epochs=count, random_state=0, **settings).fit(X, y)
        errors[count] = np.abs(model.predict(X_test) - y_test).mean()
        if errors[count] <= peer.error:
            ours = time_learner(GMLVQ, split, epochs=count, **settings)
            return compare(f"{work} (iterations: {count})", ours, peer)
    nearest = min(errors, key=errors.__getitem__)
    ours = time_learner(GMLVQ, split, epochs=nearest, **settings)
    row = compare(f"{work} (not reached; nearest at {nearest} iterations)", ours, peer)
    return replace(row, ratio=None, verdict="missed")


def solvers(splits: dict[str, Split], solver: str) -> Iterator[Row]:
    """Both sides have the same prototypes and otherwise their defaults.

    One per class is the peers' default, and two are ours. The target applies to the fastest solver.
    """
    rows = []
    for (name, split), prototypes in product(splits.items(), (1, 2)):
        options = {"solver": solver, "prototypes": prototypes}
        peer = time_peer("sklvq", "gmlvq_fit", split, PEER_LIMIT, **options)
        work = f"GMLVQ, {prototypes} per class, to the error of {solver}: {name}"
        rows.append(time_to_error(work, split, peer, prototypes))
    yield from rows
    work = f"GMLVQ, to the error of {solver}: geometric mean where reached"
    yield geometric_mean(work, rows, at_least=10 if solver == SOLVERS[0] else None)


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


def run() -> None:
    rows = [Row("LVQ loop, compiling (once)", compile_seconds(FIRST_FIT))]
    splits = {name: benchmark_split("lvq", name) for name in EPOCHS}
    for solver in ("online", "lbfgs"):  # so that no timing below includes compiling
        GMLVQ(solver=solver).fit(*splits["boston"][:2])
    for prototypes in (1, 3):
        rows += same_epochs(splits, prototypes)
    for solver in SOLVERS:
        rows += solvers(splits, solver)
    for name, split in splits.items():
        rows += ordinal_steps(name, split)
    report("lvq", rows)


if __name__ == "__main__":
    run()
