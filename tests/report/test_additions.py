"""A researcher's own methods and data sets take their place in the papers' tables."""

import numpy as np
import pytest
from matplotlib.figure import Figure as Canvas
from synthetic_study import finding, items, make_study, make_task, table

from ordlab.report.engine import formats
from ordlab.report.papers import published

BENCHMARKS = list(published.by_dataset("lvq-datasets"))[:6]
LVQ = {"omlvq": 1.0, "ogmlvq": 0.9, "mine": 0.5}
LVQ_TASKS = [make_task("lvq", name, LVQ) for name in [*BENCHMARKS, "cars", "clinic"]]


@pytest.fixture(scope="module")
def lvq():
    return items(make_study(*LVQ_TASKS))


@pytest.mark.parametrize("number", [2, 3])
def test_a_method_gets_a_column_and_a_data_set_a_row(lvq, number):
    found = lvq[f"lvq/table-{number}"]
    assert found.headers[-2:] == [("OGMLVQ", "ours"), ("MINE", "ours")]
    assert [row["Data set"] for row in found.rows] == [*BENCHMARKS, "clinic"]
    for row in found.rows:
        assert [row[name, "ours"].place for name in ("OMLVQ", "OGMLVQ", "MINE")] == [0, 0, 1]
    assert not any(cell.printed or cell.verdict for cell in list(found.rows[-1].values())[1:])


def test_tables_1_and_4_have_them_too(lvq):
    clinic = lvq["lvq/table-1"].rows[-1]
    assert (clinic["Training", "published"].text, clinic["Training", "ours"].text) == ("", "300")
    assert "clinic" not in lvq["lvq/table-1"].caption
    mine = lvq["lvq/table-4"].rows[-1]
    assert (mine["Algorithm"], mine["MAE", "ours"].place) == ("MINE", 1)


def test_figure_3_has_a_bar_for_each(lvq):
    canvas = Canvas()
    lvq["lvq/figure-3"].draw(canvas)
    (axes,) = canvas.axes
    assert axes.get_xticklabels()[-1].get_text() == "clinic"
    heights = [bar.get_height() for bar in axes.patches]
    np.testing.assert_allclose(heights, np.repeat([1.0, 0.9, 0.5], 7))


def test_they_join_the_ranks_and_tests_but_not_the_papers_claims(lvq):
    ranks = lvq["lvq/ranks"].rows
    assert (ranks[0]["Method"], ranks[0]["Mean rank"].value) == ("MINE", 1)
    assert lvq["lvq/wilcoxon"].rows[0]["Lower MAE on"] == "8 of 8"
    assert lvq["lvq/t-tests"].rows[-1]["MINE - OGMLVQ", "MAE"].value == pytest.approx(-0.4)
    assert finding(LVQ_TASKS, "Does MINE beat OGMLVQ").status == "yes"
    assert "MAE: holds (7 of 7)" in finding(LVQ_TASKS, "lower errors than OMLVQ").evidence
    assert "clinic" not in {row["Data set"] for row in lvq["verdicts"].rows}


def test_several_added_methods_are_corrected_for_their_number():
    tasks = [make_task("lvq", name, LVQ | {"yours": 0.9}) for name in BENCHMARKS]
    assert finding(LVQ_TASKS[:6], "Does MINE beat").status == "yes"
    found = finding(tasks, "Does MINE beat")
    assert found.status == "no clear difference"
    assert "Corrected for the 2 added methods, p = 0.062" in found.evidence


def test_the_kernel_table_gives_bold_and_italics_anew():
    errors = {"svorim": 0.6, "uokl": 0.7, "msokl": 0.5, "mine": 0.3}
    found = items(make_study(*(make_task("kernel", name, errors) for name in ("clinic", "swd"))))
    rows = found["kernel/table-3"].rows
    assert [row["Data set"] for row in rows] == ["swd"] * 4 + ["clinic"] * 4
    assert [row["MAE", "ours"].place for row in rows] == [0, 0, 2, 1] * 2
    assert [row["MAE", "published"].place for row in rows] == [2, 2, 1, 0] + [0] * 4
    assert r"\textbf{0.300 $\pm$ 0.023}" in formats.to_latex(found["kernel/table-3"], "")
    assert found["kernel/table-2"].rows[-1]["K", "ours"].value == 10
    assert [row["Source"] for row in found["kernel/table-4"].rows] == ["published", "ours", "ours"]


def test_a_data_set_of_ones_own_is_enough_for_the_tables():
    assert len(table([make_task("lvq", "clinic", {"mine": 0.5})], "lvq/table-3")) == 1
    assert len(table([make_task("kernel", "clinic", {"mine": 0.5})], "kernel/table-3")) == 1


def test_what_needs_no_method_is_there_without_any():
    found = items(make_study(make_task("lvq", "machine", {}), make_task("kernel", "machine", {})))
    assert {"lvq/table-1", "kernel/table-1", "kernel/table-2"} <= found.keys()


def test_a_method_does_not_pass_for_a_column_of_the_paper():
    (row,) = table(LVQ_TASKS[:1], "lvq/table-3", labels={"mine": "KDLOR"})
    assert ("KDLOR", "ours") not in row
    assert row["KDLOR (mine)", "ours"].value == pytest.approx(0.5)


def test_a_shipped_study_keeps_the_papers_layout_but_for_what_a_user_adds():
    errors = {"msokl": 0.5, "auto": 0.4, "mine": 0.3}
    tasks = [make_task("kernel", name, errors) for name in ("swd", "era")]
    rows = table(tasks, "kernel/table-3", name="extended")
    assert [row["Method"] for row in rows] == ["SVORIM", "UOKL", "MSOKL", "MINE"]
    assert len(table(tasks, "kernel/table-3")) == 8
