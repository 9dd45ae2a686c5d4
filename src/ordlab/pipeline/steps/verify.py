"""Say whether a report agrees with the committed reference reports."""

from pathlib import Path

from ordlab.errors import InputError
from ordlab.pipeline.steps.job import Job
from ordlab.report.studies.verify import SPLITS_FILE, compare


def run(job: Job) -> None:
    references = [path.parent for path in sorted(Path(job.source).glob(f"*/{SPLITS_FILE}"))]
    if not references:
        raise InputError(f"There is no reference report under {job.source}.")
    cells = compare(job.file("report").parent, references)
    if cells.empty:
        raise InputError("The reference reports hold none of this study's results.")
    print(
        f"{cells['agrees'].sum()} of {len(cells)} results agree with the reference; "
        f"{cells['identical_splits'].sum()} of {cells['splits'].sum()} splits have the same MAE."
    )
    if not cells["agrees"].all():
        raise InputError(f"These do not:\n{cells[~cells['agrees']].round(4).to_string()}")
