"""A folder of ready-made splits in ORCA's layout: train_NAME.0, test_NAME.0, train_NAME.1, ...

A file has one row on each line: numbers separated by spaces, with the grade last.
"""

import hashlib
import math
import re
import statistics
from pathlib import Path

import numpy as np
import pandas as pd

from ordlab.core.arrays import Floats, Ints
from ordlab.core.files import sha256
from ordlab.data.dataset import Dataset
from ordlab.data.tables.cells import counted, quote
from ordlab.data.tables.limits import GRADES
from ordlab.errors import InputError

_FILE_NAME = re.compile(r"(?:train|test)_(?P<name>.+)\.(?P<number>0|[1-9][0-9]*)")
_MISSING = {"?", "NA"}  # float() reads NaN by itself


def partition_files(folder: Path, n_splits: int = 1) -> list[Path]:
    """The training file and then the test file of every split. There must be `n_splits` or more."""
    if not folder.is_dir():
        raise InputError(f"There is no folder {str(folder)!r}.")
    paths = sorted(folder.iterdir())
    found = [match for path in paths if (match := _FILE_NAME.fullmatch(path.name))]
    if not found:
        inner = next((path.parent for path in sorted(folder.glob("*/train_*.0"))), None)
        advice = f" Did you mean {inner}?" if inner else ""
        raise InputError(f"{folder} holds no files named like train_NAME.0.{advice}")
    name = found[0]["name"]
    if other := next((match[0] for match in found if match["name"] != name), None):
        raise InputError(
            f"{folder} holds files of two names, {found[0][0]} and {other}. "
            "Give each data set a folder of its own."
        )
    count = 1 + max(int(match["number"]) for match in found)
    files = []
    for number in range(count):
        for side in ("train", "test"):
            files.append(folder / f"{side}_{name}.{number}")
            if not files[-1].is_file():
                raise InputError(
                    f"{files[-1]} is missing. Each split needs a training file and a test file, "
                    "and the splits are numbered from 0 without a gap."
                )
    if n_splits > count:
        raise InputError(
            f"{n_splits} splits are asked for, but there is no {folder / f'train_{name}.{count}'}. "
            f"Lower `splits` to {count}, or give this data set its own number in `splits_for`."
        )
    return files


def checksum(files: list[Path]) -> str:
    """One SHA-256 for the contents of all the files, in their order."""
    return hashlib.sha256("".join(map(sha256, files)).encode()).hexdigest()


def read_partitions(files: list[Path]) -> Dataset:
    """The rows of all `partition_files`, one file after the other, each in its own order.

    Files are often standardised split by split, so no row is taken for a copy of another.
    """
    tables = [_read_file(path) for path in files]
    width = tables[0].shape[1]
    for path, table in zip(files, tables, strict=True):
        if table.shape[1] != width:
            raise InputError(f"{path} has {table.shape[1]} columns, but {files[0]} has {width}.")
    rows = np.vstack(tables)
    ranks, grades = _scale(rows[:, -1].astype(np.int64), files, tables)
    split, is_test = np.divmod(np.repeat(np.arange(len(files)), list(map(len, tables))), 2)
    masks = np.full((len(files) // 2, len(rows)), -1, dtype=np.int8)
    masks[split, np.arange(len(rows))] = is_test
    inputs = pd.DataFrame(rows[:, :-1], columns=[str(column) for column in range(1, width)])
    return Dataset(inputs, ranks, grades, "grade", test_masks=masks, is_stacked=True)


def _read_file(path: Path) -> Floats:
    lines = path.read_text(encoding="utf-8-sig", errors="replace").split("\n")
    rows = {number: line.split() for number, line in enumerate(lines, 1) if line.strip()}
    if not rows:
        raise InputError(f"{path} has no rows.")
    usual = max(statistics.multimode(map(len, rows.values())))
    if usual < 2:
        raise InputError(f"{path} needs inputs and a grade on each line, separated by spaces.")
    for number, cells in rows.items():
        if len(cells) != usual:
            values = counted(len(cells), "value")
            raise InputError(f"{path}, line {number}: it has {values}, where others have {usual}.")
    return np.array([_row(cells, f"{path}, line {number}") for number, cells in rows.items()])


def _row(cells: list[str], where: str) -> list[float]:
    values = []
    for cell in cells:
        try:
            values.append(math.nan if cell in _MISSING else float(cell))
        except ValueError:
            raise InputError(
                f"{where}: {quote(cell)} is not a number. These files have no header, a point "
                "as the decimal mark, and spaces between the numbers."
            ) from None
        if math.isinf(values[-1]):
            raise InputError(f"{where}: {quote(cell)} is not a finite number.")
    if not (values[-1].is_integer() and abs(values[-1]) < 2**31):
        raise InputError(
            f"{where}: the last value is the grade, which must be a whole number such as 3, "
            f"not {quote(cells[-1])}."
        )
    return values


def _scale(labels: Ints, files: list[Path], tables: list[Floats]) -> tuple[Ints, list[str]]:
    """Even steps from the lowest grade to the highest, so that one that no row has still counts."""
    lowest, highest = labels.min(), labels.max()
    if lowest == highest:
        raise InputError(f"Every row of {files[0]} and the other files has the grade {lowest}.")
    step = np.gcd.reduce(labels - lowest)
    if (highest - lowest) // step >= GRADES:
        extremes = [np.abs(table[:, -1] - np.median(labels)).max() for table in tables]
        suspect = files[int(np.argmax(extremes))]
        raise InputError(
            f"The last column runs from {lowest} to {highest}, which is more than {GRADES} "
            f"grades. Is it the grade in {suspect}?"
        )
    return (labels - lowest) // step, [str(grade) for grade in range(lowest, highest + 1, step)]
