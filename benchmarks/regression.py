"""`ordlab odds` beside R's `ordinal`, in CPU time: `python benchmarks/run.py regression`.

It needs `Rscript` with the package `ordinal`. R's mixed fit takes minutes.
"""

import os
import subprocess
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from harness import HERE, ONE_CORE, Row, Timing, compare, cpu_seconds, limited, overhead, report

from ordlab.odds import odds_ratios
from ordlab.odds.design import Design
from ordlab.odds.estimates import Estimates
from ordlab.odds.table import regression_table
from ordlab.options.table import TableOptions

SCRIPT = HERE / "peers" / "ordinal_fit.R"
N_COLUMNS = 10
VISITS = 5


def table(n_rows: int, with_subjects: bool = False) -> pd.DataFrame:
    """Ten numbers and five grades. Subjects have five rows each, and a standard deviation of 1."""
    random = np.random.default_rng(0)
    X = random.normal(size=(n_rows, N_COLUMNS)).round(4)
    frame = pd.DataFrame(X, columns=[f"x{at}" for at in range(N_COLUMNS)])
    latent = X @ np.linspace(-0.5, 0.5, N_COLUMNS) + random.logistic(size=n_rows)
    if with_subjects:
        frame["subject"] = np.arange(n_rows) // VISITS
        latent += random.normal(size=n_rows // VISITS)[frame["subject"]]
    return frame.assign(grade=1 + np.digitize(latent, [-2, -0.7, 0.7, 2]))


def in_r(frame: pd.DataFrame) -> tuple[Timing, np.ndarray]:
    """The time of R's fit alone, and its coefficients."""
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder) / "table.csv", index=False)
        printed = subprocess.check_output(["Rscript", SCRIPT, path], env=os.environ | ONE_CORE)
    seconds, *coefficients = map(float, printed.split())
    return Timing(seconds), np.array(coefficients)


def ours(frame: pd.DataFrame, **options: str) -> tuple[Timing, Timing, np.ndarray]:
    """The times of the fit and of the whole analysis, and the coefficients.

    As in R, the fit starts from a table that has been read, and ends with standard errors.
    """
    given, found = TableOptions(target="grade", **options), []
    data, _ = regression_table(frame, given)
    fit = cpu_seconds(lambda: Estimates.of(Design.of(data, given)).errors, repeats=3)
    whole = cpu_seconds(lambda: found.append(odds_ratios(frame, "grade", **options)))
    return Timing(fit), Timing(whole), found[0].ratios["coefficient"].to_numpy()


def rows_of(name: str, n_rows: int, targets: tuple[float, float | None], **given: str) -> list[Row]:
    frame = table(n_rows, "random" in given)
    fit, whole, coefficients = ours(frame, **given)
    small_fit, small_whole, _ = ours(frame[: n_rows // 10], **given)
    peer, expected = in_r(frame)
    tenfold = "ten times the rows, against a tenth of them"
    return [
        compare(f"{name}: the fit", fit, peer, targets[0]),
        compare(f"{name}: the whole analysis, against R's fit", whole, peer, targets[1]),
        limited(f"{name}: largest difference from R", abs(coefficients - expected).max(), 1e-4),
        overhead(f"{name}: the fit of {tenfold}", fit.seconds, small_fit.seconds, 12),
        overhead(f"{name}: the analysis of {tenfold}", whole.seconds, small_whole.seconds, 12),
    ]


def run() -> None:
    warnings.simplefilter("ignore", UserWarning)
    odds_ratios(table(200, True), "grade", random="subject")  # which compiles
    plain = rows_of("200,000 rows, beside clm", 200_000, (3, None))
    mixed = rows_of("2,000 groups of 5, beside clmm", 10_000, (50, 10), random="subject")
    report("regression", plain + mixed)
