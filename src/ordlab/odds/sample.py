"""The rows that a regression uses, and how they were drawn."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.data.dataset import Dataset
from ordlab.data.tables.cells import counted, quote
from ordlab.errors import InputError
from ordlab.messages import option
from ordlab.odds.terms import arrays_of, is_categorical
from ordlab.odds.variance import Sampling

FEWEST_SUBJECTS = 3


@dataclass(frozen=True)
class Sample:
    """The complete cases, which have no missing value, sorted by grade."""

    data: Dataset  # the whole table
    complete: Array  # which of its rows these are
    inputs: pd.DataFrame
    ranks: Ints
    grades: list[str]  # those that occur
    cases: Floats  # how many cases each row stands for
    sampling: Sampling
    subjects: Ints | None  # each has a random intercept

    @classmethod
    def of(cls, data: Dataset, is_mixed: bool) -> Self:
        complete = data.inputs.notna().all(axis=1).to_numpy()
        rows = np.flatnonzero(complete)[np.argsort(data.ranks[complete], kind="stable")]
        seen, ranks = np.unique(data.ranks[rows], return_inverse=True)
        if len(seen) < 2:
            left = f"{counted(len(ranks), 'row')} of {counted(len(seen), 'grade')}"
            raise InputError(f"Only {left} would be complete. {missing_advice(data.inputs)}")
        cases = weights = np.ones(len(rows)) if data.weights is None else data.weights[rows]
        groups = None if data.groups is None else _renumbered(data.groups[rows])
        clusters, subjects = (None, groups) if is_mixed else (groups, None)
        if is_survey(data):
            cases, weights = np.ones(len(rows)), weights / weights.mean()
            clusters = np.arange(len(rows)) if groups is None else groups
        if subjects is not None:
            _check_subjects(subjects, cases)
        elif groups is not None and not groups.any() and data.strata is None:
            raise InputError(f"The complete rows are all in one group. Omit {option('group')}.")
        sampling = Sampling(weights, clusters)
        if data.strata is not None:
            sampling = _stratified(data, data.strata, rows, weights)
        grades = [data.grades[rank] for rank in seen]
        return cls(data, complete, data.inputs.iloc[rows], ranks, grades, cases, sampling, subjects)

    @cached_property
    def arrays(self) -> dict[str, Any]:
        return arrays_of(self.inputs)

    @cached_property
    def two_values(self) -> dict[str, tuple[float, float]]:
        """Of the numbers that have just two, such as 0 and 1."""
        found = {}
        for name, values in self.arrays.items():
            if not is_categorical(values):
                low, high = float(values.min()), float(values.max())
                if low < high and ((values == low) | (values == high)).all():
                    found[name] = low, high
        return found

    @property
    def n_groups(self) -> int:
        if self.subjects is not None:
            return int(self.subjects.max()) + 1
        return 0 if self.data.groups is None else self.sampling.n_clusters


def is_survey(data: Dataset) -> bool:
    return data.weights is not None and data.weight_kind == "sampling"


def missing_advice(inputs: pd.DataFrame) -> str:
    missing = inputs.isna().sum().sort_values(ascending=False, kind="stable").iloc[:5]
    worst = ", ".join(f"{quote(name)} ({n:,})" for name, n in missing.items() if n)
    advice = f"To get a column's rows back, name it in {option('drop')}."
    return f"Most missing values are in {worst}. {advice}" if worst else ""


def _renumbered(codes: Ints) -> Ints:
    return np.unique(codes, return_inverse=True)[1]


def _check_subjects(subjects: Ints, cases: Floats) -> None:
    sizes = np.bincount(subjects, cases)
    if len(sizes) < FEWEST_SUBJECTS:
        raise InputError(
            f"{option('random')} needs {FEWEST_SUBJECTS} groups at least, and the complete rows "
            f"have {len(sizes)}. Use the column as an input, by {option('categorical')}."
        )
    if sizes.max() < 2:
        raise InputError(
            f"{option('random')} needs groups with several rows, but each has one. Then a group's "
            "intercept cannot be told from chance."
        )


def _stratified(data: Dataset, strata: Ints, rows: Ints, weights: Floats) -> Sampling:
    """Surveys often number their clusters anew in each stratum, so a cluster lies within one."""
    groups = np.arange(len(strata)) if data.groups is None else data.groups
    clusters = _renumbered(strata * (groups.max() + 1) + groups)
    of_cluster = _renumbered(strata[np.unique(clusters, return_index=True)[1]])
    sampling = Sampling(weights, clusters[rows], of_cluster)
    is_lonely = (np.bincount(of_cluster) < 2)[of_cluster[clusters]]
    if is_lonely.any() or sampling.df < 1:
        unit = "row" if data.groups is None else "group"
        line = "" if data.lines is None else f", as on line {data.lines[is_lonely.argmax()]},"
        raise InputError(
            f"A stratum with a single {unit}{line} has no variance. Join it to a similar stratum "
            f"in the column of {option('strata')}."
        )
    return sampling
