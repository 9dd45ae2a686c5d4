"""Draw the train/test splits that every method will see."""

from ordlab.data.split import mask_of_split, split_seed
from ordlab.errors import InputError
from ordlab.pipeline.cache import store
from ordlab.pipeline.steps.job import Job


def run(job: Job) -> None:
    spec = job.spec
    data = job.read("data")
    given = data["test_masks"]
    if given is not None and job.splits.stop > len(given):
        raise InputError(
            f"The split column of {spec['dataset']!r} defines {len(given)} split(s); "
            f"set `splits` to at most that."
        )
    records = []
    for split in job.splits:
        seed = split_seed(spec["seed"], spec["dataset"], split)
        if given is None:
            is_test = mask_of_split(
                data["ranks"], data["groups"], spec["rule"], spec["seed"], spec["dataset"], split
            )
            is_train = ~is_test
        else:  # a given split may leave rows out
            is_train, is_test = given[split] == 0, given[split] == 1
        records.append({"seed": seed, "is_train": is_train, "is_test": is_test})
    store.write_block(job.output, records)
