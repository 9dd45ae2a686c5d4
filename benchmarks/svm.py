"""SVORIM, SVOREX, REDSVM and KDLOR beside skordinal, and how SVORIM's cost grows.

Both sides get the same rows, folds, kernel, C and tolerance. The limits on the peer keep a whole
run within a quarter of an hour of one core.
"""

import tracemalloc
from functools import partial

import numpy as np
from harness import (
    Row,
    Split,
    compare,
    compile_seconds,
    cpu_seconds,
    geometric_mean,
    overhead,
    report,
    time_ours,
    time_peer,
)

from ordlab import KDLOR, REDSVM, SVOREX, SVORIM, OrdinalSearchCV
from ordlab.catalogue.benchmark import benchmark_split

POWERS_OF_TEN = [10.0**power for power in range(-3, 4)]
GRID = {"C": POWERS_OF_TEN, "gamma": POWERS_OF_TEN}

# The kernel paper's sets of over 200 rows, each with the peer's limit in seconds.
SEARCHES = {"automobile": 60, "machine": 60, "eucalyptus": 90, "swd": 90, "lev": 90, "stock": 150}

# Data set (bank has 3,000 training rows and census 6,000), C, and the peer's limit.
FITS = [("bank", 1, 40), ("bank", 100, 40), ("census", 1, 40), ("census", 100, 180)]

# Prediction is not timed, but the peer's is slow.
TEST_ROWS = 2000

# Rows, columns and grades, before and after one of them grows tenfold.
GROWTH = {
    "600 to 6,000 rows (both exact)": ((600, 20, 5), (6000, 20, 5)),
    "2,000 to 20,000 rows (exact to low-rank)": ((2000, 20, 5), (20000, 20, 5)),
    "20 to 200 columns": ((2000, 20, 5), (2000, 200, 5)),
    "5 to 50 grades": ((2000, 20, 5), (2000, 20, 50)),
}

FIRST_FITS = """
import numpy as np
from ordlab import SVORIM
X, y = np.random.default_rng(0).normal(size=(60, 2)), np.arange(60) % 3
SVORIM(C=1e4).fit(X, y), SVORIM(kernel="linear").fit(X, y)
"""

skordinal = partial(time_peer, "skordinal", "skordinal_fit")


def load(protocol: str, name: str) -> Split:
    X_train, y_train, X_test, y_test = benchmark_split(protocol, name, 0)
    sample = np.random.default_rng(0).permutation(len(y_test))[:TEST_ROWS]
    return X_train, y_train, X_test[sample], y_test[sample]


def searches() -> list[Row]:
    rows = []
    for name, limit in SEARCHES.items():
        split = load("kernel", name)
        search, ranks = OrdinalSearchCV(SVORIM(), GRID), split[1]
        fold_of_row = np.full(len(ranks), -1)
        for number, (_, held) in enumerate(search._folds(ranks, None)):
            fold_of_row[held] = number
        ours = time_ours(search.fit, split, repeats=3)
        peer = skordinal(split, limit, method="SVOR", grid=GRID, fold_of_row=fold_of_row.tolist())
        rows.append(compare(f"SVORIM 7 x 7 x 5 search, {name}", ours, peer, at_least=10))
    return [*rows, geometric_mean("SVORIM search, geometric mean", rows, at_least=50)]


def single_fits() -> list[Row]:
    rows = []
    for name, C, limit in FITS:
        split = load("lvq", name)
        n_rows, n_columns = split[0].shape
        options = {"C": C, "gamma": 1 / n_columns}
        ours = time_ours(SVORIM(**options).fit, split, repeats=3 if C == 1 else 1)
        peer = skordinal(split, limit, method="SVOR", **options)
        rows.append(compare(f"SVORIM fit, {name}, {n_rows:,} rows, C = {C}", ours, peer, 15))
    return rows


def rivals() -> list[Row]:
    split = load("lvq", "bank")
    gamma = 1 / split[0].shape[1]
    svorex = skordinal(split, 15, method="SVOR", constraints="explicit", gamma=gamma)
    redsvm = skordinal(split, 15, method="REDSVM", kernel="perceptron")
    # The peer's ridge is a share of the mean of the diagonal, and ours of its sum.
    kdlor = skordinal(split, 15, method="KDLOR", gamma=gamma, u=KDLOR().ridge * len(split[1]))
    pairs = {
        "SVOREX fit": (SVOREX(gamma=gamma), svorex),
        "REDSVM fit": (REDSVM(), redsvm),
        "KDLOR fit, exact": (KDLOR(gamma=gamma, n_landmarks=None), kdlor),
        "KDLOR fit, default (low-rank)": (KDLOR(gamma=gamma), kdlor),
    }
    return [
        compare(f"{work}, bank, 3,000 rows", time_ours(model.fit, split, 3), peer, at_least=1)
        for work, (model, peer) in pairs.items()
    ]


def svorex_on_abalone() -> Row:
    """Our error there is well above the printed one. Is the peer's too?"""
    split, options = load("lvq", "abalone"), {"C": 30, "gamma": 0.03}
    ours = time_ours(SVOREX(**options).fit, split, repeats=3)
    peer = skordinal(split, 15, method="SVOR", constraints="explicit", **options)
    return compare("SVOREX fit, abalone, 1,000 rows", ours, peer)


def fit_cost(n_rows: int, n_columns: int, n_grades: int) -> tuple[float, float]:
    """The seconds and the peak megabytes of a default fit to a noisy sum of two columns."""
    random = np.random.default_rng(0)
    X = random.normal(size=(n_rows, n_columns))
    latent = X[:, :2].sum(axis=1) + 0.5 * random.normal(size=n_rows)
    fit = partial(SVORIM().fit, X, latent.argsort().argsort() * n_grades // n_rows)
    seconds = cpu_seconds(fit)
    tracemalloc.start()  # in a second fit, as tracing takes time
    cpu_seconds(fit)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


def growth() -> list[Row]:
    """Here the peer's column holds our own cost before the growth."""
    rows = []
    for change, (small, large) in GROWTH.items():
        costs = zip(("seconds", "MB"), fit_cost(*large), fit_cost(*small), strict=True)
        rows += [overhead(f"SVORIM growth, {change}, {unit}", *pair) for unit, *pair in costs]
    return rows


def run() -> None:
    rows = [Row("SVM solver, compiling (once)", compile_seconds(FIRST_FITS))]
    exec(FIRST_FITS, {})  # so that no timing below includes compiling
    report("svm", [*rows, *searches(), *single_fits(), *rivals(), svorex_on_abalone(), *growth()])


if __name__ == "__main__":
    run()
