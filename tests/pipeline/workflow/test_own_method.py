"""docs/own-method.md, followed from the estimator to the LaTeX tables."""

import re
import shlex
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import yaml
from lab import REPOSITORY
from support import graded_data

from ordlab.catalogue.entries import merge

pytestmark = pytest.mark.slow

PAGE = (REPOSITORY / "docs" / "own-method.md").read_text(encoding="utf-8")

# Fewer data sets, rivals and splits than the page has, to be quick.
SMALLER = {
    "datasets": ["contact-lenses", "toy"],
    "methods": ["svorim", "median", "frank-hall"],
    "splits": 2,
}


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


def test_the_page_leads_to_latex_tables_with_tests(tmp_path):
    (tmp_path / "frank_hall.py").write_text(*blocks("python"))
    config = merge(*map(yaml.safe_load, blocks("yaml")))
    config["studies"]["mine"]["experiments"]["kernel"] |= SMALLER
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(config))
    parts = write_partitions(tmp_path / "partitions" / "toy")

    command = [sys.executable, "-m", *shlex.split(*blocks("sh"))]
    command += ["--cores=1", f"--snakefile={REPOSITORY / 'Snakefile'}"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

    tables = re.findall(r"`(reports/\S+\.tex)`", PAGE)
    assert len(tables) == 4
    for table in tables:
        assert "Frank and Hall" in (tmp_path / table).read_text(encoding="utf-8"), table
    report = tmp_path / "reports" / "mine"
    errors = pd.read_csv(report / "splits.csv").query("dataset == 'toy'").groupby("method")["mae"]
    expected = [error_by_hand(*parts[:2]), error_by_hand(*parts[2:])]
    np.testing.assert_allclose(errors.get_group("median"), expected, atol=1e-4)
    assert errors.mean()["frank-hall"] < errors.mean()["median"]
    sizes = pd.read_csv(report / "provenance" / "data.csv", index_col=0)["Rows"]
    assert sizes["Toy"] == 60
