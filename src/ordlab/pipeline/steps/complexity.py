"""Measure how hard each binary decomposition is, for the kernel paper's Table 5."""

from ordlab.analysis.complexity import complexity_measures
from ordlab.data.encode import Encoder
from ordlab.pipeline.cache import store
from ordlab.pipeline.cache.datasets import read_dataset
from ordlab.pipeline.steps.job import Job


def run(job: Job) -> None:
    # These describe the data set and feed no model, so they may see all its rows.
    data = read_dataset(job.file("data")).once()
    X = Encoder.learn(data.inputs).encode(data.inputs)
    store.write(job.output, {"measures": complexity_measures(X, data.ranks, len(data.grades))})
