"""Train/test splits, each seeded from (seed, data set, split number) alone."""

import zlib
from typing import Any

import numpy as np

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.errors import InputError


def split_seed(seed: int, dataset: str, split: int) -> int:
    sequence = np.random.SeedSequence([seed, zlib.crc32(dataset.encode()), split])
    return int(sequence.generate_state(1)[0] >> 1)  # 31 bits, which every library accepts


def mask_of_split(
    ranks: Ints, groups: Ints | None, rule: dict[str, Any], seed: int, dataset: str, split: int
) -> Array:
    """True for the test rows of a split. Under `folds`, each run of so many is one repetition."""
    if "folds" not in rule:
        return draw_test_mask(ranks, groups, rule, split_seed(seed, dataset, split))
    fold = split % rule["folds"]
    folds = assign_folds(ranks, groups, rule, split_seed(seed, dataset, split - fold))
    return np.asarray(folds == fold)


def assign_folds(ranks: Ints, groups: Ints | None, rule: dict[str, Any], seed: int) -> Ints:
    """The fold of each row. `rule` has `folds` and `stratify`."""
    unit, mean_rank = _units(ranks, groups)
    if len(mean_rank) < rule["folds"]:
        kind = "rows" if groups is None else "groups"
        raise InputError(f"Cannot make {rule['folds']} folds of {len(mean_rank)} {kind}.")
    order = np.random.RandomState(seed).permutation(len(mean_rank))
    if rule["stratify"]:
        order = order[np.argsort(mean_rank[order], kind="stable")]
    return np.asarray((np.argsort(order) % rule["folds"])[unit])


def draw_test_mask(ranks: Ints, groups: Ints | None, rule: dict[str, Any], seed: int) -> Array:
    """True for the test rows. `rule` has `train_rows` or `train_share`, and `stratify`."""
    # RandomState's stream is frozen across NumPy releases; Generator's is not.
    random = np.random.RandomState(seed)
    unit, mean_rank = _units(ranks, groups)
    n_units = len(mean_rank)
    share = rule["train_rows"] / len(ranks) if "train_rows" in rule else rule["train_share"]
    if n_units < 2 or share >= 1:
        kind = "rows" if groups is None else "groups"
        raise InputError(f"Cannot split {n_units} {kind}: none would be left to test on.")
    n_train = int(np.clip(round(share * n_units), 1, n_units - 1))
    strata = np.rint(mean_rank).astype(int) if rule["stratify"] else np.zeros(n_units, dtype=int)
    is_test = np.ones(n_units, dtype=bool)
    for stratum, count in enumerate(_apportion(np.bincount(strata), n_train, random)):
        is_test[random.permutation(np.flatnonzero(strata == stratum))[:count]] = False
    return is_test[unit]


def _units(ranks: Ints, groups: Ints | None) -> tuple[Ints, Floats]:
    """What stays on one side of a split is a unit. Gives each row's, and each unit's mean rank."""
    unit = np.arange(len(ranks)) if groups is None else np.unique(groups, return_inverse=True)[1]
    return unit, np.bincount(unit, ranks) / np.bincount(unit)


def _apportion(sizes: Ints, total: int, random: np.random.RandomState) -> Ints:
    """Share `total` among strata by largest remainder, with ties drawn at random."""
    counts, remainders = np.divmod(sizes * total, sizes.sum())
    unseen_in_training = (counts == 0) & (sizes > 0)
    by_claim = np.lexsort((random.rand(len(sizes)), -remainders, ~unseen_in_training))
    counts[by_claim[: total - counts.sum()]] += 1
    return np.asarray(counts)
