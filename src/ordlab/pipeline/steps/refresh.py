"""Replace a reference report with a study's."""

import shutil
import tempfile
from pathlib import Path

from ordlab.pipeline.steps.job import Job
from ordlab.report.engine.folder import listed
from ordlab.results import PREDICTIONS


def run(job: Job) -> None:
    """The old reference stays until the new one is complete."""
    stamp, reference = job.file("report"), job.output
    reference.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=reference.parent) as scratch:
        new = Path(scratch, "new")
        for name in set(listed(stamp)) - {PREDICTIONS}:  # too large to commit, and they hold data
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(stamp.parent / name, new / name)
        if reference.exists():
            reference.rename(Path(scratch, "old"))
        new.rename(reference)
