from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import graded_data

from ordlab.catalogue.entries import default_config
from ordlab.cli import main
from ordlab.cli.compare import OUR_NAMES, default_methods

TABLE = "it's <b> {x} $HOME.csv"
GRADES = ["$x_1$", "<b>", "=1+1"]
COMPARE = ["compare", TABLE, "--target=a/b", f"--order={','.join(GRADES)}", "--cores=2"]

MODULE = """
from sklearn.linear_model import Ridge

class Broken(Ridge):
    def fit(self, X, y):
        raise RuntimeError("out of order")
"""
METHODS = """
methods:
  ridge: {estimator: sklearn.linear_model.Ridge, grid: {alpha: [0.1, 10]}}
  broken: {estimator: my_estimators.Broken}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend("")
    X, ranks = graded_data(n_rows=48, n_columns=2, n_classes=3)
    table = pd.DataFrame(X.round(2), columns=["<b>dose</b>", "$x_1$ \"'"])
    table["a/b"] = np.array(GRADES)[ranks]
    table.assign(fold=["one", "two"] * 24).to_csv(TABLE, index=False)


@pytest.mark.slow
def test_own_methods_own_splits_and_awkward_text(capsys):
    Path("my_estimators.py").write_text(MODULE)
    Path("mine.yaml").write_text(METHODS)
    out = Path("my report's {folder}")
    out.mkdir()
    (out / "random.py").write_text("raise SystemExit('not the standard library')")
    flags = ["--config=mine.yaml", "--methods=broken,ridge", "--split-column=fold"]
    assert main([*COMPARE, *flags, f"--out={out}"]) == 0

    summary = pd.read_csv(out / "summary.csv").set_index(["metric", "method"]).loc["mae"]
    *_, first, second, last, _, report = capsys.readouterr().out.splitlines()
    assert first.split()[:3] == ["1.", "ridge", f"{summary.loc['ridge', 'mean']:.3f}"]
    assert second.split()[:2] == ["2.", "median"]
    assert last.split()[:5] == ["broken", "failed", "on", "2", "splits;"]
    assert report == f"Report: {out / 'index.html'}"
    page = (out / "index.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;dose" in page
    assert "<b>dose" not in page
    assert {path.name for path in out.glob("[!.]*")} <= {*OUR_NAMES, "random.py"}
    assert (out / "random.py").exists()


@pytest.mark.parametrize(
    ("flags", "config", "message"),
    [
        (["--methods=ogmlvk"], "", "Did you mean 'ogmlvq'"),
        (["--methods=msokl", "--effort=quick"], "", "Only the method auto has an effort"),
        (["--profile=sge"], "", "nor one of default, generic, slurm"),
        (["--target=c"], "", "no column 'c'"),
        (["--config=c.yaml"], "methods: [", "not valid YAML"),
        (["--config=c.yaml"], "method: {}", "'method' was unexpected"),
        (["--config=c.yaml"], "methods: {m: {estimator: no.Such}}", "No module named 'no'"),
    ],
)
def test_mistakes_are_refused_before_anything_is_written(capsys, flags, config, message):
    Path("c.yaml").write_text(config)
    assert main([*COMPARE, "--out=report", *flags]) == 1
    assert message in capsys.readouterr().err
    assert not Path("report").exists()


@pytest.mark.parametrize("n_rows", [20, 2_000_000])
def test_default_methods_exist_and_give_both_explanations(n_rows):
    assert (
        {"softolvq", "msokl"} <= set(default_methods(n_rows)) <= default_config()["methods"].keys()
    )


def test_a_users_files_are_never_overwritten(capsys):
    Path("index.html").write_text("mine")
    assert main([*COMPARE, "--out=."]) == 1
    assert "index.html is in the way" in capsys.readouterr().err
    Path(TABLE).rename("summary.csv")
    assert main(["compare", "summary.csv", *COMPARE[2:], "--out=."]) == 1
    assert "could overwrite summary.csv" in capsys.readouterr().err
