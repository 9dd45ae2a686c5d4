"""The options that rearrange a table once it is read: its grades, its groups and its splits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.data.dataset import Dataset
from ordlab.data.periods import TEST, period_masks, span
from ordlab.data.rows import duplicate_groups
from ordlab.data.tables.cells import counted, listing, match, quote
from ordlab.errors import InputError
from ordlab.messages import note, option
from ordlab.options.table import TableOptions

JOINER = " or "


def arrange(data: Dataset, options: TableOptions) -> Dataset:
    """Apply the options `merge`, `group_duplicates` and `time`."""
    if options.merge:
        data = onto_scale(data, _merged_scale(data.grades, options.merge))
        data = data.noting(note(f"Merged into {' < '.join(map(quote, data.grades))}."))
    if data.test_masks is not None and (data.times is not None or options.group_duplicates):
        other = option("time" if data.times is not None else "group_duplicates")
        raise InputError(
            f"{option('split_column')} fixes the splits, so {other} cannot change them."
        )
    if options.group_duplicates:
        data = _with_duplicates_grouped(data)
    return data if data.times is None else _with_periods(data, data.times)


def onto_scale(data: Dataset, grades: list[str]) -> Dataset:
    """The data set on `grades`, each of which is one of its own grades or a merged run of them."""
    new_ranks, run = [], []
    rank = 0
    for grade in data.grades:
        new_ranks.append(rank)
        run.append(grade)
        if JOINER.join(run) == grades[rank]:
            rank, run = rank + 1, []
    return replace(data, ranks=np.array(new_ranks)[data.ranks], grades=grades)


def _merged_scale(grades: list[str], merge: Sequence[Any]) -> list[str]:
    """`merge` is one list of neighbouring grades, or a list of such lists."""
    joins_previous = np.zeros(len(grades), dtype=bool)
    for names in merge if all(isinstance(names, list) for names in merge) else [merge]:
        ranks = match(names, grades)
        if -1 in ranks:
            raise InputError(
                f"{option('merge')} names {quote(names[ranks.index(-1)])}, which is none of the "
                f"grades {listing(grades, 30)}."
            )
        if len(set(ranks)) < 2 or max(ranks) - min(ranks) >= len(set(ranks)):
            raise InputError(
                f"{option('merge')} joins two or more neighbouring grades, which {listing(names)} "
                f"are not. The grades are {listing(grades, 30)}."
            )
        joins_previous[min(ranks) + 1 : max(ranks) + 1] = True
    starts = np.flatnonzero(~joins_previous)
    if len(starts) < 2:
        raise InputError(f"{option('merge')} leaves a single grade, and at least two are needed.")
    return [JOINER.join(grades[a:b]) for a, b in zip(starts, [*starts[1:], None], strict=True)]


def _with_duplicates_grouped(data: Dataset) -> Dataset:
    groups = duplicate_groups(data.inputs, data.groups)
    n_groups = int(groups.max()) + 1
    if n_groups == len(groups):
        return data.noting(note("No two rows have equal inputs, so none are kept together."))
    if n_groups < 2:
        raise InputError(
            f"Equal rows link all groups into one, so {option('group_duplicates')} leaves nothing "
            "to hold out."
        )
    text = f"Rows with equal inputs stay together: {counted(n_groups, 'group')}."
    return replace(data, groups=groups).noting(note(text))


def _with_periods(data: Dataset, times: Floats) -> Dataset:
    masks = period_masks(times, data.ranks, data.groups)
    is_tested = (masks == TEST).any(axis=0)
    text = (
        f"The rows of {span(times[is_tested], data.times_are_dates)} make "
        f"{counted(len(masks), 'period')} to test on, each after training on all rows before it."
    )
    if n_known := int((~is_tested & (times >= times[is_tested].min())).sum()):
        text += f" Left untested, as their group is in training: {counted(n_known, 'row')}."
    return replace(data, test_masks=masks).noting(note(text))
