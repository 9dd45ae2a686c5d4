"""Replace a reference report with a study's."""

import shutil

from ordlab.core.files import replacing
from ordlab.pipeline.steps.job import Job
from ordlab.report.engine.folder import listed
from ordlab.results import PREDICTIONS


def run(job: Job) -> None:
    """The old reference stays until the new one is complete."""
    stamp, reference = job.file("report"), job.output
    with replacing(reference) as changes:
        for old in [path for path in reference.rglob("*") if path.is_file()]:
            changes.remove(old)
        for name in set(listed(stamp)) - {PREDICTIONS}:  # too large to commit, and they hold data
            shutil.copyfile(stamp.parent / name, changes.write(reference / name))
