"""Score the stored predictions of a study, and keep them with all else that its report shows."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np

from ordlab.analysis.decisions import Loss
from ordlab.core.arrays import Ints
from ordlab.core.weights import take
from ordlab.data.dataset import Dataset
from ordlab.metrics import METRICS
from ordlab.pipeline.cache import store
from ordlab.pipeline.steps.gather import load_task
from ordlab.pipeline.steps.job import Job
from ordlab.pipeline.steps.machine import this_machine
from ordlab.pipeline.steps.reused import reused_scores
from ordlab.report.studies.study import Fit, Task


def run(job: Job) -> None:
    manifest = job.spec["manifest"]
    artefacts = _read_inputs(job)
    scores = [
        row
        for entry in manifest["tasks"]
        for row in _score_task(load_task(entry, artefacts), entry["reused"])
    ]
    for folder in {path.parent.name for path in job.inputs["fits"]}:
        for record in artefacts[folder]:
            record.pop("probabilities", None)  # they are large, and no report shows them
    study = {"manifest": manifest, "artefacts": artefacts, "scores": scores}
    finished = datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC")
    store.write(job.output, study | {"finished": finished, "machine": this_machine()})


def _read_inputs(job: Job) -> dict[str, Any]:
    """Each artefact's record by name. One stored in blocks has a list, with a record per split."""
    whole = [path for role in ("data", "complexity", "illustrations") for path in job.inputs[role]]
    blocks: dict[str, list[Path]] = defaultdict(list)
    for role in ("splits", "fits", "refits"):
        for path in job.inputs[role]:
            blocks[path.parent.name].append(path)
    n_splits: dict[str, int] = defaultdict(int)
    for task in job.spec["manifest"]["tasks"]:
        for name in (task["splits"], *(name for _, name in task["fits"] + task["refits"])):
            n_splits[name] = max(n_splits[name], task["n_splits"])
    artefacts: dict[str, Any] = {path.stem: store.read(path) for path in whole}
    return artefacts | {
        name: store.read_blocks(blocks[name], range(count)) for name, count in n_splits.items()
    }


def _score_task(task: Task, reused: store.Record) -> Iterator[list[Any]]:
    for (method, variant), fits in task.runs.items():
        if method in reused:
            scores = reused_scores(task, method, reused[method])
        else:
            # A refit has no probabilities, and a command need not have any.
            with_rps = not variant and all(
                fit.error or fit.probabilities is not None for fit in fits
            )
            scores = (_score(fit, task.splits[fit.split][1], task.data, with_rps) for fit in fits)
        for fit, by_metric in zip(fits, scores, strict=True):
            for metric, value in by_metric.items():
                yield [task.experiment, task.dataset, method, variant, fit.split, metric, value]


def _score(fit: Fit, test: Ints, data: Dataset, with_rps: bool) -> dict[str, float]:
    truth, weights = data.ranks[test], take(data.weights, test)
    options = {"labels": np.arange(len(data.grades)), "sample_weight": weights}
    scores = {}
    for name, metric in METRICS.items():
        if (scorer := metric.scorer) and (with_rps or not scorer.needs_probabilities):
            output = fit.probabilities if scorer.needs_probabilities else fit.predictions
            scores[name] = np.nan if output is None else scorer.metric(truth, output, **options)
    if data.costs is not None:
        loss, predicted = Loss("cost", data.costs), fit.predictions
        scores["cost"] = np.nan if predicted is None else loss.score(truth, predicted, weights)
    return scores
