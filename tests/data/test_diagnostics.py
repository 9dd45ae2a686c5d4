import numpy as np
import pandas as pd
import pytest

from ordlab.data.prepare import prepare_table
from ordlab.options.table import TableOptions


def found(frame, purpose="compare", **options):
    data, _ = prepare_table(frame, TableOptions(target="y", **options), purpose)
    return {message.kind: str(message) for message in data.diagnostics}


def graded(latent, n_grades=4):
    return pd.Series(latent).rank(method="first").sub(1).mul(n_grades).floordiv(len(latent)).values


def noise(n_rows, n_columns=4, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(n_rows, n_columns)).round(3)).add_prefix("x")
    return frame.assign(y=random.integers(1, 5, n_rows))


def visits(n_subjects=60, n_visits=5, jitter=0.05, seed=0):
    """Rows in no order, whose grade is random for each subject, and the subject of each."""
    random = np.random.default_rng(seed + 1)
    who = random.permutation(np.repeat(np.arange(n_subjects), n_visits))
    frame = noise(n_subjects, seed=seed).iloc[who].reset_index(drop=True)
    frame.iloc[:, :4] += jitter * random.normal(size=(len(who), 4))
    return frame, who


LABELS = {
    "patient_id": lambda who: who + 1001,
    "who": lambda who: who + 1,
    "MRN": lambda who: 100_003 + who * 7919 % 5003 * 13,
    "Tier": lambda who: [f"K-{at * 37 % 211}" for at in who],
    "firm": lambda who: [f"The {at} Trading Company" for at in who],
}


@pytest.mark.parametrize("name", LABELS)
@pytest.mark.parametrize(("n_subjects", "n_visits"), [(60, 5), (150, 2), (12, 25)])
def test_repeating_subjects_are_named_whatever_their_column_is_called(name, n_subjects, n_visits):
    frame, who = visits(n_subjects, n_visits)
    frame[name] = LABELS[name](who)
    assert f"give --group {name}." in found(frame)["subjects"]
    assert not found(frame, group=name).keys() & {"subjects", "copies", "near copies"}


def test_a_subject_that_only_its_own_column_gives_away_is_found():
    frame, who = visits(jitter=50)
    assert "--group 'case no'" in found(frame.assign(**{"case no": who}))["subjects"]


def test_a_subject_is_found_when_its_grade_changes_between_visits():
    random = np.random.default_rng(0)
    who = np.repeat(np.arange(100), 4)
    frame = noise(400).assign(pt=who, height=random.normal(170, 9, 100).round()[who])
    frame["y"] = graded(random.normal(size=100)[who] + random.normal(size=400))
    assert "--group pt" in found(frame)["subjects"]


def test_dropping_the_subject_does_not_silence_the_warning():
    frame, who = visits()
    assert "--group who in place of" in found(frame.assign(who=who), drop=["who"])["subjects"]
    assert "near duplicates" in found(frame)["near copies"]


def test_own_splits_are_warned_of_only_if_they_part_subjects():
    frame, who = visits()
    frame["patient_id"] = who
    assert not found(frame.assign(fold=who % 3), split_column="fold")
    parted = found(frame.assign(fold=np.arange(300) % 3), split_column="fold")
    assert "in place of --split-column" in parted["subjects"]


def test_a_finer_group_than_the_subject_is_not_enough():
    frame, who = visits(40, 8)
    frame = frame.assign(patient_id=who, eye=who * 2 + np.arange(320) % 2)
    assert "--group patient_id" in found(frame, group="eye")["subjects"]


@pytest.mark.parametrize("seed", range(5))
def test_quantities_and_categories_that_matter_are_no_subjects(seed):
    random = np.random.default_rng(seed)
    age, site = random.integers(18, 80, 600), random.integers(0, 12, 600)
    frame = noise(600, seed=seed).assign(age=age, born=2020 - age, site=[f"s{at}" for at in site])
    frame["y"] = graded(abs(age - 50) / 10 + site % 3 + random.normal(size=600))
    assert not found(frame)


@pytest.mark.parametrize("n_copied", [150, 30])
def test_duplicates_are_counted_and_can_be_kept_together(n_copied):
    frame = pd.concat([noise(150), noise(150)[:n_copied]], ignore_index=True)
    warning = found(frame)["copies"]
    assert warning.startswith(f"Warning: {2 * n_copied} of {len(frame)} rows have a duplicate")
    assert "--group-duplicates" in warning
    assert not found(frame, group_duplicates=True)


def test_duplicates_are_found_behind_different_row_numbers_and_with_gaps():
    once = noise(100).mask(lambda frame: frame < -1)
    assert "copies" in found(pd.concat([once, once], ignore_index=True).assign(id=range(200)))


def ratings(n_rows, n_items, error):
    random = np.random.default_rng(0)
    mood = random.normal(size=(n_rows, 1))
    items = np.rint(2 + 1.2 * mood + 0.6 * random.normal(size=(n_rows, n_items))).clip(0, 4)
    y = np.rint(items.mean(axis=1) + error * random.normal(size=n_rows)).clip(0, 4)
    return pd.DataFrame(items).add_prefix("q").assign(y=y)


@pytest.mark.parametrize("error", [0, 0.7])
@pytest.mark.parametrize(("n_rows", "n_items"), [(300, 3), (300, 6), (2000, 9)])
def test_natural_repeats_of_a_few_ratings_are_no_duplicates(n_rows, n_items, error):
    frame = ratings(n_rows, n_items, error)
    assert frame.duplicated().mean() > 0.05
    assert not found(frame)
    assert "copies" in found(pd.concat([frame, frame], ignore_index=True))


def test_a_few_profiles_that_many_judges_grade_are_no_duplicates():
    frame = noise(40).iloc[np.arange(800) % 40].reset_index(drop=True)
    frame["y"] = graded(frame["x0"] + np.random.default_rng(1).normal(size=800))
    assert not found(frame).keys() & {"copies", "near copies", "subjects"}


GIVEAWAYS = {
    "rising": lambda score, y: score,
    "falling": lambda score, y: -np.exp(score),
    "folded": lambda score, y: (score - score.min()) * np.resize([1, -1], len(y)),
    "text": lambda score, y: np.array(list("dbca"))[y],
    "with slips": lambda score, y: np.where(np.arange(len(y)) % 30, y, 3 - y),
    "blank for one grade": lambda score, y: np.where(y == 2, np.nan, score),
}


@pytest.mark.parametrize("kind", GIVEAWAYS)
def test_a_column_that_fixes_the_grade_is_named(kind):
    score = np.random.default_rng(3).normal(size=400)
    y = graded(score).astype(int)
    frame = noise(400).assign(y=y, total=GIVEAWAYS[kind](score, y))
    assert list(found(frame)) == ["giveaway"]
    assert "--drop total." in found(frame)["giveaway"]
    assert not found(frame, drop=["total"])


def test_a_strong_column_or_a_common_grade_is_no_giveaway():
    frame = noise(400)
    assert not found(frame.assign(y=graded(frame["x0"] + 0.4 * frame["x1"])))
    assert not found(frame.assign(y=(np.arange(400) < 15) * 1))


def test_rare_grades_are_named_with_the_merge_that_mends_them():
    frame = noise(200).assign(y=np.repeat([1, 2, 3, 4], [90, 80, 27, 3]))
    assert "'4' (3 rows)" in found(frame)["rare"]
    assert "--merge 3,4." in found(frame)["rare"]
    assert not found(frame, merge=[3, 4])
    assert not found(frame, "fit")


def test_counts_are_neither_duplicates_nor_rare_but_should_be_weights():
    cells = pd.MultiIndex.from_product([list("abc"), list("uv"), [1, 2, 3]], names=list("aby"))
    frame = cells.to_frame(index=False).assign(n=np.arange(18) % 7 * 9 + 4)
    assert list(found(frame)) == ["counts"]
    assert "--weight n." in found(frame)["counts"]
    assert not found(frame, weight="n")


def trial(n_patients, n_visits, spread=1.0):
    """Patients differ in their grades and in their arm, and in nothing else."""
    random = np.random.default_rng(n_patients)
    who = np.repeat(np.arange(n_patients), n_visits)
    latent = spread * random.normal(size=n_patients)[who] + random.normal(size=len(who))
    return noise(len(who)).assign(arm=np.array(["a", "b"])[who % 2], y=graded(latent)), who


@pytest.mark.parametrize(
    ("name", "n_patients", "spread"),
    [("patient_id", 15, 1), ("who", 15, 1), ("Tier", 10, 1), ("mouse", 6, 1), ("pt", 15, 0.4)],
)
def test_a_few_subjects_with_many_visits_are_named(name, n_patients, spread):
    frame, who = trial(n_patients, 40, spread)
    frame[name] = LABELS.get(name, LABELS["who"])(who)
    assert f"give --group {name}." in found(frame, "odds")["subjects"]


def test_towns_that_differ_only_by_their_region_are_no_subjects():
    frame, town = trial(14, 40)
    frame["y"] = graded(town % 2 + np.random.default_rng(0).normal(size=len(town)))
    assert not found(frame.assign(town=[f"t{at}" for at in town]))


@pytest.mark.parametrize("kind", ["rising", "text"])
@pytest.mark.parametrize("missing", [0.3, 0.8])
def test_missing_values_do_not_hide_a_leak(kind, missing):
    random = np.random.default_rng(3)
    score = random.normal(size=400)
    y = graded(score).astype(int)
    total = pd.Series(GIVEAWAYS[kind](score, y)).mask(random.random(400) < missing)
    said = found(noise(400).assign(y=y, total=total))["giveaway"]
    assert "'total' alone can predict the grade of 100% of the rows in which it has a value" in said


@pytest.mark.parametrize("arms", ["ab", "abcd"])
def test_counts_are_found_under_any_name(arms):
    frame = pd.MultiIndex.from_product([list(arms), [1, 2, 3]], names=["arm", "y"]).to_frame(False)
    frame["patients"] = np.arange(len(frame)) % 7 * 9 + 4
    assert "--weight patients." in found(frame, "odds")["counts"]


def test_items_that_each_judge_ranks_are_no_counts():
    ranks = np.random.default_rng(0).permuted(np.tile([1, 2, 3], (8, 1)), axis=1).ravel()
    frame = pd.DataFrame({"panel": np.repeat(list("abcdefgh"), 3), "item": [1, 2, 3] * 8})
    assert "counts" not in found(frame.assign(y=ranks))
