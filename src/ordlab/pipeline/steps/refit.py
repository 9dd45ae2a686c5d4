"""Refit an LVQ search's best candidate, with L_min moved by one or to record a learning curve."""

from typing import Any

from sklearn.base import clone

from ordlab.errors import DivergenceError
from ordlab.pipeline.cache.store import Record
from ordlab.pipeline.steps.job import Job
from ordlab.pipeline.steps.per_split import Split, for_each_split


def run(job: Job) -> None:
    for_each_split(job, _curve if job.spec["probe"] == "curve" else _neighbours, "fits")


def _curve(split: Split) -> Record:
    return {"variants": {"curve": _refit(split, record_error=True)}}


def _neighbours(split: Split) -> Record:
    chosen = split.upstream["details"]["l_min"]
    shifts = [-1, 1] if chosen > 0 else [1]
    return {"variants": {f"l_min{by:+}": _refit(split, l_min=chosen + by) for by in shifts}}


def _refit(split: Split, **changes: Any) -> Record:
    params = split.upstream["params"] | changes
    model = clone(split.search.estimator).set_params(**params)
    try:
        model.fit(split.X, split.ranks, sample_weight=split.weights)
    except DivergenceError as error:
        return {"params": params, "error": f"DivergenceError: {error}"}
    details = {"l_min": getattr(model, "l_min_", None)}
    if model.record_error:
        details["training_mae"] = model.training_mae_
    predictions = model.predict(split.encoder.encode(split.test_inputs)).astype("int16")
    return {"predictions": predictions, "params": params, "details": details}
