"""A variant is judged on every number that it affects, whichever way that goes."""

import re

import pytest
from synthetic_study import finding, items, make_study, make_task, table, with_scores, with_sweep

# Printed for OGMLVQ: abalone 0.731 (0.886 at L_min + 1), boston 0.731, machine 0.630.
EXPERIMENTS = {
    "lvq-coarse": {"variant": {"of": "lvq", "name": "Coarse", "note": "Fewer grades."}},
    "lvq-easy": {"variant": {"of": "lvq", "name": "Easy"}},
    "narrow": {"variant": {"of": "kernel", "name": "Narrow", "stands_for": {"mine": "uokl"}}},
}


def abalone(experiment, error):
    return make_task(experiment, "abalone", {"ogmlvq": error})


def rows_by(rows, *headers):
    return {tuple(row[header] for header in headers): row for row in rows}


@pytest.mark.parametrize(
    ("stated", "easy", "coarse", "reached_by", "verdict"),
    [
        (0.73, 0.2, 0.73, "stated protocol", None),
        (0.2, 0.2, 0.73, "stated protocol", None),
        (1.5, 0.2, 0.73, "Coarse", "reproduced"),
        (1.5, 0.73, 0.2, "Easy", "reproduced"),
        (1.5, 0.2, 1.2, "Easy", "better"),
        (1.5, 1.2, 1.2, "", None),
    ],
)
def test_what_a_number_is_reached_by(stated, easy, coarse, reached_by, verdict):
    tasks = [abalone("lvq", stated), abalone("lvq-easy", easy), abalone("lvq-coarse", coarse)]
    row = table(tasks, "verdicts", experiments=EXPERIMENTS)[0]
    assert (row["Metric"], row["Reached by"]) == ("MAE", reached_by)
    assert row["Ours"].value == pytest.approx(stated)
    assert getattr(row.get("Under that variant"), "verdict", None) == verdict


def test_an_overshoot_reaches_a_number_and_explains_nothing():
    tasks = [abalone("lvq", 1.5), abalone("lvq-easy", 0.2)]
    found = finding(tasks, "Easy, on", experiments=EXPERIMENTS)
    assert found.status == "explains none"
    assert "goes below the published error on abalone (2)" in found.evidence
    total = finding(tasks, "With the audit's variants", experiments=EXPERIMENTS)
    assert total.statement.endswith("2 of 2 errors are reached: 0 reproduced and 2 better.")
    row = table(tasks, "tally", experiments=EXPERIMENTS)[0]
    assert row["Under the stated protocol", "worse or differs"].value == 2
    assert row["Reached only by a variant", "better"].value == 2


def test_a_variant_explains_only_the_numbers_that_it_matches():
    tasks = [abalone("lvq", 1.5), abalone("lvq-coarse", 0.73)]
    tasks += [make_task("lvq", "boston", {"ogmlvq": 1.5})]
    tasks += [make_task("lvq-coarse", "boston", {"ogmlvq": 0.2})]
    assert finding(tasks, "Coarse, on", experiments=EXPERIMENTS).status == "explains 2 of 4"


def test_a_spoilt_match_counts_against_a_variant():
    errors = {"lvq": (1.5, 0.73, 0.63), "lvq-coarse": (0.73, 1.5, 1.5)}
    tasks = [
        make_task(experiment, dataset, {"ogmlvq": error})
        for experiment, pair in errors.items()
        for dataset, error in zip(("abalone", "boston", "machine"), pair, strict=True)
    ]
    found = finding(tasks, "Coarse, on the 6 errors", experiments=EXPERIMENTS)
    assert found.status == "fits no better"
    assert "newly reproduces the error on abalone" in found.evidence
    assert re.search("no longer reproduces the error on [^.]*boston", found.evidence)


def test_a_variant_is_judged_at_the_other_l_min_too():
    stated = with_sweep(abalone("lvq", 1.5), {"ogmlvq": 1.6})
    tasks = [stated, with_sweep(abalone("lvq-coarse", 0.73), {"ogmlvq": 0.89})]
    tasks.append(abalone("lvq-easy", 0.73))
    for variant, verdict in (("coarse", "reproduced"), ("easy", "not run")):
        rows = rows_by(table(tasks, f"audit/lvq-{variant}", experiments=EXPERIMENTS), "Metric")
        assert rows["MAE at L_min + 1",]["Variant"].verdict == verdict


def test_a_variant_is_judged_on_the_gains_that_it_moves():
    tasks = [make_task("lvq", name, {"mlvq": 1, "omlvq": 0.5}) for name in ("cars", "redwine")]
    tasks.append(make_task("lvq-coarse", "cars", {"mlvq": 1, "omlvq": 0.9}))
    rows = rows_by(table(tasks, "audit/lvq-coarse", experiments=EXPERIMENTS), "Metric")
    stated, varied = (rows["Gain in MAE (%)",][name] for name in ("Stated protocol", "Variant"))
    assert (stated.value, varied.value) == pytest.approx((50, 30))
    assert varied.verdict == "worse"
    tasks[-1] = make_task("lvq-coarse", "cars", {"omlvq": 0.9})
    evidence = finding(tasks, "Coarse, on", experiments=EXPERIMENTS).evidence
    assert "not judged on 3 printed gains" in evidence


def test_a_stand_in_is_judged_against_the_method_that_it_stands_for():
    tasks = [
        make_task("kernel", "pasture", {"uokl": 0.4, "svorim": 0.4}),
        make_task("narrow", "pasture", {"mine": 0.67}, protocol="kernel"),
    ]
    found = items(make_study(*tasks, experiments=EXPERIMENTS))
    rows = found["audit/narrow"].rows
    assert {row["Method"] for row in rows} == {"UOKL"}
    assert [rows[0][name].verdict for name in ("Stated protocol", "Variant")] == [
        "better",
        "reproduced",
    ]
    assert "narrow/all/mae" not in found


def test_eleven_levels_rescores_table_6_as_well():
    wine = with_sweep(make_task("lvq", "redwine", {"omlvq": 1.0}), {"omlvq": 0.8})
    study = with_scores(make_study(wine, experiments=EXPERIMENTS), wine, "omlvq", "mmae", [1.0] * 4)
    table_4, table_6 = items(study)["audit/eleven-levels"].rows
    assert table_4["Variant"].value == pytest.approx(6 / 11)
    assert table_6["Variant"].value == pytest.approx(table_6["Stated protocol"].value * 6 / 11)
    evidence = finding([wine], "eleven levels, on the 2", experiments=EXPERIMENTS).evidence
    assert "It no longer reproduces the error on redwine (1)" in evidence
    assert "audit/eleven-levels" not in items(make_study(wine))


def test_what_was_ruled_out_stands_beside_the_misses_that_remain():
    lead = {"datasets": ["abalone"], "text": "More prototypes did not help."}
    experiments = EXPERIMENTS | {"lvq": {"ruled_out": [lead]}}
    tasks = [abalone("lvq", 1.5), abalone("lvq-easy", 1.4)]
    evidence = finding(tasks, "nothing here reaches", experiments=experiments).evidence
    assert evidence.startswith("OGMLVQ's MAE (1.500 against 0.731)")
    assert evidence.endswith(lead["text"])
    sentence = table(tasks, "misses", experiments=experiments)[0]["What we found"]
    assert 'Under "Easy": 1.400, worse.' in sentence
