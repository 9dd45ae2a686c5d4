"""`ordlab odds` beside R's `ordinal`, in CPU time: `python benchmarks/run.py regression`.

It needs `Rscript` with the package `ordinal`. R's mixed fit takes minutes, so R's results are kept
in `.envs/ordinal/`, under a hash of the table and the script. Delete that folder to time R again.
"""

import hashlib
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import HERE, ONE_CORE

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


def in_r(frame: pd.DataFrame) -> tuple[float, np.ndarray]:
    """The CPU seconds of R's fit alone, and its coefficients."""
    text = frame.to_csv(index=False)
    digest = hashlib.sha256((text + SCRIPT.read_text()).encode()).hexdigest()[:16]
    kept = HERE / ".envs" / "ordinal" / f"{digest}.txt"
    if not kept.exists():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "table.csv"
            path.write_text(text)
            printed = subprocess.check_output(["Rscript", SCRIPT, path], env=os.environ | ONE_CORE)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(printed)
    seconds, *coefficients = map(float, kept.read_text().split())
    return seconds, np.array(coefficients)
