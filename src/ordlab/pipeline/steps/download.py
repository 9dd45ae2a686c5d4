"""Fetch a published data file."""

import json

import numpy as np

from ordlab.data.fetch import fetch
from ordlab.pipeline.cache import store
from ordlab.pipeline.steps.job import Job


def run(job: Job) -> None:
    source = json.loads(job.source)
    content = np.frombuffer(fetch(source["dataset"], source), dtype=np.uint8)
    store.write(job.output, {"file": source["file"], "bytes": content})
