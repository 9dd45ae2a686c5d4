"""SPSS, Stata and SAS files, with their labels and their declared missing codes."""

import datetime
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pyreadstat

from ordlab.data.tables import limits
from ordlab.data.tables.cells import Cell, tidy, to_cell
from ordlab.data.tables.formats.damage import explaining_damage
from ordlab.data.tables.formats.grid import Grid, Heading, Record
from ordlab.messages import option

READERS: dict[str, Callable[..., Any]] = {
    "SPSS": pyreadstat.read_sav,
    "Stata": pyreadstat.read_dta,
    "SAS": pyreadstat.read_sas7bdat,
    "SAS transport": pyreadstat.read_xport,
}

# A compressed file is read from its start for each batch, so the batches are large.
BATCH_CELLS = 1_000_000


def read_statistics(path: Path, program: str, encoding: str | None, limited: bool) -> Grid:
    read = partial(READERS[program], path, encoding=encoding, output_format="dict")
    damaged = f"{path.name} is a damaged {program} file, or {option('encoding')} must be set"
    with explaining_damage(damaged):
        _, about = read(metadataonly=True, **({"user_missing": True} if program == "SPSS" else {}))
        width = len(about.column_names)
        limits.check_width(width)
        label_sets = about.value_labels | (_catalogue(path, encoding) if "SAS" in program else {})
        headings = [_heading(name, about, label_sets) for name in about.column_names]
    # A table to train on is read in one go, up to a row more than the limits allow.
    n_cells = min(limits.CELLS, limits.ROWS * width) if limited else BATCH_CELLS
    records = _records(read, n_cells // max(width, 1) + 1, damaged)
    n_rows = about.number_rows or 0
    return Grid(records, [program], headings, decimal=".", n_records=n_rows, line_word="Row")


def _catalogue(path: Path, encoding: str | None) -> dict[str, Any]:
    """SAS keeps value labels in a file of their own."""
    for catalogue in (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")):
        if catalogue.is_file():
            return dict(pyreadstat.read_sas7bcat(catalogue, encoding=encoding)[1].value_labels)
    return {}


def _heading(name: str, about: Any, label_sets: dict[str, Any]) -> Heading:
    declared = [(codes["lo"], codes["hi"]) for codes in about.missing_ranges.get(name, ())]
    is_text = about.readstat_variable_types[name] == "string"
    labels = {
        _cell(code): tidy(label)
        for code, label in label_sets.get(about.variable_to_label.get(name), {}).items()
        # Stata's own missing values, such as .a, have labels too.
        if isinstance(code, str) == is_text and _cell(code) != "" and tidy(label)
        if not any(low <= code <= high for low, high in declared)
    }
    uses = Counter(labels.values())
    return Heading(
        tidy(name),
        label=tidy(about.column_names_to_labels.get(name) or ""),
        is_ordered=about.variable_measure.get(name) == "ordinal" and not is_text,
        value_labels={
            code: label if uses[label] == 1 else f"{label} ({tidy(code)})"
            for code, label in sorted(labels.items())
        },
        missing_ranges=[] if is_text else declared,
    )


def _records(read: Callable[..., Any], size: int, damaged: str) -> Iterator[Record]:
    with explaining_damage(damaged):
        for start in count(0, size):
            batch, about = read(row_offset=start, row_limit=size)
            types = about.readstat_variable_types
            columns = [_cells(values, types[name] == "float") for name, values in batch.items()]
            yield from enumerate(zip(*columns, strict=True), start + 1)
            if not batch or len(next(iter(batch.values()))) < size:
                return


def _cells(values: Any, is_single_precision: bool) -> Iterator[Cell]:
    if is_single_precision and not any(isinstance(value, datetime.date) for value in values):
        # 0.1 and not 0.10000000149
        values = np.array(values, dtype=np.float32).astype(str).astype(float).tolist()
    return map(_cell, values)


def _cell(value: Any) -> Cell:
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
    return int(value) if is_whole else to_cell(value)
