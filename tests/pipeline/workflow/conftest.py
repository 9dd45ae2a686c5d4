"""A small study on a made-up table, run by the real workflow in a temporary folder."""

import shutil

import pytest
from filelock import FileLock
from lab import Lab


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """Prepares a lab once for all of xdist's workers. Tests copy it before they change it."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if base.name.startswith("popen-") else base

    def prepared(name, prepare, study="small"):
        lab = Lab(shared / name, study)
        with FileLock(shared / f"{name}.lock"):
            if not (shared / f"{name}.done").exists():
                prepare(lab)
                (shared / f"{name}.done").touch()
        return lab

    return prepared


@pytest.fixture(scope="session")
def finished(once):
    """The study after one undisturbed run on one core, started as a user would start it."""

    def prepare(lab):
        lab.create()
        lab.run("--cores=1", from_scratch=True)

    return once("finished", prepare)


@pytest.fixture(scope="session")
def published(once):
    """A small part of the quick study."""

    def prepare(lab):
        experiments = {
            "lvq": {"datasets": ["machine", "boston"], "methods": ["gmlvq", "ogmlvq"], "splits": 2},
            "kernel": {"datasets": ["machine"], "methods": ["svorim", "msokl"], "splits": 2},
        }
        experiments["lvq"]["l_min_sweep"] = {"datasets": ["machine"]}
        lab.create()
        lab.configure({"study": "quick", "studies": {"quick": {"experiments": experiments}}})
        assert "not the papers' full protocol" in lab.run()

    return once("published", prepare, "quick")


@pytest.fixture
def lab(finished, tmp_path):
    """A copy of the finished study, as if its folder had been moved without .snakemake/."""
    shutil.copytree(
        finished.folder, tmp_path / "a lab", ignore=shutil.ignore_patterns(".snakemake")
    )
    return Lab(tmp_path / "a lab")


@pytest.fixture
def empty_lab(tmp_path):
    lab = Lab(tmp_path / "empty")
    lab.create()
    return lab
