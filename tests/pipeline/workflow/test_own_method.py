"""docs/own-method.md, followed from the method to the compiled manuscript."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from lab import REPOSITORY, build, read_folder
from support import graded_data

from ordlab import results
from ordlab.catalogue.entries import merge

pytestmark = pytest.mark.slow

PAGE = (REPOSITORY / "docs" / "own-method.md").read_text(encoding="utf-8")

FILES = dict(re.findall(r"Save this as `(\S+)`.*?```\w+\n(.*?)```", PAGE, re.DOTALL))


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def write_partitions(folder):
    """Two splits of unequal sizes. Returns the rows of the four files."""
    folder.mkdir(parents=True)
    X, ranks = graded_data(n_rows=130, noise=0.5)
    parts = np.split(np.column_stack([X, ranks + 1]), [40, 60, 105])
    names = ["train_toy.0", "test_toy.0", "train_toy.1", "test_toy.1"]
    for name, rows in zip(names, parts, strict=True):
        np.savetxt(folder / name, rows)
    return parts


def error_by_hand(train, test):
    """The MAE of always predicting the training file's median grade."""
    median = np.quantile(train[:, -1], 0.5, method="inverted_cdf")
    return np.abs(test[:, -1] - median).mean()


def test_the_page_shows_the_example_as_it_is():
    assert FILES["polr.R"] == (REPOSITORY / "examples" / "polr.R").read_text()


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_polr_gives_the_probabilities_of_an_unpenalised_proportional_odds_model(plan_of):
    Path("polr.R").write_text(FILES["polr.R"])
    polr = yaml.safe_load(FILES["mine.yaml"])["methods"]["polr"]
    twin = {"estimator": "ordlab.ProportionalOdds", "params": {"alpha": 1e-6}}
    plan = plan_of({"methods": {"polr": polr, "twin": twin}}, methods=["polr", "twin"], splits=1)
    scores = plan.studies["small"].scores
    build(plan, scores, scores.path)
    (theirs,), (ours,) = (read_folder(fits.path, 1) for fits in scores.inputs["fits"])
    np.testing.assert_allclose(theirs["probabilities"], ours["probabilities"], atol=0.01)


def test_the_page_leads_to_a_compiled_manuscript(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    parts = write_partitions(tmp_path / "partitions" / "toy")
    config = merge(yaml.safe_load(FILES["mine.yaml"]), yaml.safe_load(blocks("yaml")[-1]))
    # Fewer data sets, rivals and splits than the page has, to be quick.
    experiments = config["studies"]["mine"]["experiments"]
    experiments["main"] |= {"datasets": ["contact-lenses", "lev"], "splits": 2}
    if not shutil.which("Rscript"):
        experiments["main"]["methods"].remove("polr")
    experiments["given"] = {
        "protocol": "kernel",
        "datasets": ["toy"],
        "methods": ["median"],
        "splits": 2,
    }
    config["methods"]["frank-hall"]["resources"] = {"mem_mb": 500}
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(config))

    run, compile_twice = blocks("sh")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for line in [
        run.replace("--cores 8", "--cores 1"),
        *[compile_twice] * bool(shutil.which("pdflatex")),
    ]:
        options = {"env": os.environ | {"PATH": path}, "stdin": subprocess.DEVNULL, "text": True}
        done = subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "Overfull" not in done.stdout

    report = tmp_path / "reports" / "mine"
    listed = re.findall(r"^\| (`.*?) \|", PAGE.partition("## 4.")[0], re.M)
    for name in re.findall(r"`(\S+)`", " ".join(listed)):
        assert (report / "main" / "all" / name).exists(), name
    assert "Frank and Hall" in (report / "main" / "all" / "wilcoxon.tex").read_text("utf-8")
    assert not (report / "provenance" / "failures.csv").exists()
    errors = results.load(report).scores.query("dataset == 'toy'")["mae"]
    np.testing.assert_allclose(errors, [error_by_hand(*parts[:2]), error_by_hand(*parts[2:])])
    sizes = pd.read_csv(report / "provenance" / "data.csv", index_col=0)["Rows"]
    assert sizes["Toy"] == 60
