"""Write fetched data files into a folder that ORDLAB_DATA_MIRROR can point to."""

from ordlab.core.files import atomic
from ordlab.pipeline.cache import store
from ordlab.pipeline.steps.job import Job


def run(job: Job) -> None:
    for path in job.inputs["raw"]:
        raw = store.read(path)
        with atomic(job.output / raw["file"]) as partial:
            partial.write_bytes(raw["bytes"].tobytes())
