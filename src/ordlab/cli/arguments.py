"""The flags of the three subcommands."""

import csv
import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ordlab import __version__

# The flags that are also keys of a table's entry in the catalogue.
TABLE_KEYS = (
    *("target", "order", "bins", "group", "split_column"),
    *("drop", "numeric", "categorical", "verbatim", "missing"),
    *("sheet", "encoding", "separator", "decimal", "header_line", "skip_lines", "pad_rows"),
)

LISTS = 'Lists are separated by commas. Put "double quotes" around an item that holds one.'


def parse_arguments(argv: Sequence[str]) -> Namespace:
    parser = ArgumentParser(
        prog="ordlab", description="Ordinal classification of a table with a graded column."
    )
    parser.add_argument("--version", action="version", version=f"ordlab {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, add_flags, summary in (
        ("compare", _compare_flags, "Rank methods on held-out rows, and write a report."),
        ("fit", _fit_flags, "Tune and train one method on all rows, and save the model."),
        ("predict", _predict_flags, "Add a grade and its probabilities to each row of a table."),
    ):
        add_flags(commands.add_parser(name, help=summary, description=summary, epilog=LISTS))
    return parser.parse_args(_join_dashed_values(argv))


def table_entry(arguments: Namespace) -> dict[str, Any]:
    given = vars(arguments)
    return {key: given[key] for key in TABLE_KEYS if given.get(key) is not None}


def _join_dashed_values(argv: Sequence[str]) -> list[str]:
    """Keep argparse from taking the value in `--order -1,0,1` for a flag."""
    joined: list[str] = []
    for word in argv:
        is_flag = word.startswith("--") and word[2:3].isalpha()
        if joined and joined[-1] in ("--order", "--missing") and not is_flag:
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _compare_flags(parser: ArgumentParser) -> None:
    _training_flags(parser)
    add = parser.add_argument
    add("--out", metavar="DIR", type=Path, required=True, help="the folder of the report")
    add("--methods", metavar="A,B", type=_names, help="default: a few that suit the table's size")
    splits = parser.add_mutually_exclusive_group().add_argument
    splits("--splits", metavar="N", type=_whole(1, 1000), help="random 75/25 splits to test on")
    splits("--split-column", metavar="COL", help="your own splits: train/test, or names of folds")
    add("--config", metavar="FILE", type=Path, help="YAML with `methods:` of your own")
    add("--profile", help="a Snakemake profile: a folder, or slurm, or generic")
    _column_flags(parser)
    _file_flags(parser)


def _fit_flags(parser: ArgumentParser) -> None:
    _training_flags(parser)
    add = parser.add_argument
    add("--out", metavar="MODEL", type=Path, required=True, help="the model file to write")
    add("--method", default="auto", type=str.lower, help="such as ogmlvq or msokl; default: auto")
    _column_flags(parser)
    _file_flags(parser)


def _predict_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", type=Path, help="a file from `ordlab fit`")
    add("table", metavar="TABLE", type=Path, help="rows with the model's columns, in any order")
    add("--out", metavar="CSV", type=Path, help="default: standard output")
    _missing_flags(add)
    _file_flags(parser)


def _training_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("table", metavar="TABLE", type=Path, help="CSV, TSV, ARFF (also gzipped) or xlsx")
    add("--target", metavar="COL", required=True, help="the graded column")
    scale = parser.add_mutually_exclusive_group().add_argument
    scale("--order", metavar="A,B,C", type=_names, help="the grades, lowest first")
    scale("--bins", metavar="K", type=_whole(2), help="cut a continuous target into K grades")
    add("--group", metavar="COL", help="keep rows with the same value on one side of each split")
    add("--seed", metavar="N", type=_whole(0, 2**32 - 1), help="default: 0")
    add("--cores", metavar="N", type=_whole(1), default=_cores(), help="default: all")


def _column_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("columns (inferred by default)").add_argument
    lists: dict[str, Any] = {"metavar": "COLS", "type": _names, "action": "extend"}
    add("--drop", **lists, help="leave these out")
    add("--categorical", **lists, help="read these as categories")
    add("--verbatim", **lists, help="as categories in which case counts and NA is a value")
    _missing_flags(add)


def _missing_flags(add: Callable[..., Any]) -> None:
    lists = {"type": _names, "action": "extend"}
    add("--numeric", metavar="COLS", **lists, help="read these as numbers, and text as missing")
    add("--missing", metavar="VALUES", **lists, help="what means missing, besides blank, NA and ?")


def _file_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the file (inferred by default)").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--encoding", metavar="NAME", help="such as utf-8, cp1250 or shift-jis")
    add("--separator", metavar="SIGN", help="comma, semicolon, tab, space or any one character")
    add("--decimal", choices=("point", "comma", ".", ","), metavar="MARK", help="point or comma")
    add("--header-line", metavar="N", type=_whole(1), help="the line with the column names")
    add("--skip-lines", metavar="N,M", type=_lines, action="extend", help="leave these lines out")
    add("--pad-rows", action="store_const", const=True, help="a short row ends in blank cells")


def _names(text: str) -> list[str]:
    cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
    if names := [cell.strip() for cell in cells if cell.strip()]:
        return names
    raise ArgumentTypeError("the list is empty")


def _lines(text: str) -> list[int]:
    return [_whole(1)(name) for name in _names(text)]


def _whole(least: int, most: int | None = None) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if text.isdecimal() and least <= int(text) <= (most or int(text)):
            return int(text)
        bounds = f"from {least} to {most}" if most else f"of at least {least}"
        raise ArgumentTypeError(f"{text!r} is not a whole number {bounds}")

    return convert


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):  # a scheduler may grant only some of a node's cores
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
