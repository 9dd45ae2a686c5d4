"""The verdict rule, and the account that a report gives of every published number."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from synthetic_study import (
    finding,
    items,
    make_study,
    make_task,
    table,
    with_failure,
    with_scores,
    with_sweep,
)

from ordlab.report.engine import formats
from ordlab.report.papers.verdicts import judge_error, judge_gain, judge_single_run, welch_margin
from ordlab.report.statistics import Estimate


def test_the_margin_is_where_welchs_test_turns_significant():
    edge = welch_margin(Estimate(0, 0.2, 5), Estimate(0, 0.1, 20))
    test = stats.ttest_ind_from_stats(edge, 0.2, 5, 0, 0.1, 20, equal_var=False)
    assert test.pvalue == pytest.approx(0.05)


@pytest.mark.parametrize(
    ("ours", "published", "expected"),
    [
        ((1.1, 0.01, 20), (1, 0.01, 20), "worse"),
        ((0.9, 0.01, 20), (1, 0.01, 20), "better"),
        ((1.1, 0.3, 20), (1, 0.01, 20), "reproduced"),
        ((1.1, 0.01, 20), (1, 0.3, 20), "reproduced"),
        ((1.015, 0, 20), (1, 0, 20), "reproduced"),
        ((1.025, 0, 20), (1, 0, 20), "worse"),
        ((1.1, np.nan, 1), (1, 0.1, 20), "reproduced"),
        ((1.3, np.nan, 1), (1, 0.1, 20), "worse"),
        ((np.nan, np.nan, 20), (1, 0.1, 20), "failed"),
        ((1.03, 0.15, 2), (0.63, 0.176, 20), "inconclusive"),
        ((0.63, 0.15, 2), (0.63, 0.176, 20), "inconclusive"),
        ((2.0, 0.15, 2), (0.63, 0.176, 20), "worse"),
    ],
)
def test_verdicts(ours, published, expected):
    assert judge_error(Estimate(*ours), Estimate(*published)).verdict == expected


@pytest.mark.parametrize("sd", [0.001, 0.1])
@pytest.mark.parametrize("error", [0.09, 0.101, 0.11])
def test_an_accuracy_gets_the_verdict_of_its_error_rate(error, sd):
    on_errors = judge_error(Estimate(error, sd, 9), Estimate(0.1, sd, 9))
    on_accuracy = judge_error(Estimate(1 - error, sd, 9), Estimate(0.9, sd, 9), True)
    assert on_accuracy.verdict == on_errors.verdict


@pytest.mark.parametrize(
    ("ours", "published", "scale", "expected"),
    [
        ((0.85, 0.04, 30), 0.8, 1, "reproduced"),
        ((0.5, 0.1, 30), 0.75, 1, "differs"),
        ((0.28, 0.24, 30), 0.72, 1, "inconclusive"),
        ((68, 22, 30), 51, 90, "inconclusive"),
        ((0.003, 0.011, 30), 0.0, 1, "reproduced"),
        ((0.1, 0.06, 30), 0.0, 1, "inconclusive"),
        ((0.5, np.nan, 1), 0.75, 1, "inconclusive"),
    ],
)
def test_a_single_published_run_is_held_against_the_range_of_our_splits(
    ours, published, scale, expected
):
    assert judge_single_run(Estimate(*ours), published, scale).verdict == expected


@pytest.mark.parametrize(
    ("ours", "expected"),
    [
        ((0.09, 0.02), "reproduced"),
        ((0.19, 0.34), "inconclusive"),
        ((0.19, 0.02), "better"),
        ((0.01, 0.02), "worse"),
    ],
)
def test_a_gains_margin_is_wide_against_the_gain(ours, expected):
    assert judge_gain(Estimate(*ours, 20), Estimate(0.08, np.nan, 20)).verdict == expected


def test_the_printed_margin_is_the_one_that_was_applied():
    task = make_task("lvq", "california", {"ogmlvq": 1.1}, 20)
    study = with_scores(make_study(task), task, "ogmlvq", "mze", [0.659, 0.677] * 10)
    mae, mze = items(study)["verdicts"].rows
    assert (mze["Ours"].verdict, mze["Margin from"]) == ("reproduced", "2% floor")
    assert (mze["Difference"].text, mze["Margin"].text) == ("-0.0120", "0.0136")
    assert (mae["Ours"].verdict, mae["Reached by"]) == ("better", "stated protocol")


def test_an_inconclusive_number_is_not_reached():
    task = make_task("lvq", "machine", {"ogmlvq": 1}, 2)
    found = items(with_scores(make_study(task), task, "ogmlvq", "mae", [0.92, 1.14]))
    row = found["verdicts"].rows[0]
    assert (row["Ours"].verdict, row["Reached by"]) == ("inconclusive", "")
    assert "1.030 against 0.630, but on 2 splits" in found["misses"].rows[0]["What we found"]
    assert ",Reached by" in formats.to_csv(found["verdicts"], "").splitlines()[0]


def test_better_numbers_are_not_counted_as_reproduced():
    task = make_task("kernel", "eucalyptus", {"svorim": 0.39, "uokl": 0.36}, 10)
    study = make_study(task)
    assert [row["Ours"].verdict for row in items(study)["verdicts"].rows[::2]] == [
        "reproduced",
        "better",
    ]
    found = finding([task], "Kernel paper")
    assert found.status == "1 of 4 reproduced"
    assert "1 reproduced, 3 better and 0 worse" in found.statement
    assert "UOKL's MAE on eucalyptus: 0.360 against 0.936" in found.evidence


def test_each_miss_gets_a_sentence():
    wine = make_task("lvq", "redwine", {"omlvq": 0.6, "ogmlvq": 0.6, "svorim": 0.5})
    tasks = [with_failure(with_sweep(wine, {"omlvq": 1.5}), "ogmlvq", 0)]
    sentences = {row["Number"]: row["What we found"] for row in table(tasks, "misses")}
    assert len(sentences) == sum(not row["Reached by"] for row in table(tasks, "verdicts"))
    assert sentences["OGMLVQ, MAE"] == "The method failed on 1 of 4 splits."
    assert "0.600 against 0.405: an error 48% higher" in sentences["OMLVQ, MAE"]
    assert "The best other method here, SVORIM, has 0.500." in sentences["OMLVQ, MAE"]
    assert "SVORIM's error is 17% higher than printed" in sentences["OMLVQ, MAE"]
    assert "L_min = 0, which our search chose on 0 of 4" in sentences["OMLVQ, MAE at L_min + 1"]


def test_a_step_of_l_min_that_no_split_could_take_is_still_accounted_for():
    task = with_sweep(make_task("lvq", "abalone", {"omlvq": 0.73}), {"omlvq": 0.9})
    row = table([task], "verdicts")[-1]
    assert (row["Metric"], row["Ours"].verdict) == ("MAE at L_min - 1", "not run")
    assert "On no split" in table([task], "misses")[-1]["What we found"]


def test_the_tally_accounts_for_every_published_number():
    measures = {"F1": 0.66, "F3": 0.57, "L1": 0.9, "N1": 0.17}
    tasks = [
        with_sweep(make_task("lvq", "abalone", {"omlvq": 0.73, "kdlor": 3}), {"omlvq": 0.9}),
        replace(make_task("kernel", "machine", {"msokl": 0.9}), complexity=[measures]),
    ]
    rows = {
        (row["Paper"][0], row["Kind of number"]): [
            cell.value for cell in row.values() if not isinstance(cell, str)
        ]
        for row in table(tasks, "tally")
    }
    assert {kind: counts[0] for kind, counts in rows.items()} == {
        ("L", "Errors of its own runs"): 60,
        ("L", "Errors quoted for KDLOR"): 16,
        ("L", "Errors quoted for methods that did not run"): 62,
        ("L", "Gains over the nominal learners"): 10,
        ("L", "Chosen L_min"): 8,
        ("L", "Sizes of the data sets"): 30,
        ("K", "Errors of its own runs"): 48,
        ("K", "Kernel weights"): 46,
        ("K", "Angles"): 2,
        ("K", "Complexity measures"): 72,
        ("K", "Sizes of the data sets"): 32,
    }
    # Published, reproduced, better, worse or differs, inconclusive, not run.
    assert rows["L", "Errors quoted for KDLOR"] == [16, 0, 0, 2, 0, 14]
    assert rows["L", "Chosen L_min"] == [8, 1, 0, 0, 0, 7]
    assert rows["K", "Complexity measures"] == [72, 3, 0, 1, 0, 68]
    assert rows["K", "Sizes of the data sets"] == [32, 1, 0, 3, 0, 28]
    assert rows["K", "Kernel weights"][-1] == 36
