"""Noticing that a model is being scored on its own training rows, without storing those.

The model keeps a Bloom filter with one hash: a row sets one of 8 bits per row. One new row in
nine also finds its bit set, so the filter cannot prove that any one person was in the table.
Many rows together still show how many of them were.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ordlab.core.arrays import Floats
from ordlab.data.dataset import Dataset
from ordlab.data.rows import graded_hashes, row_hashes
from ordlab.messages import Message, note, warning

LEAST_SHARE = 0.05
LEVEL = 0.001

# With fewer rows, or more that match by nature, even a large part of them could go unnoticed.
FEWEST_ROWS = 15
MOST_REPEATS = 0.25

ADVICE = (
    "The scores are then better than those on new rows will be. Evaluate on rows that were kept "
    "out of training, or let ordlab compare hold some out."
)
SAME_ROWS = warning("These are the rows that the model was trained on.", ADVICE, kind="seen")

Trace = dict[str, Any]  # plain data, which a model file stores


def trace_of(data: Dataset) -> Trace:
    hashes = np.unique(graded_hashes(data.inputs, data.ranks))
    bits = np.zeros(8 * len(hashes), dtype=bool)
    bits[hashes % np.uint64(len(bits))] = True
    return {
        "bits": np.packbits(bits),
        "sum": int(hashes.sum()),
        # Where columns are coarse, so many new rows will match a training row by nature.
        "repeats": float(pd.Series(row_hashes(data.inputs)).duplicated(keep=False).mean()),
    }


def seen_in_training(trace: Trace, data: Dataset) -> list[Message]:
    hashes = np.unique(graded_hashes(data.inputs, data.ranks))
    bits = np.unpackbits(trace["bits"])
    n_hits = int(bits[hashes % np.uint64(len(bits))].sum())
    by_chance = bits.mean()
    share = (n_hits / len(hashes) - by_chance) / (1 - by_chance)
    expected = by_chance + (1 - by_chance) * trace["repeats"]
    is_beyond_chance = stats.binom.sf(n_hits - 1, len(hashes), expected) < LEVEL
    # A few coarse columns can give the very same combinations again, with the same grades.
    is_same = int(hashes.sum()) == trace["sum"] and (len(hashes) >= 50 or not trace["repeats"])
    if is_same:
        return [SAME_ROWS]
    if is_beyond_chance and share >= trace["repeats"] + LEAST_SHARE:
        amount = "All" if n_hits == len(hashes) else f"About {share:.0%}"
        return [warning(f"{amount} of these rows were seen in training.", ADVICE, kind="seen")]
    if len(hashes) < FEWEST_ROWS or trace["repeats"] > MOST_REPEATS:
        reason = "these are so few" if len(hashes) < FEWEST_ROWS else "equal rows are so common"
        statement = f"Whether some rows were seen in training could not be checked, as {reason}."
        return [note(statement, kind="unchecked")]
    return []


def seen_by_means(X: Floats) -> list[Message]:
    """For a model without a trace: its encoder centres only the training rows exactly."""
    # The columns of a balanced design have the same means in every repeat of it.
    is_measured = any(len(np.unique(column)) > len(column) / 10 + 10 for column in X.T)
    return [SAME_ROWS] if is_measured and np.abs(X.mean(axis=0)).max() < 1e-9 else []
