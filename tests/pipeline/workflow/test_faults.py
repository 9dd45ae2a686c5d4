"""After any fault, running the same command again gives the undisturbed run's results."""

import contextlib
import os
import random
import resource
import shutil
import signal
import time

import pandas as pd
import psutil
import pytest
from full_disk import contents
from lab import trial

pytestmark = pytest.mark.slow

FAILS_ONCE = """
from sklearn.linear_model import Ridge

luck = [False]

class Model(Ridge):
    def fit(self, X, y):
        if luck and not luck.pop():
            raise RuntimeError("out of luck")
        return super().fit(X, y)
"""


def jobs_of(run):
    with contextlib.suppress(psutil.Error):
        children = psutil.Process(run.pid).children(recursive=True)
        return [child for child in children if "ordlab.pipeline.steps" in child.cmdline()]
    return []


def test_a_dozen_kills_of_a_job_or_of_the_whole_run(finished, empty_lab):
    """Each run is killed at a random moment after one of its jobs has started."""
    moments = random.Random(0)
    kills = 0
    for _ in range(100):  # some runs end before their moment comes
        empty_lab.summary.unlink(missing_ok=True)  # there is always a job left to kill
        # One run has a launch server of its own, which is killed with it.
        run = empty_lab.start(preexec_fn=os.setsid, from_scratch=kills == 1)
        for line in run.stdout:
            if line.startswith("Execute") and moments.random() < 0.5:
                time.sleep(moments.uniform(0, 1))
                break
        with contextlib.suppress(ProcessLookupError, psutil.NoSuchProcess):
            if kills % 3:
                os.killpg(run.pid, signal.SIGKILL)
            elif jobs := jobs_of(run):
                jobs[0].kill()
                run.terminate()  # starts no further job, which leaves some for the next kills
        run.communicate()
        kills += run.returncode != 0
        if kills == 12:
            break
    assert kills == 12
    empty_lab.run()
    empty_lab.assert_same_results(finished)


def test_truncated_artefacts_are_found_and_rebuilt(finished, lab):
    for path in [*lab.folder.glob("results/fits/*/*.npz"), *lab.folder.glob("results/kernels/*/*")]:
        path.write_bytes(path.read_bytes()[:200])
    shutil.rmtree(lab.folder / "results" / "scores")  # a finished report needs none of them
    lab.summary.unlink()
    assert "Run the same command again" in lab.run(fails=True)
    lab.run()
    lab.assert_same_results(finished)


@pytest.mark.parametrize("fills_in", ["the job", "Snakemake's backup"])
def test_no_room_to_write_leaves_the_old_report(finished, lab, fills_in):
    def limit_file_size():  # the page is larger, Snakemake's own files are smaller
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    page = lab.report / "index.html"
    limit = page.stat().st_size - 500
    if fills_in == "the job":
        page.write_text("A shorter page")
    page.chmod(0o600)
    lab.summary.unlink()
    before = contents(lab.report)
    output = lab.run(fails=True, from_scratch=True, preexec_fn=limit_file_size)
    assert ("no room to write" if fills_in == "the job" else "File too large") in output
    assert contents(lab.report) == before
    assert not list(lab.folder.rglob(".partial*"))
    lab.run()
    assert page.read_text() == (finished.report / "index.html").read_text()
    assert page.stat().st_mode & 0o777 == 0o600


def test_two_runs_in_one_folder_take_turns(finished, lab):
    lab.summary.unlink()
    runs = [lab.start(), lab.start()]
    outputs = [run.communicate()[0] for run in runs]
    assert [run.returncode for run in runs] == [0, 0], outputs
    assert sum("Nothing to be done" in output for output in outputs) == 1
    lab.assert_same_results(finished)


def test_a_method_that_fails_on_one_split_is_named_and_not_averaged(finished, lab):
    (lab.folder / "flaky.py").write_text(FAILS_ONCE)
    lab.environment["PYTHONPATH"] = str(lab.folder)
    flaky = {"methods": {"flaky": {"estimator": "flaky.Model"}}}
    lab.configure(flaky | trial(methods=["lvq", "msokl", "flaky"]))
    lab.run()
    assert "RuntimeError: out of luck" in (lab.report / "index.html").read_text()
    errors = pd.read_csv(lab.summary).query("metric == 'mae'").set_index("method")
    assert errors["failed_splits"].to_dict() == {"lvq": 0, "msokl": 0, "flaky": 1}
    assert list(errors.index[errors["mean"].isna()]) == ["flaky"]
