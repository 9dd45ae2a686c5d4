"""ARFF, read line by line. SciPy's reader takes no string attributes, accents or sparse rows."""

import re
from collections.abc import Iterator

from ordlab.data.tables.cells import Cell, quote, tidy
from ordlab.data.tables.formats.grid import Grid, Heading, Record
from ordlab.data.tables.limits import check_width
from ordlab.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_IS_QUOTED = re.compile(_QUOTED)
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_VALUE = re.compile(rf"(?:^|[,\t]) *((?:\d+ +)?(?:{_QUOTED})|[^,\t]*) *")
# A % right after a digit is taken for a percentage, as in 45%, if the value ends there.
_COMMENT = re.compile(rf"(?<![^\s,{{])(?:{_QUOTED})|(?<=\d)%(?=\s*(?:[,}}%]|$))|(?P<start>%)")
_WEIGHT = re.compile(r"(?<=[,\s}])\{([^{}\s,]*|\s+[^{}\s,]*\s*)\}$")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}

Statements = Iterator[tuple[int, str]]


def is_arff(lines: Iterator[str]) -> bool:
    first = next((line for line in map(str.strip, lines) if line and line[0] != "%"), "")
    return re.match(r"@(relation|attribute)\s", first, re.IGNORECASE) is not None


def read_arff(lines: Iterator[str]) -> Grid:
    statements = _statements(lines)
    headings: list[Heading] = []
    for number, statement in statements:
        if statement.lower().startswith("@data") and headings:
            # What a sparse row leaves out is 0, or the first level.
            zeros = [heading.levels[0] if heading.levels else "0" for heading in headings]
            weights: dict[int, Cell] = {}
            records = _records(statements, zeros, weights)
            return Grid(records, ["ARFF"], headings, ",", decimal=".", weights=weights)
        if not statement.lower().startswith("@relation"):
            headings.append(_heading(number, statement))
            check_width(len(headings))
    raise InputError("The ARFF file has no @data line.")


def _statements(lines: Iterator[str]) -> Statements:
    for number, line in enumerate(lines, 1):
        if "%" in line:
            starts = (found.start() for found in _COMMENT.finditer(line) if found["start"])
            line = line[: next(starts, None)]
        if statement := line.strip():
            yield number, statement


def _heading(number: int, statement: str) -> Heading:
    attribute = _ATTRIBUTE.fullmatch(statement)
    if attribute is None or attribute[2].lower().startswith("relational"):
        raise InputError(f"Line {number} is neither @data nor '@attribute NAME TYPE'.")
    name, kind = tidy(_unquote(attribute[1])), attribute[2]
    if kind.startswith("{"):
        levels = [tidy(_unquote(value)) for value in _split(kind.strip("{}"))]
        return Heading(name, kind="categories", levels=levels, is_verbatim=True)
    if kind.lower().startswith("date"):
        return Heading(name, kind="dates")
    return Heading(name, kind="text" if kind.lower() == "string" else None)


def _records(rows: Statements, zeros: list[str], weights: dict[int, Cell]) -> Iterator[Record]:
    for number, row in rows:
        if row.endswith("}") and (weight := _WEIGHT.search(row)):
            weights[number] = weight[1].strip()
            row = row[: weight.start()].rstrip().removesuffix(",")
        if row.startswith("{"):
            yield number, _sparse_row(number, row, zeros)
        else:
            yield number, [_unquote(value) for value in _split(row)]


def _sparse_row(number: int, row: str, zeros: list[str]) -> list[str]:
    cells = list(zeros)
    for pair in filter(None, _split(row.strip("{} "))):
        position, _, value = pair.partition(" ")
        if not position.isdecimal() or len(position) > 9 or int(position) >= len(cells):
            raise InputError(
                f"Line {number}: {quote(pair)} is not an attribute's number and a value."
            )
        cells[int(position)] = _unquote(value.strip())
    return cells


def _split(text: str) -> list[str]:
    return [value.strip() for value in _VALUE.findall(re.sub(r"\t*,\t+|\t+,", ",", text))]


def _unquote(value: str) -> str:
    if not _IS_QUOTED.fullmatch(value):
        return value
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), value[1:-1])
