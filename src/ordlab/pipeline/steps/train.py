"""Search, fit and predict. Predictions are stored, so that a new metric retrains nothing."""

from functools import partial
from typing import Any

from ordlab.analysis.decisions import Loss
from ordlab.analysis.training import Rows, train_for
from ordlab.pipeline.cache.store import Record
from ordlab.pipeline.steps.job import Job
from ordlab.pipeline.steps.per_split import Split, for_each_split


def run(job: Job) -> None:
    upstream = "kernels" if job.spec["recipe"].get("learns_kernel") else None
    for_each_split(job, partial(_train, explained=job.spec["explain"]), upstream)


def _train(split: Split, explained: bool) -> Record:
    search, learnt = split.search, split.upstream
    options = {}
    if learnt:
        kernel = search.estimator.make_kernel()
        options["learnt_kernel"] = kernel.with_learnt(learnt["widths"], learnt["weights"])
    rows = Rows(split.X, split.ranks, split.groups, split.weights)
    rule, _ = train_for(Loss(split.data.metric, split.data.costs), search, rows, **options)
    details = details_of(search)
    if learnt:
        details |= {"kernel_widths": learnt["widths"], "kernel_weights": learnt["weights"]}
    if explained:
        from ordlab.analysis.explain import explain  # only then is it part of the artefact's key

        details["explanation"] = explain(
            search,
            split.encoder,
            split.test_inputs,
            split.test_ranks,
            split.seed,
            test_weights=split.test_weights,
            test_groups=split.test_groups,
            table=split.data,
        )
    forecast = rule.forecast(search, split.encoder.encode(split.test_inputs))
    return {
        "predictions": forecast.ranks.astype("int16"),
        "probabilities": forecast.probabilities.astype("float32"),
        "params": search.best_params_,
        "recipe": split.recipe,
        "details": details,
        "seconds": learnt.get("seconds", 0),
    }


def details_of(search: Any) -> Record:
    model, results = search.best_estimator_, search.cv_results_
    outcomes = zip(results["params"], results["error"], strict=True)
    details = {
        "skipped": [{"params": params, "error": error} for params, error in outcomes if error],
        "l_min": getattr(model, "l_min_", None),
        "C": getattr(model, "C_", None),
        "member_weights": getattr(model, "member_weights_", None),
    }
    return {key: value for key, value in details.items() if value is not None}
