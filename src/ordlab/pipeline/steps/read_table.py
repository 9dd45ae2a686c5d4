"""Read a user's table, and put its target on a scale of grades."""

from pathlib import Path

from ordlab.core.files import sha256
from ordlab.data.tables.load import load_dataset
from ordlab.errors import InputError
from ordlab.pipeline.cache.datasets import write_dataset
from ordlab.pipeline.steps.job import Job


def run(job: Job) -> None:
    path = Path(job.source)
    data = load_dataset(path, job.spec["entry"])
    if sha256(path) != job.spec["sha256"]:
        raise InputError(f"{path} changed after the run began. Run the same command again.")
    write_dataset(job.output, data)
