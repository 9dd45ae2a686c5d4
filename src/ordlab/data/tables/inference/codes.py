"""Telling numerals that name something, such as a site or a school form, from quantities."""

import re
from collections import Counter

import numpy as np

from ordlab.data.tables.cells import quote, tidy
from ordlab.data.tables.columns.table import RawColumn
from ordlab.data.tables.inference.identifiers import FEW
from ordlab.data.tables.record import ColumnRecord
from ordlab.data.tables.values.convert import missing_cells
from ordlab.messages import Message, option

_NUMERAL = re.compile(r"-?\d+(\.\d+)?")
_UNSIGNED = re.compile(r"\d+(\.\d+)?")
_PADDED = re.compile(r"0\d+(\.\d+)?")
_LETTERED = re.compile(r"(\d{1,4})[ /.-]?([^\W\d_]?)")


def judge_numerals(
    column: RawColumn, record: ColumnRecord, is_text: bool
) -> tuple[bool, list[Message]]:
    """Whether numerals that are declared as text, or have leading zeros, are codes."""
    start = [cell for cell in column.distinct[:200] if isinstance(cell, str)]
    is_padded = any(map(_PADDED.fullmatch, start))
    if not (is_text or is_padded):
        return False, []
    is_filled = ~missing_cells(record, column)
    texts = [tidy(column.distinct[at]) for at in np.flatnonzero(is_filled)]
    if len(texts) < 2 or not all(map((_NUMERAL if is_text else _UNSIGNED).fullmatch, texts)):
        return False, []
    n_rows = column.counts[is_filled].sum()
    are_codes = len(texts) <= max(min(FEW, n_rows / 2), n_rows / 5)
    decimals = {len(text.partition(".")[2]) for text in texts}
    if not is_text and any(decimals):
        # A padded measurement has a fixed number of decimals, unlike diagnoses: 038.9, 250.01, 486.
        are_codes &= len(decimals) > 1
    elif not is_text and len(texts) > FEW:  # a measurement, unlike a postcode, fills its range
        are_codes &= np.ptp([float(text) for text in texts]) > 10 * len(texts)
    how = "is declared as text or codes" if is_text else "has leading zeros"
    reading, other = ("categories", "numeric") if are_codes else ("numbers", "categorical")
    message = Message(
        f"Column {quote(column.name)} {how}, and its {len(texts):,} values are read as {reading}.",
        f"If that is wrong, give {option(other, [column.name])}.",
        warns=is_text and (len(texts) > FEW or not are_codes) and "." not in "".join(texts),
        kind=f"{how} {reading}",
        column=column.name,
    )
    return bool(are_codes), [message]


def are_lettered(column: RawColumn, record: ColumnRecord, n_text_rows: int) -> bool:
    """Whether numbers recur with different letters, as in 5a, 5b, 6a, 6b. Units do not do that."""
    words = {column.keys[at] for at in np.flatnonzero(~missing_cells(record, column))}
    found = [_LETTERED.fullmatch(word) for word in words]
    if not all(found) or len(words) > len(column.codes) / 2 or n_text_rows < len(column.codes) / 10:
        return False
    uses = Counter(each[1] for each in found if each)
    return sum(count > 1 for count in uses.values()) >= 2
