"""The commands as a user meets them, by the clock: run this on an idle machine with two cores."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Row, limited, report

from ordlab import AutoOrdinal
from ordlab.catalogue.benchmark import benchmark_split
from ordlab.catalogue.entries import workflow_root

ORDLAB = str(Path(sys.executable).with_name("ordlab"))
SNAKEMAKE = [sys.executable, "-m", "snakemake", f"--snakefile={workflow_root()}/Snakefile"]


def clock(command: list[str], folder: str, **environment: str) -> float:
    start = time.perf_counter()
    subprocess.run(
        command, cwd=folder, env=os.environ | environment, check=True, capture_output=True
    )
    return time.perf_counter() - start


def wide_tables(folder: str) -> Iterator[Row]:
    for width in (30, 300, 5_000):
        X = np.random.default_rng(0).normal(size=(100, width - 1)).round(3)
        grades = X[:, :3].sum(axis=1).argsort().argsort() // 25
        table = pd.DataFrame(X).add_prefix("x").assign(grade=grades)
        table.to_csv(f"{folder}/{width}.csv", index=False)
    fit = [ORDLAB, "fit", "--target=grade", "--method=ogmlvq", "--out=model"]
    clock([*fit, "30.csv"], folder)  # compiles
    for width in (30, 300):
        seconds = clock([*fit, f"{width}.csv"], folder)
        yield limited(f"ordlab fit --method ogmlvq, 100 x {width}", seconds, 10)
    compare = [ORDLAB, "compare", "5000.csv", "--target=grade", "--out=wide"]
    yield limited("ordlab compare, 100 x 5,000", clock(compare, folder), 300)


def run() -> None:
    X, ranks, *_ = benchmark_split("lvq", "redwine")
    X, ranks = X[:1000], ranks[:1000]
    AutoOrdinal().fit(X[::10], np.arange(100) % 3)  # compiles
    start = time.perf_counter()
    AutoOrdinal(n_jobs=2).fit(X, ranks)
    rows = [limited("AutoOrdinal, 1,000 rows", time.perf_counter() - start, 30)]
    with tempfile.TemporaryDirectory() as folder:
        rows.append(limited("ordlab --help", clock([ORDLAB, "--help"], folder), 0.3))
        pd.DataFrame(X).add_prefix("x").assign(grade=ranks).to_csv(f"{folder}/t.csv", index=False)
        compare = [ORDLAB, "compare", "t.csv", "--target=grade", "--out=compared"]
        rows.append(limited("ordlab compare, 1,000 rows", clock(compare, folder), 120))
        rows += wide_tables(folder)
        quick = [*SNAKEMAKE, "--cores=8"]
        cold = clock(quick, folder, NUMBA_CACHE_DIR=f"{folder}/numba")
        rows.append(limited("Quick study, empty cache, compiling included", cold, 180))
        rows.append(limited("A rerun with nothing to do", clock(quick, folder), 5))
    report("commands", rows)


if __name__ == "__main__":
    run()
