"""From a user's table and the options to a data set, with notes on what was inferred."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array, Ints
from ordlab.data.dataset import Dataset
from ordlab.data.tables.cells import MISSING, counted, listing, quote
from ordlab.data.tables.columns.reader import read_table
from ordlab.data.tables.columns.roles import UNCHOSEN, MissingCodes, roles_of
from ordlab.data.tables.columns.table import Table
from ordlab.data.tables.inference.grades import ranks_of, target_record
from ordlab.data.tables.inference.inputs import (
    Inputs,
    bare_record,
    check_size,
    notes_on,
    read_inputs,
    warnings_on_unused,
)
from ordlab.data.tables.inference.kinds import Style
from ordlab.data.tables.inference.suspect_grades import notes_on_grades
from ordlab.data.tables.problems import Problems
from ordlab.data.tables.record import ColumnRecord, Schema
from ordlab.data.tables.rows import Rows, scale_note, weighted_rows
from ordlab.data.tables.values import design
from ordlab.data.tables.values.convert import missing_cells
from ordlab.data.tables.values.numbers import DecimalMarks
from ordlab.data.tables.values.subjects import Carrier, describes_subjects
from ordlab.data.tables.values.time_column import read_times
from ordlab.errors import InputError
from ordlab.messages import Message, note, option, warnings_last
from ordlab.options.table import TableOptions, with_role

LEAST_ROWS = 4


def load_table(source: Path | pd.DataFrame, options: TableOptions) -> tuple[Dataset, Schema]:
    """The data set, and the records by which a model will read new rows."""
    table, notes = read_table(source, options, expected=[str(options.target)])
    data, schema = interpret(table, options)
    return replace(data, notes=warnings_last(notes + data.notes)), schema


def interpret(table: Table, options: TableOptions) -> tuple[Dataset, Schema]:
    roles, codes = roles_of(table, options), MissingCodes(table, options)
    position = {role: at for at, role in roles.items()}
    if "random" in position:  # its values are groups, whatever the model makes of them
        position["group"] = position["random"]
    maybe_numbers = (
        (table.column(at), bare_record(table, at, codes.of(at)))
        for at, name in enumerate(table.names)
        if name and len(table) and roles.get(at) in (None, "numeric", "target")
    )
    style = Style(DecimalMarks(options.decimal, table.decimal), maybe_numbers)

    table, carried, notes = _with_subjects_values(table, position, roles, codes)

    problems, graded = Problems("numeric", "drop"), None
    with problems.gathered():
        graded = _graded(table, position, options, codes, style.marks)
    # Where the grades cannot be read, the other columns may have problems to report too.
    whole, table = (
        table,
        graded[0].table if graded else table.rows(_has_grade(table, position, codes)),
    )
    inputs = read_inputs(table, roles, options, codes, style, problems) if len(table) else Inputs()
    ranks = graded[2] if graded else None
    arrays, design_notes = _design(
        table, ranks, position, codes, style.marks, options.dates, problems
    )
    problems.raise_all()
    assert graded is not None
    rows, target, ranks = graded

    values = pd.DataFrame(inputs.values)
    notes = rows.notes + notes + notes_on(inputs, table, roles, style) + design_notes
    notes += warnings_on_unused(whole, inputs, options)
    if not inputs.records:
        raise InputError("\n".join(["No column is left to learn from.", *map(str, notes)]))
    check_size(inputs, len(table))
    if options.order is None:
        notes += notes_on_grades(
            table.column(position["target"]), target, ranks, values, codes.shared, style.marks
        )

    scoring = {key: table.names[at] for key, at in position.items() if key in ("group", "weight")}
    if kind := rows.weight_kind or options.weight_kind:
        scoring["weight_kind"] = kind
    if rows.weight_kind and not options.weight_kind:
        scoring["weight_kind_of"] = scoring.get("weight", "")
    records = [replace(each, is_carried=each.name in carried) for each in inputs.records]
    schema = Schema(records, target, table.names, table.has_header, scoring)
    data = replace(
        rows.dataset(values, ranks, target.levels, target.name),
        notes=notes,
        labels=schema.labels,
        dropped=inputs.dropped,
        identifiers=inputs.identifiers,
        **arrays,
    )
    return data, schema


def _has_grade(table: Table, position: dict[str, int], codes: MissingCodes) -> Array:
    column = table.column(at := position["target"])
    return np.asarray(~missing_cells(bare_record(table, at, codes.of(at)), column)[column.codes])


def _with_subjects_values(
    table: Table, position: dict[str, int], roles: dict[int, str], codes: MissingCodes
) -> tuple[Table, list[str], list[Message]]:
    """The table with each subject's values on all its rows, those columns' names, and a note."""
    if "group" not in position or not len(table):
        return table, [], []
    group = position["group"]
    subjects, is_graded = (
        table.column(group).value_codes(MISSING),
        _has_grade(table, position, codes),
    )
    unread = ("drop", UNCHOSEN, *with_role("design"))
    found = [
        at
        for at, name in enumerate(table.names)
        if name and roles.get(at) not in unread
        if describes_subjects(table.column(at), subjects, is_graded)
    ]
    if not (names := [table.names[at] for at in found]):
        return table, [], []
    text = (
        f"Carried from one row of each {quote(table.names[group])} to its other rows: "
        f"{listing(names, 20)}."
    )
    advice = f"If one was recorded only after the grades, name it in {option('drop')}."
    return Carrier().filled(table, group, found), names, [note(text, advice)]


def _graded(
    table: Table,
    position: dict[str, int],
    options: TableOptions,
    codes: MissingCodes,
    marks: DecimalMarks,
) -> tuple[Rows, ColumnRecord, Ints]:
    """The rows that count, the record of the target, and the rank of each of those rows."""
    at = position["target"]
    bare = bare_record(table, at, codes.of(at))
    rows = weighted_rows(table, at, bare, position.get("weight"), marks, options.weight_kind)
    column = rows.table.column(at)
    record = target_record(column, bare, options, marks, rows.weights)
    ranks = ranks_of(record, column, None, "order")
    rows, ranks = rows.keeping(ranks >= 0, "with no grade"), ranks[ranks >= 0]
    n_grades = len(np.unique(ranks))
    if n_grades < 2 or len(ranks) < LEAST_ROWS:
        raise InputError(
            f"Column {quote(column.name)} has {counted(n_grades, 'grade')} in "
            f"{counted(len(ranks), 'row')}. At least 2 grades and {LEAST_ROWS} rows are needed."
        )
    notes = [scale_note(column.name, record.levels, ranks, rows), *rows.notes]
    if len(record.levels) < (options.bins or 0):
        notes.append(note(f"There are too few different values for {options.bins} bins."))
    return replace(rows, notes=notes), record, ranks


def _design(
    table: Table,
    ranks: Ints | None,
    position: dict[str, int],
    codes: MissingCodes,
    marks: DecimalMarks,
    dates: str | None,
    problems: Problems,
) -> tuple[dict[str, Any], list[Message]]:
    """The data set's groups, strata, splits and times, by the names of its fields."""
    arrays: dict[str, Any] = {}
    notes = []
    for role in ("group", "strata", "split_column", "time"):
        if role not in position or not len(table):
            continue
        with problems.gathered():
            column = table.column(position[role]).calculated()
            missing = MISSING | set(codes.of(position[role]))
            if role == "group":
                asked_by = "random" if "random" in position else role
                groups = arrays["groups"] = design.required_codes(column, missing, asked_by)
                notes.append(note(f"{groups.max() + 1:,} groups by {quote(column.name)}."))
            elif role == "strata":
                arrays["strata"] = design.required_codes(column, missing, role)
            elif role == "time":
                arrays["times"], arrays["times_are_dates"] = read_times(
                    column, marks, missing, dates
                )
            elif ranks is not None:
                masks = arrays["test_masks"] = design.read_test_masks(column, ranks, missing)
                notes.append(_split_note(column.name, masks, arrays.get("groups")))
    return arrays, notes


def _split_note(name: str, masks: Ints, groups: Ints | None) -> Message:
    text = f"{counted(len(masks), 'split')} from column {quote(name)}."
    if groups is not None and any(set(groups[at == 1]) & set(groups[at == 0]) for at in masks):
        text += " Some groups lie on both sides, so the test error may be too low."
    return note(text)
