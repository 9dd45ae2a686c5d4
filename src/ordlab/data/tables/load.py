"""From a user's table and the options to a data set, with notes on what was inferred."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ordlab.core.arrays import Ints
from ordlab.data.dataset import Dataset
from ordlab.data.tables.cells import MISSING, counted, folded, quote
from ordlab.data.tables.columns.reader import read_table
from ordlab.data.tables.columns.roles import MissingCodes, roles_of
from ordlab.data.tables.columns.table import Table
from ordlab.data.tables.inference import suspect_values
from ordlab.data.tables.inference.grades import ranks_of, target_record
from ordlab.data.tables.inference.inputs import bare_record, check_size, notes_on, read_inputs
from ordlab.data.tables.inference.kinds import Style
from ordlab.data.tables.record import ColumnRecord, Schema
from ordlab.data.tables.rows import Rows, scale_note, weighted_rows
from ordlab.data.tables.values import design
from ordlab.data.tables.values.convert import numbers_of
from ordlab.data.tables.values.numbers import DecimalMarks
from ordlab.errors import InputError
from ordlab.messages import Message, note, warnings_last
from ordlab.options.table import TableOptions

LEAST_ROWS = 4


def load_table(source: Path | pd.DataFrame, options: TableOptions) -> tuple[Dataset, Schema]:
    """The data set, and the records by which a model will read new rows."""
    table, notes = read_table(source, options, expected=[str(options.target)])
    data, schema = interpret(table, options)
    return replace(data, notes=warnings_last(notes + data.notes)), schema


def interpret(table: Table, options: TableOptions) -> tuple[Dataset, Schema]:
    roles, codes = roles_of(table, options), MissingCodes(table, options)
    position = {role: at for at, role in roles.items()}
    maybe_numbers = (
        (table.column(at), bare_record(table, at, codes.of(at)))
        for at, name in enumerate(table.names)
        if name and len(table) and roles.get(at) in (None, "numeric", "target")
    )
    style = Style(DecimalMarks(options.decimal, table.decimal), maybe_numbers)

    rows, target, ranks = _graded(table, position, options, codes, style.marks)
    table = rows.table
    inputs = read_inputs(table, roles, options, codes, style)
    notes = rows.notes + notes_on(inputs, table, roles, style)
    if not inputs.records:
        raise InputError("\n".join(["No column is left to learn from.", *map(str, notes)]))
    check_size(inputs, len(table))

    scoring = {key: table.names[at] for key, at in position.items() if key in ("group", "weight")}
    if kind := rows.weight_kind or options.weight_kind:
        scoring["weight_kind"] = kind
    if rows.weight_kind and not options.weight_kind:
        scoring["weight_kind_of"] = scoring.get("weight", "")
    schema = Schema(inputs.records, target, table.names, table.has_header, scoring)
    data = replace(
        rows.dataset(pd.DataFrame(inputs.values), ranks, target.levels, target.name),
        notes=notes,
        labels=schema.labels,
        dropped=inputs.dropped,
        identifiers=inputs.identifiers,
    )
    return _with_design(data, table, position, codes, style.marks, options.dates), schema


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
    if options.order is None and (record.kind == "numbers" or column.heading.value_labels):
        values = numbers_of(record, column).values
        notes += folded(suspect_values.warnings_on(column, values, codes.shared, not record.cuts))
    return replace(rows, notes=notes), record, ranks


def _with_design(
    data: Dataset,
    table: Table,
    position: dict[str, int],
    codes: MissingCodes,
    marks: DecimalMarks,
    dates: str | None,
) -> Dataset:
    named = {
        role: (table.column(at).calculated(), MISSING | set(codes.of(at)))
        for role, at in position.items()
        if role in ("group", "split_column", "time")
    }
    if "group" in named:
        groups = design.required_codes(*named["group"], "group")
        text = f"{groups.max() + 1:,} groups by {quote(named['group'][0].name)}."
        data = replace(data, groups=groups).noting(note(text))
    if "split_column" in named:
        column, missing = named["split_column"]
        masks = design.read_test_masks(column, data.ranks, missing)
        data = replace(data, test_masks=masks).noting(_split_note(column.name, masks, data.groups))
    if "time" in named:
        column, missing = named["time"]
        times, are_dates = design.read_times(column, marks, missing, dates)
        data = replace(data, times=times, times_are_dates=are_dates)
    return data


def _split_note(name: str, masks: Ints, groups: Ints | None) -> Message:
    text = f"{counted(len(masks), 'split')} from column {quote(name)}."
    if groups is not None and any(set(groups[at == 1]) & set(groups[at == 0]) for at in masks):
        text += " Some groups lie on both sides, so the test error may be too low."
    return note(text)
