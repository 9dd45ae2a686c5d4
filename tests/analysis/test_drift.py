import numpy as np
import pandas as pd
import pytest

from ordlab.analysis.drift import column_drift, grade_drift, profile_of
from ordlab.data.dataset import Dataset
from ordlab.data.diagnostics.training_rows import seen_in_training, trace_of


def table(seed, n_rows=300, coarse=False, **changes):
    random = np.random.default_rng(seed)
    inputs = pd.DataFrame(
        {
            "site": pd.Categorical(random.choice(list("abc"), n_rows)),
            "flag": (random.random(n_rows) < 0.2) * 1.0,
            "level": random.integers(3, size=n_rows) if coarse else random.normal(size=n_rows),
        }
    )
    return Dataset(inputs.assign(**changes), random.integers(3, size=n_rows), list("xyz"), "y")


def drifted(before, now):
    return [drift for drift in column_drift(profile_of(before), now) if drift.has_drifted]


def test_rows_from_the_same_source_rarely_seem_to_drift():
    assert sum(bool(drifted(table(seed, 80), table(seed + 99, 50))) for seed in range(40)) <= 2


@pytest.mark.parametrize(
    ("column", "change", "what"),
    [
        ("level", lambda t: t["level"] + 0.6, "above"),
        ("level", lambda t: t["level"] * 3, "above"),
        ("level", lambda t: t["level"].mask(t.index % 4 == 0), "missing"),
        ("level", np.nan, "missing"),
        ("flag", lambda t: t["flag"] * 2 - 1, "at least 0"),
        ("site", lambda t: t["site"].where(t.index % 2 == 0, "a"), "'a'"),
        ("site", pd.Categorical(list("abcd") * 75), "training did not see"),
    ],
)
def test_the_column_that_changed_is_the_one_named(column, change, what):
    (drift,) = drifted(table(0), table(1, **{column: change}))
    assert drift.column == column
    assert what in drift.what


def test_the_shares_reported_are_those_of_the_rows():
    before, now = table(0), table(1, level=lambda t: t["level"] + 1)
    (drift,) = drifted(before, now)
    cut = float(drift.what.split()[-1]) + 1e-5
    assert drift.before == pytest.approx((before.inputs["level"] > cut).mean())
    assert drift.now == pytest.approx((now.inputs["level"] > cut).mean())


def test_a_shift_along_an_ordered_input_is_found_though_no_answer_changes_much():
    def answers(counts):
        return pd.Categorical.from_codes(np.repeat(range(6), counts), list("uvwxyz"), ordered=True)

    (drift,) = drifted(
        table(0, site=answers([50] * 6)), table(1, site=answers([30] * 3 + [70] * 3))
    )
    assert (drift.what, drift.before, drift.now) == ("'x' or higher", 0.5, pytest.approx(0.7))


def test_a_change_of_the_grades_is_found():
    profile, now = profile_of(table(0)), table(1)
    assert not grade_drift(profile, now).has_drifted
    drift = grade_drift(profile, now.take(np.flatnonzero(now.ranks < 2)))
    assert (drift.has_drifted, drift.what, drift.now) == (True, "above 'y'", pytest.approx(0))


def test_training_rows_are_noticed_in_any_order_and_among_others():
    everything = table(0, 600)
    trace = trace_of(everything.take(np.arange(300)))

    def said(rows):
        return "".join(
            caution.statement for caution in seen_in_training(trace, everything.take(rows))
        )

    assert said(np.arange(300)[::-1]) == "These are the rows that the model was trained on."
    assert said(np.arange(20)).startswith("All of")
    assert int(said(np.arange(200, 600)).split()[1][:-1]) == pytest.approx(25, abs=5)
    assert not said(np.arange(300, 600))


@pytest.mark.parametrize("coarse", [False, True])
def test_new_rows_are_not_taken_for_training_rows_even_if_they_repeat_them(coarse):
    for seed in range(20):
        said = seen_in_training(trace_of(table(seed, 100, coarse)), table(seed + 50, 99, coarse))
        assert [message.kind for message in said] == ["unchecked"] * coarse
