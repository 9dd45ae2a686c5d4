"""Reading a published data file as its catalogue entry describes it. Nothing is guessed."""

import io
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import arff

from ordlab.core.arrays import Ints
from ordlab.data.dataset import Dataset
from ordlab.data.discretise import at_cuts, equal_frequency, equal_width
from ordlab.errors import InputError

BINNINGS = {"equal-frequency": equal_frequency, "equal-width": equal_width}


def read_published(content: bytes, file_name: str, entry: dict[str, Any]) -> Dataset:
    if file_name.endswith(".arff"):
        table = _read_arff(content)
    else:
        table = _read_text(content, file_name, entry.get("read", {}))
    target = entry.get("target", table.columns[-1])
    table = _rows_in_use(table, target, entry)
    if len(table) != entry["rows"]:
        raise InputError(f"{file_name} has {len(table)} rows, not {entry['rows']}.")
    if table[target].isna().any():
        raise InputError(f"{file_name} has rows without a value of {target!r}.")
    ranks, grades = _graded(table[target], entry)
    inputs = table.drop(columns=[target, *entry.get("drop", [])])
    typed = {name: _typed(inputs[name], entry) for name in inputs.columns}
    return Dataset(pd.DataFrame(typed), ranks, grades, target)


def _rows_in_use(table: pd.DataFrame, target: str, entry: dict[str, Any]) -> pd.DataFrame:
    table = table.iloc[: entry.get("first_rows")]
    if "ungraded" in entry:
        values = _as_text(table[target]).fillna("")
        table = table[~values.isin([str(value) for value in entry["ungraded"]])]
    return table.reset_index(drop=True)


def _graded(values: pd.Series, entry: dict[str, Any]) -> tuple[Ints, list[str]]:
    """The rank of each row, and the names of the grades."""
    if "cuts" in entry:
        ranks = at_cuts(values.to_numpy(dtype=float), entry["cuts"])
        return ranks, [str(grade) for grade in range(1, len(entry["cuts"]) + 2)]
    if "bins" in entry:
        cut = BINNINGS[entry.get("binning", "equal-frequency")]
        ranks = cut(values.to_numpy(dtype=float), entry["bins"])
        return ranks, [str(grade) for grade in range(1, entry["bins"] + 1)]
    # An inner list is one grade made of several values.
    grades = [grade if isinstance(grade, list) else [grade] for grade in entry["order"]]
    codes = _categorical(values, [value for grade in grades for value in grade]).codes
    rank_of_code = np.repeat(np.arange(len(grades)), [len(grade) for grade in grades])
    names = [f"{grade[0]} to {grade[-1]}" if grade[1:] else str(grade[0]) for grade in grades]
    return rank_of_code[codes], names


def _read_arff(content: bytes) -> pd.DataFrame:
    rows, header = arff.loadarff(io.StringIO(content.decode("latin-1"), newline=None))
    table = pd.DataFrame(rows)
    for name in header.names():
        kind, levels = header[name]
        if kind == "nominal":
            texts = table[name].str.decode("latin-1")
            table[name] = _categorical(texts.where(texts != "?"), levels)
    return table


def _read_text(content: bytes, file_name: str, options: dict[str, Any]) -> pd.DataFrame:
    has_header = options.get("header", "columns" not in options)
    table = pd.read_csv(
        io.BytesIO(content),
        sep=options.get("separator", ","),
        skiprows=options.get("skip"),
        comment=options.get("comment"),
        header=0 if has_header else None,
        names=options.get("columns"),
        compression="gzip" if file_name.endswith(".gz") else None,
        dtype=str,
        keep_default_na=False,
        na_values=["?", "", *options.get("missing", [])],
    )
    return table.rename(columns=lambda name: str(name).strip())


def _as_text(values: pd.Series) -> pd.Series:
    """An ARFF file may declare a column of codes as numbers, which then read 1.0 for 1."""
    if values.dtype == float:
        return values.map("{:g}".format, na_action="ignore")
    return values.astype(object)


def _categorical(values: pd.Series, levels: Any) -> pd.Categorical:
    values = _as_text(values)
    names = [str(level) for level in levels]
    if unknown := sorted(set(values.dropna()) - set(names)):
        raise InputError(f"Column {values.name!r} holds {unknown}, which are not among {names}.")
    return pd.Categorical(values, categories=names)


def _typed(values: pd.Series, entry: dict[str, Any]) -> Any:
    if levels := entry.get("levels", {}).get(values.name):
        return _categorical(values, levels)
    if values.name in entry.get("categorical", []):
        return _categorical(values, sorted(_as_text(values).dropna().unique()))
    if levels := entry.get("coded", {}).get(values.name):
        return np.where(values.isna(), np.nan, _categorical(values, levels).codes)
    return values if isinstance(values.dtype, pd.CategoricalDtype) else values.astype(float)
