"""Score the stored predictions of a study."""

import platform
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

import ordlab
from ordlab import metrics
from ordlab.core.arrays import Ints
from ordlab.pipeline.cache import store
from ordlab.pipeline.steps.gather import load_task
from ordlab.pipeline.steps.job import Job
from ordlab.report.study import Fit, Task

METRICS = ("mze", "accuracy", "mae", "mmae", "qwk", "spearman", "kendall")
LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "cvxpy", "pandas", "matplotlib")


def run(job: Job) -> None:
    manifest = job.spec["manifest"]
    scores = [row for entry in manifest["tasks"] for row in _score_task(load_task(entry))]
    store.write(job.output, {"manifest": manifest, "scores": scores, "machine": _machine()})


def _score_task(task: Task) -> Iterator[list[Any]]:
    scale = np.arange(len(task.data.grades))
    for method, fits in task.fits.items():
        for variant, runs in {"": fits, **task.refits.get(method, {})}.items():
            for fit in runs:
                truth = task.data.ranks[task.splits[fit.split][1]]
                for metric, value in _score(fit, truth, scale, with_rps=not variant).items():
                    yield [task.experiment, task.dataset, method, variant, fit.split, metric, value]


def _score(fit: Fit, truth: Ints, scale: Ints, with_rps: bool) -> dict[str, float]:
    forecasts: dict[str, Any] = dict.fromkeys(METRICS, fit.predictions)
    if with_rps:
        forecasts["rps"] = fit.probabilities
    return {
        name: np.nan if fit.error else getattr(metrics, name)(truth, forecast, labels=scale)
        for name, forecast in forecasts.items()
    }


def _machine() -> dict[str, Any]:
    versions = {"ordlab": ordlab.__version__, "python": platform.python_version()}
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    model = next((line.partition(": ")[2] for line in lines if line.startswith("model name")), "")
    return {
        "versions": versions | {name: metadata.version(name) for name in LIBRARIES},
        "processor": f"{model or platform.processor()} ({platform.machine()})",
        "finished": datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
    }
