"""Write a study's report folder: the tables, the figures, and the pages that show them."""

import json

from ordlab.core.files import scratch_folder
from ordlab.pipeline.plan.reuse import IDENTITIES
from ordlab.pipeline.steps.gather import load_study
from ordlab.pipeline.steps.job import Job
from ordlab.pipeline.steps.reused import identities
from ordlab.report.engine.folder import replace_report, write_files
from ordlab.report.render import write_pages
from ordlab.report.studies.per_split import per_split_files
from ordlab.report.studies.verify import SPLITS_FILE, scores_by_split


def run(job: Job) -> None:
    scores = job.read("scores")
    study = load_study(scores)
    stored = job.read("tables") | job.read("figures")
    files = {name: content.tobytes() for name, content in stored.items()}
    with scratch_folder() as scratch:
        write_files(scratch, files)
        pages = write_pages(study, scratch, scratch)
    files |= {name: text.encode() for name, text in pages.items()}
    files[SPLITS_FILE] = scores_by_split(study).to_csv(float_format="%.4f").encode()
    lines = map(json.dumps, identities(scores["manifest"], study.tasks))
    files[IDENTITIES] = ("[\n" + ",\n".join(lines) + "\n]\n").encode()
    replace_report(job.output, files | per_split_files(study))
