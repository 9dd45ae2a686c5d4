"""What a column does to the probability of each grade, averaged over the table's rows."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from ordlab.core.arrays import Floats, Ints
from ordlab.odds.design import Design, quantiles
from ordlab.odds.estimates import Estimates

# Where a number is set: the tails are left out, since few rows lie there.
PERCENTILES = np.array([5, 10, 17.5, 25, 37.5, 50, 62.5, 75, 82.5, 90, 95])


def effects(estimates: Estimates) -> pd.DataFrame:
    """The mean probabilities if all rows had one value in a column, and kept their other values.

    It is indexed by column and value, and has a column for each grade. Separated rows, whose
    grade the model is sure of, are not averaged over.
    """
    design, fit = estimates.design, estimates.fit
    n_terms, rows = len(design.terms), ~fit.separated_rows
    coefficients, thresholds = np.split(fit.parameters, [n_terms])
    differences = np.diff(np.eye(len(fit.parameters))[n_terms:], axis=0)
    is_sound = estimates.determined & ~estimates.imprecise
    X, weights = design.X[rows], design.sampling.weights[rows]
    found = {}
    for column, terms in design.positions.items() if fit.determines(differences).all() else ():
        if not is_sound[terms].any() or X[:, terms[~is_sound[terms]]].any():
            continue
        # Rows whose other columns add up alike are pooled, which makes large tables quick.
        others = X @ coefficients - X[:, terms] @ coefficients[terms]
        places = np.unique(others.round(2), return_inverse=True)[1]
        shares = np.bincount(places, weights) / weights.sum()
        pooled = np.bincount(places, weights * others) / np.bincount(places, weights)
        for value, own in _settings(design, terms[is_sound[terms]], coefficients).items():
            above = shares @ expit((pooled + own)[:, None] - thresholds)
            found[column, value] = -np.diff(np.r_[1, above, 0])
    index = pd.MultiIndex.from_tuples(list(found), names=["column", "value"])
    return pd.DataFrame(list(found.values()), index, design.grades)


def _settings(design: Design, terms: Ints, coefficients: Floats) -> dict[Any, float]:
    """The values to show of a column, and what each adds to the log-odds."""
    first = design.terms[terms[0]]
    if first.level is not None:
        own = {first.reference: 0.0} | {design.terms[at].level: coefficients[at] for at in terms}
        return {level: own[level] for level in design.levels[first.column] if level in own}
    numbers = design.inputs[first.column].to_numpy()
    values = np.unique(quantiles(numbers, PERCENTILES / 100, design.sampling.weights))
    if len(values) == 1:
        values = np.array([numbers.min(), numbers.max()])
    slope = coefficients[terms[0]] / first.spread
    return {value: slope * (value - first.centre) for value in values.tolist()}
