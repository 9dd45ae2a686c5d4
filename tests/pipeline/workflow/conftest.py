"""A small study on a made-up table, run by the real workflow in a temporary folder."""

import shutil

import pytest
from filelock import FileLock
from lab import Lab


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """The study after one undisturbed run on one core. Not to be changed: use `lab`."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if base.name.startswith("popen-") else base  # among xdist's workers
    lab = Lab(shared / "finished")
    with FileLock(shared / "finished.lock"):
        if not lab.summary.exists():
            lab.create()
            lab.run("--cores=1")
    return lab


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
