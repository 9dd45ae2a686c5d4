"""Splits that train on the past and test on what follows."""

import numpy as np
import pandas as pd

from ordlab.core.arrays import Floats, Ints
from ordlab.errors import InputError
from ordlab.messages import option

TRAIN, TEST, UNUSED = 0, 1, -1

# Where the periods start, as shares of the rows in order of time: the later half, in five.
STARTS = (0.9, 0.8, 0.7, 0.6, 0.5)


def period_masks(times: Floats, ranks: Ints, groups: Ints | None = None) -> Ints:
    """For each period, the latest first, whether each row is for TRAIN or TEST, or UNUSED.

    Rows of one time are never separated, so coarse times give fewer periods. A row whose group was
    seen before its period is not tested on, which keeps every group on one side.
    """
    moments, counts = np.unique(times, return_counts=True)
    if len(moments) < 2:
        raise InputError(
            f"{option('time')} needs two different times at least, but all rows have the same."
        )
    before = np.cumsum(counts)[:-1] / len(times)
    starts = np.unique([moments[1:][np.abs(before - share).argmin()] for share in STARTS])
    first_seen = times if groups is None else pd.Series(times).groupby(groups).transform("min")
    masks = []
    for start, end in zip(starts, [*starts[1:], np.inf], strict=True):
        is_train, is_test = times < start, (np.asarray(first_seen) >= start) & (times < end)
        if is_test.any() and len(np.unique(ranks[is_train])) > 1:
            masks.append(np.select([is_train, is_test], [TRAIN, TEST], UNUSED))
    if masks:
        return np.array(masks[::-1], dtype=np.int8)
    if len(np.unique(ranks[times < starts[-1]])) < 2:
        raise InputError(
            f"The earlier rows of {option('time')} hold a single grade, too few to train on."
        )
    raise InputError(
        f"Every group of the later rows also has earlier ones, so {option('time')} finds no new "
        f"group to test on. Leave out {option('group')} to test on later rows of the same "
        f"subjects, or {option('time')} to test on other subjects."
    )


def span(times: Floats, are_dates: bool) -> str:
    """Such as "2021-03-01 to 2021-06-30"."""
    ends = [float(times.min()), float(times.max())]
    if are_dates:
        texts = [str(np.datetime64(int(np.floor(end)), "D")) for end in ends]
    else:
        texts = [f"{end:.12g}" for end in ends]
    return " to ".join(dict.fromkeys(texts))
