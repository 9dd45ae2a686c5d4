"""Is a column's coefficient the same at every threshold? A test against its partial model."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import pandas as pd

from ordlab.core.arrays import Floats, Ints
from ordlab.odds.brant import BinaryFits
from ordlab.odds.design import Design
from ordlab.odds.estimates import Estimates
from ordlab.odds.nested import Peak, Ratio, can_refit, compare, refit
from ordlab.odds.newton import NotConvergedError
from ordlab.odds.variance import LEVEL, Test

FAILS, DOUBTFUL, NOT_REJECTED, UNTESTED = "fails", "doubtful", "not rejected", "not tested"
FREED = "freed"

MOST_FREED = 200  # coefficients in one test
FEWEST_DF = 9  # of the sandwich
FEWEST_CASES = 10  # away from a column's commonest value. With fewer, a pass would mean nothing
SPARSE_GRADE = 50
GUARDED_VALUES = 20
LARGEST_CORRECTION = 1.5


def column_tests(estimates: Estimates, binary: BinaryFits) -> pd.DataFrame:
    """Among many columns one has a small p by chance, so "fails" takes Bonferroni's level."""
    design, rows = estimates.design, []
    for column, terms in design.own_positions.items():
        brant, ratio = binary.test(terms), _partial_ratio(estimates, column)
        p = ratio.test(_small_sample_correction(design, column)).p if ratio else brant.p
        rows.append((column, *brant, *(ratio.test() if ratio else Test()), p))
    names = ["column", *Test._fields, *(f"lr_{name}" for name in Test._fields), "adjusted_p"]
    table = pd.DataFrame(rows, columns=names)
    is_freed = table["column"].isin(design.freed)
    p = table["adjusted_p"].mask(is_freed)
    table["adjusted_p"] = (p * p.count()).clip(upper=1)
    is_rare = np.array(
        [_informative_cases(design, name) < FEWEST_CASES for name in table["column"]]
    )
    conditions = [is_freed, table["adjusted_p"] < LEVEL, p.isna() | is_rare, p < LEVEL]
    table.insert(
        4, "verdict", np.select(conditions, [FREED, FAILS, UNTESTED, DOUBTFUL], NOT_REJECTED)
    )
    return table


def ratios_by_step(binary: BinaryFits, per: Mapping[str, float]) -> pd.DataFrame:
    """The odds ratios of the separate logistic regressions, threshold by threshold."""
    kept = ["column", "level", "odds_ratio", "low", "high", "p", "reference", "per", "note"]
    tables = [
        estimates.ratios(per)[kept].assign(above=binary.design.sample.grades[rank])
        for rank, estimates in zip(binary.above, binary.estimates, strict=True)
    ]
    table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    if binary.design.link.name != "logit":
        kept.remove("odds_ratio")
    return table.reindex(columns=["above", *kept])


def _partial_ratio(estimates: Estimates, column: str) -> Ratio | None:
    design, sampling = estimates.design, estimates.sampling
    n_added = len(design.own_positions[column]) * (len(design.sample.grades) - 2)
    has_few_clusters = sampling.clusters is not None and sampling.df < FEWEST_DF
    if not 0 < n_added <= MOST_FREED or has_few_clusters or not can_refit(design):
        return None
    with suppress(NotConvergedError):
        if column in design.freed:
            smaller = refit(design.freeing(design.freed - {column}), estimates)
        else:
            smaller, design = Peak.of(estimates), design.freeing(design.freed | {column})
        return compare(smaller, refit(design, estimates, _guards(design, column)))
    return None


def _guards(design: Design, column: str) -> Floats:
    """Combinations of parameters that must stay positive: the widths of sparse middle grades.

    Where a grade has no rows, its thresholds are free to cross. The likelihood then gains by giving
    that grade a negative probability, and the test would reject for no reason.
    """
    sample, middle = design.sample, np.arange(1, len(design.sample.grades) - 1)
    codes = _level_codes(design, column)
    if codes is None:
        order = np.argsort(sample.arrays[column])
        is_curved = len(design.own_positions[column]) > 1
        rows = order[np.linspace(0, len(order) - 1, GUARDED_VALUES if is_curved else 2, dtype=int)]
        is_sparse = np.bincount(sample.ranks, sample.cases)[middle] < SPARSE_GRADE
        cells = [(row, rank) for row in rows for rank in middle[is_sparse]]
    else:
        counts = np.zeros((codes.max() + 1, len(sample.grades)))
        np.add.at(counts, (codes, sample.ranks), 1)
        rows = np.unique(codes, return_index=True)[1]
        cells = [(rows[code], middle[at]) for code, at in np.argwhere(counts[:, middle] == 0)]
    guards = np.zeros((len(cells), design.likelihood.n_parameters))
    for guard, (row, rank) in zip(guards, cells, strict=True):
        values = np.append(-design.X[row], 1)
        guard[design.places[rank]] += values
        guard[design.places[rank - 1]] -= values
    return guards


def _level_codes(design: Design, column: str) -> Ints | None:
    """For a category or a number with two values, 0, 1, 2 and so on. For other numbers None."""
    if column in design.levels or column in design.sample.two_values:
        return np.asarray(pd.factorize(design.sample.arrays[column])[0])
    return None


def _informative_cases(design: Design, column: str) -> float:
    counts = np.bincount(pd.factorize(design.sample.arrays[column])[0], design.sample.cases)
    return float(counts.sum() - counts.max())


def _small_sample_correction(design: Design, column: str) -> float:
    """In a sparse table the likelihood ratio runs high, by about Williams's (1976) factor.

    A number counts as two equal halves. The factor overshoots for a level of a case or two.
    """
    sample, codes = design.sample, _level_codes(design, column)
    total, by_grade = sample.cases.sum(), np.bincount(sample.ranks, sample.cases)
    by_level = np.full(2, total / 2) if codes is None else np.bincount(codes, sample.cases)
    excess = [(total * (1 / sums).sum() - 1) / (len(sums) - 1) for sums in (by_grade, by_level)]
    williams = min(1 + np.prod(excess) / (6 * total), LARGEST_CORRECTION)
    return float(williams * total / (total - len(design.coefficients)))
