"""Changes that the source's imports do not show, and that must rerun something all the same."""

import hashlib
import os
import re
import shutil

import pandas as pd
import pytest
from lab import Lab, trial

from ordlab.pipeline.steps import refresh
from ordlab.pipeline.steps.job import Job

pytestmark = pytest.mark.slow

RIDGE = "from sklearn.linear_model import Ridge\n"

LOADS_BY_NAME = """
from importlib import import_module, util
from sklearn.base import BaseEstimator

class Model(BaseEstimator):
    def __init__(self, part=None):
        self.part = part

    def fit(self, X, y):
        if self.part == "optional" and not util.find_spec("optional"):
            raise ValueError("it is not installed")
        self.model_ = import_module(self.part).Ridge().fit(X, y)
        return self

    def predict(self, X):
        return self.model_.predict(X)
"""

FILES = {
    "holder/__init__.py": "",
    "holder/models.py": RIDGE,
    "by_name.py": LOADS_BY_NAME,
    "in_params.py": RIDGE,
    "in_grid.py": RIDGE,
}

METHODS = {
    "held": {"estimator": "holder.models.Ridge"},
    "params": {"estimator": "by_name.Model", "params": {"part": "in_params"}},
    "grid": {"estimator": "by_name.Model", "grid": {"part": ["in_grid", "optional"]}},
    "installed": {"estimator": "theirs.Ridge"},
}


def write(lab, name, text):
    path = lab.folder / "code" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def install(lab, files):
    """Lay a package out as pip does, always under the same version."""
    record = ""
    for name, text in files.items():
        write(lab, f"site-packages/theirs/{name}", text)
        record += f"theirs/{name},sha256={hashlib.sha256(text.encode()).hexdigest()},1\n"
    write(lab, "site-packages/theirs-1.0.dist-info/RECORD", record)
    write(lab, "site-packages/theirs-1.0.dist-info/METADATA", "Name: theirs\nVersion: 1.0\n")


def with_own_code(lab):
    code = lab.folder / "code"
    lab.environment["PYTHONPATH"] = os.pathsep.join([str(code), str(code / "site-packages")])
    return lab


def retrained(lab, *arguments):
    output = lab.run("--dry-run", "--until=train", *arguments)
    return set(re.findall(r"output: results/fits/toy-(\w+)-", output))


@pytest.fixture(scope="session")
def own_finished(once):
    def prepare(lab):
        lab.create()
        for name, text in FILES.items():
            write(lab, name, text)
        install(lab, {"__init__.py": RIDGE, "solver.so": "compiled"})
        lab.configure({"methods": METHODS} | trial(methods=list(METHODS), splits=1))
        with_own_code(lab).run("--until=train")

    return once("own", prepare)


@pytest.fixture
def own(own_finished, tmp_path):
    """Four estimators of a user's, trained, and then moved to another folder."""
    shutil.copytree(own_finished.folder, tmp_path / "moved")
    return with_own_code(Lab(tmp_path / "moved"))


def test_a_move_or_a_comment_reruns_no_estimator_of_the_users(own):
    write(own, "in_params.py", f"# A comment.\n{RIDGE}")
    assert retrained(own) == set()


@pytest.mark.parametrize(
    ("file", "method"),
    [
        ("holder/__init__.py", "held"),
        ("in_params.py", "params"),
        ("in_grid.py", "grid"),
        ("optional.py", "grid"),  # its grid point was skipped for want of it
        ("site-packages/theirs/__init__.py", "installed"),
    ],
)
def test_a_changed_module_reruns_the_method_that_loaded_it(own, file, method):
    write(own, file, f"{RIDGE}CHANGED = True\n")
    assert retrained(own) == {method}


def test_a_package_reinstalled_under_the_same_version(own):
    install(own, {"__init__.py": RIDGE, "solver.so": "compiled again"})
    assert retrained(own) == {"installed"}


def test_going_back_to_an_earlier_module_finds_its_results(own):
    write(own, "in_params.py", "from sklearn.linear_model import Lasso as Ridge\n")
    own.run("--until=train")
    assert len(list(own.folder.glob("results/fits/toy-params-*/*.npz"))) == 2
    assert retrained(own) == set()
    write(own, "in_params.py", RIDGE)
    assert retrained(own) == set()


def test_one_method_is_rerun_on_request(own):
    assert retrained(own, "--config", "rerun=held") == {"held"}
    assert retrained(own) == set()  # a dry run discards nothing
    own.run("--until=train", "--config", "rerun=held")
    assert len(list(own.folder.glob("results/fits/toy-held-*/*.npz"))) == 2
    assert retrained(own) == set()


def test_a_failure_is_tried_again_and_mixed_versions_are_named(lab):
    def error_of_mine():
        return pd.read_csv(lab.summary).query("method == 'mine' and metric == 'mae'")["mean"].item()

    write(with_own_code(lab), "by_name.py", LOADS_BY_NAME)
    mine = {"estimator": "by_name.Model", "params": {"part": "absent"}}
    lab.configure({"methods": {"mine": mine}} | trial(methods=["lvq", "mine"]))
    lab.run()
    assert pd.isna(error_of_mine())
    assert not (lab.report / "provenance" / "versions.csv").exists()
    lab.run("--until=train")
    assert lab.pending()["train"] == 1  # and again, as long as it fails

    write(lab, "absent.py", RIDGE)
    write(lab, "numba-99.0.dist-info/METADATA", "Name: numba\nVersion: 99.0\n")  # as if upgraded
    lab.run()
    assert error_of_mine() < 1
    assert lab.pending() == {}
    assert "and 99.0 (mixed)" in (lab.report / "provenance" / "run.csv").read_text()
    versions = pd.read_csv(lab.report / "provenance" / "versions.csv", dtype=str)
    assert list(versions.loc[versions["numba"] == "99.0", "Method"]) == ["mine"]


def test_the_config_beside_the_snakefile_counts_wherever_ordlab_is_installed(lab):
    lab.copy_repository()
    config = lab.root / "config" / "config.yaml"
    config.write_text(config.read_text().replace("seed: 0", "seed: 1"))
    assert lab.pending()["split"] == 1
    (lab.root / "src" / "ordlab" / "metrics.py").write_text("")
    assert "differs from the installed ordlab" in lab.run("--dry-run")


def test_a_deleted_figure_or_table_is_rebuilt(published, tmp_path):
    lab = Lab(shutil.copytree(published.folder, tmp_path / "lab"), "quick")
    for file in ("lvq/figure-3.png", "kernel/table-3.tex"):
        (lab.report / file).unlink()
        assert re.findall(r"^(?:local)?rule (\w+):", lab.run(), re.M) == ["page_quick", "all"]
        assert (lab.report / file).read_bytes() == (published.report / file).read_bytes()


def test_a_refresh_that_fails_keeps_the_old_reference(tmp_path):
    (tmp_path / "reference").mkdir()
    (tmp_path / "reference" / "old.csv").write_text("old")
    (tmp_path / "new.csv").write_text("new")
    stamp = tmp_path / ".ordlab-report"
    stamp.write_text("new.csv\nlost.csv")
    job = Job(tmp_path / "reference", inputs={"report": [stamp]})
    with pytest.raises(FileNotFoundError):
        refresh.run(job)
    assert [path.name for path in job.output.iterdir()] == ["old.csv"]
    stamp.write_text("new.csv")
    refresh.run(job)
    assert [path.name for path in job.output.iterdir()] == ["new.csv"]
