"""GMLVQ's batch solver beside sklvq's fastest, its waypoint descent: the time to the same error.

We take the fewest iterations whose test error is no higher than the peer's. That picks on the test
rows, so it measures speed. For accuracy, each case is also fitted with the default iterations.
"""

from dataclasses import replace
from itertools import product

import numpy as np
from harness import Row, Split, Timing, compare, geometric_mean, report, time_peer
from lvq import EPOCHS, PEER_LIMIT, SOLVERS, time_learner

from ordlab import GMLVQ
from ordlab.catalogue.benchmark import benchmark_split

ITERATIONS = (*range(1, 31), *range(35, 101, 5))


def time_to_error(work: str, split: Split, peer: Timing, prototypes: int) -> Row:
    X, y, X_test, y_test = split
    settings, errors = {"solver": "lbfgs", "prototypes_per_class": prototypes}, {}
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


def run() -> None:
    rows, defaults = [], []
    for name, prototypes in product(EPOCHS, (1, 2)):
        split, options = benchmark_split("lvq", name), {"prototypes": prototypes}
        peer = time_peer("sklvq", "gmlvq_fit", split, PEER_LIMIT, solver=SOLVERS[0], **options)
        work = f"{name}, {prototypes} per class"
        rows.append(time_to_error(work, split, peer, prototypes))
        ours = time_learner(GMLVQ, split, solver="lbfgs", prototypes_per_class=prototypes)
        defaults.append(compare(f"{work} (default iterations)", ours, peer))
    mean = geometric_mean("Geometric mean where reached", rows, at_least=10)
    report("lvq-batch", [*rows, mean, *defaults])


if __name__ == "__main__":
    run()
