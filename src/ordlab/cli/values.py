"""The values of flags: lists, and whole numbers within bounds."""

import csv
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
