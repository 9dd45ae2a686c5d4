"""Read a user's table, and put its target on a scale of grades."""

from pathlib import Path

from ordlab.core.files import sha256
from ordlab.data.prepare import prepare_table
from ordlab.errors import InputError
from ordlab.messages import options_spelt_as
from ordlab.options.table import TableOptions
from ordlab.pipeline.cache.datasets import write_dataset
from ordlab.pipeline.steps.job import Job


def run(job: Job) -> None:
    path, entry = Path(job.source), job.spec["entry"]
    with options_spelt_as("flag" if entry.get("from_command") else "config"):
        data, _ = prepare_table(path, TableOptions.of_entry(entry), "compare")
    checksums = {path: job.spec["sha256"]}
    if "costs_sha256" in job.spec:
        checksums[Path(entry["costs"])] = job.spec["costs_sha256"]
    for file, planned in checksums.items():
        if sha256(file) != planned:
            raise InputError(f"{file} changed after the run began. Run the same command again.")
    write_dataset(job.output, data)
