"""Read a published data file, and put its target on a scale of grades."""

from ordlab.data.published import read_published
from ordlab.pipeline.cache.datasets import write_dataset
from ordlab.pipeline.steps.job import Job


def run(job: Job) -> None:
    raw = job.read("raw")
    write_dataset(
        job.output, read_published(raw["bytes"].tobytes(), raw["file"], job.spec["entry"])
    )
