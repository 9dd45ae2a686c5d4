"""Draw every figure of a study."""

from ordlab.pipeline.steps.job import Job
from ordlab.pipeline.steps.rendering import render
from ordlab.report.render import write_figures


def run(job: Job) -> None:
    render(job, write_figures)
