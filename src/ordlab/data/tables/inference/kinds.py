"""Deciding whether an input holds numbers, categories, multi-select answers or nothing useful."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ordlab.data.tables.cells import (
    MISSING,
    Cell,
    key,
    listing,
    names_an_identifier,
    quote,
    shortened,
    tidy,
)
from ordlab.data.tables.columns.table import RawColumn
from ordlab.data.tables.inference import categories, codes, identifiers, quantities
from ordlab.data.tables.inference.identifiers import FEW
from ordlab.data.tables.inference.non_answers import non_answers_among
from ordlab.data.tables.numerals import bare_number, by_value, is_number
from ordlab.data.tables.problems import TextAmongNumbers
from ordlab.data.tables.record import ColumnRecord
from ordlab.data.tables.times import looks_like_date
from ordlab.data.tables.values import multi_select
from ordlab.data.tables.values.convert import missing_cells, numbers_of, stated_missing
from ordlab.data.tables.values.numbers import DecimalMarks, Numbers, evident_mark
from ordlab.data.tables.values.time_column import are_dates_in_disguise
from ordlab.data.texts import UNSPACED
from ordlab.messages import Message, note, option, warning

# A table's style of numbers is judged on this many rows.
FIRST_ROWS = 1000


@dataclass(frozen=True)
class Decision:
    """A column's record, or else the reason to drop it."""

    record: ColumnRecord | None = None
    dropped: str = ""
    messages: list[Message] = field(default_factory=list)


class Style:
    """How a table writes numbers and missing values. One column settles doubts about another."""

    def __init__(self, marks: DecimalMarks, columns: Iterable[tuple[RawColumn, ColumnRecord]]):
        self.marks = marks
        self.missing_words: set[str] = set()
        self.is_all_text = True  # then that a column is text says nothing about it
        self.has_typed_numbers = False  # as in a workbook, where each cell has its type
        for column, record in columns:
            self.has_typed_numbers |= not isinstance(column.distinct[0], str)
            self.is_all_text &= column.heading.kind == "text"
            start = column.start(FIRST_ROWS)
            numbers = numbers_of(record, start, evident_mark(start))
            if not _mostly_numbers(start, numbers):
                continue
            missing = np.flatnonzero(np.isnan(numbers.values))
            self.missing_words.update(key(start.distinct[at]) for at in missing)
            if not multi_select.evident_separator(_filled_cells(column, record)):
                marks.observe([column])


def infer(
    column: RawColumn, record: ColumnRecord, style: Style, is_chosen: bool = False
) -> Decision:
    """`record` holds only what is known beforehand: the name, the label and the missing codes.

    What the file declares comes first. A column that the user has chosen is no identifier.
    """
    heading = column.heading
    if heading.kind == "dates":
        return Decision(dropped="dates")
    if heading.kind == "categories":
        return _as_declared(column, record)
    if heading.value_labels and _is_fully_labelled(column, record):
        return _as_labelled(column, record)
    is_text = heading.kind == "text" and not style.is_all_text
    are_codes, messages = codes.judge_numerals(column, record, is_text)
    if are_codes:
        decision = _as_codes(column, record, is_chosen)
    else:
        decision = _guess(column, record, style, is_chosen)
    if decision.record:
        decision.messages.extend(messages)
    return decision


def _guess(column: RawColumn, record: ColumnRecord, style: Style, is_chosen: bool) -> Decision:
    cells = _filled_cells(column, record)
    separator = multi_select.evident_separator(cells)
    if separator and not _are_rather_decimals(cells, style.marks):
        return as_multi_select(column, record, separator)
    if multi_select.look_space_separated(cells):
        return _as_combinations(column, record, style, is_chosen)
    if separator:
        style.marks.observe([column])
    record = quantities.with_notation(record, column)
    numbers = numbers_of(record, column, style.marks.known(column))
    if not _mostly_numbers(column, numbers):
        return _infer_text(column, record, style, is_chosen)
    if numbers.is_text.any():
        return _infer_mixed(column, record, numbers, style, is_chosen)
    values = numbers.values
    if identifiers.are_day_numbers(column.name, values) or are_dates_in_disguise(column, values):
        return Decision(dropped="dates")
    is_id = identifiers.are_identifiers(column.name, values[column.codes], column.distinct)
    if is_id and not is_chosen:
        return Decision(dropped="id-like")
    decision = _as_read(column, record, numbers, style.marks)
    why = "looks like an identifier" if is_id else ""
    if not is_id and np.isfinite(values).sum() > 2 and not (values % 1 > 0).any():
        why = _why_maybe_codes(column, style)
    if why:
        text = f"Column {quote(column.name)} {why}, but is read as numbers."
        advice = f"If they are codes, give {option('categorical', [column.name])}."
        warns = not is_id or names_an_identifier(column.name)
        decision.messages.append(Message(text, advice, warns, kind=why, column=column.name))
    if identifiers.might_be_day_numbers(numbers.values):
        text = f"Column {quote(column.name)} could be a spreadsheet's dates."
        advice = f"If so, give {option('drop', [column.name])}."
        decision.messages.append(note(text, advice, kind="day numbers", column=column.name))
    if separator or (style.marks.is_alone(column) and multi_select.might_be_options(cells)):
        flagged = np.array(["," in str(cell) for cell in column.distinct])
        message = warning(
            f"{column.first(flagged)} is read as one number with a decimal comma.",
            f"If it is two selected options, give {option('multiple', [column.name])}.",
            kind="multi-select or decimals",
            column=column.name,
        )
        decision.messages.append(message)
    return decision


def _why_maybe_codes(column: RawColumn, style: Style) -> str:
    """What a file says of whole numbers, though it often says so by accident."""
    if column.heading.is_nominal and not column.heading.value_labels:
        return "is declared nominal"
    if style.has_typed_numbers and len(column.distinct) <= FEW and column.line_word == "Line":
        are_digits = all(
            isinstance(at, str) and (at.isdecimal() or not at) for at in column.distinct
        )
        return "is stored as text" if are_digits else ""
    return ""


def as_numbers(column: RawColumn, record: ColumnRecord, marks: DecimalMarks) -> Decision:
    record = quantities.with_notation(record, column, is_asked=True)
    numbers = numbers_of(record, column, marks.of(column))
    # A bare < or > marks a value beyond what could be measured, which counts as missing.
    is_censored = any(column.keys[at][0] in "<>" for at in np.flatnonzero(numbers.is_text)[:7])
    has_open_ends = not is_censored and quantities.are_open_ends(column, numbers)
    record = replace(record, is_lenient=True, has_open_ends=has_open_ends)
    return _as_read(column, record, numbers_of(record, column, marks.of(column)), marks)


def as_categories(column: RawColumn, record: ColumnRecord, verbatim: bool = False) -> Decision:
    spellings = categories.spellings_in(column, record, verbatim)
    levels = categories.levels_of(spellings)
    if len(levels) < 2:
        return _one_value(column, record, levels, is_asked=True)
    if labels := column.heading.value_labels:  # the order of their codes gives the reference level
        place = {label: at for at, label in enumerate(labels.values())}
        levels.sort(key=lambda level: place.get(level, len(place)))
    messages = [] if verbatim else list(categories.spelling_notes(column.name, spellings))
    return Decision(categories.with_levels(record, column, levels), messages=messages)


def as_ordered(column: RawColumn, record: ColumnRecord, order: Sequence[Cell]) -> Decision:
    if len(spellings := categories.spellings_in(column, record, verbatim=True)) < 2:
        return Decision(dropped="constant" if spellings else "empty")
    return Decision(categories.ordered(record, column, order))


def as_multi_select(column: RawColumn, record: ColumnRecord, separator: str = "") -> Decision:
    separator = separator or multi_select.stated_separator(_filled_cells(column, record))
    record = categories.multi_select_record(record, column, separator)
    if not record.levels:
        return Decision(dropped="empty")
    text = (
        f"Column {quote(column.name)} holds multi-select answers, and gives an input for each of "
        f"{listing(record.levels, 5)}."
    )
    advice = f"For one category per combination, give {option('categorical', [column.name])}."
    return Decision(record, messages=[note(text, advice, kind="multi-select", column=column.name)])


def as_text(column: RawColumn, record: ColumnRecord) -> Decision:
    is_missing = missing_cells(record, column)
    if is_missing.all() or len(column.distinct) < 2:
        return Decision(dropped="empty" if is_missing.all() else "constant")
    message = note(
        f"Column {quote(column.name)} is free text, and a model stores its words.",
        "If it was written after the grade was known, the scores are optimistic.",
        kind="text",
        column=column.name,
    )
    return Decision(replace(record, kind="text"), messages=[message])


def _as_declared(column: RawColumn, record: ColumnRecord) -> Decision:
    heading, name = column.heading, column.name
    if heading.is_ordered and heading.levels:
        decision = as_ordered(column, record, heading.levels)
        used = categories.levels_of(categories.spellings_in(column, record))
        if decision.record and (found := non_answers_among(used)):
            text = f"The order of column {quote(name)} has {listing(found)} as a step."
            advice = f'If it means "no answer", give {option("missing", {name: found})}.'
            decision.messages.append(warning(text, advice, kind="no answer", column=name))
        return decision
    decision = _with_known_order(column, as_categories(column, record))
    if not heading.is_ordered or decision.record is None or decision.record.is_ordered:
        return decision
    levels = sorted(decision.record.levels, key=by_value)
    if np.isnan([bare_number(level, ".") for level in levels]).any():
        text = f"The file says that column {quote(name)} is ordered, but has not kept the order."
        advice = f"To use it, list {listing(levels)} in {option('input_order')}, lowest first."
        decision.messages.append(warning(text, advice, kind="no order", column=name))
        return decision
    lost = categories.lost_order(name, levels, option("input_order", {name: levels[::-1]}))
    return Decision(categories.ordered(record, column, levels), messages=[lost])


def _as_codes(column: RawColumn, record: ColumnRecord, is_chosen: bool) -> Decision:
    if len(column.distinct) > FEW and names_an_identifier(column.name) and not is_chosen:
        return Decision(dropped="id-like")
    return as_categories(column, record)


def _as_combinations(
    column: RawColumn, record: ColumnRecord, style: Style, is_chosen: bool
) -> Decision:
    """Spaces also stand within answers, so we do not split at them unasked."""
    decision = _infer_text(column, record, style, is_chosen)
    text = f"Column {quote(column.name)} holds combinations of a few words."
    advice = f"If they are multi-select answers, give {option('multiple', [column.name])}."
    decision.messages.append(note(text, advice, kind="combinations", column=column.name))
    return decision


def _as_labelled(column: RawColumn, record: ColumnRecord) -> Decision:
    decision = as_categories(column, record)
    levels = decision.record.levels if decision.record else []
    if not column.heading.is_ordered or len(levels) <= 2:
        return _with_known_order(column, decision)
    if non_answers := non_answers_among(levels):
        decision.messages.append(categories.nearly_a_scale(column.name, non_answers))
        return decision
    return as_ordered(column, record, categories.labelled_scale(column, record))


def _with_known_order(column: RawColumn, decision: Decision) -> Decision:
    if decision.record is None:
        return decision
    record, messages = categories.with_known_order(decision.record, column)
    return Decision(record, messages=decision.messages + messages)


def _as_read(
    column: RawColumn, record: ColumnRecord, numbers: Numbers, marks: DecimalMarks
) -> Decision:
    known = np.flatnonzero(~np.isnan(numbers.values))
    if len(np.unique(numbers.values[known])) < 2:
        values = categories.levels_of(categories.spellings_in(column, record))
        if len(known) and len(values) == 1:
            return _one_value(column, record, values, is_asked=False)
        return Decision(dropped="constant" if len(known) else "empty")
    # A later table may give the labels, such as "None" for 0. One that is a number is ambiguous.
    labels = column.heading.value_labels.items()
    aliases = {
        key(label): tidy(code)
        for code, label in labels
        if not isinstance(code, str) and not is_number(label)
    }
    record = replace(quantities.described(record, column, numbers, marks), aliases=aliases)
    return Decision(record, messages=list(quantities.number_notes(record, column, numbers, marks)))


def _one_value(
    column: RawColumn, record: ColumnRecord, values: list[str], is_asked: bool
) -> Decision:
    """With enough blanks beside it, a single value makes the column a checkbox."""
    if not values:
        return Decision(dropped="empty")
    is_blank = column.among(MISSING) & ~column.among(frozenset([key(values[0])]))
    n_blank = column.counts[is_blank | stated_missing(record, column)].sum()
    if min(n_blank, len(column.codes) - n_blank) < (1 if is_asked else 2):
        return Decision(dropped="constant")
    return Decision(categories.checkbox(categories.with_levels(record, column, values), values[0]))


def _infer_mixed(
    column: RawColumn, record: ColumnRecord, numbers: Numbers, style: Style, is_chosen: bool
) -> Decision:
    """A column of numbers for the most part."""
    n_rows, n_values = len(column.codes), len(column.distinct)
    # A scale such as 2, 3, 4, "5 or more": the words are too frequent to be typos.
    is_scale = n_values <= 10 and column.counts[numbers.is_text].min() >= max(3, n_rows / 20)
    if not is_scale and quantities.are_open_ends(column, numbers):
        record = replace(record, has_open_ends=True)
        numbers = numbers_of(record, column, style.marks.of(column))
        return _as_read(column, record, numbers, style.marks)
    # Names such as 1Bed and 2Bed, beside Studio, only look like numbers with a unit.
    are_names = numbers.unit.isalpha() and n_values <= min(FEW, n_rows / 3)
    n_text_rows = column.counts[numbers.is_text].sum()
    if is_scale or are_names or codes.are_lettered(column, record, n_text_rows):
        decision = as_categories(column, record)
        text = f"{column.first(numbers.is_text)} makes it a column of categories."
        decision.messages.append(note(text, kind="mixed", column=column.name))
        return decision
    if names_an_identifier(column.name) or (
        identifiers.names_a_long_code(column.name) and n_values > max(FEW, n_rows / 2)
    ):
        return _infer_text(column, record, style, is_chosen)
    words = [tidy(column.distinct[at]) for at in np.flatnonzero(numbers.is_text)]
    others = f" Nor is {listing(map(shortened, words[1:]), 3)}." if words[1:] else ""
    statement = f"{column.first(numbers.is_text)} is not a number like the others.{others}"
    raise TextAmongNumbers(statement, column.name, words, column.only_line(numbers.is_text))


def _infer_text(column: RawColumn, record: ColumnRecord, style: Style, is_chosen: bool) -> Decision:
    is_filled = ~missing_cells(record, column)
    words = sorted({column.keys[at] for at in np.flatnonzero(is_filled)})
    n_filled = column.counts[is_filled].sum()
    sample = words[:: max(len(words) // 200, 1)]
    if sample and np.mean([looks_like_date(text) for text in sample]) >= 0.8:
        return Decision(dropped="dates")
    rarely_repeat = len(words) > max(FEW, n_filled / 2) or len(words) == n_filled > 5
    if rarely_repeat or (len(words) > FEW and names_an_identifier(column.name) and not is_chosen):
        is_prose = np.mean([_n_words(text) for text in sample]) >= 3
        return Decision(dropped="free text" if is_prose else "id-like")
    if len(words) < 2:
        values = categories.levels_of(categories.spellings_in(column, record))
        return _one_value(column, record, values, is_asked=False)
    decision = _with_known_order(column, as_categories(column, record))
    if decision.record is None or decision.record.is_ordered:
        return decision
    answers, messages = categories.answers_spelt_as_missing(column, record, style.missing_words)
    record = replace(decision.record, levels=decision.record.levels + answers)
    return Decision(record, messages=decision.messages + messages)


def _n_words(text: str) -> int:
    return len(text.split()) + len(re.findall(f"[{UNSPACED}]{{3}}", text))


def _filled_cells(column: RawColumn, record: ColumnRecord) -> list[Cell]:
    """The first distinct cells that are not missing, if any could list several options."""
    has_line_breaks = column.text.count("\n") >= len(column.distinct)
    if not (has_line_breaks or any(sign in column.text for sign in ",;|/+ ")):
        return []
    missing = MISSING | set(record.missing)
    return [cell for cell in column.distinct[:FIRST_ROWS] if key(cell) not in missing]


def _are_rather_decimals(cells: list[Cell], marks: DecimalMarks) -> bool:
    return (
        multi_select.could_be_decimals(cells)
        and (marks.stated or marks.agreed or marks.usual) != "."
    )


def _is_fully_labelled(column: RawColumn, record: ColumnRecord) -> bool:
    labels, missing = column.heading.value_labels, stated_missing(record, column)
    cells = zip(column.distinct, missing, strict=True)
    return all(is_missing or cell == "" or cell in labels for cell, is_missing in cells)


def _mostly_numbers(column: RawColumn, numbers: Numbers) -> bool:
    is_number = ~np.isnan(numbers.values)
    by_rows = column.counts[is_number].sum() >= max(column.counts[numbers.is_text].sum(), 1)
    return bool(by_rows or is_number.sum() > max(numbers.is_text.sum(), 5))
