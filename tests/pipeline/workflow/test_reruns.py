"""Exactly what changed is rerun. `lab` has been moved and has lost its .snakemake/ folder."""

import shutil
from collections import Counter

import pytest
from lab import trial

pytestmark = pytest.mark.slow

REPORT = Counter(tables=1, figures=1, page_small=1)
SCORES = REPORT + Counter(evaluate=1)
TRAINING = SCORES + Counter(train=2, learn_kernels=1, combine_kernels=1)


@pytest.fixture
def edit_source(lab):
    """Run `lab` from a copy of the repository, and return a way to edit that copy."""
    lab.copy_repository()
    lab.environment["PYTHONPATH"] = str(lab.root / "src")

    def append(file, text):
        path = lab.root / "src" / "ordlab" / file
        path.write_text(path.read_text() + text)

    return append


def test_nothing_is_rerun_for_a_move_a_touch_or_a_comment(lab, edit_source):
    (lab.folder / "toy.csv").touch()
    edit_source("methods/lvq/estimators.py", '\n# A comment.\n"""And a docstring."""\n')
    assert lab.pending() == {}


@pytest.mark.parametrize(
    ("changes", "jobs"),
    [
        ({"seed": 1}, TRAINING + Counter(split=1)),
        ({"methods": {"lvq": {"grid": {"l_min": [1, 0]}}}}, SCORES + Counter(train=1)),
        (trial(methods=["lvq", "msokl", "gmlvq"]), SCORES + Counter(train=1)),
        (trial(splits=2), SCORES),
        ({"block_size": 1}, {}),
        (
            trial(datasets=["toy", "lev"]),
            TRAINING + Counter(download=1, discretise=1, split=1),
        ),
    ],
    ids=["seed", "grid", "new method", "fewer splits", "block size", "new data set"],
)
def test_a_changed_config(lab, changes, jobs):
    lab.configure(changes)
    assert lab.pending() == jobs


@pytest.mark.parametrize(
    ("file", "jobs"),
    [
        ("methods/lvq/estimators.py", SCORES + Counter(train=1)),
        ("methods/svm/estimators.py", SCORES + Counter(train=1)),
        ("data/encode.py", TRAINING + Counter(read_table=1, split=1)),
        ("methods/kernel_learning/learner.py", TRAINING - Counter(train=1)),
        ("methods/lvq/__init__.py", SCORES + Counter(train=1)),
        ("metrics.py", SCORES),
        ("core/losses.py", TRAINING),
        ("report/render.py", REPORT),
    ],
)
def test_changed_code(lab, edit_source, file, jobs):
    edit_source(file, "\nCHANGED = True\n")
    pending = lab.pending()
    del pending["compile"]  # computes no result
    assert pending == jobs


def test_another_artefact_format_rebuilds_everything(lab, edit_source):
    edit_source("pipeline/cache/layout.py", "\nFORMAT += 1\n")
    assert lab.pending() == TRAINING + Counter(read_table=1, split=1, compile=2)


def test_an_old_report_is_out_of_date_without_its_results_too(lab):
    shutil.rmtree(lab.folder / "results")
    assert lab.pending() == {}
    lab.configure({"seed": 1})
    assert lab.pending() == TRAINING + Counter(read_table=1, split=1, compile=2)


def test_only_the_study_that_is_asked_for_is_planned(lab):
    experiment = {"protocol": "table", "datasets": ["lost"], "methods": ["lvq"], "splits": 1}
    lost = {"lost": {"path": "lost.csv", "target": "grade"}}
    lab.configure({"datasets": lost, "studies": {"other": {"experiments": {"a": experiment}}}})
    assert lab.pending() == {}
    output = lab.run("--dry-run", "other", fails=True)
    assert "error: Config, at datasets.lost.path: no file 'lost.csv'" in output
    assert "Traceback" not in output

    # A cluster's job names a block and no study. It finds its own, after the faulty one.
    (block,) = lab.folder.glob("results/fits/toy-lvq-*/*.npz")
    block.unlink()
    assert lab.pending(str(block.relative_to(lab.folder))) == {"train": 1}


def test_changed_data(lab):
    with (lab.folder / "toy.csv").open("a") as table:
        table.write("0,0,0,0,1\n")
    assert lab.pending() == TRAINING + Counter(read_table=1, split=1)


def test_a_change_in_what_a_users_estimator_imports(lab):
    (lab.folder / "mine.py").write_text("from my_parts import Model\n")
    (lab.folder / "my_parts.py").write_text("from sklearn.linear_model import Ridge as Model\n")
    lab.environment["PYTHONPATH"] = str(lab.folder)
    lab.configure({"methods": {"mine": {"estimator": "mine.Model"}}} | trial(methods=["mine"]))
    lab.run()
    (lab.folder / "my_parts.py").write_text("from sklearn.linear_model import Lasso as Model\n")
    assert lab.pending() == SCORES + Counter(train=1)


def test_more_splits_reuse_the_finished_ones_and_going_back_is_not_stale(lab, finished):
    lab.configure(trial(methods=["lvq"], splits=5))
    lab.run()
    blocks = sorted(path.name for path in lab.folder.glob("results/fits/toy-lvq-*/*.npz"))
    assert blocks == ["0-2.npz", "3-4.npz"]
    assert lab.summary.read_text() != finished.summary.read_text()

    # All that the first report is made from is cached, and older than the second report.
    lab.configure({})
    shutil.rmtree(lab.folder / ".snakemake")
    lab.run("reports/small/summary.csv")
    assert lab.summary.read_text() == finished.summary.read_text()
