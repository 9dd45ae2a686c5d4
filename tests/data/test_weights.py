from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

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
PEOPLE = replace(CELLS, inputs=pd.DataFrame({"age": [31.0, 45, 52, 60]}))


def warnings_of(data):
    return [note for note in data.notes if note.startswith("Warning:")]


def test_counts_become_rows():
    cases = as_cases(CELLS)
    assert cases.weights is None
    assert cases.inputs["dose"].tolist() == cases.groups.tolist() == [0, 0, 0, 0, 1, 1, 1]
    assert cases.ranks.tolist() == [0, 0, 0, 1, 0, 1, 1]
    assert cases.test_masks.tolist() == [[0, 0, 0, 0, 0, 1, 1]]
    assert warnings_of(cases) == []


def test_huge_counts_become_batches_with_the_same_totals():
    counts = np.array([3e8, 1, 12_345, 2e7])
    cases = as_cases(replace(CELLS, weights=counts))
    assert MOST_CASES * 0.9 < len(cases.ranks) <= MOST_CASES + 4
    np.testing.assert_allclose(np.bincount(cases.lines - 2, cases.weights), counts)


@pytest.mark.parametrize(("unit", "kind"), [(1000, "sampling"), (0.01, "counts")])
def test_sampling_weights_lose_their_unit_and_repeat_no_row(unit, kind):
    cases = as_cases(replace(CELLS, weights=unit * COUNTS, weight_kind=kind))
    np.testing.assert_allclose(cases.weights, COUNTS * 4 / 7)
    assert cases.weight_kind == "sampling"


@pytest.mark.parametrize(("unit", "n_rows"), [(1, 7), (1e6, 4)])
def test_whole_weights_of_single_cases_are_doubted(unit, n_rows):
    people = replace(PEOPLE, weights=unit * COUNTS)
    cases = as_cases(people)
    assert len(cases.ranks) == n_rows
    assert "--weight-kind sampling" in warnings_of(cases)[0]
    confirmed = as_cases(people, kind_is_stated=True)
    assert (confirmed.weight_kind, warnings_of(confirmed)) == ("counts", [])
