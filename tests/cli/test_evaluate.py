from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from ordlab import metrics
from ordlab.baseline import MedianGrade
from ordlab.cli import main
from ordlab.errors import InputError
from ordlab.model import evaluate, fit, load, save

GRADES = ["$x_1$", "<b>", "=1+1"]
RELEASED = Path(__file__).parents[1] / "model" / "files"


def rows(seed, n_rows=300, slope=2.0, shift=0.0):
    random = np.random.default_rng(seed)
    dose, other = random.normal(size=(2, n_rows))
    ranks = np.digitize(slope * dose + shift + random.logistic(size=n_rows), [-0.5, 2])
    return pd.DataFrame({"<i>dose": dose, "other": other, "y": np.array(GRADES)[ranks]})


def fitted(frame, **options):
    return fit(frame, "y", order=GRADES, method="proportionalodds", **options)


@pytest.fixture(scope="module")
def model():
    return fitted(rows(0, 600))


@pytest.fixture
def run(model, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    save(model, "m.ordlab")

    def run(frame, *flags, status=0, model="m.ordlab"):
        frame.to_csv("new.csv", index=False)
        assert main(["evaluate", str(model), "new.csv", *flags]) == status
        return "".join(capsys.readouterr())

    return run


def test_scores_are_those_of_the_predictions(model):
    new = rows(1)
    result, predicted = evaluate(model, new), model.predict(new).astype(str)
    scores = result.summary["mean"]
    assert scores["mae"] == pytest.approx(metrics.mae(new["y"], predicted, labels=GRADES))
    kappa = cohen_kappa_score(new["y"], predicted, labels=GRADES, weights="quadratic")
    assert scores["qwk"] == pytest.approx(kappa)
    rps = metrics.rps(new["y"], model.predict_proba(new), labels=GRADES)
    assert scores["rps"] == pytest.approx(rps)
    assert (result.confusion.values == confusion_matrix(new["y"], predicted, labels=GRADES)).all()
    ranges, true = model.predict_range(new), pd.Categorical(new["y"], GRADES, ordered=True)
    covered = (ranges["lowest"] <= true) & (ranges["highest"] >= true)
    assert scores["coverage"] == pytest.approx(covered.mean())
    assert result.grades["mae"].mean() == pytest.approx(scores["mmae"])
    assert not result.warnings


def test_the_baseline_is_that_of_training_however_the_grades_have_moved(model):
    new = rows(1, shift=4)
    result = evaluate(model, new)
    assert result.baseline == "<b>"
    assert result.summary.loc["mae", "baseline"] == pytest.approx((new["y"] != "<b>").mean())


@pytest.mark.slow
def test_the_page_and_the_summary_are_written_and_text_stays_text(run):
    said = run(rows(1), "--out=report")
    assert "Warning" not in said
    assert "well calibrated? No fault found." in said
    assert "No column has clearly drifted" in said
    summary = pd.read_csv("report/summary.csv", index_col="metric")
    assert f"off by {summary.loc['mae', 'mean']:.2f} grades" in said
    assert (summary["low"] <= summary["mean"]).all()
    assert (summary["mean"] <= summary["high"]).all()
    page = Path("report/index.html").read_text(encoding="utf-8")
    assert "&lt;i&gt;dose" in page
    assert "<i>dose" not in page
    assert "'=1+1" in Path("report/evaluation/per-grade.csv").read_text()


def test_a_world_that_has_changed_is_told(run):
    said = run(rows(1, slope=0))
    assert '"<b>"? No.' in said
    assert "overconfident" in said
    assert "of the time? No." in said
    assert "higher on average than it expects" in run(rows(1, shift=1.5))
    assert "Drifted since training: other." in run(rows(1).eval("other = other + 1"))


@pytest.mark.slow
def test_training_rows_are_warned_of_on_the_terminal_and_first_on_the_page(run):
    said = run(rows(0, 600), "--out=report")
    assert "Warning: These are the rows that the model was trained on." in said
    assert "In doubt." in said
    page = Path("report/index.html").read_text(encoding="utf-8")
    assert page.index("was trained on") < page.index("grades on average")


def test_counts_give_what_their_repeated_rows_give_and_groups_widen_intervals(model):
    new = rows(1, 100).assign(n=np.arange(100) % 5 + 2, case=range(100))
    repeated = new.loc[new.index.repeat(new["n"])]
    counted = evaluate(model, new, weight="n", weight_kind="counts").summary
    with pytest.warns(UserWarning, match="duplicate|subject"):
        pd.testing.assert_frame_equal(counted, evaluate(model, repeated).summary)
    grouped = evaluate(model, repeated, group="case").summary
    sampled = evaluate(model, new, weight="n", weight_kind="sampling").summary
    pd.testing.assert_frame_equal(grouped, sampled)
    widths = [(summary["high"] - summary["low"])["mae"] for summary in (counted, grouped)]
    assert widths[1] > 1.7 * widths[0]


def test_a_model_is_judged_by_its_own_costs_and_merged_grades():
    costs = np.array([[0, 1, 2], [4, 0, 1], [30, 9, 0]])
    model, new = fitted(rows(0), costs=costs), rows(1)
    result = evaluate(model, new)
    true = pd.Categorical(new["y"], GRADES).codes
    assert (result.metric, result.baseline) == ("cost", "=1+1")
    assert result.summary.loc["cost", ["mean", "baseline"]].tolist() == pytest.approx(
        [costs[true, model.predict(new).cat.codes].mean(), costs[true, 2].mean()]
    )
    merged = evaluate(fitted(rows(0), merge=GRADES[1:]), new).grades["rows"]
    assert merged.to_dict() == {"$x_1$": (true == 0).sum(), "<b> or =1+1": (true > 0).sum()}


@pytest.mark.parametrize("n_rows", [1, 12])
def test_a_handful_of_rows_of_one_grade_is_scored_with_a_warning(run, n_rows):
    said = run(rows(1).query("y == '<b>'")[:n_rows], *["--out=report"] * (n_rows == 1))
    assert f"Warning: The effective sample size is only {n_rows} independent row" in said
    assert "nan" not in said


@pytest.mark.slow
def test_a_model_of_the_first_release_is_scored_and_says_what_it_cannot_show(run):
    path = RELEASED / "format-1" / "proportionalodds.ordlab"
    old, new = load(path), pd.read_csv(RELEASED / "rows.csv", dtype=str)
    new[old.target] = old.predict(new)
    said = run(new, "--out=report", model=path)
    assert "Warning: This model holds no summary of its training rows" in said
    summary = pd.read_csv("report/summary.csv", index_col="metric")
    assert summary.loc["mae", "mean"] == 0
    assert "coverage" not in summary.index
    assert "needs refitting" in run(new, "--coverage=0.9", model=path, status=1)


def test_a_model_without_a_profile_knows_its_means_and_its_whole_training_table(model):
    old = replace(model, profile=None, ranges=None)
    with pytest.warns(UserWarning, match="holds no summary"):
        moved = evaluate(old, rows(1).eval("other = other + 1"))
    assert moved.drift["drifted"].to_dict() == {"other": True, "<i>dose": False}
    assert len(moved.warnings) == 1
    with pytest.warns(UserWarning, match="holds no summary|was trained on"):
        assert "was trained on" in evaluate(old, rows(0, 600)).warnings[0]


def test_mistakes_are_named_and_nothing_is_written(run, model):
    new = rows(1)
    assert "'y'" in run(new.drop(columns="y"), "--out=report", status=1)
    assert "'fine'" in run(new.replace("<b>", "fine"), "--out=report", status=1)
    assert "grade" in run(new.assign(y=""), "--out=report", status=1)
    save(MedianGrade().fit([[0], [1]], [0, 1]), "bare.ordlab")
    assert "bare MedianGrade" in run(new, model="bare.ordlab", status=1)
    assert not Path("report").exists()
    Path("index.html").write_text("mine")
    assert "in the way" in run(new, "--out=.", status=1)
    with pytest.raises(InputError, match="order is settled"):
        evaluate(model, new, order=GRADES)
