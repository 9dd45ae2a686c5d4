"""Draw the train/test splits that every method will see."""

from pathlib import Path

from ordlab.data.split import draw_test_mask, split_seed
from ordlab.errors import InputError
from ordlab.pipeline.cache import store
from ordlab.pipeline.steps.job import Job


def run(job: Job) -> None:
    spec = job.spec
    data = store.read(Path(spec["data"]))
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
            is_test = draw_test_mask(data["ranks"], data["groups"], spec["rule"], seed)
        else:
            is_test = given[split].astype(bool)
        records.append({"seed": seed, "is_test": is_test})
    store.write_block(job.output, records)
