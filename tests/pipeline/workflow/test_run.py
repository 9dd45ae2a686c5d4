"""What a run produces, and what its numbers may and may not depend on."""

import shutil

import numpy as np
import pandas as pd
import pytest
from lab import REPOSITORY, read_folder, trial
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ordlab import MSOKL

pytestmark = pytest.mark.slow


def records(lab, stage, label):
    (folder,) = (lab.folder / "results" / stage).glob(f"{label}-*")
    return read_folder(folder, 3)


def test_the_summary_is_what_the_library_gives_on_the_same_splits(finished):
    table = pd.read_csv(finished.folder / "toy.csv")
    X, y = table[list("abcd")].to_numpy(), table["grade"].to_numpy()
    errors = []
    for draw in records(finished, "splits", "toy"):
        test = draw["is_test"]
        filling = SimpleImputer(add_indicator=True)
        model = make_pipeline(filling, StandardScaler(), MSOKL(random_state=draw["seed"]))
        errors.append(np.abs(model.fit(X[~test], y[~test]).predict(X[test]) - y[test]).mean())
    row = pd.read_csv(finished.summary).query("method == 'msokl' and metric == 'mae'").iloc[0]
    assert row["splits"] == 3
    assert row["mean"] == pytest.approx(np.mean(errors), abs=1e-4)
    assert row["sd"] == pytest.approx(np.std(errors, ddof=1), abs=1e-4)


def test_cores_block_size_and_job_order_change_no_number(finished, empty_lab):
    empty_lab.configure({"block_size": 2})
    empty_lab.run("--cores=8")
    assert len(list(empty_lab.folder.glob("results/fits/*/*.npz"))) == 4
    empty_lab.assert_same_results(finished)


def test_changing_test_rows_changes_no_fitted_model(finished, empty_lab):
    """All test rows but one are spoilt. That one must get the very same forecast."""
    given = {"datasets": {"toy": {"split_column": "part"}}} | trial(splits=1)
    empty_lab.configure(given)
    path = empty_lab.folder / "toy.csv"
    table = pd.read_csv(path).assign(part=["train"] * 45 + ["test"] * 15)
    table["site"] = ["north", "south", "west"] * 20
    table.loc[45, "b"] = np.nan  # so that the imputed value shows too
    table.to_csv(path, index=False)
    empty_lab.run("--until=train")
    table.loc[46:, list("abcd")] = table.loc[46:, list("abcd")] * 50 + 9
    table.loc[46:, ["grade", "site"]] = [0, "east"]
    table.to_csv(path, index=False)
    empty_lab.run("--until=train")
    for method in ("lvq", "msokl"):
        folders = empty_lab.folder.glob(f"results/fits/toy-{method}-*")
        one, other = (read_folder(folder, 1)[0] for folder in folders)
        assert one["params"] == other["params"]
        np.testing.assert_array_equal(one["probabilities"][0], other["probabilities"][0])
        assert (one["probabilities"][1:] != other["probabilities"][1:]).any()


def test_published_data_runs_through_every_rule_to_the_papers_items(published, tmp_path):
    report = published.report
    cells = pd.read_csv(report / "summary.csv")
    cells = cells.query("metric == 'mae' and dataset == 'machine'").set_index("method")
    assert cells["published_mean"][["ogmlvq", "msokl"]].to_dict() == {
        "ogmlvq": 0.63,
        "msokl": 0.897,
    }
    assert (cells["mean"] < 1.5).all()  # always guessing the median gives 2.5
    for item in ("lvq/table-3.tex", "lvq/figure-3.pdf", "kernel/table-5.md", "kernel/figure-1.png"):
        assert (report / item).stat().st_size
    assert not published.pending()
    published.run(f"--report={tmp_path}/report.html")
    bundled = (tmp_path / "report.html").read_text()
    for name in ("summary.csv", *(page.name for page in report.glob("*.html"))):
        assert f'"{name}"' in bundled
    assert "Figure 3" in (report / "lvq.html").read_text("utf-8")


def test_verify_accepts_the_same_results_and_refuses_others(lab):
    for part in ("workflow", "profiles", "envs"):
        shutil.copytree(REPOSITORY / part, lab.folder / part)
    shutil.copy(REPOSITORY / "Snakefile", lab.folder)
    lab.root = lab.folder
    lab.configure({"references": {"mine": "small"}})
    lab.run("refresh_mine")
    assert "2 of 2 results agree" in lab.run("verify_small")
    reference = lab.folder / "reports" / "reference" / "mine" / "splits.csv"
    scores = pd.read_csv(reference)
    scores.loc[scores["method"] == "lvq", "mae"] += 0.5
    scores.to_csv(reference, index=False)
    assert "1 of 2 results agree" in lab.run("verify_small", fails=True)
