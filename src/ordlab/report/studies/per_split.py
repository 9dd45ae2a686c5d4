"""The plain files behind `ordlab.results.load`: each split's scores, predictions and choices."""

import gzip
import io
import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ordlab.metrics import METRICS
from ordlab.report.engine.formats import csv_text
from ordlab.report.studies.study import Fit, Study, Task
from ordlab.report.studies.verify import scores_by_split
from ordlab.results import KEYS, LINES, PARAMETERS, PREDICTIONS, SCORES


def per_split_files(study: Study) -> dict[str, bytes]:
    files = {
        SCORES: _scores(study),
        PREDICTIONS: _predictions(study),
        PARAMETERS: _parameters(study),
    }
    tables = {task.dataset: task.data.lines for task in study.tasks if task.data.lines is not None}
    if tables:
        rows = (
            (name, *pair) for name, lines in tables.items() for pair in enumerate(lines.tolist())
        )
        files[LINES] = csv_text([("dataset", "row", "line"), *rows]).encode()
    return files


def _fits(study: Study) -> Iterator[tuple[tuple[str, str, str, int], Task, Fit]]:
    for task in study.tasks:
        for method, fits in task.fits.items():
            for fit in fits:
                yield (task.experiment, task.dataset, method, fit.split), task, fit


def _scores(study: Study) -> bytes:
    seconds = {key: np.nan if fit.error else fit.seconds for key, _, fit in _fits(study)}
    scores = scores_by_split(study).reindex(pd.MultiIndex.from_tuples(list(seconds), names=KEYS))
    scores = scores.reindex(columns=[name for name in METRICS if name != "cost" or name in scores])
    return str(scores.assign(seconds=list(seconds.values())).to_csv(lineterminator="\n")).encode()


def _predictions(study: Study) -> bytes:
    """An archive's study has millions of rows, so they are compressed as they are written."""
    compressed = io.BytesIO()
    with gzip.GzipFile(fileobj=compressed, mode="wb", compresslevel=4, mtime=0) as file:
        file.write(",".join([*KEYS, "row", "truth", "prediction\n"]).encode())
        for key, task, fit in _fits(study):
            if fit.predictions is None:
                continue
            test, start = task.splits[fit.split][1], ",".join(map(str, key))
            # Each of ORCA's test files has rows of its own.
            rows = range(len(test)) if task.data.is_stacked else test.tolist()
            lines = zip(rows, task.data.ranks[test].tolist(), fit.predictions.tolist(), strict=True)
            file.write(
                "".join(f"{start},{row},{truth},{found}\n" for row, truth, found in lines).encode()
            )
    return compressed.getvalue()


def _parameters(study: Study) -> bytes:
    rows = [
        (*key, name, value if isinstance(value, str) else json.dumps(value))
        for key, _, fit in _fits(study)
        for name, value in _chosen(fit).items()
    ]
    table = pd.DataFrame(rows, columns=[*KEYS, "parameter", "value"])
    return str(table.to_csv(index=False, lineterminator="\n")).encode()


def _chosen(fit: Fit) -> dict[str, Any]:
    """UOKL and MSOKL choose C by a search of their own."""
    return {name: fit.details[name] for name in fit.details.keys() & {"C"}} | fit.params
