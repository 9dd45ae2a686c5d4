"""From a user's table and its catalogue entry to a data set, with notes on what was inferred."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ordlab.core.arrays import Ints
from ordlab.data.dataset import Dataset
from ordlab.data.tables import limits
from ordlab.data.tables.cells import counted, listing, missing_keys, quote, to_cell
from ordlab.data.tables.columns import (
    Typed,
    as_categories,
    as_numbers,
    categorise,
    infer,
    may_be_numbers,
)
from ordlab.data.tables.grades import grade_by_order, grade_by_value
from ordlab.data.tables.numbers import DecimalMarks
from ordlab.data.tables.reader import Options, read_table, totals_line
from ordlab.data.tables.splits import read_groups, read_test_masks, read_times, read_weights
from ordlab.data.tables.table import RawColumn, Table
from ordlab.errors import InputError

LEAST_ROWS = 4

# Options that name one column, and options that name several.
SINGLE_ROLES = ("target", "group", "split_column", "weight", "time")
LIST_ROLES = ("drop", "numeric", "categorical", "verbatim")

# How each column was read, which a model stores.
Schema = dict[str, Any]


def load_dataset(path: Path | pd.DataFrame, entry: Options) -> Dataset:
    """Read the file as `entry` says: see workflow/schemas/table.schema.yaml for its keys."""
    return load_table(path, entry)[0]


def frame_options(**options: Any) -> Options:
    return {name: _plain(value) for name, value in options.items() if value is not None}


def _plain(value: Any) -> Any:
    if isinstance(value, bool):
        return value
    return [to_cell(item) for item in value] if pd.api.types.is_list_like(value) else to_cell(value)


def load_table(path: Path | pd.DataFrame, entry: Options) -> tuple[Dataset, Schema]:
    if not isinstance(path, Path):
        table = Table.from_frame(path)
        dtype = path.dtypes.iloc[table.only(table.find(entry["target"], "the target"))]
        if getattr(dtype, "ordered", False) and "bins" not in entry:
            entry = {"order": _plain(dtype.categories)} | entry
        return interpret(table, entry)
    table, notes = read_table(path, entry, expected=[str(entry["target"])])
    dataset, schema = interpret(table, entry)
    return replace(dataset, notes=notes + dataset.notes), schema


def interpret(table: Table, entry: Options) -> tuple[Dataset, Schema]:
    roles = _roles(table, entry)
    if "columns" in entry:
        kept = {at for name in entry["columns"] for at in table.find(name, "--columns")}
        roles = {at: "drop" for at in range(len(table.names)) if at not in kept} | roles
    position = {role: at for at, role in roles.items()}
    missing = missing_keys(entry.get("missing", ()))
    marks = DecimalMarks(entry.get("decimal"), table.decimal)
    candidates = (
        table.column(at)
        for at, name in enumerate(table.names)
        if name and roles.get(at) in (None, "numeric", "target")
    )
    marks.observe(column for column in candidates if may_be_numbers(column, missing))

    weights = None
    if "weight" in position:
        weights = read_weights(table.column(position["weight"]), marks, missing)
        table, weights = table.rows(weights > 0), weights[weights > 0]
    target = table.column(position["target"])
    ranks, grades, notes = _grades(target, entry, marks, totals_line(table))
    weights = None if weights is None else weights[ranks >= 0]
    table, ranks = table.rows(ranks >= 0), ranks[ranks >= 0]
    typed = _type_columns(table, roles, marks, missing)
    inputs = pd.DataFrame({name: kind.values for name, kind in typed.items() if not kind.dropped})
    notes += _column_notes(table, typed, inputs, marks)
    _check_inputs(inputs, notes)

    groups = masks = None
    if "group" in position:
        groups = read_groups(table.column(position["group"]), missing)
        notes.append(f"{groups.max() + 1:,} groups by {quote(table.names[position['group']])}.")
    if "split_column" in position:
        masks = read_test_masks(table.column(position["split_column"]), ranks, missing)
        notes.append(_split_note(table.names[position["split_column"]], masks, groups))
    units = {name: kind.unit for name, kind in typed.items() if kind.unit}
    times, are_dates = None, False
    if "time" in position:
        times, are_dates = read_times(table.column(position["time"]), marks, missing)
    identifiers = {
        name: categorise(table.column(table.names.index(name)), missing)[0].codes.astype(np.int64)
        for name, kind in typed.items()
        if kind.dropped in ("id-like", "free text", "asked")
    }
    data = Dataset(
        inputs,
        ranks,
        grades,
        target.name,
        groups,
        masks,
        notes,
        weights,
        entry.get("weight_kind", "counts"),
        times,
        are_dates,
        table.lines,
        {},
        {name: kind.dropped for name, kind in typed.items() if kind.dropped},
        identifiers,
    )
    options = {name: entry[name] for name in ("missing", "numeric") if name in entry}
    return data, {"units": units, "options": options, "target": target.name, "grades": grades}


def _roles(table: Table, entry: Options) -> dict[int, str]:
    """The option that names each column, for those that any does."""
    roles: dict[int, str] = {}
    named = [(role, entry[role]) for role in SINGLE_ROLES if role in entry]
    named += [(role, name) for role in LIST_ROLES for name in entry.get(role, ())]
    for role, name in named:
        positions = table.find(name, _flag(role))
        for at in positions if role == "drop" else [table.only(positions)]:
            if roles.setdefault(at, role) != role:
                raise InputError(
                    f"Column {quote(name)} is named in both {_flag(roles[at])} and {_flag(role)}."
                )
    return roles


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def _grades(
    target: RawColumn, entry: Options, marks: DecimalMarks, totals: int | None
) -> tuple[Ints, list[str], list[str]]:
    if "order" in entry and "bins" in entry:
        raise InputError("Give either --order or --bins, not both.")
    missing = missing_keys(entry.get("missing", ()))
    if totals is not None and not target.among(missing)[target.codes[-1]]:
        raise InputError(
            f"{target.line_word} {totals} looks like a row of totals. Leave it out with "
            f"--skip-lines {totals}, or move it up if it is a case like the others."
        )
    if "order" in entry:
        ranks, grades = grade_by_order(target, entry["order"], missing)
    else:
        ranks, grades = grade_by_value(target, entry.get("bins"), marks, missing)
    counts = np.bincount(ranks[ranks >= 0], minlength=len(grades))
    n_grades = int(np.count_nonzero(counts))
    if n_grades < 2 or counts.sum() < LEAST_ROWS:
        raise InputError(
            f"Column {quote(target.name)} has {counted(n_grades, 'grade')} in "
            f"{counted(counts.sum(), 'row')}. At least 2 grades and {LEAST_ROWS} rows are needed."
        )
    scale = " < ".join(f"{quote(grade)} ({n:,})" for grade, n in zip(grades, counts, strict=True))
    notes = [f"{counts.sum():,} rows graded by {quote(target.name)}: {scale}."]
    if len(ungraded := target.lines[ranks < 0]):
        notes.append(
            f"Left out {counted(len(ungraded), 'row')} with no grade, "
            f"the first on {target.line_word.lower()} {ungraded[0]}."
        )
    if len(grades) < entry.get("bins", 0):
        notes.append(f"There are too few different values for {entry['bins']} bins.")
    return ranks, grades, notes


def _type_columns(
    table: Table, roles: dict[int, str], marks: DecimalMarks, missing: frozenset[str]
) -> dict[str, Typed]:
    typed = {}
    for at, name in enumerate(table.names):
        role = roles.get(at, "categorical" if name in table.categorical else None)
        if not name or role in SINGLE_ROLES:
            continue
        if role == "drop":
            typed[name] = Typed(dropped="asked")
            continue
        column = table.column(table.only(table.positions(name)))
        if role is None:
            typed[name] = infer(column, marks, missing)
        elif role == "numeric":
            typed[name] = as_numbers(column, marks, missing)
        else:
            typed[name] = as_categories(column, missing, verbatim=role == "verbatim")
    return typed


def _column_notes(
    table: Table, typed: dict[str, Typed], inputs: pd.DataFrame, marks: DecimalMarks
) -> list[str]:
    kinds: dict[str, list[str]] = defaultdict(list, {"Numbers": [], "Categories": []})
    for name, column in typed.items():
        if column.dropped:
            kinds[f"Dropped as {column.dropped}"].append(name)
        else:
            kinds["Categories" if _is_categorical(inputs[name]) else "Numbers"].append(name)
    kinds["Decimal commas"] = [name for name in kinds["Numbers"] if marks.evident.get(name) == ","]
    # Every dropped column is named, however many there are.
    notes = [
        f"{kind}: {listing(names, len(names) if kind.startswith('Dropped') else 40)}."
        for kind, names in kinds.items()
        if names
    ]
    if nameless := [str(at + 1) for at, name in enumerate(table.names) if not name]:
        notes.append(f"Dropped for having no name: column {', '.join(nameless)}.")
    if any(column.dropped in ("id-like", "free text", "dates") for column in typed.values()):
        notes.append("To keep a dropped column, name it in --numeric or --categorical.")
    gaps = inputs.isna().sum()
    if counts := [f"{quote(name)} ({count:,})" for name, count in gaps[gaps > 0].items()]:
        notes.append(f"Missing values, filled in from the training rows: {', '.join(counts)}.")
    return notes + [note for column in typed.values() for note in column.notes]


def _is_categorical(values: pd.Series) -> bool:
    return isinstance(values.dtype, pd.CategoricalDtype)


def _check_inputs(inputs: pd.DataFrame, notes: list[str]) -> None:
    if inputs.empty:
        raise InputError("\n".join(["No column is left to learn from.", *notes]))
    width = sum(
        len(values.cat.categories) if _is_categorical(values) else 1 for _, values in inputs.items()
    )
    remedy = "Name columns with many categories in --drop."
    limits.check_limit(width, limits.ENCODED_COLUMNS, "numeric columns and categories", remedy)
    limits.check_limit(width * len(inputs), limits.ENCODED_CELLS, "encoded cells", remedy)


def _split_note(name: str, masks: Ints, groups: Ints | None) -> str:
    note = f"{counted(len(masks), 'split')} from column {quote(name)}."
    if groups is not None and any(
        set(groups[mask == 1]) & set(groups[mask == 0]) for mask in masks
    ):
        note += " Some groups lie on both sides, so the test error may be too low."
    return note
