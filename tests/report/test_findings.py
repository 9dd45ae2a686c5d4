"""The findings follow the data, whichever way the data point."""

from dataclasses import replace

import numpy as np
import pytest
from synthetic_study import (
    finding,
    make_study,
    make_task,
    table,
    with_failure,
)

from ordlab.catalogue.entries import default_config
from ordlab.report.contents import contents
from ordlab.report.papers import published
from ordlab.report.papers.kernel_tables import mean_angles
from ordlab.report.studies.results import Results

BENCHMARKS = list(published.by_dataset("lvq-datasets"))[:8]


def test_an_average_that_one_data_set_dominates_says_so():
    errors = dict(zip(BENCHMARKS, [0.98, 1.02] * 4, strict=True)) | {"cars": 0.2}
    tasks = [make_task("lvq", name, {"omlvq": 1, "mine": e}) for name, e in errors.items()]
    found = finding(tasks, "Does MINE beat OMLVQ")
    assert found.status == "no clear difference"
    assert (
        "16% lower on average (cars accounts for much of that: without it, 0.0%" in found.evidence
    )
    (row,) = table(tasks, "lvq/wilcoxon")
    assert row["Ratio of MAE"].remark == "1.000 without cars"
    assert "accounts" not in finding(tasks[:8], "Does MINE beat OMLVQ").evidence


def test_gains_get_a_verdict_only_on_all_of_the_papers_data_sets():
    tasks = [make_task("lvq", name, {"mlvq": 1.0, "omlvq": 0.82}) for name in BENCHMARKS]
    whole, partial = (table(some, "lvq/gains")[0]["MAE (%)", "ours"] for some in (tasks, tasks[1:]))
    assert whole.value == pytest.approx(18)
    assert (whole.verdict, partial.verdict) == ("reproduced", "")


def test_a_gain_that_one_data_set_dominates_is_also_given_without_it():
    errors = {"cars": 0.2, "redwine": 0.98}
    tasks = [make_task("lvq", name, {"mlvq": 1.0, "omlvq": e}) for name, e in errors.items()]
    cell = table(tasks, "lvq/gains")[0]["MAE (%)", "ours"]
    assert cell.value == pytest.approx(41)
    assert "2.0 without cars" in cell.remark


def test_angles_leave_out_the_kernel_of_the_original_labels():
    widths = np.array([[[1, 0], [0, 5], [2, 2], [7, 1]]], dtype=float)
    np.testing.assert_allclose(mean_angles(widths), [[67.5, 67.5, 45]])


def test_a_failed_method_is_named_ranked_last_and_given_no_mean():
    tasks = [make_task("lvq", name, {"mlvq": 1.0, "omlvq": 0.5}) for name in BENCHMARKS[:4]]
    tasks[2] = with_failure(tasks[2], "omlvq", 1, "it blew up")
    assert finding(tasks, "OMLVQ failed on boston, split 2 of 4").evidence == "it blew up"
    claim = finding(tasks, "lower errors than the nominal").evidence
    assert "3 of 3" in claim
    assert "boston" in claim
    ranks = table(tasks, "lvq/ranks")[0]
    assert (ranks["Method"], ranks["Mean rank"].value) == ("OMLVQ", 1.25)
    assert np.isnan(ranks["Mean MAE"].value)
    cell = table(tasks, "lvq/table-3")[2]["OMLVQ", "ours"]
    assert (cell.text, cell.remark) == ("", "failed on 1 of 4 splits")


def test_one_error_of_zero_does_not_make_a_geometric_mean_zero():
    errors = [{"mlvq": 0.1, "omlvq": 0.2}, {"mlvq": 0.4, "omlvq": 0.8}, {"mlvq": 0.1, "omlvq": 0.0}]
    tasks = [make_task("lvq", *pair, splits=1) for pair in zip(BENCHMARKS, errors, strict=False)]
    means = {row["Method"]: row["Geometric mean MAE"].value for row in table(tasks, "lvq/ranks")}
    assert means == pytest.approx({"MLVQ": 0.2, "OMLVQ": 0.4})


def test_auto_meets_the_printed_errors_by_the_verdict_rule():
    # Printed: boston 0.732, abalone 1.361, computer 0.565 and cars 0.051. KDLOR has 0.700 on
    # boston, and OGMLVQ 0.731 on abalone.
    errors = {"boston": 0.72, "abalone": 1.35, "computer": 0.7, "cars": 0.02}
    tasks = [make_task("lvq", name, {"auto": error}, 10) for name, error in errors.items()]
    found = finding(tasks, "best MAE that the papers print")
    assert found.statement.endswith("on 4 rows: 1 better, 2 level and 1 worse.")
    assert "worse on computer (0.700 against 0.565)" in found.evidence
    assert "cars accounts for much of that: without it, 6.5% higher" in found.evidence
    assert "with them the count is 1 better, 0 level and 3 worse" in found.evidence
    assert [row["Ratio"].place for row in table(tasks, "extended/best-printed")] == [0, 0, 0, 1]


def test_a_failure_of_auto_is_no_win():
    tasks = [make_task("lvq", name, {"auto": 0.5}) for name in ("boston", "abalone")]
    found = finding([tasks[0], with_failure(tasks[1], "auto", 0)], "papers print")
    assert found.statement.endswith("1 better, 0 level, 0 worse and 1 failed.")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("second", "status", "words"),
    [
        ([0.9] * 8, "best", "AUTO is ahead of every other"),
        ([0.9] * 5 + [0.7] * 3, "no clear lead", "AUTO is not clearly ahead of SVORIM."),
    ],
)
def test_the_first_rank_is_a_lead_only_if_the_tests_say_so(second, status, words):
    tasks = [
        make_task("lvq", name, {"auto": 0.8, "svorim": error, "kdlor": 1.5})
        for name, error in zip(BENCHMARKS, second, strict=True)
    ]
    found = finding(tasks, "AUTO has the best mean rank")
    assert found.status == status
    assert words in found.evidence


def test_how_the_settings_were_chosen_stands_beside_the_claims():
    methods = default_config()["methods"]
    shipped = methods["msokl"]["chosen"]
    methods["svorim"]["grid"] = {"C": [1.0]}
    methods["mine"] = {"estimator": "my.Estimator"}
    methods["yours"] = {"estimator": "your.Estimator", "chosen": "by a coin."}
    errors = dict.fromkeys(["svorim", "uokl", "msokl", "mine", "yours"], 0.4)
    study = make_study(make_task("kernel", "swd", errors), methods=methods)
    (section,) = [
        each for each in contents(Results(study)) if each.title == "What the paper claims"
    ]
    evidence = section.findings[-1].evidence
    assert f"UOKL and MSOKL: {shipped}" in evidence
    assert "SVORIM: this run's config changes the shipped settings" in evidence
    assert "MINE: the config does not say" in evidence
    assert "YOURS: by a coin." in evidence


@pytest.mark.parametrize(("error", "status"), [(0.8, "yes"), (1.2, "no")])
def test_whether_the_kernel_helps_counts_machine_once(error, status):
    places = [*(("lvq", name) for name in BENCHMARKS), ("kernel", "machine")]
    tasks = [make_task(*place, {"ogmlvq": 1, "kernelogmlvq": error}) for place in places]
    found = finding(tasks, "help OGMLVQ")
    assert found.status == status
    assert "of 8 data sets" in found.evidence


@pytest.mark.parametrize("splits", [1, 6])
@pytest.mark.parametrize(("error", "status"), [(0.3, "yes"), (2.5, "not clearly"), (4.0, "no")])
def test_a_table_is_compared_with_the_median_even_unasked(splits, error, status):
    """On ten even grades the median is off by 2.5."""
    assert finding([make_task("table", "mine", {"a": error}, splits)], "median").status == status


def test_a_table_tells_close_rivals_from_beaten_ones():
    task = make_task("table", "mine", {"far": 1.0, "close": 0.51, "best": 0.5, "median": 2.5}, 6)
    assert finding([task], "the lowest of 3").statement.startswith(
        "BEST's mean absolute error is 0.50"
    )
    evidence = finding([task], "clearly ahead").evidence
    assert "does not differ significantly from CLOSE" in evidence
    assert "ahead of FAR" in evidence


def test_one_split_of_grouped_rows_is_tested_over_its_groups():
    task = make_task("table", "mine", {"a": 0.3, "b": 1.0}, 1)
    ((_, test),) = task.splits
    first, second = (np.abs(task.fits[m][0].predictions - task.data.ranks[test]) for m in "ab")

    def status(groups_of_test_rows):
        groups = np.full(400, 100)
        groups[test] = groups_of_test_rows
        return finding(
            [replace(task, data=replace(task.data, groups=groups))], "clearly ahead"
        ).status

    assert finding([task], "clearly ahead").status == status(np.arange(100) // 4) == "yes"
    by_lead = np.argsort(np.argsort(second - first, kind="stable"))
    assert status(by_lead // 33 % 3) == "not clearly"  # one of three subjects gives the lead
    assert status(0) == "untested"


def test_errors_per_grade_add_up_to_the_mae():
    task = make_task("table", "mine", {"a": 0.7})
    errors = [row["MAE", "A"].value for row in table([task], "table/mine/per-grade")]
    held_out = np.bincount(np.concatenate([task.data.ranks[test] for _, test in task.splits]))
    assert np.average(errors, weights=held_out) == pytest.approx(0.7)
