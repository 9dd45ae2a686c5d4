"""The inputs of a training table: a record for each, its values, and notes on both."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ordlab.core.arrays import Ints
from ordlab.data.tables import limits
from ordlab.data.tables.cells import MISSING, abridged, counted, folded, listing, quote
from ordlab.data.tables.columns.roles import UNCHOSEN, MissingCodes
from ordlab.data.tables.columns.table import RawColumn, Table
from ordlab.data.tables.formats.grid import is_empty
from ordlab.data.tables.inference import kinds, suspect_values
from ordlab.data.tables.inference.grades import check_are_known, check_order
from ordlab.data.tables.inference.kinds import Decision, Style
from ordlab.data.tables.record import ColumnRecord
from ordlab.data.tables.values.convert import convert
from ordlab.errors import InputError
from ordlab.messages import Message, note, option
from ordlab.options.table import TableOptions, with_role

# A column that is dropped for one of these reasons may still tell subjects apart.
MAY_NAME_SUBJECTS = ("id-like", "free text", "asked")


@dataclass
class Inputs:
    records: list[ColumnRecord] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)
    dropped: dict[str, str] = field(default_factory=dict)
    identifiers: dict[str, Ints] = field(default_factory=dict)
    messages: list[Message] = field(default_factory=list)

    def drop(self, column: RawColumn, reason: str) -> None:
        self.dropped[column.name] = reason
        if reason in MAY_NAME_SUBJECTS:
            codes = column.value_codes(MISSING)
            if codes.max() + 1 < np.count_nonzero(codes >= 0):
                self.identifiers[column.name] = codes


def bare_record(table: Table, position: int, missing: list[str]) -> ColumnRecord:
    """What is known of a column before its cells are looked at."""
    heading = table.header.headings[position]
    ranges = list(heading.missing_ranges)
    return ColumnRecord(table.names[position], "numbers", heading.label, missing, ranges)


def read_inputs(
    table: Table, roles: dict[int, str], options: TableOptions, codes: MissingCodes, style: Style
) -> Inputs:
    orders = {
        position: order
        for name, order in (options.input_order or {}).items()
        for position in table.header.positions(name)
    }
    inputs = Inputs()
    for at, name in enumerate(table.names):
        role = roles.get(at)
        if not name or role in with_role("design"):
            continue
        column = table.column(at)
        if role in ("drop", UNCHOSEN):
            inputs.drop(column, "asked")
            continue
        bare = bare_record(table, at, codes.own[at] if role == "verbatim" else codes.of(at))
        decision = _decide(column.calculated(may_drop=True), bare, role, orders.get(at, []), style)
        if (record := decision.record) is None:
            inputs.drop(column, decision.dropped)
            continue
        what = f"categories in column {quote(name)}"
        remedy = f"Merge some, or give {option('drop', [name])}."
        limits.check_limit(len(record.levels), limits.CATEGORIES, what, remedy)
        converted = convert(record, column)
        inputs.messages += decision.messages
        if converted.numbers:
            values = converted.numbers.values
            inputs.messages += suspect_values.warnings_on(column, values, codes.shared)
        elif record.is_ordered:
            check_are_known(column, converted.is_foreign, record.levels, "input_order")
        if taken := converted.inputs.keys() & inputs.values.keys():
            raise InputError(f"Two inputs would be called {listing(taken, 1)}. Rename a column.")
        inputs.records.append(record)
        inputs.values |= converted.inputs
    return inputs


def check_size(inputs: Inputs, n_rows: int) -> None:
    width = sum(1 if record.is_ordered else len(record.levels) or 1 for record in inputs.records)
    remedy = f"Name columns with many categories in {option('drop')}."
    limits.check_limit(width, limits.ENCODED_COLUMNS, "numeric columns and categories", remedy)
    limits.check_limit(width * n_rows, limits.ENCODED_CELLS, "encoded cells", remedy)


def notes_on(inputs: Inputs, table: Table, roles: dict[int, str], style: Style) -> list[Message]:
    titles = ("Numbers", "Categories", "Ordered categories", "Checkboxes (blank is unchecked)")
    by_title: dict[str, list[str]] = defaultdict(list, {title: [] for title in titles})
    for record in inputs.records:
        kind = {"numbers": 0, "tick": 3}.get(record.kind, 2 if record.is_ordered else 1)
        by_title[titles[kind]].append(record.name)
    evident = style.marks.evident
    by_title["Decimal commas"] = [name for name in by_title["Numbers"] if evident.get(name) == ","]
    texts = [f"{title}: {listing(names, 20)}." for title, names in by_title.items() if names]
    notes = list(map(note, texts + _notes_on_dropped(inputs, table, roles)))
    missing = {name: pd.isna(values).sum() for name, values in inputs.values.items()}
    if counts := [f"{quote(name)} ({count:,})" for name, count in missing.items() if count]:
        text = f"Missing values, imputed and marked as such: {abridged(counts, 12)}."
        notes.append(note(text, kind="imputed"))
    return notes + folded(inputs.messages)


def _decide(
    column: RawColumn, bare: ColumnRecord, role: str | None, order: Sequence[Any], style: Style
) -> Decision:
    match role:
        case "numeric":
            return kinds.as_numbers(column, bare, style.marks)
        case "categorical" | "verbatim":
            return kinds.as_categories(column, bare, verbatim=role == "verbatim")
        case "multiple":
            return kinds.as_multi_select(column, bare)
        case "input_order":
            check_order(order, "input_order")
            return kinds.as_ordered(column, bare, order)
    return kinds.infer(column, bare, style)


def _notes_on_dropped(inputs: Inputs, table: Table, roles: dict[int, str]) -> list[str]:
    unchosen = {table.names[at] for at, role in roles.items() if role == UNCHOSEN} - {""}
    by_reason: dict[str, list[str]] = defaultdict(list)
    for name, reason in inputs.dropped.items():
        if name not in unchosen:
            by_reason[reason].append(name)
    # Every column that was dropped unasked is named, however many there are.
    notes = [f"Dropped as {why}: {listing(names, len(names))}." for why, names in by_reason.items()]
    if unchosen:
        notes.append(f"Left out by {option('columns')}: {counted(len(unchosen), 'column')}.")
    nameless = [
        table.letters[at] if table.letters else str(at + 1)
        for at, name in enumerate(table.names)
        if not name and not is_empty(table.cells[:, at].tolist())
    ]
    if nameless:
        notes.append(f"Dropped for having no name: column {', '.join(nameless[:20])}.")
    if by_reason.keys() & {"id-like", "free text", "dates"}:
        notes.append(
            f"To keep a dropped column, name it in {option('numeric')} or {option('categorical')}."
        )
    return notes
