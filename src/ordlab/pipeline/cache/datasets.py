"""Storing a data set as an artefact, and reading it back."""

from pathlib import Path
from typing import Any

import pandas as pd

from ordlab.data.dataset import Dataset
from ordlab.data.texts import TEXT, is_text
from ordlab.messages import Message
from ordlab.pipeline.cache import store

# These dicts are stored as pairs, since a column named `$array` would confuse the store.
BY_COLUMN = ("labels", "dropped", "identifiers")
MESSAGES = ("notes", "diagnostics")


def write_dataset(path: Path, data: Dataset) -> None:
    columns = [{"name": name, **_stored(values)} for name, values in data.inputs.items()]
    pairs = {name: list(getattr(data, name).items()) for name in BY_COLUMN}
    messages = {name: list(map(vars, getattr(data, name))) for name in MESSAGES}
    store.write(path, vars(data) | pairs | messages | {"inputs": columns})


def read_dataset(path: Path) -> Dataset:
    return dataset_of(store.read(path))


def dataset_of(stored: store.Record) -> Dataset:
    inputs = pd.DataFrame({column["name"]: _restored(column) for column in stored["inputs"]})
    by_column = {name: dict(stored.get(name, [])) for name in BY_COLUMN}
    messages = {name: list(map(_message, stored.get(name, []))) for name in MESSAGES}
    fields: store.Record = stored | by_column | messages | {"inputs": inputs}
    return Dataset(**fields)


def _message(stored: store.Record | str) -> Message:
    """An artefact may hold a message as the line that was printed for it."""
    if not isinstance(stored, str):
        return Message(**stored)
    text = stored.removeprefix("Warning: ")
    return Message(text, warns=text != stored)


def _stored(values: pd.Series) -> store.Record:
    if is_text(values):
        return {"texts": values.to_numpy(object, na_value=None).tolist()}
    if not isinstance(values.dtype, pd.CategoricalDtype):
        return {"values": values.to_numpy(dtype=float)}
    levels = list(values.cat.categories)
    return {"codes": values.cat.codes.to_numpy(), "levels": levels, "ordered": values.cat.ordered}


def _restored(column: store.Record) -> Any:
    if "texts" in column:
        return pd.array(column["texts"], TEXT)
    if "codes" not in column:
        return column["values"]
    return pd.Categorical.from_codes(
        column["codes"], column["levels"], column.get("ordered", False)
    )
