"""Finding rows that are copies of each other, exactly or nearly.

Equal rows are no fault in themselves: a few coarse columns allow only so many combinations, and
new rows will repeat them too. Copies differ from such repeats in three ways. They are more
frequent than chance, they agree on the grade, and few rows miss them by just one column.
"""

import math

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import cdist

from ordlab.core.arrays import Array, Ints
from ordlab.data.dataset import Dataset
from ordlab.data.rows import cell_hashes, graded_hashes, row_hashes
from ordlab.data.texts import is_own_text

FEWEST_COPIED = 5  # distinct rows
LEAST_SHARE = 0.05  # of all rows

# Near copies are looked for in the columns that have more values than a rating scale.
FEWEST_FINE_VALUES = 15
FEWEST_FINE_COLUMNS = 3
MOST_COLUMNS, MOST_ROWS, MOST_PROBES = 50, 20_000, 300
LARGEST_CLUSTER = 30
GAP = 3  # the next row beyond a cluster is so many times as far as the last one within it


def count_copies(data: Dataset, sides: Ints) -> int:
    """How many rows a split can separate from a copy, or 0 if the repeats look natural."""
    hashes = row_hashes(data.inputs)
    rows = pd.DataFrame({"hash": hashes, "side": sides, "rank": data.ranks})
    is_split = (rows.groupby("hash")["side"].transform("nunique") > 1).to_numpy()
    split = rows[is_split]
    if len(split) < LEAST_SHARE * len(rows) or split["hash"].nunique() < FEWEST_COPIED:
        return 0
    if _is_stacked(data):
        return len(split)
    pairs = _pairs(split.groupby("hash").size())
    agreeing = _pairs(split.groupby(["hash", "rank"]).size()).groupby("hash").sum()
    are_copies = (
        _pairs(rows.groupby("hash").size()).sum() >= 3 * _pairs_by_chance(data.inputs)
        and (agreeing / pairs).mean() >= 0.8
        and _near_misses(data.inputs, hashes, is_split) < 0.3
    )
    return len(split) if are_copies else 0


def count_copied_texts(texts: pd.Series, sides: Ints) -> int:
    """How many rows a split can separate from a copy of their text, or 0 if they are few."""
    own = pd.DataFrame({"text": texts.to_numpy(), "side": sides})[is_own_text(texts)]
    split = own["text"][own.groupby("text")["side"].transform("nunique") > 1]
    are_many = len(split) >= LEAST_SHARE * len(texts) and split.nunique() >= FEWEST_COPIED
    return len(split) if are_many else 0


def _pairs(sizes: pd.Series) -> pd.Series:
    return sizes * (sizes - 1) / 2


def _is_stacked(data: Dataset) -> bool:
    """Whether the table is two or more of the same, which shows even if its columns are coarse."""
    counts = np.unique(graded_hashes(data.inputs, data.ranks), return_counts=True)[1]
    # Equal counts of every combination are a designed experiment.
    fills_grid = len(counts) == math.prod(data.inputs.nunique(dropna=False).tolist())
    return bool(len(counts) >= 20 and np.gcd.reduce(counts) > 1 and not fills_grid)


def _pairs_by_chance(inputs: pd.DataFrame) -> float:
    """The number of equal pairs of rows to expect if the columns were independent."""
    n_pairs = len(inputs) * (len(inputs) - 1) / 2
    equal = [_pairs(values.value_counts(dropna=False)).sum() for _, values in inputs.items()]
    return float(n_pairs * np.prod(np.divide(equal, n_pairs)))


def _near_misses(inputs: pd.DataFrame, hashes: Array, is_repeated: Array) -> float:
    """For a repeated row, the mean share of the columns in which alone some other row differs."""
    distinct, first = np.unique(hashes, return_index=True)
    shares = [
        pd.Series(distinct - cell_hashes(str(name), values.iloc[first]))
        .duplicated(keep=False)[is_repeated[first]]
        .mean()
        for name, values in inputs.items()
    ]
    return float(np.mean(shares))


def can_find_near_copies(data: Dataset) -> bool:
    inputs = _fine_columns(data)
    return inputs.shape[1] >= FEWEST_FINE_COLUMNS and _largest_cluster(_distinct(inputs)) >= 3


def _fine_columns(data: Dataset) -> pd.DataFrame:
    inputs = data.inputs.iloc[:MOST_ROWS].select_dtypes("number")
    return inputs.loc[:, inputs.nunique() >= FEWEST_FINE_VALUES].iloc[:, :MOST_COLUMNS]


def _distinct(inputs: pd.DataFrame) -> Ints:
    """One of each set of equal rows, in no order of the table's."""
    return np.unique(row_hashes(inputs), return_index=True)[1]


def _largest_cluster(rows: Ints) -> int:
    """A cluster with a tenth of all rows is a kind of case, and no subject."""
    return min(LARGEST_CLUSTER, len(rows) // 12)


def share_of_near_copies(data: Dataset, sides: Ints) -> float:
    """The share of rows in tight clusters that predict the grade, or 0 if there are few."""
    inputs = _fine_columns(data)
    rows = _distinct(inputs)
    largest = _largest_cluster(rows)
    if inputs.shape[1] < FEWEST_FINE_COLUMNS or largest < 3:
        return 0.0
    points = inputs.iloc[rows].rank(pct=True).fillna(0.5).to_numpy()
    ranks, sides = data.ranks[rows], sides[rows]
    distances = cdist(points[:MOST_PROBES], points)
    probes = np.arange(len(distances))
    distances[probes, probes] = np.inf
    nearest = np.argsort(distances, axis=1)[:, : largest + 1]
    reach = np.take_along_axis(distances, nearest, axis=1)
    growth = reach[:, 1:] / reach[:, :-1].clip(1e-9)
    outsider = nearest[probes, growth.argmax(axis=1) + 1]
    is_copied = (growth.max(axis=1) >= GAP) & (sides[nearest[:, 0]] != sides[probes])
    if is_copied.mean() < 0.3:
        return 0.0
    inside = np.abs(ranks[probes] - ranks[nearest[:, 0]])[is_copied]
    outside = np.abs(ranks[probes] - ranks[outsider])[is_copied]
    n_better, n_differing = int((inside < outside).sum()), int((inside != outside).sum())
    predicts_grade = stats.binom.sf(n_better - 1, n_differing, 0.5) < 0.001
    return float(is_copied.mean()) if predicts_grade and inside.sum() <= outside.sum() / 2 else 0.0
