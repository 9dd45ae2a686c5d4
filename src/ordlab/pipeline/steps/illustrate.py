"""Compute the toy examples of the kernel paper's Figures 1 and 2."""

from ordlab.analysis.illustrations import illustrations
from ordlab.pipeline.cache import store
from ordlab.pipeline.steps.job import Job


def run(job: Job) -> None:
    store.write(job.output, illustrations())
