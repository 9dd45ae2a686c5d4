"""The processor and library versions. Each fit stores them, since a cache outlives an upgrade."""

import platform
from importlib import metadata
from pathlib import Path
from typing import Any

import ordlab
from ordlab.pipeline.cache.fingerprint import distributions_of, is_ours

LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "cvxpy", "pandas")


def this_machine(estimator: str = "ordlab") -> dict[str, Any]:
    own = [] if is_ours(estimator) else distributions_of(estimator)
    versions = {"ordlab": ordlab.__version__, "python": platform.python_version()}
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    model = next((line.partition(": ")[2] for line in lines if line.startswith("model name")), "")
    return {
        "versions": versions | {name: metadata.version(name) for name in (*LIBRARIES, *own)},
        "processor": f"{model or platform.processor()} ({platform.machine()})",
    }
