"""The flags that only `ordlab odds` has."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path


def add_odds_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", metavar="DIR", type=Path, required=True, help="the folder of the report")
    add(
        "--reference",
        metavar="COL=LEVEL",
        type=_reference,
        action="append",
        help="the level to compare a category's others with; default: its first. Repeat the flag "
        "for each column",
    )
    add(
        "--per",
        metavar="COL=STEP",
        type=_step,
        action="append",
        help="give a number's odds ratio per this many units; default: 1. Repeat the flag too",
    )


def _reference(text: str) -> tuple[str, str]:
    """The first = divides them, unless it lies in a quoted name."""
    parts = re.fullmatch(r'\s*(?:"(.+?)"|([^=]+?))\s*=\s*(?:"(.+)"|(.+?))\s*', text, re.DOTALL)
    if not parts:
        raise ArgumentTypeError(f"{text!r} is not a column and a level, as in arm=placebo")
    return parts[1] or parts[2], parts[3] or parts[4]


def _step(text: str) -> tuple[str, float]:
    column, _, step = text.rpartition("=")
    try:
        if column.strip():
            return column.strip().strip('"'), float(step)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a column and a number, as in age=10 or dose=0.5")
