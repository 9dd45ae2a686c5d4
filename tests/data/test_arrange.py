import numpy as np
import pandas as pd
import pytest

from ordlab.data.arrange import arrange, onto_scale
from ordlab.data.dataset import Dataset
from ordlab.data.periods import TEST, TRAIN, period_masks, span
from ordlab.data.rows import duplicate_groups, row_hashes
from ordlab.errors import InputError
from ordlab.options.table import TableOptions

GRADES = ["a", "a or b", "b", "c", "d"]
DATA = Dataset(pd.DataFrame({"x": np.arange(5.0)}), np.arange(5), GRADES, "y")


@pytest.mark.parametrize(
    ("merge", "grades", "ranks"),
    [
        (["D", "c"], ["a", "a or b", "b", "c or d"], [0, 1, 2, 3, 3]),
        ([["a", "a or b"], ["c", "d"]], ["a or a or b", "b", "c or d"], [0, 0, 1, 2, 2]),
        ([["b", "c"], ["c", "d"]], ["a", "a or b", "b or c or d"], [0, 1, 2, 2, 2]),
    ],
)
def test_merged_grades_also_apply_to_new_rows(merge, grades, ranks):
    merged = arrange(DATA, TableOptions(merge=merge))
    assert (merged.grades, merged.ranks.tolist()) == (grades, ranks)
    assert onto_scale(DATA, grades).ranks.tolist() == ranks


@pytest.mark.parametrize(
    ("merge", "message"),
    [(["a", "c"], "neighbouring"), (["a"], "two or more"), (["a", "z"], "'z'"), (GRADES, "single")],
)
def test_a_merge_that_makes_no_scale_is_refused(merge, message):
    with pytest.raises(InputError, match=message):
        arrange(DATA, TableOptions(merge=merge))


def test_equal_rows_and_the_groups_that_they_link_stay_together():
    inputs = pd.DataFrame(
        {"x": [0.0, -0.0, np.nan, -np.nan, 1, 2], "c": pd.Categorical([*"aaaaab"])}
    )
    assert duplicate_groups(inputs).tolist() == [0, 0, 1, 1, 2, 3]
    assert duplicate_groups(inputs, np.array([0, 1, 1, 2, 3, 3])).tolist() == [0, 0, 0, 0, 1, 1]


def test_hashes_tell_columns_apart_and_never_change_since_models_store_them():
    inputs = pd.DataFrame({"x": [1.0, 2.0], "z": [2.0, 1.0], "c": pd.Categorical(["é", "é"])})
    assert row_hashes(inputs).tolist() == [1961134383931674271, 17921841161272204018]
    recoded = inputs.assign(c=pd.Categorical(["é", "é"], ["a", "é"]))[["c", "z", "x"]]
    assert row_hashes(recoded).tolist() == row_hashes(inputs).tolist()


@pytest.mark.parametrize("n_times", [2, 3, 7, 1000])
def test_every_period_is_tested_once_after_training_on_all_before_it(n_times):
    random = np.random.default_rng(n_times)
    times = random.integers(n_times, size=200).astype(float)
    masks = period_masks(times, random.integers(3, size=200))
    for mask in masks:
        assert ((mask == TRAIN) == (times < times[mask == TEST].min())).all()
    assert ((masks == TEST).sum(axis=0) == (times >= times[masks[-1] == TEST].min())).all()
    assert masks[0][times.argmax()] == TEST
    assert len(masks) == 5 or n_times < 10


def test_a_group_that_was_trained_on_is_not_tested_on():
    times = np.arange(100.0)
    groups = np.minimum(np.arange(100) // 7, 99 - np.arange(100) // 7)
    for mask in period_masks(times, np.arange(100) % 3, groups):
        assert (mask == TEST).any()
        assert not set(groups[mask == TRAIN]) & set(groups[mask == TEST])


@pytest.mark.parametrize(
    ("times", "ranks", "groups", "message"),
    [
        ([1, 1, 1, 1], [0, 1, 0, 1], None, "two different times"),
        ([1, 1, 2, 2], [0, 0, 0, 1], None, "a single grade"),
        ([1, 1, 2, 2], [0, 1, 0, 1], np.array([0, 1, 0, 1]), "no new group"),
    ],
)
def test_times_that_allow_no_test_are_refused(times, ranks, groups, message):
    with pytest.raises(InputError, match=message):
        period_masks(np.array(times, dtype=float), np.array(ranks), groups)


def test_a_period_is_named_by_its_ends():
    assert span(np.array([19723.5, 19753.0]), True) == "2024-01-01 to 2024-01-31"
    assert span(np.array([2019.0, 2019.0]), False) == "2019"
