"""The forms that an option's value can take, on the command line and in a config."""

import csv
import re
from argparse import ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple


class Form(NamedTuple):
    schema: dict[str, Any]  # the JSON schema of the value in a config or in Python
    flag: dict[str, Any]  # keywords for argparse's `add_argument`
    is_mapping: bool = False  # each use of the flag gives one (column, value) pair


def names(text: str) -> list[str]:
    cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    if found := [cell.strip() for cell in cells if cell.strip()]:
        return found
    raise ArgumentTypeError("the list is empty")


def whole(least: int, most: int | None = None) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if text.isdecimal() and least <= int(text) <= (most or int(text)):
            return int(text)
        bounds = f"from {least} to {most}" if most else f"of at least {least}"
        raise ArgumentTypeError(f"{text!r} is not a whole number {bounds}")

    return convert


def share(text: str) -> float:
    if written := re.fullmatch(r"(\d*[.,]?\d+) ?(%?)", text.strip()):
        value = float(written[1].replace(",", ".")) / (100 if written[2] else 1)
        if 0 < value < 1:
            return value
    raise ArgumentTypeError(f"{text!r} is not a share between 0 and 1, such as 0.9 or 90%")


def _lines(text: str) -> list[int]:
    return [whole(1)(name) for name in names(text)]


def _missing_codes(text: str) -> list[str]:
    """`age=98,99` gives both codes to that column."""
    codes, prefix = [], ""
    for item in names(text):
        if stated := re.fullmatch(r"(.*\w.*=).+", item):
            prefix = stated[1]
        codes.append(item if stated else prefix + item)
    return codes


def _pair(text: str, what: str) -> tuple[str, str]:
    """COL=VALUE. The first = divides them, unless it lies in a quoted name."""
    parts = re.fullmatch(r'\s*(?:"(.+?)"|([^=]*[^=\s]))\s*=\s*(\S.*?)\s*', text, re.DOTALL)
    if not parts:
        raise ArgumentTypeError(f"{text!r} is not a column and {what}")
    return parts[1] or parts[2], parts[3]


def _column_order(text: str) -> tuple[str, list[str]]:
    column, values = _pair(text, "its values, as in size=S,M,L")
    return column, names(values)


def _column_level(text: str) -> tuple[str, str]:
    column, level = _pair(text, "a level, as in arm=placebo")
    return column, re.sub(r'^"(.+)"$', r"\1", level, flags=re.DOTALL)


def _column_number(text: str) -> tuple[str, float]:
    column, _, number = text.rpartition("=")
    with suppress(ValueError):
        if column.strip():
            return column.strip().strip('"'), float(number)
    raise ArgumentTypeError(f"{text!r} is not a column and a number, as in age=10 or dose=0.5")


def text(metavar: str) -> Form:
    return Form({"type": "string", "minLength": 1}, {"metavar": metavar})


def integer(least: int, most: int | None = None, metavar: str = "N") -> Form:
    schema = {"type": "integer", "minimum": least} | ({"maximum": most} if most else {})
    return Form(schema, {"metavar": metavar, "type": whole(least, most)})


def choice(*words: str, metavar: str | None = None) -> Form:
    return Form({"enum": list(words)}, {"choices": words, "type": str.lower, "metavar": metavar})


def _per_column(schema: dict[str, Any], metavar: str, parse: Callable[[str], Any]) -> Form:
    flag = {"metavar": metavar, "type": parse, "action": "append"}
    return Form({"type": "object", "additionalProperties": schema}, flag, is_mapping=True)


_NAME = {"type": ["string", "number"]}
_NAMES = {"type": "array", "items": _NAME}
_SCALE = _NAMES | {"minItems": 2, "uniqueItems": True}

SWITCH = Form({"type": "boolean"}, {"action": "store_const", "const": True})
NAME = Form(_NAME, {"metavar": "NAME"})
COLUMN = Form(_NAME, {"metavar": "COL"})
COLUMNS = Form(_NAMES, {"metavar": "COLS", "type": names, "action": "extend"})
SCALE = Form(_SCALE, {"metavar": "A,B,C", "type": names})
LINES = Form(
    {"type": "array", "items": integer(1).schema},
    {"metavar": "N,M", "type": _lines, "action": "extend"},
)
# One list of grades, or several such lists.
GRADE_LISTS = Form(
    {"type": "array", "minItems": 1, "anyOf": [{"items": _NAME}, {"items": _NAMES}]},
    {"metavar": "A,B", "type": names, "action": "append"},
)
# A list, in which COL=VALUE holds for one column; or a list for each column.
MISSING_CODES = Form(
    {"type": ["array", "object"], "items": _NAME, "additionalProperties": _NAMES},
    {"metavar": "[COL=]VALUES", "type": _missing_codes, "action": "extend"},
)
# A file, or for each true grade the cost of each predicted one.
COSTS = Form(
    {
        "type": ["string", "object"],
        "minLength": 1,
        "additionalProperties": {"type": "object", "additionalProperties": {"type": "number"}},
    },
    {"metavar": "FILE"},
)
SCALE_PER_COLUMN = _per_column(_SCALE, "COL=A,B,C", _column_order)
LEVEL_PER_COLUMN = _per_column(_NAME, "COL=LEVEL", _column_level)
NUMBER_PER_COLUMN = _per_column({"type": "number"}, "COL=STEP", _column_number)
