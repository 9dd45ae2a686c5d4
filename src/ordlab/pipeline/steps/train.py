"""Search, fit and predict. Predictions are stored, so that a new metric retrains nothing."""

from functools import partial
from typing import Any

from ordlab.pipeline.cache.store import Record
from ordlab.pipeline.steps.job import Job
from ordlab.pipeline.steps.per_split import Split, for_each_split


def run(job: Job) -> None:
    earlier = "kernels" if job.spec["recipe"].get("learns_kernel") else None
    for_each_split(job, partial(_train, explained=job.spec["explain"]), earlier)


def _train(split: Split, explained: bool) -> Record:
    search, learnt = split.search, split.earlier
    options = {}
    if learnt:
        kernel = search.estimator.make_kernel()
        options["learnt_kernel"] = kernel.with_learnt(learnt["widths"], learnt["weights"])
    search.fit(split.X, split.ranks, split.groups, **options)
    details = _details(search)
    if learnt:
        details |= {"kernel_widths": learnt["widths"], "kernel_weights": learnt["weights"]}
    if explained:
        from ordlab.analysis.explain import explain  # only then is it part of the artefact's key

        details["explanation"] = explain(
            search, split.encoder, split.test_inputs, split.test_ranks, split.seed, table=split.data
        )
    X_test = split.encoder.encode(split.test_inputs)
    return {
        "predictions": search.predict(X_test).astype("int16"),
        "probabilities": search.predict_proba(X_test).astype("float32"),
        "params": search.best_params_,
        "recipe": split.recipe,
        "details": details,
        "seconds": learnt.get("seconds", 0),
    }


def _details(search: Any) -> Record:
    model, results = search.best_estimator_, search.cv_results_
    outcomes = zip(results["params"], results["error"], strict=True)
    weights = getattr(model, "weights_", None)
    details = {
        "skipped": [{"params": point, "error": error} for point, error in outcomes if error],
        "l_min": getattr(model, "l_min_", None),
        "C": getattr(model, "C_", None),
        "member_weights": weights if isinstance(weights, dict) else None,
    }
    return {key: value for key, value in details.items() if value is not None}
