"""SPSS, Stata and SAS files, with what they declare about their variables."""

import struct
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
from ordlab.data.tables.formats import display_formats
from ordlab.data.tables.formats.damage import explaining_damage
from ordlab.data.tables.formats.grid import Grid, Heading, Record
from ordlab.data.tables.numerals import by_value
from ordlab.messages import option

READERS: dict[str, Callable[..., Any]] = {
    "SPSS": pyreadstat.read_sav,
    "Stata": pyreadstat.read_dta,
    "SAS": pyreadstat.read_sas7bdat,
    "SAS transport": pyreadstat.read_xport,
}

# The levels of measurement at which even text stands for numbers.
QUANTITIES = ("ordinal", "scale")

# A compressed file is read from its start for each batch, so the batches are large.
BATCH_CELLS = 1_000_000


def read_statistics(path: Path, program: str, encoding: str | None, limited: bool) -> Grid:
    settings = {"encoding": encoding, "output_format": "dict", "disable_datetime_conversion": True}
    read, maker = partial(READERS[program], path, **settings), program.split()[0]
    damaged = f"{path.name} is a damaged {program} file, or {option('encoding')} must be set"
    with explaining_damage(damaged):
        _, about = read(metadataonly=True, **({"user_missing": True} if program == "SPSS" else {}))
        width = len(about.column_names)
        limits.check_width(width)
        label_sets = about.value_labels | (_catalogue(path, encoding) if maker == "SAS" else {})
        weight = _weight_variable(path, about) if maker == "SPSS" else None
        headings = [
            _heading(name, about, label_sets, maker, name == weight) for name in about.column_names
        ]
    # A table to train on is read in one go, up to a row more than the limits allow.
    n_cells = min(limits.CELLS, limits.ROWS * width) if limited else BATCH_CELLS
    records = _records(read, maker, n_cells // max(width, 1) + 1, damaged)
    n_rows = about.number_rows or 0
    return Grid(records, [program], headings, decimal=".", n_records=n_rows, line_word="Row")


def _catalogue(path: Path, encoding: str | None) -> dict[str, Any]:
    """SAS keeps value labels in a file of their own."""
    for catalogue in (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")):
        if catalogue.is_file():
            with explaining_damage(
                f"{catalogue.name}, which holds the value labels of {path.name}, is damaged, or "
                f"{option('encoding')} must be set. To read the bare codes, move it elsewhere"
            ):
                return dict(pyreadstat.read_sas7bcat(catalogue, encoding=encoding)[1].value_labels)
    return {}


def _weight_variable(path: Path, about: Any) -> str | None:
    """The variable of SPSS's WEIGHT BY, which pyreadstat does not report.

    The header gives its place among the variable records, of which a long text takes several.
    """
    with path.open("rb") as file:
        header = file.read(176)
        order = "<" if header[64] else ">"  # the layout code, a small number, shows the byte order
        (place,), n_numeric = struct.unpack_from(f"{order}i", header, 76), 0
        for _ in range(place):
            record, width, has_label, n_missing = struct.unpack(f"{order}4i16x", file.read(32))
            if record != 2:
                return None
            (length,) = struct.unpack(f"{order}i", file.read(4)) if has_label else (0,)
            file.seek(length + -length % 4 + 8 * abs(n_missing), 1)
            n_numeric += width == 0
    numeric = [name for name, kind in about.readstat_variable_types.items() if kind != "string"]
    return str(numeric[n_numeric - 1]) if place > 0 and width == 0 else None


def _heading(
    name: str, about: Any, label_sets: dict[str, Any], maker: str, is_weight: bool
) -> Heading:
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
    measure, display = about.variable_measure.get(name), _display(name, about)
    as_date = display_formats.date_reader(maker, display)
    are_codes = is_text or display_formats.is_zero_padded(display)
    return Heading(
        tidy(name),
        label=tidy(about.column_names_to_labels.get(name) or ""),
        kind="dates" if as_date else "text" if are_codes and measure not in QUANTITIES else None,
        is_ordered=measure == "ordinal" and all(by_value(code)[0] < np.inf for code in labels),
        value_labels={
            code: label if uses[label] == 1 else f"{label} ({tidy(code)})"
            for code, label in sorted(labels.items(), key=lambda pair: by_value(pair[0]))
        },
        missing_ranges=[] if is_text else declared,
        is_nominal=measure == "nominal",
        is_weight=is_weight,
        as_date=as_date,
    )


def _display(name: str, about: Any) -> str:
    """The display format of a numeric variable."""
    is_text = about.readstat_variable_types[name] == "string"
    return "" if is_text else about.original_variable_types.get(name) or ""


def _records(read: Callable[..., Any], maker: str, size: int, damaged: str) -> Iterator[Record]:
    with explaining_damage(damaged):
        for start in count(0, size):
            batch, about = read(row_offset=start, row_limit=size)
            columns = [_cells(values, name, about, maker) for name, values in batch.items()]
            yield from enumerate(zip(*columns, strict=True), start + 1)
            if not batch or len(next(iter(batch.values()))) < size:
                return


def _cells(values: Any, name: str, about: Any, maker: str) -> Iterator[Cell]:
    if as_duration := display_formats.duration_reader(maker, _display(name, about)):
        return map(as_duration, values)
    if about.readstat_variable_types[name] == "float":  # 0.1 and not 0.10000000149
        values = np.array(values, dtype=np.float32).astype(str).astype(float).tolist()
    return map(_cell, values)


def _cell(value: Any) -> Cell:
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
    return int(value) if is_whole else to_cell(value)
