"""Write summary.csv and every table of a study."""

from ordlab.pipeline.steps.job import Job
from ordlab.pipeline.steps.rendering import render
from ordlab.report.render import write_tables


def run(job: Job) -> None:
    render(job, write_tables)
