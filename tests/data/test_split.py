import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordlab.data.split import draw_test_mask, mask_of_split, split_seed
from ordlab.errors import InputError

STRATIFIED = {"train_share": 0.75, "stratify": True}


@given(st.lists(st.integers(1, 30), min_size=3, max_size=8), st.integers(0, 1000))
def test_each_grade_keeps_its_share(sizes, seed):
    ranks = np.repeat(np.arange(len(sizes)), sizes)
    train = ranks[~draw_test_mask(ranks, None, STRATIFIED, seed)]
    assert len(train) == round(0.75 * len(ranks))
    shares = np.array(sizes) * len(train) / len(ranks)
    assert (np.abs(np.bincount(train, minlength=len(sizes)) - shares) < 1).all()


def test_groups_stay_on_one_side():
    groups, ranks = np.arange(200) // 5, np.random.default_rng(0).integers(3, size=200)
    is_test = draw_test_mask(ranks, groups, STRATIFIED, 0)
    assert is_test.sum() == 50
    assert set(groups[is_test]).isdisjoint(groups[~is_test])


def test_one_group_cannot_be_split():
    with pytest.raises(InputError, match="1 groups"):
        draw_test_mask(np.arange(4), np.zeros(4, dtype=int), STRATIFIED, 0)


def test_seed_data_set_and_split_each_change_the_draw():
    assert len({split_seed(seed, name, n) for seed in (0, 1) for name in "ab" for n in (0, 1)}) == 8


def test_each_repetition_of_k_folds_tests_every_row_once_and_shares_out_each_grade():
    ranks, rule = np.repeat([0, 1, 2], [23, 7, 2]), {"folds": 5, "stratify": True}
    masks = np.array([mask_of_split(ranks, None, rule, 0, "toy", split) for split in range(10)])
    for repetition in (masks[:5], masks[5:]):
        assert (repetition.sum(axis=0) == 1).all()
        counts = np.array([np.bincount(ranks[mask], minlength=3) for mask in repetition])
        assert np.ptp(counts, axis=0).max() == np.ptp(counts.sum(axis=1)) == 1
    assert not (masks[:5] == masks[5:]).all()


def test_folds_keep_groups_whole_and_need_enough_of_them():
    groups, ranks = np.arange(40) // 10, np.arange(40) % 3
    mask = mask_of_split(ranks, groups, {"folds": 4, "stratify": False}, 0, "toy", 2)
    assert (mask.sum(), len(set(groups[mask]))) == (10, 1)
    with pytest.raises(InputError, match="5 folds of 4 groups"):
        mask_of_split(ranks, groups, {"folds": 5, "stratify": True}, 0, "toy", 0)
