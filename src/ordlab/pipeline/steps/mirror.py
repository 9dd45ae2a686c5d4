"""Write fetched data files into a folder that ORDLAB_DATA_MIRROR can point to."""

from pathlib import Path

from ordlab.core.files import atomic
from ordlab.pipeline.cache import store
from ordlab.pipeline.steps.job import Job


def run(job: Job) -> None:
    for path in job.spec["raw"]:
        raw = store.read(Path(path))
        with atomic(job.output / raw["file"]) as partial:
            partial.write_bytes(raw["bytes"].tobytes())
