"""The cluster profiles and the conda environment give the local run's results."""

import os
import re
import sys
from pathlib import Path

import pytest
from lab import REPOSITORY, trial
from slurm_node import one_node_slurm

from ordlab.catalogue.validation import load_config
from ordlab.pipeline.plan import resources
from ordlab.pipeline.plan.tasks import TaskPlan

pytestmark = pytest.mark.slow

# Stands in for a scheduler's qsub: records its flags and runs the job script in the background.
QSUB = """#!/bin/bash
echo "${@:1:$#-1}" >> "$(dirname "$0")/submissions"
bash "${@: -1}" > /dev/null 2>&1 &
echo $!
"""


def opt_in(variable):
    return pytest.mark.skipif(not os.environ.get(variable), reason=f"set {variable}=1 to run")


def test_the_generic_profile(finished, empty_lab, tmp_path):
    (tmp_path / "qsub").write_text(QSUB)
    (tmp_path / "qsub").chmod(0o755)
    empty_lab.environment["PATH"] = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    flags = [f"--profile={REPOSITORY}/profiles/generic", "--seconds-between-status-checks=1"]
    empty_lab.run(*flags, from_scratch=True)
    empty_lab.assert_same_results(finished)
    submissions = (tmp_path / "submissions").read_text().splitlines()
    assert len(submissions) == 2  # kernel learning and the QP go with their fit
    request = r"smp 1 -l h_rt=\d+ -l mem_free=(\d+)M,h_rss=\1M$"
    assert all(re.search(request, flags) for flags in submissions)


def test_the_paper_study_makes_few_submissions(empty_lab):
    output = empty_lab.run("paper", "--dry-run", f"--profile={REPOSITORY}/profiles/slurm")
    assert 0 < output.count("Group job ") <= 150
    # A group's jobs are indented. The others must be local, and so ask for no time.
    ungrouped = re.findall(r"^    resources: .*", output, re.M)
    assert ungrouped
    assert not any("runtime" in line for line in ungrouped)


def test_requests_grow_with_the_data_and_with_each_retry():
    assert resources.megabytes(100, 1) < resources.megabytes(6000, 1) < resources.megabytes(6000, 2)
    minutes = [
        resources.minutes(*job) for job in [(100, "0-9", 1), (6000, "0-9", 1), (6000, "0-9", 2)]
    ]
    assert minutes[0] < minutes[1] < minutes[2]
    assert resources.threads(100) < resources.threads(100_000)


def test_a_few_wide_rows_take_one_core_and_stating_them_repeats_no_fit(tmp_path):
    (tmp_path / "wide.csv").write_text(("0.123," * 5000 + "1\n") * 100)
    config = load_config({"datasets": {"t": {"path": str(tmp_path / "wide.csv"), "target": "y"}}})
    guessed, stated = (
        TaskPlan(config, "trial", {"protocol": "table", "splits": 2, **hint}, "t").fits("auto")
        for hint in ({}, {"rows_for": {"t": 100}})
    )
    assert resources.threads(stated.rows) == 1 < resources.threads(guessed.rows)
    assert resources.megabytes(stated.rows, 1) > resources.megabytes(100, 1)
    assert stated.name == guessed.name


@opt_in("ORDLAB_TEST_SLURM")
def test_the_slurm_profile(finished, empty_lab):
    with one_node_slurm() as finished_jobs:
        empty_lab.run(
            f"--profile={REPOSITORY}/profiles/slurm",
            "--slurm-status-command=squeue",  # this Slurm keeps no accounts
            "--slurm-init-seconds-before-status-checks=2",
            "--seconds-between-status-checks=2",
            from_scratch=True,
        )
        assert finished_jobs() == ["COMPLETED", "COMPLETED"]
    empty_lab.assert_same_results(finished)


@opt_in("ORDLAB_TEST_CONDA")
def test_jobs_run_the_conda_environments_python(empty_lab):
    empty_lab.run("--sdm=conda", from_scratch=True)
    logs = list(empty_lab.folder.glob("results/logs/*/*.log"))
    (python,) = {Path(log.read_text().splitlines()[0].partition(", with ")[2]) for log in logs}
    assert python != Path(sys.executable)
    assert python.is_relative_to(empty_lab.folder / ".snakemake" / "conda")
    assert empty_lab.summary.exists()


def test_a_methods_own_resources_and_environment_reach_its_jobs_alone(empty_lab):
    (empty_lab.folder / "r.yaml").write_text("dependencies: [r-base]")
    needs = {"conda": "r.yaml", "resources": {"mem_mb": 8123, "runtime": 61, "gpu": 1}}
    mine = {"command": "Rscript -e quit() {train} {test} {out}", **needs}
    big = {"estimator": "sklearn.linear_model.Ridge", "resources": {"mem_mb": 99000}}
    empty_lab.configure(
        {"methods": {"mine": mine, "big": big}} | trial(methods=["lvq", "mine", "big"])
    )
    output = empty_lab.run("--dry-run", f"--profile={REPOSITORY}/profiles/slurm")
    (asked,) = re.findall(r"rule train_mine:.*?resources: ([^\n]*)", output, re.S)
    assert {"mem_mb=8123", "runtime=61", "gpu=1"} <= set(asked.split(", "))
    assert output.count("gpu=") == output.count("mem_mb=99000") == 1
    assert "without `--sdm conda`, mine runs outside its conda environment" in output
