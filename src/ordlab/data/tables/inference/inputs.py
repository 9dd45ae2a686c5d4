"""The inputs of a training table: a record for each, its values, and notes on both."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ordlab.core.arrays import Ints
from ordlab.data.tables import limits
from ordlab.data.tables.cells import MISSING, abridged, brief_names, counted, folded, listing, quote
from ordlab.data.tables.columns.roles import UNCHOSEN, MissingCodes
from ordlab.data.tables.columns.table import RawColumn, Table
from ordlab.data.tables.formats.grid import is_empty
from ordlab.data.tables.inference import kinds, suspect_values
from ordlab.data.tables.inference.grades import check_are_known, check_order
from ordlab.data.tables.inference.kinds import Decision, Style
from ordlab.data.tables.problems import Problems
from ordlab.data.tables.record import ColumnRecord
from ordlab.data.tables.values.convert import convert
from ordlab.errors import InputError
from ordlab.messages import Message, note, option, warning
from ordlab.options.table import TableOptions, with_role

# A column that is dropped for one of these reasons may still tell subjects apart.
MAY_NAME_SUBJECTS = ("id-like", "free text", "asked")

DECLARED_WEIGHT = "the file's weight variable"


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
    table: Table,
    roles: dict[int, str],
    options: TableOptions,
    codes: MissingCodes,
    style: Style,
    problems: Problems,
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
        chooser, chosen = options.chosen()
        is_chosen = chosen is not None
        if column.heading.is_weight and role is None and not is_chosen:
            inputs.drop(column, DECLARED_WEIGHT)
            continue
        bare = bare_record(table, at, codes.own[at] if role == "verbatim" else codes.of(at))
        with problems.gathered():
            column.calculated(may_drop=True)
            if role is None:
                decision = kinds.infer(column, bare, style, is_chosen)
            else:
                decision = _as_asked(column, bare, role, orders.get(at, []), style)
            _add(inputs, column, decision, codes.shared)
        if is_chosen and (reason := inputs.dropped.get(name)):
            text = f"Column {quote(name)} is named in {option(chooser)}, but dropped as {reason}."
            inputs.messages.append(warning(text, kind=f"chosen {reason}", column=name))
    return inputs


def _add(inputs: Inputs, column: RawColumn, decision: Decision, shared: list[str]) -> None:
    inputs.messages += decision.messages
    if (record := decision.record) is None:
        inputs.drop(column, decision.dropped)
        return
    what = f"categories in column {quote(column.name)}"
    remedy = f"Merge some, or give {option('drop', [column.name])}."
    limits.check_limit(len(record.levels), limits.CATEGORIES, what, remedy)
    converted = convert(record, column)
    if converted.numbers:
        inputs.messages += suspect_values.warnings_on(column, converted.numbers.values, shared)
    elif record.is_ordered:
        check_are_known(column, converted.is_foreign, record.levels, "input_order")
    if taken := converted.inputs.keys() & inputs.values.keys():
        raise InputError(f"Two inputs would be called {listing(taken, 1)}. Rename a column.")
    inputs.records.append(record)
    inputs.values |= converted.inputs


def check_size(inputs: Inputs, n_rows: int) -> None:
    width = sum(1 if record.is_ordered else len(record.levels) or 1 for record in inputs.records)
    remedy = f"Name columns with many categories in {option('drop')}."
    limits.check_limit(width, limits.ENCODED_COLUMNS, "numeric columns and categories", remedy)
    limits.check_limit(width * n_rows, limits.ENCODED_CELLS, "encoded cells", remedy)


def notes_on(inputs: Inputs, table: Table, roles: dict[int, str], style: Style) -> list[Message]:
    titles = ("Numbers", "Categories", "Ordered categories", "Checkboxes (blank is unchecked)")
    by_title: dict[str, list[str]] = defaultdict(list, {title: [] for title in titles})
    for record in (each for each in inputs.records if each.kind != "text"):
        kind = {"numbers": 0, "tick": 3}.get(record.kind, 2 if record.is_ordered else 1)
        by_title[titles[kind]].append(record.name)
    evident = style.marks.evident
    by_title["Decimal commas"] = [name for name in by_title["Numbers"] if evident.get(name) == ","]
    brief = brief_names([*dict.fromkeys([*table.names, *inputs.values])])
    texts = [
        f"{title}: {listing((brief[name] for name in names), 20)}."
        for title, names in by_title.items()
        if names
    ]
    notes = list(map(note, texts + _notes_on_dropped(inputs, table, roles)))
    if prose := [name for name, reason in inputs.dropped.items() if reason == "free text"]:
        text = f"To learn from free text, give {option('text', prose)}."
        notes.append(note(text, kind="free text"))
    missing = {name: pd.isna(values).sum() for name, values in inputs.values.items()}
    if counts := [f"{quote(brief[name])} ({count:,})" for name, count in missing.items() if count]:
        text = f"Missing values, imputed and marked as such: {abridged(counts, 12)}."
        notes.append(note(text, kind="imputed"))
    return notes + folded(inputs.messages)


def warnings_on_unused(whole: Table, inputs: Inputs, options: TableOptions) -> list[Message]:
    """Warnings about dropped columns that an option would put to use. `whole` has all the rows."""
    messages, elsewhere = [], []
    for at, name in enumerate(whole.names):
        reason = inputs.dropped.get(name)
        if reason == DECLARED_WEIGHT and options.weight is None:
            text = (
                f"The file declares {quote(name)} as its weight variable, but no weights are used."
            )
            advice = f"Give {option('weight', name)}, or {option('drop', [name])} to do without."
            messages.append(warning(text, advice))
        elif reason == "empty" and len(set(whole.column(at).keys) - MISSING) > 1:
            elsewhere.append(name)
    if elsewhere and options.group is None and options.random is None:
        text = f"Only rows without a grade have values in {listing(elsewhere)}."
        advice = (
            f"If each subject has a row of its own, name the subjects' column in {option('group')}."
        )
        messages.append(warning(text, advice))
    return messages


def _as_asked(
    column: RawColumn, bare: ColumnRecord, role: str, order: Sequence[Any], style: Style
) -> Decision:
    match role:
        case "numeric":
            return kinds.as_numbers(column, bare, style.marks)
        case "categorical" | "verbatim":
            return kinds.as_categories(column, bare, verbatim=role == "verbatim")
        case "multiple":
            return kinds.as_multi_select(column, bare)
        case "text":
            return kinds.as_text(column, bare)
    check_order(order, "input_order")
    return kinds.as_ordered(column, bare, order)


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
