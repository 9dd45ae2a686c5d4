"""Weight the decompositions' kernels by solving the quadratic programme."""

from ordlab.pipeline.cache.store import Record
from ordlab.pipeline.steps.job import Job
from ordlab.pipeline.steps.per_split import Split, for_each_split


def run(job: Job) -> None:
    for_each_split(job, _combine, "widths")


def _combine(split: Split) -> Record:
    kernel = split.search.estimator.make_kernel()
    kernel.fit(split.X, split.ranks, widths=split.upstream["widths"], sample_weight=split.weights)
    return split.upstream | {"weights": kernel.kernel_weights_}
