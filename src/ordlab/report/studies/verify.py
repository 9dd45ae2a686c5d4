"""Whether a run agrees with a reference report, split by split."""

from pathlib import Path

import numpy as np
import pandas as pd

from ordlab.report.studies.study import Study
from ordlab.results import load

SPLITS_FILE = "splits.csv"
CELL = ["experiment", "dataset", "method"]

# Another processor rounds differently, which can tip a search to another candidate. That moves
# a split's error by up to about its spread between splits, in either direction.
ABSOLUTE_TOLERANCE = 0.005
STANDARD_ERRORS = 2


def scores_by_split(study: Study) -> pd.DataFrame:
    scores = study.scores[study.scores["variant"] == ""]
    table = scores.pivot(index=[*CELL, "split"], columns="metric", values="value")
    # These two come last, for programs that read the others by position.
    return table[sorted(table, key=lambda metric: metric in ("amae", "max_mae"))]


def compare(report: Path, references: list[Path]) -> pd.DataFrame:
    """For each cell that both hold: the mean MAE of each over their common splits."""
    reference = pd.concat(_read(folder) for folder in references)
    reference = reference[~reference.index.duplicated()]
    pairs = pd.concat(
        {"run": _read(report).drop(_reused(report)), "reference": reference}, axis=1, join="inner"
    )
    cells = pairs.groupby(CELL).mean()
    cells["splits"] = pairs.groupby(CELL).size()
    cells["identical_splits"] = (pairs["run"] == pairs["reference"]).groupby(CELL).sum()
    spread = reference.groupby(CELL).std().reindex(cells.index).fillna(0)
    cells["tolerance"] = ABSOLUTE_TOLERANCE + STANDARD_ERRORS * spread / np.sqrt(cells["splits"])
    fails_alike = (pairs["run"].isna() == pairs["reference"].isna()).groupby(CELL).all()
    differs = (cells["run"] - cells["reference"]).abs() > cells["tolerance"]
    return cells.assign(agrees=fails_alike & ~differs)


def _reused(report: Path) -> pd.MultiIndex:
    """Scores that were taken from a reference agree with it, and prove nothing."""
    scores = load(report).scores.set_index([*CELL, "split"])
    return scores.index[scores["seconds"].isna() & scores["mae"].notna()]


def _read(folder: Path) -> pd.Series:
    return pd.read_csv(folder / SPLITS_FILE, dtype=dict.fromkeys(CELL, str)).set_index(
        [*CELL, "split"]
    )["mae"]
