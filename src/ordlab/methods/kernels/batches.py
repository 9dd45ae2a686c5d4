"""Mini-batches, over which kernel learning averages the alignment of a large table."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from ordlab.core.arrays import Floats, Ints
from ordlab.core.weights import repeated_rows

BATCH_ROWS = 384
USUAL_BATCHES, MOST_BATCHES = 8, 32


def draw_batches(ranks: Ints, random_state: Any) -> list[Ints]:
    """The row numbers of disjoint, stratified batches.

    They are drawn once, since the ascent needs the same objective at every step. A rare grade
    gets a row in each batch for as long as it has any.
    """
    # Beside the fit of a very large table, further batches cost next to nothing.
    affordable = int(np.clip(len(ranks) // 1000, USUAL_BATCHES, MOST_BATCHES))
    n_batches = min(-(-len(ranks) // BATCH_ROWS), affordable)
    share = min(n_batches * BATCH_ROWS / len(ranks), 1)
    shuffled = check_random_state(random_state).permutation(len(ranks))
    by_grade = [shuffled[ranks[shuffled] == rank] for rank in np.unique(ranks)]
    drawn = np.concatenate([rows[: max(int(share * len(rows)), n_batches)] for rows in by_grade])
    return [drawn[first::n_batches] for first in range(n_batches)]


def draw_table(ranks: Ints, weights: Floats, random_state: Any) -> Ints:
    """The row numbers of an unweighted table that stands for a weighted one."""
    rows = repeated_rows(weights, MOST_BATCHES * 1000, check_random_state(random_state))
    grades, first_rows = np.unique(ranks, return_index=True)
    return np.concatenate([rows, first_rows[~np.isin(grades, ranks[rows])]])


def diagonal_surplus(batch_rows: int, table_rows: int) -> float:
    """The share of a batch's diagonal to drop, so that it weighs as it does in the whole table."""
    return 1 - (batch_rows - 1) / (table_rows - 1)
