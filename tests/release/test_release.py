"""What users wrote and stored with each release still works, and gives the same answers."""

import io
import json
import lzma
import pickle
import re
import runpy
import shutil
import subprocess
import sys
from contextlib import chdir
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from lab import REPOSITORY, build
from sklearn.base import clone

from ordlab.analysis.bootstrap import interval
from ordlab.analysis.precision import effective_size
from ordlab.catalogue.validation import load_config
from ordlab.cli import main
from ordlab.model import Model, evaluate, load, save
from ordlab.pipeline.cache.datasets import read_dataset
from ordlab.pipeline.plan.index import Plan

ONLINE = ["MLVQ", "GMLVQ", "OMLVQ", "OGMLVQ", "KernelOGMLVQ"]

# The stored scales are not in alphabetical order, which may earn advice but no other answer.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


class Release:
    """A folder that make.py filled. `online` are its models that the online LVQ rule trained."""

    def __init__(self, version, online):
        self.version, self.online = version, online
        self.folder = Path(__file__).parent / version
        self.expected = self.read("expected.json")
        self.printed = self.read("program.json")
        self.table = pd.read_csv(self.folder / "rows.csv")
        self.training = self.table[["dose", "age"]], self.table["grade"]

    @cached_property
    def program(self):
        return runpy.run_path(self.folder / "program.py")

    @cached_property
    def outputs(self):
        return self.read("outputs.json")

    def read(self, name):
        return json.loads((self.folder / name).read_text())

    def unpickle(self, name):
        return pickle.loads(lzma.decompress((self.folder / f"{name}.pickle.xz").read_bytes()))

    def load(self, name):
        return load(self.folder / f"{name}.ordlab")

    def assert_same_answers(self, model, name, tolerance=1e-5):
        expected = self.expected[name]
        rows = self.table[: len(expected["grades"])]
        if not isinstance(model, Model):
            rows = rows[expected.get("columns", ["dose", "age"])]
        assert list(model.predict(rows)) == expected["grades"]
        probabilities = model.predict_proba(rows)
        np.testing.assert_allclose(probabilities, expected["probabilities"], atol=tolerance)


FIRST, SECOND = RELEASES = Release("0.1.0", [*ONLINE, "table"]), Release("0.2.0", ONLINE)

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.version)


def each(names_in):
    cases = [
        pytest.param(release, name, id=f"{release.version}-{name}")
        for release in RELEASES
        for name in names_in(release)
    ]
    return pytest.mark.parametrize(("release", "name"), cases)


# Stored objects


@each(lambda release: sorted(path.stem for path in release.folder.glob("*.ordlab")))
def test_model_files_predict_the_same_and_can_be_saved_again(release, name, tmp_path):
    model = release.load(name)
    release.assert_same_answers(model, name)
    save(model, tmp_path / "again.ordlab")
    release.assert_same_answers(load(tmp_path / "again.ordlab"), name)


# Its folds end in other prototypes if a sum is rounded otherwise, as on another processor. The two
# tests after the next hold its model and its calibration exactly, each on its own.
REFITS_DIFFER = (SECOND, "OGMLVQ")


@each(lambda release: [name for name in release.expected if (release, name) != REFITS_DIFFER])
def test_pickles_predict_the_same(release, name):
    # Most calibrate only now, by fits whose rounding depends on the processor. The online LVQ rule
    # amplifies it: release 0.1.0 itself gives "table" probabilities 0.003 apart on two of them.
    tolerance = 1e-2 if name in release.online else 1e-3
    release.assert_same_answers(release.unpickle(name), name, tolerance)


@each(lambda release: release.online)
def test_pickled_prototypes_give_the_same_probabilities_under_the_same_calibration(release, name):
    model, calibrated = release.unpickle(name), release.load(name)
    ours, theirs = (getattr(stored, "estimator", stored) for stored in (model, calibrated))
    ours.use_calibration(theirs._calibration)
    release.assert_same_answers(model, name)


@each(lambda release: ["MLVQ", "GMLVQ", "OMLVQ", "OGMLVQ"])
def test_pickled_prototypes_calibrate_as_a_new_fit_to_their_rows_does(release, name):
    pickled = release.unpickle(name)
    refitted = clone(pickled).fit(*release.training)
    ours, theirs = (model.calibrate()._calibration for model in (pickled, refitted))
    assert (ours.slope, ours.offsets.tolist()) == (theirs.slope, theirs.offsets.tolist())


@each(lambda release: release.printed["attributes"])
def test_stored_estimators_can_be_shown_cloned_and_fitted_and_keep_their_attributes(release, name):
    unfitted, pickled = release.unpickle("unfitted")[name], release.unpickle(name)
    for model in (unfitted, pickled, release.load(name)):
        assert repr(model).startswith(name)
        assert clone(model).get_params().keys() == model.get_params().keys()
    refitted = unfitted.fit(*release.training)
    assert refitted.classes_.tolist() == pickled.classes_.tolist()
    assert refitted.grades_.tolist() == ["low", "mid", "high"]
    for model in (pickled, refitted):
        assert [key for key in release.printed["attributes"][name] if not hasattr(model, key)] == []


@each_release
def test_pickled_scorers_and_kernels_work(release):
    model = release.unpickle("ProportionalOdds")
    scores = [scorer(model, *release.training) for scorer in release.unpickle("scorers")]
    np.testing.assert_allclose(scores, release.printed["scores"], atol=1e-6)
    weights = release.unpickle("kernel").weights_
    np.testing.assert_allclose(weights, release.printed["kernel_weights"])


@each(lambda release: [name for name, stored in release.expected.items() if "ranges" in stored])
def test_stored_models_give_the_same_intervals_attributions_and_scores(release, name):
    expected = release.expected[name]
    rows = release.table[: len(expected["grades"])]
    for model in (release.load(name), release.unpickle(name)):
        assert model.predict_range(rows, 0.8).to_dict("list") == expected["ranges"]
        assert model.reasons(rows, 2).to_dict("list") == expected["reasons"]
        result = evaluate(model, release.table)
        assert result.summary["mean"].to_dict() == pytest.approx(expected["scores"], abs=1e-3)
        assert not result.drift["drifted"].any()  # these are the training rows


@each(lambda release: release.printed.get("results", ()))
def test_pickled_results_hold_all_that_they_held(release, name):
    result = release.unpickle(name)
    for stored in (result, pickle.loads(pickle.dumps(result))):
        assert release.program["contents"](stored) == release.printed["results"][name]
    assert repr(result).startswith(type(result).__name__)


def test_a_cached_data_set_reads_with_its_warnings():
    data = read_dataset(SECOND.folder / "dataset.npz")
    np.testing.assert_array_equal(data.inputs["dose"], SECOND.table["dose"])
    assert [data.grades[rank] for rank in data.ranks] == SECOND.table["grade"].tolist()
    assert list(map(str, data.notes)) == SECOND.outputs["notes"]
    warns = [text.startswith("Warning: ") for text in SECOND.outputs["notes"]]
    assert any(warns)
    assert [message.warns for message in data.notes] == warns


# Programs


@pytest.fixture
def uncorrected_intervals(monkeypatch):
    """Undoes two corrections, so that all else about intervals is held to the releases.

    Their prediction intervals counted a group's rows as independent, and their confidence
    intervals were plain percentiles however few the rows. Both were too narrow.
    """

    def share(scorer, happened):
        if np.ptp(happened):
            return interval(scorer._draws.mean(happened))
        return scorer._wilson(happened, np.arange(len(happened)))

    replacements = {
        "ranges.effective_size": lambda n_rows, weights, _: effective_size(n_rows, weights, None),
        "evaluation.effective_size": lambda n_rows, *_: n_rows if n_rows < 5 else np.inf,
        "evaluation.Scorer._share": share,
        "evaluation.Scorer._design_effect": lambda *_: 1,
    }
    for name, replacement in replacements.items():
        monkeypatch.setattr(f"ordlab.analysis.{name}", replacement)


@each_release
@pytest.mark.usefixtures("uncorrected_intervals")
def test_a_program_computes_the_same(release):
    numbers = release.program["numbers"]()
    for name, expected in release.printed["numbers"].items():
        np.testing.assert_allclose(numbers[name], expected, atol=1e-3, err_msg=name)


@each_release
def test_parameters_keep_their_places_and_defaults(release):
    interfaces = release.program["interfaces"]()
    # None stands for the config's seed, or else 0: a default of 0 overrode the config.
    corrected = {"fit": {"seed": "None"}}
    for name, released in release.printed["interfaces"].items():
        now = interfaces[name]
        assert now["positional"][: len(released["positional"])] == released["positional"], name
        defaults = released["defaults"] | corrected.get(name, {})
        assert defaults.items() <= now["defaults"].items(), name


@pytest.mark.usefixtures("uncorrected_intervals")
def test_results_have_the_same_attributes_columns_and_numbers():
    for name, result in SECOND.program["results"]().items():
        now, released = SECOND.program["contents"](result), SECOND.printed["results"][name]
        for attribute, value in released.items():
            where = f"{name}.{attribute}"
            if isinstance(getattr(result, attribute), pd.DataFrame):
                assert_same_table(pd.DataFrame(now[attribute]), pd.DataFrame(value), where)
            elif attribute in ("warnings", "notes", "method"):  # their wording may change
                assert set(map(type, value)) <= set(map(type, now[attribute])), where
            elif attribute == "grade_drift":
                assert_same_table(pd.DataFrame([now[attribute]]), pd.DataFrame([value]), where)
            elif isinstance(value, float | dict):
                assert now[attribute] == pytest.approx(value, rel=1e-4), where
            else:
                assert now[attribute] == value, where


# The columns of text that programs read. Any other text is prose, whose wording may change.
KEYS = {"prediction", "lowest", "highest", "column", "level", "dataset", "metric"}


def assert_same_table(now, released, where):
    assert [name for name in released if name not in now] == [], where
    for name in released.select_dtypes("number").dropna(axis=1, how="all"):
        np.testing.assert_allclose(now[name], released[name], 1e-3, 1e-3, err_msg=f"{where} {name}")
    for name in KEYS.intersection(released):
        ours, theirs = (table[name].astype(object).fillna("").tolist() for table in (now, released))
        assert ours == theirs, where


# Commands


@pytest.fixture
def folder(release, tmp_path, monkeypatch):
    shutil.copytree(release.folder, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def profiles(monkeypatch):
    """Makes `compare` run its steps in this process, and lists the profiles that it asks for."""
    asked = []

    def run_workflow(config_file, study, cores, profile, import_from):
        asked.append(profile)
        config = load_config(yaml.safe_load(config_file.read_text()))
        with chdir(config_file.parent):
            plan = Plan(config)
            build(plan, plan.studies[study].page, plan.studies[study].stamp)

    monkeypatch.setattr("ordlab.cli.compare.run_workflow", run_workflow)
    return asked


def run(command):
    assert main(command.split()) == 0, command


def assert_same_summary(path, released):
    now, before = pd.read_csv(path), pd.read_csv(released)
    assert set(before.columns) <= set(now.columns)
    key = ["experiment", "dataset", "method", "metric"]
    means = now.set_index(key)["mean"].reindex(before.set_index(key).index)
    np.testing.assert_allclose(means, before["mean"], atol=1e-3)


def assert_same_files(folder, released):
    assert [name for name in released if not (folder / name).is_file()] == []
    for name, text in released.items():
        if text is not None:
            now, before = pd.read_csv(folder / name), pd.read_csv(io.StringIO(text))
            if "provenance" in Path(name).parts:  # these describe the run, not its results
                now, before = now[:0], before[:0]
            timings = {column: np.nan for column in before if column.startswith("Seconds")}
            assert_same_table(now, before.assign(**timings), name)


FILE_FLAGS = "--encoding utf-8 --separator comma --decimal point --header-line 1 --pad-rows"
COLUMN_FLAGS = "--drop note --numeric age --verbatim site --missing -9 --skip-lines 3,4"
GRADE_FLAGS = "--target grade --order low,mid,high --seed 2 --cores 1"


@pytest.mark.parametrize("release", [FIRST], ids=["0.1.0"])
def test_fit_and_predict_take_their_flags(release, folder):
    run(f"fit rows.csv {GRADE_FLAGS} {FILE_FLAGS} {COLUMN_FLAGS} --method proportionalodds --out m")
    run(f"predict m rows.csv {FILE_FLAGS} --numeric age --missing -9 --skip-lines 3 --out new.csv")
    run("predict table.ordlab rows.csv --out old.csv")
    release.table.to_excel("rows.xlsx", sheet_name="Rows", index=False)
    flags = "--sheet Rows --target dose --bins 3 --group age --categorical site --method median"
    run(f"fit rows.xlsx {flags} --out m")
    pd.testing.assert_frame_equal(pd.read_csv("new.csv"), pd.read_csv("predicted.csv"), atol=1e-4)
    assert pd.read_csv("old.csv")["prediction"].tolist() == release.expected["table"]["grades"]


@pytest.mark.parametrize("release", [FIRST], ids=["0.1.0"])
def test_compare_takes_its_flags(release, folder, profiles):
    release.table.assign(part=["train", "train", "test"] * 15).to_csv("parts.csv", index=False)
    (folder / "own.yaml").write_text("methods: {ridge: {estimator: sklearn.linear_model.Ridge}}")
    (folder / "local").mkdir()
    (folder / "local" / "config.yaml").write_text("retries: 0")
    own = "--split-column part --methods ridge --config own.yaml --profile local"
    run(f"compare parts.csv {GRADE_FLAGS} {FILE_FLAGS} {COLUMN_FLAGS} {own} --out report")
    assert_same_summary("report/summary.csv", "compared.csv")
    assert profiles == [(folder / "local").resolve()]


@each(lambda release: release.program.get("COMMANDS", ()))
@pytest.mark.usefixtures("uncorrected_intervals")
def test_commands_write_the_same_files_columns_and_numbers(release, name, folder, profiles):
    (folder / "out").mkdir()
    for command in release.program["COMMANDS"][name]:
        run(command)
    assert_same_files(folder / "out", release.outputs[name])


@pytest.mark.parametrize("command", ["odds", "compare", "fit", "predict", "evaluate"])
def test_commands_keep_their_flags(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    flags = re.findall(r"--[a-z-]+", capsys.readouterr().out.partition("\n\n")[0])
    assert set(SECOND.outputs["flags"][command]) <= set(flags)


# The workflow


def snakemake(*arguments):
    command = [sys.executable, "-m", "snakemake", f"--snakefile={REPOSITORY / 'Snakefile'}"]
    done = subprocess.run(
        [*command, "--configfile=config.yaml", "--cores=2", *arguments],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow
@each_release
def test_a_config_gives_the_same_results(release, folder, monkeypatch):
    monkeypatch.setenv("ORDLAB_DATA_MIRROR", str(folder))
    snakemake("refresh_mine")
    assert_same_summary("reports/reference/mine/summary.csv", "summary.csv")
    files = release.outputs["config"] if release is SECOND else {"index.html": None}
    assert_same_files(folder / "my-report", files)


@pytest.mark.slow
@each_release
def test_the_targets_are_there(release, folder):
    studies = ["quick", "paper", "audit", "extended", "published"]
    checks = [f"verify_{study}" for study in studies]
    first_targets = ["all", "mirror", "refresh_paper", "refresh_extended", *studies, *checks]
    snakemake("--dry-run", *release.program.get("TARGETS", first_targets))
