"""CSV and TSV: finding the separator, and splitting lines into cells."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from ordlab.data.tables.formats.grid import HEAD, Grid, Record, head_of, names_found
from ordlab.data.tables.limits import COLUMNS, check_width
from ordlab.errors import InputError
from ordlab.messages import option
from ordlab.options.table import TableOptions

# Of equally good separators the first wins: commas also occur inside numbers and names.
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}


def read_delimited(lines: Iterator[str], options: TableOptions, expected: Collection[str]) -> Grid:
    separator = _named(options.separator) if options.separator else None
    start = [_within_limit(line, separator) for line in islice(lines, 2 * HEAD)]
    if start and (declared := re.fullmatch(r'"?sep=([^"])"?[,;\s]*', start[0], re.IGNORECASE)):
        separator, start[0] = separator or declared[1], "\n"  # Excel's hint
    separator = separator or _likeliest(start, expected)
    name = next((name for name, sign in SEPARATORS.items() if sign == separator), repr(separator))
    warnings: list[str] = []
    return Grid(
        _records(chain(start, lines), separator, warnings),
        form=[f"{name}-separated"],
        separator=separator,
        decimal="." if separator in ", " else None,
        warnings=warnings,
    )


def _named(separator: str) -> str:
    sign = "\t" if separator == r"\t" else SEPARATORS.get(separator.lower(), separator)
    if len(sign) != 1 or sign in '"\r\n':
        raise InputError(
            f"{option('separator')} must be one character, or one of {', '.join(SEPARATORS)}."
        )
    return sign


def _within_limit(line: str, separator: str | None) -> str:
    """Refuse a table that is too wide before its cells are looked at."""
    if len(line) > COLUMNS:
        with suppress(csv.Error):
            cells = next(_split([line], separator or max("\t;,|", key=line.count)))
            check_width(len(cells) - cells.count(""))
    return line


def _split(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _likeliest(lines: list[str], expected: Collection[str]) -> str:
    """The separator that reveals the expected names, and gives most rows one length."""

    def merit(separator: str) -> tuple[int, float]:
        try:
            rows = head_of(enumerate(_split(lines, separator)))
        except csv.Error:
            return 0, 0
        split = [row for row in rows if len(row[1]) > 1]
        lengths = Counter(len(cells) for _, cells in split)
        found = max(names_found(rows if len(split) < len(rows) / 2 else split, expected), default=0)
        if len(expected) == 1 and not split and len(rows) > 1:
            # One column of decimal commas looks like two columns under a single name.
            return found, any("," in line for line in lines[1:]) / len(rows)
        return found, max(lengths.values(), default=0) / max(len(rows), 1)

    merits = {separator: merit(separator) for separator in "\t;,|"}
    # Many values hold a space, so it separates only where nothing else does.
    if not any(found or share >= 0.5 for found, share in merits.values()) and merit(" ")[1] >= 0.5:
        return " "
    return max(merits, key=merits.__getitem__)


def _records(lines: Iterable[str], separator: str, warnings: list[str]) -> Iterator[Record]:
    taken: list[str] = []  # the lines of the current record

    def remembered() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    number = 1
    try:
        for cells in _split(remembered(), separator):
            if len(taken) > 1 and (warning := _check_quotes(number, taken, cells, separator)):
                warnings[:] = warnings or [warning]
            yield number, cells
            number += len(taken)
            taken.clear()
    except csv.Error:
        raise InputError(
            f'Line {number} opens a quote (") that is not closed, or has a cell of over '
            f"{csv.field_size_limit():,} characters. Correct the line."
        ) from None


def _check_quotes(number: int, lines: list[str], cells: list[str], separator: str) -> str | None:
    """Stop, or return a warning, if stray quotes may have joined several rows into one record."""
    snug = (re.sub(r'" +', '"', line) for line in lines) if separator != " " else lines
    list(_split(snug, separator, strict=True))
    n_whole_rows = sum(line.count(separator) == len(cells) - 1 for line in lines)
    if len(cells) < 2 or n_whole_rows < 0.8 * len(lines):
        return None
    joined = (
        f'The quotes (") on line {number} and line {number + len(lines) - 1} make one cell of '
        f"all between them, though these {len(lines):,} lines look like rows."
    )
    if any("\n" in cell and cell.lstrip(" ")[0] in (separator, "\n") for cell in cells):
        raise InputError(f"{joined} If they are ditto marks, write the values out.")
    return f"{joined} If they are rows, remove the quotes." if len(lines) > 2 else None
