"""Search, fit and predict with a method that is a command, in any language."""

import signal
import sys
from collections.abc import Iterator
from functools import partial
from math import isfinite

from ordlab.analysis.decisions import Loss
from ordlab.analysis.training import Rows, train_for
from ordlab.catalogue.entries import Config, command_words
from ordlab.catalogue.recipes import search_over
from ordlab.methods.search import OrdinalSearchCV
from ordlab.pipeline.cache.layout import RESULTS
from ordlab.pipeline.cache.store import Record
from ordlab.pipeline.external.classifier import CommandClassifier
from ordlab.pipeline.external.program import Program
from ordlab.pipeline.steps.job import Job
from ordlab.pipeline.steps.per_split import Split, for_each_split
from ordlab.pipeline.steps.train import details_of


def run(job: Job) -> None:
    """The job's source is the time-out, in seconds."""
    recipe, timeout = job.spec["recipe"], float(job.source)
    program = Program(
        words=command_words(recipe),
        files=list(job.spec["files"]),
        timeout=timeout if isfinite(timeout) else None,
        log=RESULTS / "logs" / "command" / f"{job.output.parent.name}-{job.output.stem}.log",
    )
    program.log.parent.mkdir(parents=True, exist_ok=True)
    program.log.write_bytes(b"")

    def make_search(recipe: Config, n_grades: int, seed: int, _: int) -> OrdinalSearchCV:
        classifier = CommandClassifier(program, recipe.get("params", {}), seed)
        return search_over(classifier, recipe, n_grades, seed)

    # A job that is cancelled must get to end the command's processes.
    endings = [s for s in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(s) == signal.SIG_DFL]
    for each in endings:
        signal.signal(each, lambda number, _: sys.exit(128 + number))
    try:
        for_each_split(
            job, partial(_train, program=program, numbers=iter(job.splits)), None, make_search
        )
    finally:
        for each in endings:
            signal.signal(each, signal.SIG_DFL)


def _train(split: Split, program: Program, numbers: Iterator[int]) -> Record:
    program.write_to_log(f"== Split {next(numbers) + 1}")
    if split.weights is not None:
        raise ValueError("The table has weights, which a command cannot be given.")
    search, loss = split.search, Loss(split.data.metric, split.data.costs)
    rule, _ = train_for(loss, search, Rows(split.X, split.ranks, split.groups))
    predictions, probabilities = search.best_estimator_.output(
        split.encoder.encode(split.test_inputs)
    )
    if probabilities is None and loss.scores_probabilities:
        raise program.error("wrote no probabilities, which the RPS needs")
    if probabilities is not None and (predictions is None or loss.decided_as != "mae"):
        predictions = rule.decide(probabilities)
    return {
        "predictions": predictions.astype("int16"),
        "probabilities": None if probabilities is None else probabilities.astype("float32"),
        "params": search.best_params_,
        "recipe": split.recipe,
        "details": details_of(search),
    }
