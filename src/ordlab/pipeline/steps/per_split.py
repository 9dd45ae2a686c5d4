"""The loop that the training steps share: one piece of work for each split of a block."""

import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from ordlab.catalogue.entries import Config, recipe_for
from ordlab.catalogue.recipes import build_search
from ordlab.core.arrays import Floats, Ints
from ordlab.data.encode import Encoder
from ordlab.methods.search import OrdinalSearchCV
from ordlab.pipeline.cache import store
from ordlab.pipeline.cache.datasets import read_dataset
from ordlab.pipeline.cache.store import Record
from ordlab.pipeline.steps.job import Job


@dataclass(frozen=True)
class Split:
    """The encoder has seen the training rows alone, and the search is not yet fitted."""

    X: Floats
    ranks: Ints
    groups: Ints | None
    test_inputs: pd.DataFrame
    test_ranks: Ints
    encoder: Encoder
    recipe: Config
    search: OrdinalSearchCV
    seed: int
    earlier: Record  # what the step before made of this split


def for_each_split(job: Job, work: Callable[[Split], Record], earlier: str | None = None) -> None:
    """Write `work`'s record for each split. A failure is recorded, and the other splits go on."""
    data = read_dataset(job.spec["data"])
    draws = store.read_blocks(job.spec["splits"], job.splits)
    befores = store.read_blocks(earlier, job.splits) if earlier else [{}] * len(draws)
    records = []
    for draw, before in zip(draws, befores, strict=True):
        is_test = draw["is_test"]
        inputs = data.inputs[~is_test]
        encoder = Encoder.learn(inputs)
        recipe = recipe_for(job.spec["recipe"], len(inputs))
        split = Split(
            X=encoder.encode(inputs),
            ranks=data.ranks[~is_test],
            groups=None if data.groups is None else data.groups[~is_test],
            test_inputs=data.inputs[is_test],
            test_ranks=data.ranks[is_test],
            encoder=encoder,
            recipe=recipe,
            search=build_search(recipe, len(data.grades), draw["seed"], job.threads),
            seed=draw["seed"],
            earlier=before,
        )
        records.append(before if "error" in before else _attempt(work, split))
    store.write_block(job.output, records)


def _attempt(work: Callable[[Split], Record], split: Split) -> Record:
    started = time.process_time()
    try:
        record = work(split)
    except (MemoryError, OSError):
        raise  # the machine's fault, not the method's, so it must not be cached
    except Exception as error:
        traceback.print_exc()
        return {"error": f"{type(error).__name__}: {error}"}
    return record | {"seconds": record.get("seconds", 0) + time.process_time() - started}
