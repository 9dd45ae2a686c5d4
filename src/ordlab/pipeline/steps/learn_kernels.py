"""Learn the kernel widths of each label decomposition."""

from ordlab.pipeline.cache.store import Record
from ordlab.pipeline.steps.job import Job
from ordlab.pipeline.steps.per_split import Split, for_each_split


def run(job: Job) -> None:
    for_each_split(job, _learn)


def _learn(split: Split) -> Record:
    kernel = split.search.estimator.make_kernel()
    return {"widths": kernel.learn_widths(split.X, split.ranks, split.weights)}
