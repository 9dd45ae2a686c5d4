"""Finding a column that names subjects, such as patients, who each have several rows.

It may have any name, so the test is by what it does. The rows that share a subject have similar
grades, and other similarities by which a method can recognise them. A quantity such as age also
makes rows similar, but then so do its neighbouring values, whereas patient 17 is no more like
patient 18 than like any other.

A few subjects with many rows each look like the levels of a category. They are told from those by
the column's name, or by another column that is fixed for each of them, such as the arm of a trial.
"""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import stats

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.data.dataset import Dataset
from ordlab.data.rows import graded_hashes
from ordlab.data.tables.cells import names_an_identifier
from ordlab.data.texts import is_text

# The rows looked at. The first also keeps one very common value from deciding.
MOST_ROWS_OF_A_VALUE = 10
MOST_ROWS_OF_A_CLUSTER = 50  # in a large cluster, even a slight likeness narrows an interval
MOST_VALUES = 500
MOST_COLUMNS = 100

# With fewer values a column is a category. Below MANY_VALUES only strong evidence counts.
FEWEST_VALUES = 8
MANY_VALUES = 20
FEWEST_NAMED_VALUES = 5  # in a column whose name says that it holds subjects

_SUBJECT_NAME = re.compile(
    r"(patient|paciente|pat|pt|subject|subj|sujet|participant|proband|person|individual|respondent"
    r"|volunteer|donor|child|student|pupil|animal|mouse|rat|rater|judge|household|cluster)"
    r"[\W_]?(id|no|nr|num|number|code|name)?|u?subjid|pid",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Subjects:
    column: str
    n_values: int  # that repeat
    n_rows: int  # that hold those values
    evidence: float  # larger for a likelier column


@dataclass(frozen=True)
class ICC:
    """The intraclass correlation: the share of a measure's variance between a column's values."""

    overall: Floats
    abrupt: Floats  # what of that also lies between neighbouring values, and so is no trend
    p: Floats  # of the analysis of variance

    @classmethod
    def of(cls, measures: Floats, codes: Ints) -> Self:
        """`measures` has a column for each measure. Each of `codes` occurs twice at least."""
        by_value = pd.DataFrame(measures).groupby(codes)
        means, sizes = by_value.mean().to_numpy(), by_value.size().to_numpy()
        n_rows, n_values = len(codes), len(sizes)
        within = (sizes - 1) @ by_value.var().to_numpy() / (n_rows - n_values)
        total = measures.var(axis=0, ddof=1)
        between = sizes @ (means - measures.mean(axis=0)) ** 2 / (n_values - 1)
        # Two means differ by chance with the variance `within / precision`.
        precision = 1 / (1 / sizes[1:] + 1 / sizes[:-1])
        jumps = precision @ np.diff(means, axis=0) ** 2 - (n_values - 1) * within
        varies = total > 1e-12
        total = np.where(varies, total, 1.0)
        overall = np.where(varies, 1 - within / total, 0.0).clip(0)
        p = stats.f.sf(between / within.clip(1e-12), n_values - 1, n_rows - n_values)
        return cls(overall, (jumps / (2 * precision.sum()) / total).clip(0, overall), p)


def find_subjects(data: Dataset, sides: Ints) -> Subjects | None:
    """The likeliest column of subjects. Rows with equal `sides` are never split apart."""
    everyone = np.ones(len(data.ranks), dtype=bool)
    # Copies of a row share all its values, and would make each column look like a subject.
    originals = ~pd.Series(graded_hashes(data.inputs, data.ranks)).duplicated().to_numpy()
    found = [
        _examine(data, name, codes, sides, everyone) for name, codes in data.identifiers.items()
    ]
    found += [
        _examine(data, str(name), _codes(values), sides, originals)
        for name, values in data.inputs.items()
        if _may_be_labels(values) or _SUBJECT_NAME.fullmatch(str(name))
    ]
    return max(filter(None, found), key=lambda subjects: subjects.evidence, default=None)


def _examine(data: Dataset, name: str, codes: Ints, sides: Ints, usable: Array) -> Subjects | None:
    counts = np.bincount(codes[codes >= 0])
    n_repeating = int(counts[counts > 1].sum())
    is_id = data.dropped.get(name) == "id-like"
    fewest = FEWEST_NAMED_VALUES if _SUBJECT_NAME.fullmatch(name) else FEWEST_VALUES
    if (counts > 1).sum() < fewest or n_repeating < (0.1 if is_id else 0.3) * len(codes):
        return None
    rows = _sample(codes, sides, usable, MOST_ROWS_OF_A_VALUE)
    n_values = len(np.unique(codes[rows]))
    if n_values < fewest:
        return None
    grade = ICC.of(data.ranks[rows, None].astype(float), codes[rows])
    if is_id:
        # Chance lets two people share a name, but not half of all rows.
        is_found = grade.p[0] < 0.01 or n_repeating >= len(codes) / 2
        evidence = 2 + grade.overall[0]
    elif (_is_named(name) or grade.p[0] < 0.05) and _are_clusters(data, name, codes, sides, usable):
        is_found, evidence = True, 1 + grade.overall[0] + _is_named(name)
    elif n_values < FEWEST_VALUES or grade.overall[0] < 0.2 or grade.p[0] > 0.001:
        return None
    else:
        others = data.inputs.iloc[rows, :MOST_COLUMNS].drop(columns=name, errors="ignore")
        inputs = ICC.of(_positions(others), codes[rows]).abrupt if others.size else np.zeros(1)
        is_found = len(inputs) > 1 and inputs.mean() >= 0.6
        if n_values >= MANY_VALUES and n_repeating >= len(codes) / 2:
            # A column that is an input needs no other by which to recognise a subject.
            is_learnt = name in data.inputs and grade.abrupt[0] >= 0.5
            is_found |= is_learnt or inputs.mean() >= 0.4 or inputs.max() >= 0.8
        evidence = grade.overall[0] + inputs.mean()
    return Subjects(name, int((counts > 1).sum()), n_repeating, evidence) if is_found else None


def _is_named(name: str) -> bool:
    return names_an_identifier(name) or _SUBJECT_NAME.fullmatch(name) is not None


def _are_clusters(data: Dataset, name: str, codes: Ints, sides: Ints, usable: Array) -> bool:
    """Whether the grade depends on the value, and the name or a coarser column says why."""
    rows = _sample(codes, sides, usable, MOST_ROWS_OF_A_CLUSTER)
    codes, grades = codes[rows], pd.Series(data.ranks[rows], dtype=float)
    grade = ICC.of(grades.to_numpy()[:, None], codes)
    if _is_named(name):
        return bool(grade.p[0] < 0.01)
    if grade.p[0] > 0.001 or grade.abrupt[0] < grade.overall[0] / 2:
        return False
    others = data.inputs.iloc[rows, :MOST_COLUMNS]
    is_fixed = others.groupby(codes).nunique().max() == 1
    is_coarser = others.nunique().between(2, len(np.unique(codes)) / 2)
    # A column that few rows fill, or in which few values stand out, is fixed by chance.
    for _, values in others.loc[
        :, is_fixed & is_coarser & (others.count() > len(rows) / 2)
    ].items():
        levels = _codes(values)
        if len(np.unique(codes[levels != pd.Series(levels).mode()[0]])) < 3:
            continue
        # The coarser column may itself be why the values differ, as a region is for its towns.
        rest = ICC.of(
            (grades - grades.groupby(levels).transform("mean")).to_numpy()[:, None], codes
        )
        if rest.p[0] < 0.001:
            return True
    return False


def _sample(codes: Ints, sides: Ints, usable: Array, most_rows: int) -> Ints:
    """Rows of the values that a split can separate, no two of a value from the same side."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(usable & (codes >= 0)))
    frame = pd.DataFrame({"value": codes[rows], "side": sides[rows]}, index=rows)
    values = frame.drop_duplicates().groupby("value").head(most_rows)["value"]
    repeating = np.unique(values[values.duplicated()])
    chosen = repeating[:: len(repeating) // MOST_VALUES + 1]
    return np.asarray(values.index[values.isin(chosen)], dtype=np.int64)


def _may_be_labels(values: pd.Series) -> bool:
    """Text, or whole numbers as they are given out: counted up, or of four digits or more."""
    if is_text(values):
        return False
    if isinstance(values.dtype, pd.CategoricalDtype):
        return not values.cat.ordered
    distinct = np.unique(values.dropna())
    if len(distinct) < FEWEST_VALUES or (distinct % 1).any() or distinct[0] < 0:
        return False
    is_counted = np.median(np.diff(distinct)) <= 2
    return bool(is_counted or (np.median(distinct) >= 1000 and (distinct % 5).any()))


def _codes(values: pd.Series) -> Ints:
    """Numbers for the values in their order, and -1 where missing."""
    return np.asarray(pd.factorize(values, sort=True)[0], dtype=np.int64)


def _positions(inputs: pd.DataFrame) -> Floats:
    """Each column as ranks, which no outlier can dominate."""
    return np.column_stack([stats.rankdata(_codes(values)) for _, values in inputs.items()])
