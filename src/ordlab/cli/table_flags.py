"""The flags that say how to read a table, made from their declarations in `TableOptions`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from ordlab.messages import flag
from ordlab.options.table import TRAINING, Command, taken_by

FORMATS = "CSV, TSV, ARFF, a workbook, SPSS, Stata, SAS or Parquet"


def add_table_flags(parser: ArgumentParser, command: Command) -> dict[str, Any]:
    """Add TABLE and its flags, and return their groups, by heading or by `exclusive` word."""
    trains = command in TRAINING
    table = FORMATS if trains else "rows with the model's columns, in any order"
    parser.add_argument("table", metavar="TABLE", type=Path, help=table)
    groups: dict[str, Any] = {"": parser}
    for name, declared in taken_by(command).items():
        group = declared.exclusive or declared.heading
        if group not in groups:
            groups[group] = (
                parser.add_mutually_exclusive_group()
                if declared.exclusive
                else parser.add_argument_group(group)
            )
        keywords = declared.form.flag | {"help": declared.help}
        if name == "target":
            keywords |= {"required": True} if trains else {"help": "default: as in training"}
        groups[group].add_argument(flag(name), **keywords)
    return groups


def given_options(arguments: Namespace) -> dict[str, Any]:
    """The table's flags that were given, as a config would hold them."""
    return {
        name: dict(value) if declared.form.is_mapping else value
        for name, declared in taken_by(arguments.command).items()
        if (value := getattr(arguments, name)) is not None
    }
