"""Repeats within a group do no harm, and rows that really differ still help."""

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection import GroupKFold, cross_validate

from ordlab import GPOR, AutoOrdinal
from ordlab.cli import main
from ordlab.methods.ensemble.repeats import Repeats
from ordlab.model import fit, load

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

METHODS = [GPOR(), AutoOrdinal("quick")]
each_method = pytest.mark.parametrize("model", METHODS, ids=["gpor", "quick"])
UNEQUAL = np.tile([1, 1, 2, 12], 15)


def subjects(n_subjects, sizes, seed, jitter=0.05, shared=1.0):
    """`jitter` is the inputs' deviation within a subject, and `shared` its share of the noise.

    If it shares all, a subject has one grade.
    """
    random = np.random.default_rng(seed)
    groups = np.repeat(np.arange(n_subjects), sizes)
    centres = random.normal(size=(n_subjects, 6))[groups]
    X = np.sqrt(1 - jitter**2) * centres + jitter * random.normal(size=centres.shape)
    noise = np.sqrt(shared) * random.normal(size=n_subjects)[groups]
    noise += np.sqrt(1 - shared) * random.normal(size=len(groups))
    latent = (centres if shared == 1 else X)[:, :2] @ [0.8, 0.6] + noise
    return X, np.digitize(latent, [-1.2, -0.35, 0.35, 1.2]), groups


def firsts(groups):
    return np.unique(groups, return_index=True)[1]


def reached_and_promised(model, X, y):
    """The ranked probability score, and the one that the probabilities expect."""
    chances = model.predict_exceedance(X)
    errors = chances - (y[:, None] > np.arange(4))
    return (errors**2).sum(axis=1).mean(), (chances * (1 - chances)).sum(axis=1).mean()


def against_one_row_each(model, sizes, **shape):
    scores = []
    for seed in range(3):
        X, y, groups = subjects(60, sizes, seed, **shape)
        new, one = subjects(1000, 1, 10 + seed, **shape)[:2], firsts(groups)
        fits = clone(model).fit(X, y, groups=groups), clone(model).fit(X[one], y[one])
        scores.append([reached_and_promised(each, *new) for each in fits])
    return np.mean(scores, axis=0)


@pytest.mark.parametrize("sizes", [4, UNEQUAL], ids=["equal", "unequal"])
@pytest.mark.parametrize(
    "model", [*METHODS, pytest.param(AutoOrdinal(cv=2), marks=pytest.mark.slow)], ids=repr
)
def test_near_copies_give_the_model_of_one_row_each(model, sizes):
    X, y, groups = subjects(60, sizes, 0)
    new, one = subjects(200, 1, 1)[0], firsts(groups)
    found = clone(model).fit(X, y, groups=groups).predict_proba(new)
    np.testing.assert_allclose(
        found, clone(model).fit(X[one], y[one]).predict_proba(new), atol=1e-4
    )


@each_method
@pytest.mark.parametrize(
    ("sizes", "shape"),
    [(4, {"jitter": 0.35}), (UNEQUAL, {"shared": 0.8})],
    ids=["inputs", "grades"],
)
def test_looser_repeats_do_no_harm(model, sizes, shape):
    (reached, promised), (alone, promised_alone) = against_one_row_each(model, sizes, **shape)
    assert reached < 1.02 * alone
    assert reached - promised < max(alone - promised_alone, 0) + 0.03


@each_method
@pytest.mark.parametrize(
    "shape", [{"jitter": 1.0, "shared": 0.4}, {"shared": 0.0}], ids=["visits", "graded afresh"]
)
def test_rows_that_differ_still_help(model, shape):
    (reached, _), (alone, _) = against_one_row_each(model, 4, **shape)
    assert reached < 0.96 * alone


@each_method
def test_groups_of_one_row_change_nothing(model):
    X, y, groups = subjects(40, 1, 0)
    grouped, plain = clone(model).fit(X, y, groups=groups), clone(model).fit(X, y)
    np.testing.assert_array_equal(grouped.predict_proba(X), plain.predict_proba(X))


def test_unrelated_rows_count_in_full():
    X, y, _ = subjects(200, 1, 0)
    assert Repeats.find(X, y, None, np.arange(200) % 20).evidence is None


def test_the_effective_size_is_that_of_the_design_effect():
    random, groups = np.random.default_rng(0), np.repeat(np.arange(1500), 5)
    X = random.normal(size=(1500, 2))[groups]
    # Of the noise's two units of variance, a group shares one.
    y = 3 * X[:, 0] + random.normal(size=1500)[groups] + random.normal(size=len(groups))
    repeats = Repeats.find(X, np.rint(10 * y).astype(int), None, groups)
    np.testing.assert_allclose(repeats.evidence, 1 / (1 + 4 * 0.5), rtol=0.05)
    assert set(np.bincount(groups, repeats.independent)) == {2}


def test_copies_keep_their_mean_weight_and_every_grade():
    groups = np.repeat(np.arange(300), 3)
    ranks, weights = groups % 2, np.tile([0.0, 2, 4], 300)
    ranks[-1] = 2
    found = Repeats.find(groups[:, None] * 1.0, ranks, weights, groups).weights
    assert found.tolist() == [0, 3, 0] * 299 + [0, 2, 4]


def test_copies_are_held_out_with_their_original():
    X, y, groups = subjects(20, 3, 0)
    held_out = AutoOrdinal("quick", cv=2).fit(X, y, groups).pop_held_out()
    assert np.isfinite(held_out).all()
    np.testing.assert_array_equal(held_out, held_out[firsts(groups)][groups])


@each_method
@pytest.mark.parametrize("spacing", [0.0, 1.0])
@pytest.mark.parametrize("groups", ["aaaaaaaa", "aaaabbbb", "aaaaabbb", "abbbbbbc"])
def test_few_groups_and_constant_columns(model, groups, spacing):
    X, y = spacing * np.arange(8)[:, None], [0] * 4 + [1] * 4
    probabilities = clone(model).fit(X, y, groups=list(groups)).predict_proba(X)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


def test_gpor_checks_its_groups_and_takes_those_of_a_splitter():
    X, y, groups = subjects(30, 3, 0)
    with pytest.raises(ValueError, match="groups has 2 entries"):
        GPOR().fit(X, y, groups=[0, 1])
    with config_context(enable_metadata_routing=True):
        options = {"cv": GroupKFold(2), "params": {"groups": groups}, "return_estimator": True}
        fitted = cross_validate(GPOR(max_iter=3), X, y, **options)["estimator"]
    assert [len(model._landmarks) for model in fitted] == [15, 15]


def as_frame(X, y, groups):
    return pd.DataFrame(X).add_prefix("x").assign(y=y, subject=[f"s{at:02}" for at in groups])


@pytest.mark.parametrize(
    "options", [{"method": "gpor"}, {"effort": "quick"}], ids=["gpor", "quick"]
)
def test_the_command_gives_the_grades_and_intervals_of_one_row_each(options, tmp_path):
    table, new = as_frame(*subjects(60, 4, 0)), as_frame(*subjects(500, 1, 1))
    table.to_csv(tmp_path / "table.csv", index=False)
    flags = [f"--{name}={value}" for name, value in options.items()]
    flags += ["--target=y", "--group=subject", "--cores=1", f"--out={tmp_path / 'model'}"]
    assert main(["fit", str(tmp_path / "table.csv"), *flags]) == 0
    grouped, alone = load(tmp_path / "model"), fit(table[::4], "y", group="subject", **options)
    np.testing.assert_allclose(grouped.predict_proba(new), alone.predict_proba(new), atol=1e-3)
    for end in ("lowest", "highest"):
        ours, theirs = (model.predict_range(new, 0.8)[end] for model in (grouped, alone))
        assert (ours == theirs).mean() > 0.9
