"""The comparison that an experiment of any name gets, and its tables for a manuscript."""

from dataclasses import replace

import pytest
from scipy import stats
from synthetic_study import finding, items, make_study, make_task

from ordlab.report.engine.formats import to_tabular
from ordlab.report.papers.judged import protocol_note
from ordlab.report.render import one_file, write_tables

ERRORS = {"weak": 0.9, "strong": 0.3, "close": 0.31}


def tasks_of(experiment="main", metric=None, errors=ERRORS):
    tasks = (make_task(experiment, f"set{n}", errors, protocol="kernel") for n in range(8))
    return [replace(task, metric=metric) for task in tasks]


def test_a_metric_that_rises_is_ranked_tested_and_set_in_bold_the_right_way_round():
    tasks = tasks_of(metric="accuracy", errors={"weak": 0.9, "strong": 0.3})
    study = make_study(*tasks)
    found = items(study)
    assert [row["Method"] for row in found["main/all/ranks"].rows] == ["STRONG", "WEAK"]
    assert {row["Accuracy", "STRONG"].place for row in found["main/all/accuracy"].rows} == {1}
    means = (
        study.scores.query("metric == 'accuracy'").groupby(["method", "dataset"])["value"].mean()
    )
    (pair,) = found["main/all/wilcoxon"].rows
    assert pair["Higher Accuracy on"] == "8 of 8"
    assert pair["Mean difference"].value == pytest.approx((means["strong"] - means["weak"]).mean())
    assert pair["p"].value == pytest.approx(stats.wilcoxon(means["strong"], means["weak"]).pvalue)
    leader = finding(tasks, "STRONG has the best mean rank")
    assert (leader.status, "is higher on 8 of 8" in leader.evidence) == ("best", True)
    assert {"main/all/critical-difference", "main/all/error-against-time"} <= found.keys()


@pytest.mark.parametrize(("experiment", "metric"), [("main", None), ("kernel", "mmae")])
def test_no_paper_is_named_where_none_is_run(tmp_path, experiment, metric):
    settings = {experiment: {"metric": metric}}
    study = make_study(*tasks_of(experiment, metric), experiments=settings, note="A draft.")
    write_tables(study, tmp_path)
    assert (tmp_path / experiment / "all" / "t-tests.tabular.tex").exists()
    for path in tmp_path.rglob("*.*"):
        text = path.read_text(encoding="utf-8").replace("a4paper", "")
        assert not any(word in text for word in ("paper", "full protocol")), path
    assert protocol_note(replace(study, note="")) == ""


def test_one_paper_in_full_needs_no_note_about_the_other():
    names = [
        "contact-lenses",
        "pasture",
        "swd",
        "eucalyptus",
        "lev",
        "automobile",
        "machine",
        "stock",
    ]
    whole = {"protocol": "kernel", "datasets": names, "methods": ["svorim", "uokl", "msokl"]}
    study = make_study(experiments={"kernel": whole | {"splits": 30}})
    assert protocol_note(study) == ""
    study = make_study(experiments={"kernel": whole | {"splits": 3}})
    assert "LVQ" not in protocol_note(study) != ""


@pytest.mark.parametrize(
    ("values", "chosen", "warned"),
    [
        ([1, 2, 3], [3, 3, 3, 2], "depth = 3, the highest value, on 3 of 4 splits"),
        ([1, 2, 3], [1, 1, 3, 3], None),
        ([1, 2, None], [1, 1, 1, 1], "depth = 1, the lowest value"),
        ([1, 2, 3, None], [3, 3, 3, 3], None),
        ([0, 1, 2], [0, 0, 0, 0], None),
        ([1, 2], [2, 2, 2, 2], None),
        ({"log_uniform": [1, 1024]}, [1.9, 1.1, 1.5, 700], "depth below 2, the lowest tenth"),
        ({"log_uniform": [1, 1024]}, [2.1, 3, 50, 500], None),
        ({"uniform": [0, 10]}, [9.1, 9.5, 9.9, 0], "depth above 9, the highest tenth"),
        ({"uniform": [0, 10]}, [0.1, 0.1, 0.1, 0.1], None),
    ],
)
def test_a_search_that_mostly_chose_an_edge_is_named(values, chosen, warned):
    task = make_task("main", "set", {"mine": 0.5})
    fits = [replace(fit, params={"depth": chosen[fit.split]}) for fit in task.fits["mine"]]
    recipe = {"grid": {"depth": values}, "n_iter": 9}
    task = replace(task, fits={"mine": fits}, recipes={"mine": recipe})
    assert ("provenance/grid-edges" in items(make_study(task))) == bool(warned)
    if warned:
        assert warned in finding([task], "edge of its grid").evidence


def test_a_bare_tabular_has_numbers_latex_labels_and_marks_on_request():
    tasks = tasks_of()[:2]
    tasks[0] = replace(tasks[0], latex="$D_0$")
    study = make_study(*tasks, methods={"weak": {"latex": r"\textsc{w}"}}, labels={"close": "A&B"})
    study = replace(study, tabular={"marks": True, "spread": False})
    lines = one_file(study, "main/all/mae.tabular.tex").decode().splitlines()
    assert lines[0] == r"\begin{tabular}{lrrr}"
    assert lines[4:12] == [
        r"Data set & \textsc{w} & STRONG & A\&B \\",
        r"\midrule",
        r"$D_0$ & 0.900\rlap{$^*$} & \textbf{0.300} & 0.310 \\",
        r"set1 & 0.900\rlap{$^*$} & \textbf{0.300} & 0.310 \\",
        r"\midrule",
        r"Mean rank & 3.00 & \textbf{1.00} & 2.00 \\",
        r"\bottomrule",
        r"\end{tabular}%",
    ]
    plain = to_tabular(items(make_study(*tasks))["main/all/mae"], "")
    assert r"0.900{\scriptsize$\,\pm\,$0.012} &" in plain
