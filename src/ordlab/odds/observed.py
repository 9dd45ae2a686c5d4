"""The grades as they were counted, level by level, with no model."""

from itertools import product

import numpy as np
import pandas as pd

from ordlab.core.arrays import Floats, Ints
from ordlab.odds.coding import quantiles
from ordlab.odds.design import Design
from ordlab.odds.effects import FEW_VALUES, value_text

MOST_CELLS = 24  # of an interaction


def observed_grades(design: Design, weights: Floats) -> pd.DataFrame:
    """The sum of the weights for each grade, indexed by column and level."""
    sample = design.sample
    coded = {name: _coded(design, name) for name in sample.arrays}
    for columns in dict.fromkeys(at.columns for at in design.terms if len(at.columns) > 1):
        codes, names = zip(*(coded[name] for name in columns), strict=True)
        if len(cells := [":".join(cell) for cell in product(*names)]) <= MOST_CELLS:
            joint = np.ravel_multi_index(codes, tuple(map(len, names)))
            coded[":".join(columns)] = np.asarray(joint), cells
    levels = [(column, name) for column, (_, names) in coded.items() for name in names]
    index, size = pd.MultiIndex.from_tuples(levels, names=["column", "level"]), len(sample.grades)
    sums = [
        np.bincount(codes * size + sample.ranks, weights, len(names) * size).reshape(-1, size)
        for codes, names in coded.values()
    ]
    return pd.DataFrame(np.vstack(sums), index, sample.grades)


def _coded(design: Design, column: str) -> tuple[Ints, list[str]]:
    """Each row's level, and the names of the levels."""
    values = design.sample.arrays[column]
    if levels := design.levels.get(column):
        return values.set_categories(levels).codes.astype(int), levels
    edges = np.sort(pd.unique(values)[: FEW_VALUES + 1])
    if len(edges) > FEW_VALUES:
        edges = np.unique(quantiles(values, [0.25, 0.5, 0.75, 1], design.sample.cases))
    codes = np.searchsorted(edges, values)
    lows = [values[codes == at].min() for at in range(len(edges))]
    ends = [dict.fromkeys(map(value_text, pair)) for pair in zip(lows, edges, strict=True)]
    return codes, [" to ".join(pair) for pair in ends]
