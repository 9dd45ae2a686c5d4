"""Single cells: their spelling, what counts as missing, and how messages quote them."""

import datetime
import difflib
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import pandas as pd

from ordlab.messages import Message

# Text files hold only text. Workbooks and data frames also hold numbers.
Cell = str | int | float

SPREADSHEET_ERRORS = ("#n/a", "#nv", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!")
MISSING = frozenset({"", "?", "na", "n/a", "n.a.", "<na>", "nan", "null", *SPREADSHEET_ERRORS})

# As a grade or a category each of these can mean something. Among numbers it cannot.
MISSING_NUMBER = frozenset({"none", ".", "-", "--", "\N{EN DASH}", "\N{EM DASH}"})

# Stands in for a formula whose result the workbook does not hold.
UNCALCULATED = "#NOT CALCULATED"

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\ufeff]")
_IDENTIFIER_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid)|id[\W_].*|index|row|no\.?|nr\.?|#|unnamed: 0)|.*[a-z](Id|ID)"
)
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]00?")


class Duration(str):
    """The text of a cell that the file declares a length of time, and so no time of day."""


def to_cell(value: Any) -> Cell:
    """A value from a workbook or a data frame. Dates and truth values become text."""
    if isinstance(value, str) or type(value) is int:
        return value
    if type(value) is float:
        return "" if math.isnan(value) else value
    if pd.isna(value) is True:
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, datetime.timedelta):
        return Duration(value)
    if isinstance(value, bool) or not isinstance(value, Real):
        return str(value)
    return int(value) if isinstance(value, Integral) else float(value)


def tidy(cell: Cell) -> str:
    """The text of a cell, without stray spaces and invisible characters."""
    if not isinstance(cell, str):
        return str(cell).removesuffix(".0")
    if cell.isascii() and cell.isprintable():
        return " ".join(cell.split())
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())


def key(cell: Cell) -> str:
    """What all spellings of one name or value have in common."""
    text = unicodedata.normalize("NFKC", tidy(cell)).casefold()
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(text)) else text


def is_blank(cell: Cell) -> bool:
    return isinstance(cell, str) and not cell.strip().strip("\x00\x1a\u200b\ufeff")


def names_an_identifier(name: str) -> bool:
    return _IDENTIFIER_NAME.fullmatch(name) is not None


def match(cells: Iterable[Cell], names: Sequence[str]) -> list[int]:
    """The position of each cell among `names`, or -1.

    Another spelling is accepted, unless it fits several names, as "aa" fits "Aa" and "AA".
    """
    exact = {name: position for position, name in enumerate(names)}
    loose: dict[str, int] = {}
    for name, position in exact.items():
        loose[key(name)] = -1 if key(name) in loose else position
    return [exact.get(tidy(cell), loose.get(key(cell), -1)) for cell in cells]


def quote(cell: Cell) -> str:
    """A name or a level, whole, since the user may have to type it."""
    return repr(shortened(cell, 500))


def shortened(cell: Cell, most: int = 60) -> str:
    """Without its middle, if it is long. Questions of a survey often differ only at the end."""
    text = tidy(cell)
    return text if len(text) <= most else f"{text[: most // 2 - 3]}...{text[-most // 2 :]}"


def brief_names(names: Sequence[str]) -> dict[str, str]:
    """Each name shortened, unless it could then be taken for another."""
    uses = Counter(map(shortened, names))
    return {name: shortened(name) if uses[shortened(name)] == 1 else name for name in names}


def abridged(texts: Iterable[str], most: int = 6, separator: str = ", ") -> str:
    texts = list(texts)
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return separator.join(texts[:most]) + rest


def listing(cells: Iterable[Cell], most: int = 12) -> str:
    return abridged(map(quote, cells), most)


def folded(messages: Iterable[Message]) -> list[Message]:
    """The first message of each kind, so that a wide table does not bury the one that matters."""
    by_kind: dict[str, list[Message]] = defaultdict(list)
    for message in messages:
        by_kind[message.kind].append(message)
    kept = []
    for first, *rest in by_kind.values():
        others = f" Likewise in {listing((each.column for each in rest), 6)}." if rest else ""
        kept.append(replace(first, advice=f"{first.advice}{others}".lstrip()))
    return kept


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def nearest(word: Cell, names: Iterable[str]) -> str | None:
    by_key = {key(name): name for name in names}
    return next((by_key[near] for near in difflib.get_close_matches(key(word), by_key, n=1)), None)


def suggestion(word: Cell, names: Iterable[str]) -> str:
    """A sentence to append that offers the nearest of `names`, if any is near."""
    return f" Did you mean {quote(near)}?" if (near := nearest(word, names)) else ""
