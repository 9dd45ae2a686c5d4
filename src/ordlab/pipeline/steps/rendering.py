"""Keeping a study's tables, or its figures, as one artefact that holds their files."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ordlab.pipeline.cache import store
from ordlab.pipeline.steps.gather import load_study
from ordlab.pipeline.steps.job import Job
from ordlab.report.studies.study import Study


def render(job: Job, write: Callable[[Study, Path], None]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write(load_study(job.read("scores")), folder)
        files = {
            path.relative_to(folder).as_posix(): np.fromfile(path, dtype=np.uint8)
            for path in sorted(folder.rglob("*"))
            if path.is_file()
        }
    store.write(job.output, files)
