"""Deciding whether a column holds numbers, categories, or nothing to learn from."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array, Floats
from ordlab.data.tables import limits
from ordlab.data.tables.cells import counted, key, listing, quote, tidy
from ordlab.data.tables.numbers import DecimalMarks, Numbers, evident_mark, read_numbers
from ordlab.data.tables.table import RawColumn
from ordlab.errors import InputError

# Up to this many different values are never taken for identifiers by their number alone.
FEW = 20

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m|z|utc|[-+]\d\d:?\d\d)?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(?:\d{4}|\d\d)|(?:19|20)\d\d-[01]\d"
    rf"|(?:\d\d?\.?[- ]?)?{_MONTH}[- ]?\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}"
)
_DATE = re.compile(rf"(?:{_DAY})(?:[t ,]+{_TIME})?|{_TIME}")
_DATE_NAME = re.compile(r"(?<![a-z])(date|fecha)(?![a-z])|datum", re.IGNORECASE)
_IDENTIFIER_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid)|id[\W_].*|index|row|no\.?|nr\.?|#|unnamed: 0)|.*[a-z](Id|ID)"
)


@dataclass(frozen=True)
class Typed:
    """A column's values, as floats or a Categorical, or else the reason to drop it."""

    values: Any = None
    dropped: str = ""
    unit: str = ""
    notes: list[str] = field(default_factory=list)


def may_be_numbers(column: RawColumn, missing: frozenset[str]) -> bool:
    """Whether the first rows hold numbers for the most part."""
    codes = column.codes[:1000]
    start = RawColumn(column.name, column.distinct[: codes.max() + 1], codes, column.lines, "")
    return _mostly_numbers(start, read_numbers(start, evident_mark(start) or ".", missing))


def infer(column: RawColumn, marks: DecimalMarks, missing: frozenset[str]) -> Typed:
    numbers = read_numbers(column, marks.known(column) or ".", missing)
    if not _mostly_numbers(column, numbers):
        return _infer_text(column, missing)
    if not numbers.is_text.any():
        marks.of(column)  # refuses if the mark is in doubt
        typed = _typed_numbers(column, numbers)
        if _DATE_NAME.search(column.name) and _are_day_numbers(numbers.values):
            return Typed(dropped="dates")
        return Typed(dropped="id-like") if _is_identifier(column.name, typed.values) else typed
    # A scale such as 2, 3, 4, "5 or more": the words are too frequent to be slips.
    rarest_word = column.counts[numbers.is_text].min()
    if len(column.distinct) <= 10 and rarest_word >= max(3, len(column.codes) / 20):
        typed = as_categories(column, missing)
        typed.notes.append(f"{column.first(numbers.is_text)} makes it a column of categories.")
        return typed
    if _IDENTIFIER_NAME.fullmatch(column.name):
        return _infer_text(column, missing)
    raise InputError(
        f"{column.first(numbers.is_text)} is not a number like the others. Mend it, or name the "
        "column in --numeric (such cells count as missing), --categorical or --drop, or the value "
        "in --missing."
    )


def as_numbers(column: RawColumn, marks: DecimalMarks, missing: frozenset[str]) -> Typed:
    numbers = read_numbers(column, marks.of(column), missing)
    typed = _typed_numbers(column, numbers)
    if count := column.counts[numbers.is_text].sum():
        typed.notes.append(
            f"{column.first(numbers.is_text)} is not a number. "
            f"Read as missing: {counted(count, 'such cell')}."
        )
    return typed


def as_categories(column: RawColumn, missing: frozenset[str], verbatim: bool = False) -> Typed:
    values, notes = categorise(column, missing, verbatim)
    n_levels = len(values.categories)
    what = f"categories in column {quote(column.name)}"
    limits.check_limit(n_levels, limits.CATEGORIES, what, "Merge some, or name it in --drop.")
    if not verbatim:
        notes += _note_on_stray_punctuation(column.name, list(values.categories))
    return Typed(values, notes=notes) if n_levels > 1 else _too_plain(n_levels)


def _note_on_stray_punctuation(name: str, levels: list[str]) -> list[str]:
    """A closing stop or comma is likely a slip, but may be part of a code, so we only say so."""
    alike: dict[str, list[str]] = defaultdict(list)
    for level in levels:
        alike[key(level).rstrip(".,;: ")].append(level)
    return [
        f"In column {quote(name)}, {listing(forms)} differ only in closing punctuation, "
        "and are kept apart."
        for forms in alike.values()
        if len(forms) > 1
    ][:3]


def categorise(
    column: RawColumn, missing: frozenset[str], verbatim: bool = False
) -> tuple[pd.Categorical, list[str]]:
    """Categories in alphabetical order, each under its commonest spelling, and notes on that."""
    identify, gaps = (tidy, frozenset([""])) if verbatim else (key, missing)
    keys = [identify(cell) for cell in column.distinct]
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for found, cell, count in zip(keys, column.distinct, column.counts, strict=True):
        if found not in gaps:
            spellings[found][tidy(cell)] += count
    position = {found: index for index, found in enumerate(sorted(spellings))}
    codes = np.array([position.get(found, -1) for found in keys], dtype=np.int64)
    levels = [spellings[found].most_common(1)[0][0] for found in position]
    merged = [listing(forms) for forms in spellings.values() if len(forms) > 1]
    notes = (
        [
            f"In column {quote(column.name)}, {merged[0]} are read as one value"
            f"{', and others likewise' if len(merged) > 1 else ''}. --verbatim keeps them apart."
        ]
        if merged
        else []
    )
    return pd.Categorical.from_codes(codes[column.codes], levels), notes


def _mostly_numbers(column: RawColumn, numbers: Numbers) -> bool:
    is_number: Array = ~np.isnan(numbers.values)
    by_rows = column.counts[is_number].sum() >= max(column.counts[numbers.is_text].sum(), 1)
    return bool(by_rows or is_number.sum() > max(numbers.is_text.sum(), 5))


def _typed_numbers(column: RawColumn, numbers: Numbers) -> Typed:
    n_values = len(np.unique(numbers.values[~np.isnan(numbers.values)]))
    if n_values < 2:
        return _too_plain(n_values)
    unit = "percentages, read as fractions" if numbers.unit == "%" else f"numbers in {numbers.unit}"
    notes = [f"Column {quote(column.name)} holds {unit}."] if numbers.unit else []
    is_odd = numbers.values < 0
    is_odd[is_odd] = [tidy(column.distinct[at])[-1] in "-)" for at in np.flatnonzero(is_odd)]
    if is_odd.any():
        notes.append(f"{column.first(is_odd)} is read as a negative number, and others likewise.")
    return Typed(numbers.values[column.codes], unit=numbers.unit, notes=notes)


def _too_plain(n_values: int) -> Typed:
    return Typed(dropped="constant" if n_values else "empty")


def _are_day_numbers(values: Floats) -> bool:
    """Whether all are dates of this era, as a spreadsheet counts them or as in 20240131."""
    low, high = np.nanmin(values), np.nanmax(values)
    return bool(10_000 < low <= high < 70_000 or 19_000_000 < low <= high < 21_000_000)


def _is_identifier(name: str, values: Floats | None) -> bool:
    """Whole numbers that count the rows, or that are many and have an identifier's name."""
    if values is None or (values[~np.isnan(values)] % 1).any():
        return False
    distinct = np.unique(values[~np.isnan(values)])
    is_unique = len(distinct) == len(values)
    if _IDENTIFIER_NAME.fullmatch(name):
        return is_unique or len(distinct) > FEW
    return bool(is_unique and len(values) > FEW and np.ptp(distinct) < 1.1 * len(values))


def _infer_text(column: RawColumn, missing: frozenset[str]) -> Typed:
    values, _ = categorise(column, missing)
    levels, n_filled = values.categories, values.notna().sum()
    sample = [key(level) for level in levels[:: max(len(levels) // 200, 1)]]
    if sample and np.mean([bool(_DATE.fullmatch(text)) for text in sample]) >= 0.8:
        return Typed(dropped="dates")
    rarely_repeat = len(levels) > max(FEW, n_filled / 2) or len(levels) == n_filled > 5
    if rarely_repeat or (len(levels) > FEW and _IDENTIFIER_NAME.fullmatch(column.name)):
        is_prose = np.mean([len(text.split()) for text in sample]) >= 3
        return Typed(dropped="free text" if is_prose else "id-like")
    return as_categories(column, missing)
