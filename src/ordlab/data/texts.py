"""Inputs of free text: telling them from the others, and what can be said without the grades."""

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array, Ints

TEXT = pd.StringDtype("python")

# Chinese and Japanese characters, as the content of a regular expression's character class.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"

# A shorter text, or one on so many rows, is a stock answer, which new rows will repeat too.
SHORTEST_COPY = 20  # in bytes of UTF-8, which has three for a Chinese character
STOCK_ROWS = 10


def is_text(values: pd.Series) -> bool:
    return isinstance(values.dtype, pd.StringDtype)


def text_columns(inputs: pd.DataFrame) -> list[str]:
    return [name for name, dtype in inputs.dtypes.items() if isinstance(dtype, pd.StringDtype)]


def as_measured(values: pd.Series) -> pd.Series:
    """The column to summarise: for text its number of characters, so that no cell is quoted."""
    return values.str.len().astype(float) if is_text(values) else values


def is_own_text(texts: pd.Series) -> Array:
    """Which rows have a text that two people would not both write, so that its equal is a copy."""
    codes, distinct = pd.factorize(texts.fillna(""))
    sizes = np.array([len(text.encode(errors="replace")) for text in distinct])
    return np.asarray(((sizes >= SHORTEST_COPY) & (np.bincount(codes) < STOCK_ROWS))[codes])


def copy_groups(keys: Array, may_be_copy: Array) -> Ints:
    """One group for the rows that may be copies and have equal keys, and one for each other row."""
    codes = np.where(may_be_copy, pd.factorize(keys)[0], -1 - np.arange(len(keys)))
    return np.asarray(pd.factorize(codes)[0], dtype=np.int64)
