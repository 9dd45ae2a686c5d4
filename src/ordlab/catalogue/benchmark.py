"""One split of a published data set, outside the workflow."""

from ordlab.catalogue.entries import dataset_entry, default_config, source_of, split_rule
from ordlab.core.arrays import Floats, Ints
from ordlab.data.dataset import Dataset
from ordlab.data.encode import Encoder
from ordlab.data.fetch import fetch
from ordlab.data.published import read_published
from ordlab.data.split import mask_of_split


def published_dataset(name: str, reading: str | None = None) -> Dataset:
    config = default_config()
    source = source_of(config, name)
    return read_published(fetch(name, source), source["file"], dataset_entry(config, name, reading))


def benchmark_split(
    protocol: str, name: str, split: int = 0, seed: int = 0
) -> tuple[Floats, Ints, Floats, Ints]:
    """Encoded training rows, their ranks, test rows and their ranks, as the workflow has them."""
    data = published_dataset(name)
    rule = split_rule(default_config()["protocols"][protocol], name)
    is_test = mask_of_split(data.ranks, None, rule, seed, name, split)
    X = Encoder.learn(data.inputs[~is_test]).encode(data.inputs)
    return X[~is_test], data.ranks[~is_test], X[is_test], data.ranks[is_test]
