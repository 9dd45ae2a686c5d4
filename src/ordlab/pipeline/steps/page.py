"""Write a study's report folder: the tables, the figures, and the page that shows them."""

import tempfile
from pathlib import Path

from ordlab.pipeline.steps.gather import load_study
from ordlab.pipeline.steps.job import Job
from ordlab.report.engine.folder import replace_report, write_files
from ordlab.report.render import write_page
from ordlab.report.studies.verify import SPLITS_FILE, scores_by_split


def run(job: Job) -> None:
    study = load_study(job.read("scores"))
    stored = job.read("tables") | job.read("figures")
    files = {name: content.tobytes() for name, content in stored.items()}
    with tempfile.TemporaryDirectory() as scratch:
        write_files(Path(scratch), files)
        files["index.html"] = write_page(study, Path(scratch), Path(scratch)).encode()
    files[SPLITS_FILE] = scores_by_split(study).to_csv(float_format="%.4f").encode()
    replace_report(job.output, files)
