"""The flags that say how to read a table. Each is also a config key and a keyword in Python."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any, Literal

from ordlab.cli.values import names, whole

TABLE_KEYS = (
    *("target", "order", "bins", "group", "split_column", "weight", "weight_kind", "time", "dates"),
    *(
        "columns",
        "drop",
        "numeric",
        "categorical",
        "verbatim",
        "multiple",
        "input_order",
        "missing",
    ),
    *("sheet", "encoding", "separator", "decimal", "skip_lines", "pad_rows"),
    *("header_line", "header_rows", "no_header"),
    *("metric", "costs", "merge", "group_duplicates"),
)

FORMATS = "CSV, TSV, ARFF, a workbook, SPSS, Stata, SAS or Parquet"

_LIST: dict[str, Any] = {"metavar": "COLS", "type": names, "action": "extend"}
_SWITCH: dict[str, Any] = {"action": "store_const", "const": True}


def add_table_flags(parser: ArgumentParser, purpose: Literal["train", "score", "predict"]) -> None:
    """Add TABLE and its flags. To score or predict, a model already says what each column is."""
    add = parser.add_argument
    if purpose == "train":
        add("table", metavar="TABLE", type=Path, help=FORMATS)
        add("--target", metavar="COL", required=True, help="the graded column")
        scale = parser.add_mutually_exclusive_group().add_argument
        scale("--order", metavar="A,B,C", type=names, help="the grades, lowest first")
        scale("--bins", metavar="K", type=whole(2), help="cut a continuous target into K grades")
        add("--merge", metavar="A,B", type=names, action="append", help="join neighbouring grades")
    else:
        add("table", metavar="TABLE", type=Path, help="rows with the model's columns, in any order")
    if purpose == "score":
        add("--target", metavar="COL", help="the graded column; default: as in training")
    if purpose != "predict":
        add(
            "--group", metavar="COL", help="rows with one value, such as a patient, belong together"
        )
        add("--group-duplicates", **_SWITCH, help="so do rows with equal inputs")
        add("--weight", metavar="COL", help="how much each row counts")
        add("--weight-kind", choices=("counts", "sampling"), help="default: counts of like rows")
    _column_flags(parser, purpose == "train")
    _file_flags(parser)


def table_entry(arguments: Namespace) -> dict[str, Any]:
    """The flags that were given, as the options that the readers of tables take."""
    given = vars(arguments)
    entry = {key: given[key] for key in TABLE_KEYS if given.get(key) is not None}
    if "input_order" in entry:
        entry["input_order"] = dict(entry["input_order"])
    return entry


def _column_flags(parser: ArgumentParser, is_training: bool) -> None:
    add = parser.add_argument_group("columns (inferred by default)").add_argument
    if is_training:
        add("--columns", **_LIST, help="use only these as inputs")
        add("--drop", **_LIST, help="leave these out")
        add("--categorical", **_LIST, help="read these as categories without an order")
        add("--verbatim", **_LIST, help="as categories in which case counts and NA is a value")
        add("--multiple", **_LIST, help="as several ticks in a cell, such as 1,3 or swim;gym")
        add(
            "--input-order",
            metavar="COL=A,B,C",
            type=_column_order,
            action="append",
            help="an input's values, lowest first; repeat the flag for each column",
        )
    add("--numeric", **_LIST, help="read these as numbers, and text as missing")
    add(
        "--missing",
        metavar="[COL=]VALUES",
        type=_missing_codes,
        action="extend",
        help="what means missing, besides blank, NA and ?: in every column, or in one",
    )


def _file_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the file (inferred by default)").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--encoding", metavar="NAME", help="such as utf-8, cp1250 or shift-jis")
    add("--separator", metavar="SIGN", help="comma, semicolon, tab, space or any one character")
    add("--decimal", choices=("point", "comma", ".", ","), metavar="MARK", help="point or comma")
    add("--header-line", metavar="N", type=whole(1), help="the line with the column names")
    add("--header-rows", metavar="N", type=whole(1, 10), help="how many rows the header takes")
    add("--no-header", **_SWITCH, help="the first row holds data; the columns are called 1, 2, ...")
    add("--skip-lines", metavar="N,M", type=_lines, action="extend", help="leave these lines out")
    add("--pad-rows", **_SWITCH, help="a short row ends in blank cells")


def _lines(text: str) -> list[int]:
    return [whole(1)(name) for name in names(text)]


def _column_order(text: str) -> tuple[str, list[str]]:
    quoted = re.fullmatch(r'\s*"(.+?)"\s*=(.*)', text, re.DOTALL)
    column, values = quoted.groups() if quoted else text.partition("=")[::2]
    if not column.strip() or not values.strip():
        raise ArgumentTypeError(f"{text!r} is not a column and its values, as in size=S,M,L")
    return column.strip(), names(values)


def _missing_codes(text: str) -> list[str]:
    """`age=98,99` gives both codes to that column."""
    codes, prefix = [], ""
    for item in names(text):
        if stated := re.fullmatch(r"(.*\w.*=).+", item):
            prefix = stated[1]
        codes.append(item if stated else prefix + item)
    return codes
