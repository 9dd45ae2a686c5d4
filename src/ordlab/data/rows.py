"""Telling which rows of a table are equal."""

import hashlib

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ordlab.core.arrays import Array, Ints
from ordlab.data.texts import is_text


def cell_hashes(name: str, values: pd.Series) -> Array:
    """64 bits for each cell, from its column's name and its value.

    Model files keep a Bloom filter of these, so they must be the same on every machine and in every
    release, which pandas does not promise of its own hashes.
    """
    values = values.astype("category") if is_text(values) else values
    if isinstance(values.dtype, pd.CategoricalDtype):
        of_level = [*(_text_hash(str(level)) for level in values.cat.categories), 0]
        bits = np.array(of_level, dtype=np.uint64)[values.cat.codes.to_numpy()]  # -1 is missing
    else:
        numbers = values.to_numpy(dtype=np.float64) + 0.0  # which turns -0.0 into 0.0
        bits = np.where(np.isnan(numbers), np.uint64(1), numbers.view(np.uint64))
    return scramble(bits ^ np.uint64(_text_hash(name)))


def row_hashes(inputs: pd.DataFrame) -> Array:
    """The sum of each row's `cell_hashes`, so that a column can be taken out by subtraction."""
    total = np.zeros(len(inputs), dtype=np.uint64)
    for name, values in inputs.items():
        total += cell_hashes(str(name), values)
    return total


def graded_hashes(inputs: pd.DataFrame, ranks: Ints) -> Array:
    """Equal for rows that have the same inputs and the same grade."""
    return scramble(row_hashes(inputs) + ranks.astype(np.uint64))


def scramble(bits: Array) -> Array:
    """The last step of the generator SplitMix64: each bit that goes in moves all that come out."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(bits ^ (bits >> np.uint64(31)))


def duplicate_groups(inputs: pd.DataFrame, groups: Ints | None = None) -> Ints:
    """One group for the rows with equal inputs. Those of `groups` that share a row are joined."""
    equal = np.asarray(pd.factorize(row_hashes(inputs))[0], dtype=np.int64)
    if groups is None:
        return equal
    n_kinds = equal.max() + 1
    n_nodes = n_kinds + groups.max() + 1
    links = coo_array((np.ones(len(equal)), (equal, n_kinds + groups)), shape=(n_nodes, n_nodes))
    joined = connected_components(links, directed=False)[1][equal]
    return np.asarray(pd.factorize(joined)[0], dtype=np.int64)


def _text_hash(text: str) -> int:
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little")
