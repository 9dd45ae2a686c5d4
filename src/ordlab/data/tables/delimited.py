"""CSV and TSV: finding the separator, and splitting lines into cells."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice

from ordlab.data.tables.source import HEAD, Record, Source, head_of, names_found
from ordlab.errors import InputError

# Of equally good separators the first wins: commas also occur inside numbers and names.
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}


def read_delimited(
    lines: Iterator[str], separator: str | None, expected: Collection[str]
) -> Source:
    start = list(islice(lines, 2 * HEAD))
    if start and (declared := re.fullmatch(r'"?sep=(.)"?\s*', start[0], re.IGNORECASE)):
        separator, start[0] = separator or declared[1], "\n"  # Excel's hint
    separator = _named(separator) if separator else _likeliest(start, expected)
    name = next((name for name, sign in SEPARATORS.items() if sign == separator), repr(separator))
    return Source(
        _records(chain(start, lines), separator),
        notes=[f"{name}-separated"],
        decimal="." if separator == "," else None,
    )


def _named(separator: str) -> str:
    sign = "\t" if separator == r"\t" else SEPARATORS.get(separator.lower(), separator)
    if len(sign) != 1 or sign in '"\r\n':
        raise InputError(f"--separator must be one character, or one of {', '.join(SEPARATORS)}.")
    return sign


def _likeliest(lines: list[str], expected: Collection[str]) -> str:
    """The separator that reveals the expected names, and gives most rows one length."""

    def merit(separator: str) -> tuple[int, int]:
        try:
            rows = head_of(enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True)))
        except csv.Error:
            return 0, 0
        split = [row for row in rows if len(row[1]) > 1]
        lengths = Counter(len(cells) for _, cells in split)
        found = max(names_found(rows if len(split) < len(rows) / 2 else split, expected), default=0)
        if len(expected) == 1 and not split and len(rows) > 1:
            # One column of decimal commas looks like two columns under a single name.
            return found, int(any("," in line for line in lines[1:]))
        return found, max(lengths.values(), default=0)

    # Spaces are never guessed: too many values hold one.
    return max("\t;,|", key=merit)


def _records(lines: Iterable[str], separator: str) -> Iterator[Record]:
    taken: list[str] = []  # the lines of the current record

    def remembered() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    number = 1
    try:
        for cells in csv.reader(remembered(), delimiter=separator, skipinitialspace=True):
            if len(taken) > 1:
                _check_quotes(taken, separator)
            yield number, cells
            number += len(taken)
            taken.clear()
    except csv.Error:
        raise InputError(
            f'Line {number} opens a quote (") that is not closed, or has a cell of over '
            f"{csv.field_size_limit():,} characters. Mend the line."
        ) from None


def _check_quotes(lines: list[str], separator: str) -> None:
    """Raise `csv.Error` if a record is several lines long only because of a stray quote."""
    snug = (re.sub(r'" +', '"', line) for line in lines) if separator != " " else lines
    list(csv.reader(snug, delimiter=separator, skipinitialspace=True, strict=True))
