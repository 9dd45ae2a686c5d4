"""Warnings about numbers that may not be what they seem: codes for "no answer", and outliers."""

import re
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.data.tables.cells import Cell, counted, quote, tidy
from ordlab.data.tables.columns.table import RawColumn
from ordlab.data.tables.inference.non_answers import non_answers_among
from ordlab.data.tables.numerals import parse
from ordlab.messages import Message, option, warning

# What surveys and statistics programs use, such as 9, 98, 777, -1, -99 and 999.9.
_CODE = re.compile(r"-?(9+[678]?(\.9+)?|8+|7+|66+)|-[1-5]")

# A few values are outliers if, without them, the column's spread is this many times smaller.
OUTLIER_FACTOR = 10


def warnings_on(
    column: RawColumn, values: Floats, shared: Collection[str], is_target: bool = False
) -> Iterator[Message]:
    """`values` are those of the distinct cells, and `shared` the missing codes of all columns."""
    known = ~np.isnan(values)
    distinct, inverse = np.unique(values[known], return_inverse=True)
    counts = np.bincount(inverse, column.counts[known]).astype(np.int64)
    labels = column.heading.value_labels
    non_answers = non_answers_among(list(labels.values()))
    if codes := [code for code in labels if labels[code] in non_answers and code in distinct]:
        yield _no_answer(column, values, codes, f"is labelled {quote(labels[codes[0]])}")
    elif found := _codes_apart(distinct, counts, is_target):
        yield _no_answer(column, values, found, "stands apart from the other values")
    elif not is_target and (far := _outliers(distinct, counts)).any():
        rest = distinct[~far]
        yield warning(
            f"{column.first(np.isin(values, distinct[far]))} is so far from the other values, "
            f"{rest[0]:g} to {rest[-1]:g}, that most methods will see no difference between those.",
            f"Correct it, list it in {option('missing')}, or leave its row out.",
            kind="outlier",
            column=column.name,
        )

    # A code that was given for all columns may be an ordinary value in this one.
    for code in shared:
        is_inside = np.nanmin(values) < parse(code, ".")[0] < np.nanmax(values)
        if is_inside and (flagged := column.among(frozenset([code]))).any():
            yield warning(
                f"{option('missing', [code])} blanks "
                f"{counted(column.counts[flagged].sum(), 'cell')} of column {quote(column.name)}, "
                "where it lies among the other values.",
                f"To give it for one column only, write {option('missing', {'COL': [code]})}.",
                kind=f"blanked {code}",
                column=column.name,
            )


def _no_answer(column: RawColumn, values: Floats, codes: Sequence[Cell], why: str) -> Message:
    flagged = np.isin(values, np.array(codes))
    listed = [tidy(code) for code in np.unique(values[flagged]).tolist()]
    return warning(
        f"{column.first(flagged)} {why} ({counted(column.counts[flagged].sum(), 'row')}).",
        f'If it means "no answer", give {option("missing", {column.name: listed})}.',
        kind=f"code {listed}",
        column=column.name,
    )


def _codes_apart(distinct: Floats, counts: Ints, is_target: bool) -> list[float]:
    found: list[float] = []
    for side in (1, -1):
        values, n_rows = distinct[::side], counts[::side]  # the end to look at comes last
        for n_codes in range(1, min(len(values) - 1, 6)):
            if not _CODE.fullmatch(tidy(values[-n_codes].item())) or values[-n_codes] * side < 0:
                break
            if _is_apart(values[: 1 - n_codes or None], n_rows[: 1 - n_codes or None], is_target):
                found += values[-n_codes:].tolist()
                break
    return found


def _is_apart(values: Floats, counts: Ints, is_target: bool) -> bool:
    """Whether the last of these sorted values does not belong with the others."""
    code, rest, steps = values[-1], values[:-1], np.abs(np.diff(values[:-1]))
    gap, extent = abs(code - rest[-1]), np.ptp(rest)
    if -5 <= code < 0:  # also an ordinary value, of a scale around zero
        return bool(rest.min() >= 1 or (rest.min() >= 0 and len(rest) > 10 and counts[-1] > 2))
    if code < 0 and rest.min() >= 0:
        return True
    if abs(code) < 10 and (rest % 1).any():
        return bool(counts[-1] > 2 and gap > extent / 2)
    is_spike = counts[-1] >= 3 and counts[-1] > counts[-2]
    if is_target or is_spike:
        return bool(gap >= 2 * steps.max() and (is_target or gap >= extent / 8))
    return bool(gap >= 3 * steps.max() and gap >= extent * 0.75)


def _outliers(distinct: Floats, counts: Ints) -> Array:
    """Which values, in at most a fiftieth of the rows, account for nearly all of the spread."""
    far = np.zeros(len(distinct), dtype=bool)
    if len(distinct) < 3 or counts.sum() < 10:
        return far
    median = distinct[np.searchsorted(counts.cumsum(), counts.sum() / 2)]
    distance = np.abs(distinct - median)
    order = np.argsort(-distance)[: min(len(distinct) - 1, 21)]
    few = np.cumsum(counts[order[:-1]]) <= max(counts.sum() / 50, 2)
    # The long tail of a skewed column has no such leap in it.
    leaps = np.flatnonzero(few & (distance[order[:-1]] >= OUTLIER_FACTOR * distance[order[1:]]))
    if len(leaps):
        far[order[: leaps[-1] + 1]] = True
        far &= _spread(distinct, counts) > OUTLIER_FACTOR * _spread(distinct[~far], counts[~far])
    return far


def _spread(values: Floats, counts: Ints) -> float:
    mean = np.average(values, weights=counts)
    return float(np.sqrt(np.average((values - mean) ** 2, weights=counts)))
