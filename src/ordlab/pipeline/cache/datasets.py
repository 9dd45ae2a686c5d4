"""A data set as an artefact."""

from pathlib import Path

import pandas as pd

from ordlab.data.dataset import Dataset
from ordlab.pipeline.cache import store


def write_dataset(path: Path, data: Dataset) -> None:
    columns = [
        {"name": name, "codes": values.cat.codes.to_numpy(), "levels": list(values.cat.categories)}
        if isinstance(values.dtype, pd.CategoricalDtype)
        else {"name": name, "values": values.to_numpy(dtype=float)}
        for name, values in data.inputs.items()
    ]
    store.write(path, vars(data) | {"inputs": columns})


def read_dataset(path: Path | str) -> Dataset:
    stored = store.read(Path(path))
    columns = {
        column["name"]: pd.Categorical.from_codes(column["codes"], column["levels"])
        if "codes" in column
        else column["values"]
        for column in stored["inputs"]
    }
    return Dataset(**stored | {"inputs": pd.DataFrame(columns)})
