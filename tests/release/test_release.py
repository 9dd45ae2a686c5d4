"""What users wrote and stored with release 0.1.0 still works, and gives the same answers."""

import json
import lzma
import pickle
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lab import REPOSITORY
from sklearn.base import clone

from ordlab.cli import main
from ordlab.model import load, save

RELEASE = Path(__file__).parent / "0.1.0"
EXPECTED = json.loads((RELEASE / "expected.json").read_text())
PRINTED = json.loads((RELEASE / "program.json").read_text())
ONLINE = ["MLVQ", "GMLVQ", "OMLVQ", "OGMLVQ", "KernelOGMLVQ", "table"]
TABLE = pd.read_csv(RELEASE / "rows.csv")
X, Y = TABLE[["dose", "age"]], TABLE["grade"]

# The release's scale is not in alphabetical order, which may earn advice but no other answer.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def unpickle(name):
    return pickle.loads(lzma.decompress((RELEASE / f"{name}.pickle.xz").read_bytes()))


def assert_same_answers(model, name, tolerance=1e-5):
    rows = TABLE if name == "table" else X
    assert list(model.predict(rows)) == EXPECTED[name]["grades"]
    expected = EXPECTED[name]["probabilities"]
    np.testing.assert_allclose(model.predict_proba(rows), expected, atol=tolerance)


@pytest.mark.parametrize("name", sorted(path.stem for path in RELEASE.glob("*.ordlab")))
def test_model_files_predict_the_same_and_can_be_saved_again(name, tmp_path):
    model = load(RELEASE / f"{name}.ordlab")
    assert_same_answers(model, name)
    save(model, tmp_path / "again.ordlab")
    assert_same_answers(load(tmp_path / "again.ordlab"), name)


@pytest.mark.parametrize("name", EXPECTED)
def test_pickles_predict_the_same(name):
    # Most calibrate only now, by fits whose rounding depends on the processor. The online LVQ rule
    # amplifies it: release 0.1.0 itself gives "table" probabilities 0.003 apart on two of them.
    assert_same_answers(unpickle(name), name, tolerance=1e-2 if name in ONLINE else 1e-3)


@pytest.mark.parametrize("name", ONLINE)
def test_pickled_prototypes_give_the_same_probabilities_under_the_same_calibration(name):
    model, calibrated = unpickle(name), load(RELEASE / f"{name}.ordlab")
    ours, theirs = (getattr(each, "estimator", each) for each in (model, calibrated))
    ours.use_calibration(theirs._calibration)
    assert_same_answers(model, name)


@pytest.mark.parametrize("name", unpickle("unfitted"))
def test_stored_estimators_can_be_shown_cloned_and_fitted_again(name):
    stored = [unpickle("unfitted")[name], unpickle(name), load(RELEASE / f"{name}.ordlab")]
    for model in stored:
        assert repr(model).startswith(name)
        assert clone(model).get_params().keys() == model.get_params().keys()
    assert stored[0].fit(X, Y).classes_.tolist() == ["low", "mid", "high"]


@pytest.mark.parametrize("name", PRINTED["attributes"])
def test_fitted_attributes_keep_their_names(name):
    for model in (unpickle(name), unpickle("unfitted")[name].fit(X, Y)):
        assert [key for key in PRINTED["attributes"][name] if not hasattr(model, key)] == []


def test_pickled_scorers_and_kernels_work():
    model = unpickle("ProportionalOdds")
    scores = [scorer(model, X, Y) for scorer in unpickle("scorers")]
    np.testing.assert_allclose(scores, PRINTED["scores"], atol=1e-6)
    np.testing.assert_allclose(unpickle("kernel").weights_, PRINTED["kernel_weights"])


def test_a_program_computes_the_same():
    numbers = runpy.run_path(RELEASE / "program.py")["numbers"]()
    for name, expected in PRINTED["numbers"].items():
        np.testing.assert_allclose(numbers[name], expected, atol=1e-3, err_msg=name)


def test_parameters_keep_their_places_and_defaults():
    interfaces = runpy.run_path(RELEASE / "program.py")["interfaces"]()
    for name, released in PRINTED["interfaces"].items():
        now = interfaces[name]
        assert now["positional"][: len(released["positional"])] == released["positional"], name
        assert released["defaults"].items() <= now["defaults"].items(), name


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in ("rows.csv", "config.yaml", "table.ordlab"):
        shutil.copy(RELEASE / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


FILE_FLAGS = "--encoding utf-8 --separator comma --decimal point --header-line 1 --pad-rows"
COLUMN_FLAGS = "--drop note --numeric age --verbatim site --missing -9 --skip-lines 3,4"
GRADE_FLAGS = "--target grade --order low,mid,high --seed 2 --cores 1"


def run(command):
    assert main(command.split()) == 0


def test_fit_and_predict_take_their_flags(folder):
    run(f"fit rows.csv {GRADE_FLAGS} {FILE_FLAGS} {COLUMN_FLAGS} --method proportionalodds --out m")
    run(f"predict m rows.csv {FILE_FLAGS} --numeric age --missing -9 --skip-lines 3 --out new.csv")
    run("predict table.ordlab rows.csv --out old.csv")
    TABLE.to_excel("rows.xlsx", sheet_name="Rows", index=False)
    flags = "--sheet Rows --target dose --bins 3 --group age --categorical site --method median"
    run(f"fit rows.xlsx {flags} --out m")
    pd.testing.assert_frame_equal(
        pd.read_csv("new.csv"), pd.read_csv(RELEASE / "predicted.csv"), atol=1e-4
    )
    assert pd.read_csv("old.csv")["prediction"].tolist() == EXPECTED["table"]["grades"]


def test_compare_takes_its_flags(folder):
    TABLE.assign(part=["train", "train", "test"] * 15).to_csv("parts.csv", index=False)
    (folder / "own.yaml").write_text("methods: {ridge: {estimator: sklearn.linear_model.Ridge}}")
    (folder / "local").mkdir()
    (folder / "local" / "config.yaml").write_text("retries: 0")
    own = "--split-column part --methods ridge --config own.yaml --profile local"
    run(f"compare parts.csv {GRADE_FLAGS} {FILE_FLAGS} {COLUMN_FLAGS} {own} --out report")
    assert_same_summary("report/summary.csv", "compared.csv")


def snakemake(*arguments):
    command = [sys.executable, "-m", "snakemake", f"--snakefile={REPOSITORY / 'Snakefile'}"]
    done = subprocess.run(
        [*command, *arguments, "--configfile=config.yaml", "--cores=2"],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def assert_same_summary(path, released):
    now, before = pd.read_csv(path), pd.read_csv(RELEASE / released)
    assert set(before.columns) <= set(now.columns)
    key = ["experiment", "dataset", "method", "metric"]
    means = now.set_index(key)["mean"].reindex(before.set_index(key).index)
    np.testing.assert_allclose(means, before["mean"], atol=1e-3)


def test_a_config_gives_the_same_results(folder):
    snakemake("refresh_mine")
    assert_same_summary("reports/reference/mine/summary.csv", "summary.csv")
    assert (folder / "my-report" / "index.html").exists()


def test_the_targets_are_there(folder):
    studies = ["quick", "paper", "audit", "extended", "published"]
    checks = [f"verify_{study}" for study in studies]
    snakemake("--dry-run", "all", "mirror", "refresh_paper", "refresh_extended", *studies, *checks)
