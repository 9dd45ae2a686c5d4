"""Whether the hot loops compile to vector instructions for this processor.

Set `NUMBA_CPU_NAME=generic` to see what the oldest processor of its family would get.
"""

import os
import platform
import re
import subprocess
import sys
import tempfile

import numpy as np
from harness import Row, report

from ordlab import GMLVQ, SVORIM
from ordlab.methods.lvq import training
from ordlab.methods.svm import steps

LOOPS = [
    training.squared_distances,
    training.map_points,
    training.step_pair,
    training.normalise,
    steps._steepest,
    steps._best_partner,
]
VECTOR_ARITHMETIC = re.compile(r"= f(?:add|sub|mul|div) [a-z ]*<(\d+) x (?:float|double)>")


def inspect() -> None:
    X, ranks = np.random.default_rng(0).normal(size=(60, 2)), np.arange(60) % 3
    GMLVQ(epochs=1).fit(X, ranks)
    SVORIM().fit(X, ranks)
    rows = []
    for loop in LOOPS:
        code = "".join(loop.inspect_llvm().values())
        lanes = max(map(int, VECTOR_ARITHMETIC.findall(code)), default=1)
        work = f"Numbers per instruction on {platform.machine()}: {loop.__name__}"
        rows.append(Row(work, lanes, target="at least 2", verdict="met" if lanes > 1 else "missed"))
    report("vectors", rows)


def run() -> None:
    # Code that comes from numba's cache cannot be inspected.
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        subprocess.run([sys.executable, __file__], env=environment, check=True)


if __name__ == "__main__":
    inspect()
