"""The record of a column of categories: its levels, their spellings and their order."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ordlab.data.tables.cells import MISSING, Cell, counted, key, listing, match, quote, tidy
from ordlab.data.tables.columns.table import RawColumn
from ordlab.data.tables.inference.known_scales import known_order
from ordlab.data.tables.inference.non_answers import is_no_answer
from ordlab.data.tables.numerals import by_value
from ordlab.data.tables.record import NOT_TICKED, ColumnRecord
from ordlab.data.tables.values.convert import missing_cells, stated_missing
from ordlab.data.tables.values.multi_select import split_options
from ordlab.messages import Message, note, option, warning

# How else a later table may say that a checkbox was left blank, or was checked.
NO = ("0", "no", "n", "false", "unchecked", "not selected", NOT_TICKED)
YES = ("1", "yes", "y", "true", "checked", "selected", "ticked", "x")

NOT_APPLICABLE = ("na", "n/a", "n.a.")

# For each value, how many rows have each of its spellings.
Spellings = dict[str, Counter[str]]


def spellings_in(column: RawColumn, record: ColumnRecord, verbatim: bool = False) -> Spellings:
    """The values that are not missing, in alphabetical order."""
    spellings: Spellings = defaultdict(Counter)
    heading, labels = column.heading, set(column.heading.value_labels.values())
    declared = [level for level in heading.levels if heading.is_verbatim and level != "?"]
    places = match(column.distinct, declared) if declared else [-1] * len(column.distinct)
    cells = zip(column.labelled, column.counts, stated_missing(record, column), places, strict=True)
    for cell, count, is_missing, place in cells:
        text = declared[place] if place >= 0 else tidy(cell)
        word = key(text)
        is_exact = verbatim or place >= 0
        if text and not is_missing and (is_exact or word not in MISSING or text in labels):
            spellings[text if is_exact else word][text] += count
    order = sorted(spellings, key=str if verbatim else lambda word: (key(word), word))
    return {word: spellings[word] for word in order}


def levels_of(spellings: Spellings) -> list[str]:
    """Each value under its commonest spelling."""
    return [forms.most_common(1)[0][0] for forms in spellings.values()]


def with_levels(record: ColumnRecord, column: RawColumn, levels: Sequence[str]) -> ColumnRecord:
    """The record of these categories, which a later table may also give by their codes."""
    labels = column.heading.value_labels
    places = match(labels.values(), levels)
    aliases = {key(code): levels[at] for code, at in zip(labels, places, strict=True) if at >= 0}
    # A spreadsheet that opens a later table strips the zeros from 01 and 02.
    bare = {level.lstrip("0") or "0": level for level in levels if level.isdecimal()}
    if not labels and len(bare) == len(levels):
        aliases = {code: level for code, level in bare.items() if code != level}
    return replace(record, kind="categories", levels=list(levels), aliases=aliases)


def ordered(record: ColumnRecord, column: RawColumn, order: Sequence[Cell]) -> ColumnRecord:
    """If `order` names codes, some of which are also labels, the levels are their labels."""
    levels = [tidy(level) for level in order]
    labels = {key(code): label for code, label in column.heading.value_labels.items()}
    words = set(map(key, levels))
    if len(words & labels.keys()) > len(words & set(map(key, labels.values()))) > 0:
        levels = [labels.get(key(level), level) for level in levels]
    return replace(with_levels(record, column, levels), is_ordered=True)


def labelled_scale(column: RawColumn, record: ColumnRecord) -> list[str]:
    """The value labels in the order of their codes, with codes in use that have none."""
    labels = column.heading.value_labels
    missing = stated_missing(record, column) | column.among(frozenset([""]))
    used = {
        cell for cell, is_missing in zip(column.distinct, missing, strict=True) if not is_missing
    }
    numbers = [code for code in used if not isinstance(code, str)]
    low, high = min(numbers, default=0) - 2, max(numbers, default=0) + 2
    unused = {
        code
        for code, label in labels.items()
        if not isinstance(code, str) and low <= code <= high and not is_no_answer(label)
        if not {key(code), key(label)} & set(record.missing)
    }
    return [labels.get(code, tidy(code)) for code in sorted(used | unused, key=by_value)]


def with_known_order(record: ColumnRecord, column: RawColumn) -> tuple[ColumnRecord, list[Message]]:
    """Put Likert answers in their order."""
    name = column.name
    answers = [level for level in record.levels if not is_no_answer(level)]
    if (found := known_order(answers)) is None:
        return record, []
    if others := [level for level in record.levels if level not in answers]:
        return record, [nearly_a_scale(name, others)]
    levels, synonyms = found
    record = replace(record, levels=levels, is_ordered=True, aliases=synonyms | record.aliases)
    text = f"Column {quote(name)} is put in the order {' < '.join(levels)}."
    advice = f"If it has no order, give {option('categorical', [name])}."
    return record, [note(text, advice, kind="known order", column=name)]


def nearly_a_scale(name: str, non_answers: list[str]) -> Message:
    text = f"Column {quote(name)} would be an ordered scale without {listing(non_answers)}."
    advice = f"To read that as missing, give {option('missing', {name: non_answers})}."
    return note(text, advice, kind="nearly a scale", column=name)


def lost_order(name: str, levels: list[str], remedy: str) -> Message:
    return warning(
        f"The file says that column {quote(name)} is ordered, but has not kept the order. It is "
        f"taken to be {' < '.join(levels)}.",
        f"If it is the reverse, give {remedy}.",
        kind="lost order",
        column=name,
    )


def checkbox(record: ColumnRecord, value: str) -> ColumnRecord:
    if key(value) in NO:  # then a blank is hardly a "no"
        return replace(record, kind="tick", levels=["(blank)", value])
    aliases = dict.fromkeys(NO, NOT_TICKED) | dict.fromkeys(YES, value) | record.aliases
    return replace(record, kind="tick", levels=[NOT_TICKED, value], aliases=aliases)


def multi_select_record(record: ColumnRecord, column: RawColumn, separator: str) -> ColumnRecord:
    options: dict[str, str] = {}
    for at in np.flatnonzero(~missing_cells(record, column)):
        for part in split_options(column.distinct[at], separator):
            options.setdefault(key(part), part)
    levels = [options[word] for word in sorted(options, key=lambda word: word.rjust(3))]
    return replace(with_levels(record, column, levels), kind="ticks", separator=separator)


def answers_spelt_as_missing(
    column: RawColumn, record: ColumnRecord, missing_words: set[str]
) -> tuple[list[str], list[Message]]:
    """NA may be an answer, such as "no shed". It is kept as one if missing values are blank.

    `missing_words` are what the table's numeric columns write for a missing value.
    """
    is_missing = column.among(MISSING) & ~stated_missing(record, column)
    words = {column.keys[at] for at in np.flatnonzero(is_missing)}
    word = next((word for word in NOT_APPLICABLE if word in words - missing_words), None)
    if word is None or key(word) in map(key, record.levels):
        return [], []
    flagged = column.among(frozenset([word]))
    count, text = column.counts[flagged].sum(), tidy(column.distinct[int(flagged.argmax())])
    if count < max(3, len(column.codes) / 10):
        return [], []
    start = f"In column {quote(column.name)}, {quote(text)} ({counted(count, 'row')}) is read as"
    if words == {word, ""}:
        found = f"{start} an answer, since missing values are blank there."
        advice = f"If it means missing too, give {option('missing', {column.name: [text]})}."
        return [text], [note(found, advice, kind="NA is an answer", column=column.name)]
    advice = f"If it is an answer, give {option('verbatim', [column.name])}."
    return [], [note(f"{start} missing.", advice, kind="NA is missing", column=column.name)]


def spelling_notes(name: str, spellings: Spellings) -> Iterator[Message]:
    if merged := [listing(forms) for forms in spellings.values() if len(forms) > 1]:
        others = ", and others likewise" if len(merged) > 1 else ""
        text = f"In column {quote(name)}, {merged[0]} are read as one value{others}."
        advice = f"To keep them apart, give {option('verbatim', [name])}."
        yield note(text, advice, kind="merged", column=name)
    # A closing stop or comma is likely a typo, but may be part of a code, so we only say so.
    alike: dict[str, list[str]] = defaultdict(list)
    for word, level in zip(spellings, levels_of(spellings), strict=True):
        alike[word.rstrip(".,;: ")].append(level)
    if forms := next((forms for forms in alike.values() if len(forms) > 1), None):
        text = f"In column {quote(name)}, {listing(forms)} differ only in closing punctuation"
        yield note(f"{text}, and are kept apart.", kind="punctuation", column=name)
