"""The loop that the training steps share: one piece of work for each split of a block."""

import os
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ordlab.catalogue.entries import Config, recipe_for
from ordlab.catalogue.recipes import build_search
from ordlab.core.arrays import Floats, Ints
from ordlab.core.weights import take
from ordlab.data.dataset import Dataset
from ordlab.data.encode import Encoder
from ordlab.data.training_matrix import encode_training
from ordlab.errors import InputError
from ordlab.methods.search import OrdinalSearchCV
from ordlab.pipeline.cache import status, store
from ordlab.pipeline.cache.datasets import read_dataset
from ordlab.pipeline.cache.dependencies import checksum
from ordlab.pipeline.cache.fingerprint import is_ours
from ordlab.pipeline.cache.store import Record
from ordlab.pipeline.steps.job import Job
from ordlab.pipeline.steps.machine import this_machine


@dataclass(frozen=True)
class Split:
    """The encoder has seen the training rows alone, and the search is not yet fitted."""

    data: Dataset  # all rows, used only to describe the table and never for training
    X: Floats
    ranks: Ints
    groups: Ints | None
    weights: Floats | None
    test_inputs: pd.DataFrame
    test_ranks: Ints
    test_weights: Floats | None
    test_groups: Ints | None
    encoder: Encoder
    recipe: Config
    search: OrdinalSearchCV
    seed: int
    upstream: Record  # the previous step's record for this split


# From a recipe, the number of grades, a seed and the job's threads to an unfitted search.
MakeSearch = Callable[[Config, int, int, int], OrdinalSearchCV]


def for_each_split(
    job: Job,
    work: Callable[[Split], Record],
    upstream: str | None = None,
    make_search: MakeSearch = build_search,
) -> None:
    """Store what `work` returns for each split. `upstream` names the input that it builds on.

    A failure is recorded, and the other splits go on. The next run tries the block again.
    """
    estimator = job.spec["recipe"].get("estimator", "ordlab")
    with nullcontext() if is_ours(estimator) else status.recording_imports(job.output):
        records = list(_records(job, work, upstream, make_search))
    for path, planned in job.spec["files"].items():
        if checksum(Path(path)) != planned:
            raise InputError(f"{path} changed after the run began. Run the same command again.")
    status.record_failures(job.output, any("error" in record for record in records))
    store.write_block(job.output, records)


def _records(
    job: Job, work: Callable[[Split], Record], upstream: str | None, make_search: MakeSearch
) -> Iterator[Record]:
    data = read_dataset(job.file("data")).judged_by(job.spec.get("metric"))
    draws = job.read_blocks("splits")
    upstream_records = job.read_blocks(upstream) if upstream else [{}] * len(draws)
    machine = this_machine(job.spec["recipe"].get("estimator", "ordlab"))
    for draw, previous in zip(draws, upstream_records, strict=True):
        is_train, is_test = draw["is_train"], draw["is_test"]
        training = data.take(np.flatnonzero(is_train))
        encoder, X = encode_training(training, draw["seed"], mark_gaps=job.spec["mark_gaps"])
        recipe = recipe_for(job.spec["recipe"], len(X))
        split = Split(
            data=data.once(),
            X=X,
            ranks=training.ranks,
            groups=training.groups,
            weights=training.weights,
            test_inputs=data.inputs[is_test],
            test_ranks=data.ranks[is_test],
            test_weights=take(data.weights, is_test),
            test_groups=None if data.groups is None else data.groups[is_test],
            encoder=encoder,
            recipe=recipe,
            search=make_search(recipe, len(data.grades), draw["seed"], job.threads),
            seed=draw["seed"],
            upstream=previous,
        )
        record = previous if "error" in previous else _attempt(work, split)
        yield record | {"machines": [*previous.get("machines", []), machine]}


def _attempt(work: Callable[[Split], Record], split: Split) -> Record:
    started = _cpu_seconds()
    try:
        record = work(split)
    except (MemoryError, OSError):
        raise  # the machine's fault, not the method's, so it must not be cached
    except Exception as error:
        traceback.print_exc()
        return {"error": f"{type(error).__name__}: {error}"}
    return record | {"seconds": record.get("seconds", 0) + _cpu_seconds() - started}


def _cpu_seconds() -> float:
    """Of this process and of its children that have ended, such as a method's command."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system
