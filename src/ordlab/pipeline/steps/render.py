"""Write a study's tables, or draw its figures, into one artefact that holds their files."""

import numpy as np

from ordlab.core.files import scratch_folder
from ordlab.pipeline.cache import store
from ordlab.pipeline.steps.gather import load_study
from ordlab.pipeline.steps.job import Job
from ordlab.report.render import write_figures, write_tables


def run(job: Job) -> None:
    write = write_tables if job.spec["part"] == "tables" else write_figures
    with scratch_folder() as folder:
        write(load_study(job.read("scores")), folder)
        files = {
            path.relative_to(folder).as_posix(): np.fromfile(path, dtype=np.uint8)
            for path in sorted(folder.rglob("*"))
            if path.is_file()
        }
    store.write(job.output, files)
