"""Read a folder of ready-made training and test files."""

from pathlib import Path

from ordlab.data.partitions import checksum, partition_files, read_partitions
from ordlab.errors import InputError
from ordlab.pipeline.cache.datasets import write_dataset
from ordlab.pipeline.steps.job import Job


def run(job: Job) -> None:
    files = partition_files(Path(job.source))
    data = read_partitions(files)
    if checksum(files) != job.spec["sha256"]:
        raise InputError(f"{job.source} changed after the run began. Run the same command again.")
    write_dataset(job.output, data)
