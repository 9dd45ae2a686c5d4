"""Fill numba's cache once, before many jobs would each compile the same loops."""

import numpy as np

import ordlab
from ordlab.pipeline.cache import store
from ordlab.pipeline.steps.job import Job


def run(job: Job) -> None:
    X = np.random.default_rng(0).normal(size=(60, 3))
    ranks = np.argsort(np.argsort(X.sum(axis=1))) // 20
    for name in job.spec["estimators"]:
        getattr(ordlab, name)().fit(X, ranks).predict_proba(X)
    store.write(job.output, {})
