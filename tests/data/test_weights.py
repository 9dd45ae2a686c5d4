from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from reading import load_dataset, warnings_of

from ordlab.data.dataset import Dataset
from ordlab.data.weights import MOST_CASES, as_cases

COUNTS = np.array([3.0, 1, 1, 2])
CELLS = Dataset(
    pd.DataFrame({"dose": [0.0, 0, 1, 1]}),
    np.array([0, 1, 0, 1]),
    ["low", "high"],
    "grade",
    groups=np.array([0, 0, 1, 1]),
    test_masks=np.array([[0, 0, 0, 1]]),
    weights=COUNTS,
    lines=np.arange(2, 6),
)


def test_counts_become_rows():
    cases = as_cases(CELLS)
    assert cases.weights is None
    assert cases.inputs["dose"].tolist() == cases.groups.tolist() == [0, 0, 0, 0, 1, 1, 1]
    assert cases.ranks.tolist() == [0, 0, 0, 1, 0, 1, 1]
    assert cases.test_masks.tolist() == [[0, 0, 0, 0, 0, 1, 1]]


def test_huge_counts_become_batches_with_the_same_totals():
    counts = np.array([3e8, 1, 12_345, 2e7])
    cases = as_cases(replace(CELLS, weights=counts))
    assert MOST_CASES * 0.9 < len(cases.ranks) <= MOST_CASES + 4
    np.testing.assert_allclose(np.bincount(cases.lines - 2, cases.weights), counts)


@pytest.mark.parametrize("unit", [1000, 0.01])
def test_sampling_weights_lose_their_unit_and_repeat_no_row(unit):
    cases = as_cases(replace(CELLS, weights=unit * COUNTS, weight_kind="sampling"))
    np.testing.assert_allclose(cases.weights, COUNTS * 4 / 7)
    assert cases.weight_kind == "sampling"


FREQUENCIES = pd.DataFrame(
    [(arm, sex, grade) for arm in "ab" for sex in "fm" for grade in (1, 2, 3)],
    columns=["arm", "sex", "y"],
).assign(n=[3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8])


@pytest.mark.parametrize(
    ("frame", "options", "kind", "warns"),
    [
        (FREQUENCIES, {}, "counts", False),
        (FREQUENCIES.assign(n=FREQUENCIES["n"] * 10**6), {}, "counts", False),
        (FREQUENCIES, {"drop": ["sex"]}, "counts", False),
        (FREQUENCIES, {"merge": [1, 2]}, "counts", False),
        (FREQUENCIES.assign(**{"": range(12)}), {}, "counts", False),  # R's row names
        (FREQUENCIES.assign(n=1), {}, "counts", False),
        (FREQUENCIES, {"weight_kind": "sampling"}, "sampling", False),
        (FREQUENCIES.assign(n=FREQUENCIES["n"] / 2), {}, "sampling", False),
        (FREQUENCIES.assign(n=FREQUENCIES["n"] / 2), {"weight_kind": "counts"}, "sampling", True),
        (pd.concat([FREQUENCIES, FREQUENCIES[:1].assign(n=7)]), {}, "sampling", True),
        (FREQUENCIES.assign(age=range(30, 42)), {}, "sampling", True),
        (FREQUENCIES.assign(age=range(30, 42)), {"drop": ["age"]}, "sampling", True),
        (FREQUENCIES.assign(age=range(30, 42)), {"weight_kind": "counts"}, "counts", False),
    ],
)
def test_whole_weights_are_counts_only_in_a_plain_table_of_counts(frame, options, kind, warns):
    data = load_dataset(frame, {"target": "y", "weight": "n"} | options)
    assert (data.weight_kind, "weights" in warnings_of(data)) == (kind, warns)
