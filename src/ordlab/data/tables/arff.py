"""ARFF, read line by line. SciPy's reader takes no string attributes, accents or sparse rows."""

import re
from collections.abc import Iterator

from ordlab.data.tables.cells import tidy
from ordlab.data.tables.source import Record, Source
from ordlab.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_VALUE = re.compile(rf"(?:^|[,\t]) *((?:\d+ +)?(?:{_QUOTED})|[^,\t]*) *")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def is_arff(lines: Iterator[str]) -> bool:
    _, first = next(_statements(lines), (0, ""))
    return re.match(r"@(relation|attribute)\s", first, re.IGNORECASE) is not None


def read_arff(lines: Iterator[str]) -> Source:
    statements = _statements(lines)
    names: list[str] = []
    nominal: list[str] = []
    zeros: list[str] = []  # what a sparse row leaves out: 0, or the first level
    for number, statement in statements:
        if statement.lower().startswith("@data"):
            records = _records(statements, (number, names), zeros)
            return Source(records, notes=["ARFF"], decimal=".", categorical=nominal)
        if statement.lower().startswith("@relation"):
            continue
        attribute = _ATTRIBUTE.fullmatch(statement)
        if attribute is None or attribute[2].lower().startswith("relational"):
            raise InputError(f"Line {number} is neither @data nor '@attribute NAME TYPE'.")
        names.append(_unquote(attribute[1]))
        is_nominal = attribute[2].startswith("{")
        zeros.append(_unquote(_split(attribute[2].strip("{}"))[0]) if is_nominal else "0")
        if is_nominal:
            nominal.append(tidy(names[-1]))
    raise InputError("The ARFF file has no @data line.")


def _statements(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    stripped = enumerate(map(str.strip, lines), 1)
    return ((number, line) for number, line in stripped if line and not line.startswith("%"))


def _records(rows: Iterator[tuple[int, str]], header: Record, zeros: list[str]) -> Iterator[Record]:
    yield header
    for number, row in rows:
        if row.startswith("{"):
            yield number, _sparse_row(number, row, zeros)
        else:
            yield number, [_unquote(value) for value in _split(row)]


def _sparse_row(number: int, row: str, zeros: list[str]) -> list[str]:
    cells = list(zeros)
    for pair in filter(None, _split(row.strip("{} "))):
        position, _, value = pair.partition(" ")
        if not position.isdecimal() or int(position) >= len(cells):
            raise InputError(f"Line {number}: {pair!r} is not an attribute's number and a value.")
        cells[int(position)] = _unquote(value.strip())
    return cells


def _split(text: str) -> list[str]:
    return [value.strip() for value in _VALUE.findall(re.sub(r"\t*,\t+|\t+,", ",", text))]


def _unquote(value: str) -> str:
    if not re.fullmatch(_QUOTED, value):
        return value
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), value[1:-1])
