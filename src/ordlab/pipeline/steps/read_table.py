"""Read a user's table, and put its target on a scale of grades."""

from pathlib import Path

from ordlab.core.files import sha256
from ordlab.data.prepare import prepare
from ordlab.data.tables.load import load_dataset
from ordlab.errors import InputError
from ordlab.pipeline.cache.datasets import write_dataset
from ordlab.pipeline.steps.job import Job


def run(job: Job) -> None:
    path, entry = Path(job.source), job.spec["entry"]
    data = prepare(load_dataset(path, entry), entry)
    checksums = {path: job.spec["sha256"]}
    if "costs_sha256" in job.spec:
        checksums[Path(entry["costs"])] = job.spec["costs_sha256"]
    for file, planned in checksums.items():
        if sha256(file) != planned:
            raise InputError(f"{file} changed after the run began. Run the same command again.")
    write_dataset(job.output, data)
