"""The values of flags: lists, shares, and whole numbers within bounds."""

import csv
import re
from argparse import ArgumentTypeError
from collections.abc import Callable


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
