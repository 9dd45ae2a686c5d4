"""A seed gives the same bits on this processor and on the oldest that the libraries can imitate."""

import os
import platform
import subprocess
import sys

import numpy as np
import pytest

PROGRAM = """
import hashlib
import numpy as np
import pandas as pd
from ordlab import GMLVQ, MLVQ, OGMLVQ, OMLVQ, OrdinalSearchCV, TableEncoder
from ordlab.catalogue.entries import default_config, recipe_for

def show(model, X):
    parts = model.prototypes_, model.omega_, model.step_scores(X), model.predict(X)
    print(hashlib.sha256(b"".join(part.tobytes() for part in parts)).hexdigest())

random = np.random.default_rng(0)
for n_rows, n_columns, rank in [(300, 5, None), (300, 21, None), (300, 21, 3), (30, 45, None)]:
    table = pd.DataFrame(random.random((n_rows, n_columns))).add_prefix("x")
    y = (table.x0 + table.x1 + random.random(n_rows)).to_numpy().argsort().argsort() * 6 // n_rows
    X, weights = np.asarray(TableEncoder().fit_transform(table)), 0.5 + random.random(n_rows)
    for learner in (MLVQ, GMLVQ, OMLVQ, OGMLVQ):
        model = learner(epochs=5, n_components=rank, random_state=0)
        recipe = recipe_for(default_config()["methods"][learner.__name__.lower()], n_rows)
        search = OrdinalSearchCV(model, recipe["grid"], cv=2, n_iter=6, race=2).fit(X, y)
        print(search.cv_results_)
        show(search.best_estimator_, X)
        show(model.set_params(prototypes_per_class=9).fit(X, y, weights), X)
"""


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="the settings are those of x86")
def test_an_old_processor_gives_the_same_models():
    old = {
        "NUMBA_CPU_NAME": "generic",
        "OPENBLAS_CORETYPE": "Nehalem",
        "NPY_DISABLE_CPU_FEATURES": " ".join(np.show_config("dicts")["SIMD Extensions"]["found"]),
        "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX,-AVX2,-FMA,-AVX512F",
    }
    here, there = (
        subprocess.check_output(
            [sys.executable, "-c", PROGRAM], env=os.environ | changes, text=True
        )
        for changes in ({}, old)
    )
    assert len(here.splitlines()) == 48
    assert here.splitlines() == there.splitlines()
