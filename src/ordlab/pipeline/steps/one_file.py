"""Write one figure or table into a study's report folder."""

from ordlab.pipeline.steps.gather import load_study
from ordlab.pipeline.steps.job import Job
from ordlab.report.engine.folder import replace_file
from ordlab.report.render import one_file


def run(job: Job) -> None:
    """The job's output is the file's stamp, which lies in the report's folder."""
    name = job.spec["file"]
    replace_file(job.output, name, one_file(load_study(job.read("scores")), name))
