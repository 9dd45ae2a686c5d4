"""Finding the column of counts in a frequency table that was given without weights.

Without that column, such a table has each combination of inputs several times, but never twice with
the same grade. Among single cases, those with equal inputs would often share a grade.
"""

import re

import numpy as np
import pandas as pd
from scipy.special import gammaln

from ordlab.core.arrays import Ints
from ordlab.data.dataset import Dataset
from ordlab.data.rows import cell_hashes, row_hashes

LEVEL = 0.05

# Such a name is enough in a table that is too small for the test.
_COUNT_NAME = re.compile(r"n|counts?|freq(uency)?|cases|total|number|anzahl", re.IGNORECASE)


def count_columns(data: Dataset) -> list[str]:
    if data.weights is not None:
        return []
    found, hashes = [], row_hashes(data.inputs)
    for name, values in data.inputs.select_dtypes("number").items():
        numbers = values.fillna(0).to_numpy()
        if (numbers % 1).any() or numbers.min() < 0:
            continue
        combinations = pd.factorize(hashes - cell_hashes(str(name), values))[0]
        sizes = np.bincount(combinations)
        cells = combinations * len(data.grades) + data.ranks
        if len(sizes) > len(cells) / 1.5 or len(pd.unique(cells)) < len(cells):
            continue
        is_beyond_chance = _chance_of_distinct_grades(sizes, len(data.grades)) < LEVEL
        if _COUNT_NAME.fullmatch(str(name)) or (is_beyond_chance and not _is_balanced(values)):
            found.append(str(name))
    return found


def _chance_of_distinct_grades(sizes: Ints, n_grades: int) -> float:
    """That no set of rows of these sizes repeats a grade, at its highest: with even grades."""
    ways = gammaln(n_grades + 1) - gammaln(n_grades - sizes + 1)
    return float(np.exp((ways - sizes * np.log(n_grades)).sum()))


def _is_balanced(values: pd.Series) -> bool:
    """Whether all values recur equally often, as the items do that each judge puts in order."""
    times = values.value_counts()
    return bool(times.min() == times.max() > 1)
