"""Finding the rows that name the columns, among the first records of a grid."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

from ordlab.data.tables import limits
from ordlab.data.tables.cells import (
    MISSING,
    MISSING_NUMBER,
    Cell,
    key,
    names_an_identifier,
    quote,
    tidy,
)
from ordlab.data.tables.formats.grid import (
    JOINT,
    Grid,
    Heading,
    Record,
    filled,
    names_found,
    padded,
    span,
)
from ordlab.data.tables.numerals import is_number
from ordlab.data.tables.times import looks_like_date
from ordlab.errors import InputError
from ordlab.messages import option
from ordlab.options.table import TableOptions

# What SurveyMonkey writes below a question that has no parts.
PLAIN_ANSWER = frozenset({"response", "open-ended response"})

_UNIT = re.compile(
    r"\(.+\)|\[.+\]|[%$€£]|[μmck]?(g|l|m|s|mol)(/\w+)?|years?|days?|h|min|eur|usd|mmhg|°[cf]"
)

# Whatever lies beyond so many blank columns is not part of the table.
WIDEST_GAP = 100


@dataclass
class Layout:
    headings: list[Heading]
    rows: list[Record] = field(default_factory=list)  # those of the header
    advice: str = ""  # for the message that a name is not found
    has_row_names: bool = False
    is_cut: bool = False  # cells may lie far to the right of the table


class _Fit(Enum):
    """How a cell of a possible header row compares with the cells below it."""

    UNINFORMATIVE = auto()
    NUMBER = auto()  # a number or a date over others
    KNOWN = auto()  # a word that also occurs below
    OVER_NUMBERS = auto()  # a word over numbers or dates
    OVER_CATEGORIES = auto()  # a new word over words that repeat


class _ColumnStart:
    """The first cells of a column."""

    def __init__(self, cells: list[Cell], missing: frozenset[str]) -> None:
        self._cells, self._missing = cells, missing

    @cached_property
    def words(self) -> Counter[str]:
        return Counter(word for word in map(key, self._cells) if word not in self._missing)

    def fit(self, cell: Cell) -> _Fit:
        word = key(cell)
        if word in self._missing or not self.words:
            return _Fit.UNINFORMATIVE
        n_cells = self.words.total()
        if sum(n for found, n in self.words.items() if _is_value(found)) >= 0.8 * n_cells:
            if _is_value(word):
                return _Fit.NUMBER
            return _Fit.KNOWN if word in self.words else _Fit.OVER_NUMBERS
        if word in self.words:  # a checkbox has its own name for its only value
            is_checkbox = len(self.words) == 1 and n_cells < len(self._cells)
            return _Fit.UNINFORMATIVE if is_checkbox else _Fit.KNOWN
        return _Fit.OVER_CATEGORIES if len(self.words) <= n_cells / 3 else _Fit.UNINFORMATIVE


def find_layout(
    head: list[Record], grid: Grid, options: TableOptions, expected: Collection[str]
) -> Layout:
    """`head` starts at the line that `header_line` states, if it does."""
    if options.no_header:
        return numbered_layout(head, grid)
    is_stated = options.header_line is not None
    at = 0 if is_stated else _likeliest(head, expected)
    width, is_cut = _width(head[at:], grid)
    has_row_names = _has_row_names(head[at:], grid.separator)
    if has_row_names:
        head = [*head[:at], (head[at][0], ["", *head[at][1]]), *head[at + 1 :]]
        width = span(head[at][1])
    rows = [padded(cells, width) for _, cells in head]
    codes = options.missing if isinstance(options.missing, list) else ()
    missing = MISSING | MISSING_NUMBER | set(map(key, codes))
    if not is_stated and not options.header_rows:
        _check_is_header(head[at][0], rows[at:], expected, missing)
    if options.header_rows:
        first = at - 1 if not is_stated and _has_row_above(rows, at) else at
        first = max(first, at - options.header_rows + 1)
        end = first + options.header_rows
    else:
        first, end = _extent(rows, at, missing, is_stated)
    headings = _headings(rows[first:end], at - first)
    advice = _advice(rows[at:], missing) if not any(names_found([head[at]], expected)) else ""
    return Layout(headings, head[first:end], advice, has_row_names, is_cut)


def numbered_layout(head: list[Record], grid: Grid) -> Layout:
    width, is_cut = _width(head, grid)
    if grid.separator == " ":
        width = max(span(cells[:width]) for _, cells in head)
    return Layout([Heading(str(number + 1)) for number in range(width)], is_cut=is_cut)


def _is_value(word: str) -> bool:
    return is_number(word) or looks_like_date(word)


def _likeliest(head: list[Record], expected: Collection[str]) -> int:
    """The widest record with most of the expected names, or else the first that is nearly full."""
    found = names_found(head, expected)
    n_filled = [len(filled(cells)) for _, cells in head]
    usual = Counter(n_filled).most_common(1)[0][0]
    if most := max(found):
        tied = [at for at, count in enumerate(found) if count == most]
        # A name that is a number may recur among the data, in a row that is a cell wider.
        widest = max(span(head[at][1][: limits.COLUMNS]) for at in tied)
        slack = all(map(is_number, expected))
        return next(at for at in tied if span(head[at][1][: limits.COLUMNS]) >= widest - slack)
    return next(at for at, count in enumerate(n_filled) if count >= 0.8 * usual)


def _width(head: list[Record], grid: Grid) -> tuple[int, bool]:
    """The number of columns, and whether the table was cut off from cells far to its right."""
    first = head[0][1]
    if grid.separator and len(first) <= limits.COLUMNS:
        return len(first), False
    used = sorted({at for _, cells in head for at in filled(cells)})
    last = next((at for at, after in pairwise(used) if after - at > WIDEST_GAP), used[-1])
    limits.check_width(last + 1)
    return last + 1, True


def _has_row_names(head: list[Record], separator: str | None) -> bool:
    """Whether each row starts with a name of its own that has no heading, as R writes tables."""
    (_, header), *body = head
    width = span(header)
    if not separator or not body or names_an_identifier(tidy(header[0])) or not tidy(header[0]):
        return False
    if any(len(cells) != len(header) + 1 for _, cells in body):
        return False
    names = [tidy(cells[0]) for _, cells in body]
    if not any(span(cells) > width for _, cells in body) or len(set(names) - {""}) < len(names):
        return False
    if not any(map(is_number, names)):
        return len(names) > 1
    if not all(name.isdecimal() and len(name) < 10 for name in names):
        return False
    # Between commas, 7,804 without quotes would look the same.
    are_rising = all(int(name) < int(after) for name, after in pairwise(names))
    return (len(names) > 1 or names == ["1"]) and (
        separator != "," or (are_rising and names[0] == "1" and len(names) > 2)
    )


def _fits(row: list[Cell], body: list[list[Cell]], missing: frozenset[str]) -> list[_Fit]:
    is_all_values = all(_is_value(key(cell)) for cell in row if tidy(cell))
    if not (body := [cells for cells in body if cells != row or is_all_values]):
        return [_Fit.NUMBER if _is_value(key(cell)) else _Fit.UNINFORMATIVE for cell in row]
    return [_ColumnStart(cells, missing).fit(cell) for cell, *cells in zip(row, *body, strict=True)]


def _looks_like_data(fits: list[_Fit]) -> bool:
    tally = Counter(fits)
    alike = tally[_Fit.NUMBER] + tally[_Fit.KNOWN]
    return not tally[_Fit.OVER_NUMBERS] and alike > tally[_Fit.OVER_CATEGORIES]


def _check_is_header(
    line: int, rows: list[list[Cell]], expected: Collection[str], missing: frozenset[str]
) -> None:
    """Stop if the expected names were found only because they are also values."""
    row, *body = rows
    wanted = set(map(key, expected))
    named = [at for at, cell in enumerate(row) if key(cell) in wanted]
    are_positions = all(name.isdecimal() and len(name) <= len(str(len(row))) for name in wanted)
    if len({key(row[at]) for at in named}) > 1 and not are_positions:
        return  # several names at once are no coincidence
    for at in named:  # nearly always, the first name settles it
        column = _ColumnStart([cells[at] for cells in body], missing)
        if not is_number(row[at]) and column.fit(row[at]) != _Fit.KNOWN:
            return
    if named and _looks_like_data(_fits(row, body, missing)) and not _counts_columns(row, body):
        raise InputError(
            f"Line {line} holds {quote(row[named[0]])}, but it looks like data and not like "
            f"names. If the table has no header, give {option('no_header', True)}: its columns "
            "are then called 1, 2 and so on. If that line is the header, give "
            f"{option('header_line', line)}."
        )


def _counts_columns(row: list[Cell], body: list[list[Cell]]) -> bool:
    """Whether the row is 0, 1, 2 or a run of years, and unlike the rows below it."""
    numbers = {at: tidy(row[at]) for at in filled(row)}
    if len(numbers) < 2 or not all(re.fullmatch(r"\d{1,4}", name) for name in numbers.values()):
        return False
    # The names of a table without a header, less its target, have one step of two.
    steps = [int(after) - int(name) for name, after in pairwise(numbers.values())]
    if sorted(steps) not in ([1] * len(steps), [1] * (len(steps) - 1) + [2]):
        return False
    n_new = sum(all(tidy(cells[at]) != name for cells in body) for at, name in numbers.items())
    return bool(body) and n_new >= max(len(numbers) / 2, 2)


def _extent(
    rows: list[list[Cell]], at: int, missing: frozenset[str], is_stated: bool
) -> tuple[int, int]:
    """Where the header starts and ends, given one of its rows."""
    for last in range(at + 1, min(at + 3, len(rows))):
        if _is_import_row(rows[last]):  # Qualtrics: names, questions, and these
            return (at if is_stated else max(last - 2, 0)), last + 1
    if not is_stated and _has_row_above(rows, at):
        return at - 1, at + 1
    return at, at + 1 + (len(rows) > at + 2 and _is_second_row(rows[at + 1 :], missing))


def _is_import_row(row: Sequence[Cell]) -> bool:
    return any(isinstance(cell, str) and re.match(r"""\s*\{['"]ImportId""", cell) for cell in row)


def _has_row_above(rows: list[list[Cell]], at: int) -> bool:
    """Whether the row above names columns that the header leaves without a name of their own."""
    if not at or len(filled(rows[at - 1])) < 2 or any(map(is_number, rows[at - 1])):
        return False
    keys = [key(cell) for cell in rows[at]]
    uses = Counter(keys)
    lacking = [
        position
        for position in filled(rows[at - 1])
        if not keys[position] or keys[position] in PLAIN_ANSWER or uses[keys[position]] > 1
    ]
    return any(tidy(cells[position]) for position in lacking for cells in rows[at + 1 :])


def _is_second_row(rows: list[list[Cell]], missing: frozenset[str]) -> bool:
    """Whether the first of `rows` holds questions, their parts or units, rather than data."""
    row, *body = rows
    words = {key(cell) for cell in row} - missing
    if any(is_number(word) for word in words) and not words & PLAIN_ANSWER:
        return False
    tally = Counter(_fits(row, body, missing))
    if words & PLAIN_ANSWER:
        return not tally[_Fit.KNOWN]
    if words and tally[_Fit.OVER_NUMBERS] and all(map(_UNIT.fullmatch, words)):
        return not tally[_Fit.KNOWN]
    if tally[_Fit.NUMBER] or tally[_Fit.KNOWN] or len(words) < 2:
        return False
    n_questions = sum(word.endswith("?") or word.count(" ") > 3 for word in words)
    evidence = 2 * tally[_Fit.OVER_NUMBERS] + tally[_Fit.OVER_CATEGORIES]
    return evidence > 0 and evidence + n_questions >= 4


def _headings(rows: list[list[Cell]], naming: int) -> list[Heading]:
    """`naming` is the row in which the expected names were found."""
    top = [tidy(cell) for cell in rows[0]]
    if len(rows) == 1 or _is_import_row(rows[1]):
        return [Heading(name) for name in top]
    parts = [tidy(cell) for cell in rows[1]]
    if _is_import_row(rows[-1]):
        return [Heading(name, label) for name, label in zip(top, parts, strict=True)]
    is_survey = not PLAIN_ANSWER.isdisjoint(map(key, parts))
    uses = Counter(parts)
    headings, question = [], ""
    for at, (name, part) in enumerate(zip(top, parts, strict=True)):
        question = name or (question if part else "")
        is_shared = not name or (top[at + 1 : at + 2] == [""] and parts[at + 1] != "")
        both = f"{question}{JOINT}{part}"
        if not part or key(part) in PLAIN_ANSWER or not question:
            headings.append(Heading(name or part))
        elif is_survey or (uses[part] > 1 and (is_shared or naming)):
            headings.append(Heading(both, aliases=(part, "" if is_shared else name)))
        elif is_shared or naming:
            headings.append(Heading(part, aliases=(both, "" if is_shared else name)))
        else:  # a question or a unit below its name
            headings.append(
                Heading(name, part if " " in part else f"{name} ({part})", (both, part))
            )
    return headings


def _advice(rows: list[list[Cell]], missing: frozenset[str]) -> str:
    row, *body = rows
    if len(row) == 1:
        return f" If these are several columns, say what divides them in {option('separator')}."
    fits = _fits(row, body, missing)
    if _looks_like_data(fits) or _Fit.NUMBER in fits or _Fit.KNOWN in fits:
        return (
            f" If the table has no row of column names, give {option('no_header', True)}, and "
            f"call the columns 1, 2 and so on. Otherwise, give the number of that "
            f"row in {option('header_line')}."
        )
    return ""
