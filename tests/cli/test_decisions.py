"""Weights, losses, ranges, reasons and own methods, as `fit` and `predict` offer them."""

import shlex
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ordlab import metrics
from ordlab.cli import main
from ordlab.data.tables.columns import reader
from ordlab.model import fit, load

RELEASE = Path(__file__).parents[1] / "release" / "0.1.0"
GRADES = ["mild", "fair", "severe"]
FIT = "fit train.csv --target grade --order mild,fair,severe --out model"
QUICK = f"{FIT} --method proportionalodds"
COSTS = pd.DataFrame([[0, 1, 2], [3, 0, 1], [30, 15, 0]], index=GRADES, columns=GRADES)


def patients(n_rows, seed):
    """Most are mild. Age raises the grade and fitness lowers it."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(n_rows, 3)).round(2), columns=["age", "=fit", "noise"])
    latent = 1.5 * frame["age"] - frame["=fit"] + random.logistic(size=n_rows)
    return frame.assign(grade=np.array(GRADES)[np.digitize(latent, [1.5, 3.5])])


def ranks(grades):
    return np.array([GRADES.index(grade) for grade in grades])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    patients(600, 0).to_csv("train.csv", index=False)
    patients(1500, 1).to_csv("new.csv", index=False)
    COSTS.to_csv("costs.csv")


def run(command):
    assert main(shlex.split(command)) == 0


def predict(flags="", model="model", table="new.csv"):
    run(f"predict {model} {table} --out out.csv {flags}")
    return pd.read_csv("out.csv", keep_default_na=False)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["proportionalodds", "ordinalforest"])
def test_a_table_of_counts_gives_what_its_expanded_rows_give(method):
    cells = pd.DataFrame(product(["none", "low", "high"], GRADES), columns=["dose", "grade"])
    counts = [50, 8, 0, 10, 40, 10, 2, 8, 50]
    cells.assign(n=counts).to_csv("train.csv", index=False)
    run(f"{FIT} --method {method} --weight n --metric qwk")
    from_counts = predict("--coverage 0.8 --reasons 1", table="train.csv")
    Path("train.csv").rename("cells.csv")
    cells.loc[cells.index.repeat(counts)].to_csv("train.csv", index=False)
    run(f"{FIT} --method {method} --metric qwk")
    assert from_counts.equals(predict("--coverage 0.8 --reasons 1", table="cells.csv"))
    assert from_counts["prediction"][::3].tolist() == GRADES


@pytest.mark.parametrize(("cell", "fault"), [("-1", "negative"), ("", "missing"), ("x", "number")])
def test_a_bad_weight_stops_with_its_line(capsys, cell, fault):
    patients(9, 0).assign(n=[1, 2, cell, *[1] * 6]).to_csv("train.csv", index=False)
    assert main(shlex.split(f"{QUICK} --weight n")) == 1
    message = capsys.readouterr().err
    assert "Line 4, column 'n'" in message
    assert fault in message


@pytest.mark.slow
def test_each_loss_is_best_served_by_its_own_model():
    scores = {}
    for flag in ("--metric mae", "--metric mmae", "--metric qwk", "--costs costs.csv"):
        run(f"{QUICK} {flag}")
        graded = predict()
        truth, predicted = ranks(graded["grade"]), ranks(graded["prediction"])
        scores[load("model").loss.metric] = {
            "mae": metrics.mae(truth, predicted),
            "mmae": metrics.mmae(truth, predicted),
            "qwk": -metrics.qwk(truth, predicted),
            "cost": COSTS.to_numpy()[truth, predicted].mean(),
        }
    assert pd.DataFrame(scores).idxmin(axis=1).tolist() == ["mae", "mmae", "qwk", "cost"]


def test_costs_are_stored_and_give_the_cheapest_grade(capsys):
    run(f"{QUICK} --costs costs.csv")
    assert "to predict 'mild' when the true grade is 'severe'" in capsys.readouterr().out
    Path("costs.csv").unlink()
    graded = predict()
    expected_costs = graded.filter(like="probability_").to_numpy() @ COSTS.to_numpy()
    assert ranks(graded["prediction"]).tolist() == expected_costs.argmin(axis=1).tolist()
    model = fit(patients(600, 0), "grade", order=GRADES, method="proportionalodds", costs=COSTS)
    assert model.predict(patients(1500, 1)).tolist() == graded["prediction"].tolist()


@pytest.mark.slow
@pytest.mark.parametrize("flags", ["proportionalodds --costs costs.csv", "gmlvq"])
def test_ranges_hold_the_prediction_and_mostly_the_truth(flags):
    run(f"{FIT} --method {flags}")
    graded = predict("--coverage 90%")
    lowest, highest = ranks(graded["lowest"]), ranks(graded["highest"])
    truth, predicted = ranks(graded["grade"]), ranks(graded["prediction"])
    assert ((lowest <= predicted) & (predicted <= highest)).all()
    assert ((lowest <= truth) & (truth <= highest)).mean() == pytest.approx(0.9, abs=0.035)
    in_python = load("model").predict_range(patients(1500, 1), 0.9)
    assert in_python.astype(str).equals(graded[["lowest", "highest"]].astype(str))


@pytest.mark.slow
def test_ranges_for_new_groups_are_not_flattered_by_repeated_visits():
    def visits(seed):
        people = patients(100, seed).assign(grade=patients(100, seed + 1)["grade"])
        return people.reset_index(names="person").loc[np.repeat(range(100), 4)]

    model = fit(visits(0), "grade", order=GRADES, method="ordinalforest", group="person")
    new = pd.concat([visits(2), visits(4), visits(6)])
    bounds = model.predict_range(new, 0.9)
    truth = ranks(new["grade"])
    is_inside = (ranks(bounds["lowest"]) <= truth) & (truth <= ranks(bounds["highest"]))
    assert is_inside.mean() > 0.85


def test_ranges_cover_a_table_of_counts_at_every_coverage():
    cells = pd.DataFrame(product(["a", "b", "c"], GRADES), columns=["site", "grade"])
    cells["n"] = [153, 27, 9, 33, 123, 33, 9, 27, 153]
    model = fit(cells, "grade", order=GRADES, method="proportionalodds", weight="n")
    for coverage in np.arange(0.7, 0.99, 0.02):
        lowest, highest = map(ranks, model.predict_range(cells, coverage).T.to_numpy())
        is_inside = (lowest <= ranks(cells["grade"])) & (ranks(cells["grade"]) <= highest)
        assert np.average(is_inside, weights=cells["n"]) >= coverage


def test_a_coverage_beyond_the_rows_warns_and_gives_the_whole_scale():
    model = fit(patients(60, 0), "grade", order=GRADES, method="proportionalodds")
    with pytest.warns(UserWarning, match="takes 99 held-out rows, and training had 60"):
        bounds = model.predict_range(patients(5, 1), 0.99)
    assert bounds.to_numpy().tolist() == [["mild", "severe"]] * 5


@pytest.mark.parametrize("coverage", ["90", "0", "1", "nan", "most"])
def test_a_coverage_must_be_a_share(capsys, coverage):
    with pytest.raises(SystemExit):
        main(["predict", "model", "new.csv", "--coverage", coverage])
    assert "such as 0.9" in capsys.readouterr().err


def test_a_model_of_the_first_release_has_reasons_but_no_ranges(capsys):
    model, rows = RELEASE / "table.ordlab", RELEASE / "rows.csv"
    assert main(["predict", str(model), str(rows), "--coverage=0.9"]) == 1
    output = capsys.readouterr()
    assert "needs refitting" in output.err
    assert output.out == ""
    assert predict("--reasons 1", f"'{model}'", f"'{rows}'")["reason_1"].str.contains("dose").any()


@pytest.mark.slow
def test_reasons_name_the_columns_that_matter_however_the_rows_are_chunked(monkeypatch):
    run(QUICK)
    new = pd.DataFrame({"noise": [2, -2, 2], "age": [2, -2, 0.1], "=fit": [1, -1, 2]})
    new.to_csv("new.csv", index=False)
    reasons = predict("--reasons 2").filter(like="reason")
    assert reasons.replace(r" by \d\.\d\d$", "", regex=True).to_numpy()[:2].tolist() == [
        ["age = 2: raises", "'=fit = 1: lowers"],
        ["age = -2: lowers", "'=fit = -1: raises"],
    ]
    assert load("model").reasons(new, 9).columns.tolist() == ["reason_1", "reason_2", "reason_3"]
    monkeypatch.setattr(reader, "CHUNK_CELLS", 3)
    assert predict("--reasons 2").filter(like="reason").equals(reasons)


@pytest.mark.slow
def test_fit_takes_a_method_from_a_config():
    Path("own.yaml").write_text(
        "seed: 7\nmethods: {few: {estimator: ordlab.OrdinalForest, params: {n_estimators: 9}}}"
    )
    run(f"{FIT} --config own.yaml")
    in_python = fit(
        patients(600, 0), "grade", order=GRADES, method="few", config="own.yaml", seed=7
    )
    model = load("model")
    assert (model.method, model.estimator.n_estimators) == ("few", 9)
    assert model.predict_proba(patients(9, 1)).equals(in_python.predict_proba(patients(9, 1)))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--config own.yaml", "Name one in --method"),
        ("--config own.yaml --method ridge", "ridge cannot be stored"),
        ("--config own.yaml --method wrong", "Cannot set up the estimator ordlab.SVORIM"),
        ("--costs absent.csv", "absent.csv does not exist"),
        ("--costs costs.csv --out costs.csv", "would overwrite the input"),
    ],
)
def test_mistakes_get_a_message(capsys, flags, message):
    Path("own.yaml").write_text(
        "methods: {ridge: {estimator: sklearn.linear_model.Ridge}, "
        "wrong: {estimator: ordlab.SVORIM, params: {c: 1}}}"
    )
    assert main(shlex.split(f"{FIT} {flags}")) == 1
    assert message in capsys.readouterr().err


@pytest.mark.slow
def test_sampling_weights_count_whatever_their_unit():
    """Half of the mild cases were left out of the sample, and the others weigh double."""
    everyone = patients(4000, 2)
    sample = everyone[(everyone["grade"] != "mild") | (everyone.index % 2 == 0)]
    options = {"order": GRADES, "method": "proportionalodds"}

    def share_mild(unit):
        weighted = sample.assign(w=unit * (1 + (sample["grade"] == "mild")))
        model = fit(weighted, "grade", weight="w", weight_kind="sampling", **options)
        return model.predict_proba(everyone)["mild"].mean()

    assert share_mild(1) == pytest.approx((everyone["grade"] == "mild").mean(), abs=0.01)
    assert share_mild(5000) == pytest.approx(share_mild(1))


def test_whole_weights_on_single_cases_warn_in_python():
    with pytest.warns(UserWarning, match='weight_kind="sampling"'):
        fit(
            patients(40, 0).assign(w=[1, 3] * 20),
            "grade",
            order=GRADES,
            method="median",
            weight="w",
        )


def test_the_manuals_example_runs():
    page = (Path(__file__).parents[2] / "docs" / "decisions.md").read_text("utf-8")
    names = {}
    exec(page.split("```python\n")[1].split("```")[0], names)
    # At 50 most are mild, but by the counts the three grades would cost 2.0, 1.35 and 1.45.
    assert names["model"].predict(names["new"]).tolist() == ["mild", "fair"]


def test_a_method_with_a_search_of_its_own_is_tuned_for_costs_and_stored():
    patients(90, 0).to_csv("train.csv", index=False)
    run(f"{FIT} --method uokl --costs costs.csv")
    np.testing.assert_array_equal(load("model").loss.costs, COSTS)


@pytest.mark.slow
def test_compare_trains_scores_and_ranks_by_weights_and_costs(capsys):
    table = patients(200, 0).assign(w=np.linspace(0.5, 9, 200), part=["train", "test"] * 100)
    table.to_csv("train.csv", index=False)
    flags = "--split-column part --weight w --costs costs.csv --methods proportionalodds --cores 1"
    run(f"compare train.csv --target grade --order mild,fair,severe {flags} --out report")
    means = pd.read_csv("report/summary.csv").set_index(["method", "metric"])["mean"]

    train, test = table[::2], table[1::2]
    truth = ranks(test["grade"])
    constant = np.average(COSTS.loc[train["grade"]], axis=0, weights=train["w"]).argmin()
    expected = np.average(COSTS.to_numpy()[truth, constant], weights=test["w"])
    assert means["median", "cost"] == pytest.approx(expected, abs=1e-4)
    expected = np.average(np.abs(truth - constant), weights=test["w"])
    assert means["median", "mae"] == pytest.approx(expected, abs=1e-4)
    cost = means["proportionalodds", "cost"]
    assert f"1. proportionalodds  {cost:.3f}" in capsys.readouterr().out
    assert f"mean cost is {cost:.2f}" in Path("report/index.html").read_text("utf-8")
